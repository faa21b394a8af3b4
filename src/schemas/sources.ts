import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf, UsageError } from "../base/errors.ts";
import { counted, listed } from "../base/text.ts";
import type { PulledCharts } from "../model/chart.ts";
import type { KindName, KindSchema, SchemaOrigin, SchemaSource } from "../model/schema.ts";
import { type StoreSettings, storeRoot } from "../system/user-folders.ts";
import { builtinSchemas } from "./builtin.ts";
import { pulledCharts } from "./charts/stored.ts";
import { kindOfFile } from "./kind-file.ts";
import { fileOfKey, keyOf, nameOfKey } from "./kind-key.ts";
import { BUILTIN_FOLDER, chartFolder, checkStoreFormat, folderOf } from "./layout.ts";
import { locatedSchemas, type Watch } from "./located.ts";
import { LOCK_NAME, type Lock, labelOf, pinnedSet, readLock, type SchemaSet, setsOf } from "./lock.ts";

export interface SchemaSettings extends StoreSettings {
  readonly catalogs: readonly string[];
  /** Templates. A relative path starts at the working directory. */
  readonly schemaLocations: readonly string[];
  readonly pins: Readonly<Record<string, string>>;
  /** As the user asked for it. */
  readonly minor: number;
  /** `1.34.2`. */
  readonly versionText?: string;
}

interface StoredSchemas {
  /** The built-in kinds of a cluster that runs `settings.minor`. They are exact, even if that version is not bundled. */
  readonly builtin?: SchemaSource;
  readonly added: SchemaSource;
  readonly located: SchemaSource;
  readonly pulled: SchemaSource;
  readonly charts: PulledCharts;
  /** Changes whenever an answer may, `fetchMissing` included, but for the files that are watched. */
  readonly fingerprint: string;
  readonly notes: readonly string[];
  /** Fetches what `located` was asked for over HTTP. True: check again. */
  fetchMissing(): Promise<boolean>;
}

export function storedSchemas(settings: SchemaSettings, watch: Watch): StoredSchemas {
  const lock = readLock(settings.projectRoot);
  const inUse = setsInUse(lock, settings.pins);
  const root = inUse.length + lock.charts.size > 0 ? storeRoot(settings) : "";
  if (root) checkStoreFormat(root);
  const present = inUse.filter((set) => existsSync(folderOf(root, set)));
  const absent = inUse.filter((set) => !present.includes(set));
  const notes = absent.length > 0 ? [lackNote(absent)] : [];
  const located = locatedSchemas(settings.schemaLocations, releaseOf(settings), settings.projectRoot, watch);
  const cluster = present.find((set) => set.builtin?.minor === settings.minor);
  const pulled = present.filter((set) => set.source.type === "catalog");
  const added = present.filter((set) => set.source.type !== "catalog");
  const charts = new Map([...lock.charts].filter(([, chart]) => existsSync(chartFolder(root, chart))));
  return {
    builtin: cluster && clusterKinds(root, cluster, settings.minor),
    added: sourceOf(root, added, "added"),
    located,
    pulled: sourceOf(root, pulled, "catalog"),
    charts: pulledCharts(root, charts),
    get fingerprint() {
      const ofCharts = Array.from(charts, ([label, { digest }]) => `${label} ${digest}`);
      return [...present.map((set) => `${labelOf(set)} ${set.digest}`), ...ofCharts, located.fingerprint()].join("\n");
    },
    get notes() {
      return [...notes, ...located.notes];
    },
    fetchMissing: located.fetchMissing,
  };
}

export function releaseOf({ versionText, minor }: SchemaSettings): string {
  return versionText ?? `1.${minor}`;
}

/** One version of each name, first the one to ask first: pinned before unpinned, and a whole cluster last of each. */
function setsInUse(lock: Lock, pins: SchemaSettings["pins"]): SchemaSet[] {
  const pinned = Object.entries(pins).map(([name, version]) => pinnedSet(lock, name, version));
  const others = setsOf(lock).filter(
    (set) => !Object.hasOwn(pins, set.name) && set.version === lock.schemas.get(set.name)?.current,
  );
  const isCluster = (set: SchemaSet): number => Number(set.source.type === "cluster");
  return [pinned, others].flatMap((sets) => sets.sort((a, b) => isCluster(a) - isCluster(b)));
}

function lackNote(absent: readonly SchemaSet[]): string {
  const labels = absent.slice(0, 3).map(labelOf);
  if (absent.length > 3) labels.push(counted(absent.length - 3, "other"));
  return `${LOCK_NAME} names schemas that the store lacks (${listed(labels, "and")}); run \`kubevet schemas pull\``;
}

function clusterKinds(root: string, set: SchemaSet, minor: number): SchemaSource {
  const label = `Kubernetes 1.${minor} (${labelOf(set)})`;
  return builtinSchemas(join(folderOf(root, set), BUILTIN_FOLDER), { source: "added", label });
}

function sourceOf(root: string, sets: readonly SchemaSet[], source: SchemaOrigin["source"]): SchemaSource {
  const found = new Map<string, KindSchema | undefined>();
  let names: KindName[] | undefined;
  const read = (set: SchemaSet, key: string): KindSchema | undefined => {
    const path = join(folderOf(root, set), fileOfKey(key));
    try {
      return kindOfFile(
        readFileSync(path, "utf8"),
        nameOfKey(key),
        { source, label: labelOf(set) },
        folderOf(root, set),
      );
    } catch (error) {
      const cause = error instanceof SyntaxError ? "it is not JSON" : causeOf(error);
      throw new UsageError(
        `cannot read the stored schema ${path}: ${cause}; run \`kubevet schemas pull\` to repair it`,
      );
    }
  };
  return {
    find(name) {
      if (sets.length === 0) return undefined;
      const key = keyOf(name);
      if (!found.has(key)) {
        const set = sets.find(({ kinds }) => Object.hasOwn(kinds, key));
        found.set(key, set && read(set, key));
      }
      return found.get(key);
    },
    names: () => (names ??= sets.flatMap((set) => Object.keys(set.kinds).map(nameOfKey))),
  };
}

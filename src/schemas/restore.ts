import { messageOf, UsageError } from "../base/errors.ts";
import { absolute } from "../base/paths.ts";
import { liesOutside } from "../system/disk.ts";
import { portable } from "../system/url.ts";
import { type CatalogClient, locationIn, PUBLIC_CATALOG } from "./catalog.ts";
import { type Contents, describeChanges, lockedOf, type Warn } from "./contents.ts";
import { digestOf } from "./digest.ts";
import { LOCK_NAME, labelOf, readLock, type SchemaSet, type Source } from "./lock.ts";
import { readSource } from "./read-source.ts";
import type { Store } from "./store.ts";

/** What every `schemas` command works with. */
export interface StoreProject {
  readonly store: Store;
  /** From the flag or the config, with their credentials. A relative path starts at the lock. */
  readonly catalogs: readonly string[];
  /** Every pin in the config, whatever its paths. */
  readonly pins: readonly { readonly name: string; readonly version: string }[];
  /** Set under `--untrusted`: the top of the repository, which no location in the lock may leave. */
  readonly confinedTo?: string;
  /** Tells of a step that is done. */
  readonly say: (message: string) => void;
  readonly warn: Warn;
}

export function describeSource(source: Source): string {
  if (source.type === "catalog") return source.locations.join(", ");
  if (source.type !== "cluster") return source.location;
  return source.context === undefined ? "the current cluster" : `the cluster ${source.context}`;
}

/** Those of the lock's locations that may be read. Of a stranger's: files in the repository, and the default catalog. */
export function readable({ confinedTo, store }: StoreProject, locations: readonly string[]): readonly string[] {
  if (confinedTo === undefined) return locations;
  const isInside = (it: string): boolean =>
    !it.includes("://") && !liesOutside(confinedTo, absolute(store.projectRoot, it));
  return locations.filter((location) => location === PUBLIC_CATALOG || isInside(location));
}

/** Under `--untrusted`, only a catalog is read: any other source may need the network, a cluster or Helm. */
export function canRestore(project: StoreProject, { source }: SchemaSet): boolean {
  if (project.confinedTo === undefined) return true;
  return source.type === "catalog" && project.catalogs.length + readable(project, source.locations).length > 0;
}

/** The project's catalogs, and then those of `locked` that are not among them. */
function catalogsWith({ catalogs, store: { projectRoot } }: StoreProject, locked: readonly string[]): string[] {
  const given = catalogs.map((catalog) => portable(catalog, projectRoot, projectRoot));
  return [...catalogs, ...new Set(locked.filter((catalog) => !given.includes(catalog)))];
}

/** Puts a version in the store exactly as it is locked, or fails and names what differs. */
export async function restore(project: StoreProject, set: SchemaSet, client: CatalogClient): Promise<void> {
  const { store } = project;
  const { source } = set;
  if (store.read(set)) return store.enrol();
  const label = labelOf(set);
  let contents: Contents;
  try {
    contents =
      source.type === "catalog"
        ? await readLockedKinds(project, set, catalogsWith(project, readable(project, source.locations)), client)
        : await readSource(source, store.projectRoot, () => undefined);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const advice =
      source.type === "catalog"
        ? ""
        : `; \`kubevet schemas add ${label} SOURCE\` restores it from elsewhere, or with credentials`;
    throw new UsageError(`cannot restore ${label}: ${messageOf(error)}${advice}`);
  }
  const found = lockedOf(source, contents);
  if (found.digest !== set.digest) {
    const isCurrent = readLock(store.projectRoot).schemas.get(set.name)?.current === set.version;
    const advice = isCurrent ? "`kubevet schemas pull --update` accepts that" : "use or pin another version";
    throw new UsageError(
      `cannot restore ${label}: ${describeSource(source)} no longer has the digest in ${LOCK_NAME} (${describeChanges(set, found)}); ${advice}`,
    );
  }
  store.install(set, contents);
  project.say(`restored ${label}`);
}

/** The digest says which content is wanted, so any catalog that has it will do: a mirror, for one. */
async function readLockedKinds(
  { store }: StoreProject,
  set: SchemaSet,
  catalogs: readonly string[],
  client: CatalogClient,
): Promise<Contents> {
  const kinds = new Map<string, string>();
  const descriptions = new Map<string, string | undefined>();
  const readKind = async (key: string, digest: string): Promise<void> => {
    let failure: unknown;
    for (const catalog of catalogs) {
      const fetched = await client(locationIn(catalog, key, store.projectRoot)).catch((error: unknown) => {
        failure ??= error;
      });
      if (!fetched) continue;
      kinds.set(key, fetched.text);
      descriptions.set(key, fetched.descriptions);
      if (digestOf(fetched.text) === digest) return;
    }
    if (failure) throw failure;
  };
  await allFinished(Object.entries(set.kinds).map(([key, digest]) => readKind(key, digest)));
  return { kinds, descriptions };
}

/** Like `Promise.all`, but leaves nothing running when it fails, and always fails with the first in order. */
export async function allFinished<T>(steps: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(steps);
  const results: T[] = [];
  for (const step of steps) results.push(await step);
  return results;
}

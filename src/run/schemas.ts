import { UsageError } from "../base/errors.ts";
import { folderOf } from "../base/paths.ts";
import { configPath, type Settings } from "../config/settings.ts";
import type { KubernetesRelease, SchemaSource } from "../model/schema.ts";
import { type NamedVersion, readClusterSetup } from "../plan/cluster-setup.ts";
import { BUNDLED_MINORS, bundledSchemas, TESTED_MINOR } from "../schemas/bundled.ts";
import type { Watch } from "../schemas/located.ts";
import { type SchemaSettings, storedSchemas } from "../schemas/sources.ts";
import type { FileTree } from "../system/file-tree.ts";

const OLDEST = Math.min(...BUNDLED_MINORS);
const NEWEST = Math.max(...BUNDLED_MINORS);

export const BUNDLED: ReadonlyMap<number, SchemaSource> = new Map(
  BUNDLED_MINORS.map((minor) => [minor, bundledSchemas(minor)]),
);

/** The schemas in force under one set of settings, but for those of CRDs in files. */
export interface Schemas {
  readonly release: KubernetesRelease;
  readonly notes: readonly string[];
  readonly stored: ReturnType<typeof storedSchemas>;
  readonly builtin: SchemaSource;
}

/** Where the store, the lock and the catalogs are. The lock lies beside the config, or else at the root. */
export function schemaSettings(
  { config, schemaLocations, pins, version }: Settings,
  root: string,
  assumed = TESTED_MINOR,
): SchemaSettings {
  const { store, catalogs = [] } = config?.values ?? {};
  return {
    projectRoot: config ? folderOf(config.file) : root,
    store: config && store ? configPath(config, store) : undefined,
    catalogs,
    schemaLocations,
    pins,
    minor: version?.minor ?? assumed,
    versionText: version?.text,
  };
}

/** The versions that the repository names for its clusters, oldest first. */
export function namedVersions(tree: FileTree): NamedVersion[] {
  const named = tree.reach === "deep" ? readClusterSetup(tree).versions() : [];
  // A workflow may test on an old version, so only the cluster's own setup can lower it.
  const telling = named.filter(({ minor, isOfCluster }) => minor >= (isOfCluster ? OLDEST : TESTED_MINOR));
  return telling.toSorted((a, b) => a.minor - b.minor);
}

export function openSchemas(settings: Settings, tree: FileTree, watch: Watch): Schemas {
  const asked = settings.version?.minor ?? Math.min(namedVersions(tree).at(-1)?.minor ?? TESTED_MINOR, NEWEST);
  const stored = storedSchemas(schemaSettings(settings, tree.root, asked), watch);
  const builtin = stored.builtin ?? BUNDLED.get(Math.min(asked, NEWEST));
  if (!builtin) {
    throw new UsageError(
      `Kubernetes 1.${asked} is not bundled (1.${OLDEST} to 1.${NEWEST} are); add a cluster's own schemas with \`kubevet schemas add NAME@VERSION --from-cluster\``,
    );
  }
  const ahead = !stored.builtin && asked > NEWEST;
  const note = `Kubernetes 1.${asked} is newer than the bundled schemas: checked against 1.${NEWEST}, with unknown built-in fields and kinds as warnings`;
  return { release: { minor: ahead ? NEWEST : asked, ahead }, notes: ahead ? [note] : [], stored, builtin };
}

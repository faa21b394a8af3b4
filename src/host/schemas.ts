import { UsageError } from "../base/errors.ts";
import { folderOf } from "../base/paths.ts";
import { configPath, type Settings } from "../config/settings.ts";
import type { KindName, KindSchema, Release, SchemaSource } from "../model/schema.ts";
import { BUNDLED_MINORS, bundledSchemas } from "../schemas/bundled.ts";
import { type SchemaSettings, storedSchemas } from "../schemas/sources.ts";
import type { CrdFiles } from "./crd-files.ts";

const OLDEST = Math.min(...BUNDLED_MINORS);
const NEWEST = Math.max(...BUNDLED_MINORS);

export const BUNDLED: ReadonlyMap<number, SchemaSource> = new Map(
  BUNDLED_MINORS.map((minor) => [minor, bundledSchemas(minor)]),
);

/** All the schemas in force under one set of settings. */
interface Schemas {
  readonly release: Release;
  readonly notes: readonly string[];
  readonly stored: ReturnType<typeof storedSchemas>;
  /** Which CRD is the nearest depends on the file that asks. */
  forFile(file: string): SchemaSource;
}

/** Where the store, the lock and the catalogs are. The lock lies beside the config, or else at the root. */
export function schemaSettings({ config, schemaLocations, pins, version }: Settings, root: string): SchemaSettings {
  const { store, catalogs = [] } = config?.values ?? {};
  return {
    projectRoot: config ? folderOf(config.file) : root,
    store: config && store ? configPath(config, store) : undefined,
    catalogs,
    schemaLocations,
    pins,
    minor: version?.minor ?? NEWEST,
    versionText: version?.text,
  };
}

export function openSchemas(settings: Settings, root: string, installed: CrdFiles, repository: CrdFiles): Schemas {
  const stored = storedSchemas(schemaSettings(settings, root));
  const asked = settings.version?.minor ?? NEWEST;
  const builtin = stored.builtin ?? BUNDLED.get(Math.min(asked, NEWEST));
  if (!builtin) {
    throw new UsageError(
      `Kubernetes 1.${asked} is not bundled (1.${OLDEST} to 1.${NEWEST} are); add a cluster's own schemas with \`kubevet schemas add NAME@VERSION --from-cluster\``,
    );
  }
  const ahead = !stored.builtin && asked > NEWEST;
  const note = `Kubernetes 1.${asked} is newer than the bundled schemas: checked against 1.${NEWEST}, with unknown built-in fields and kinds as warnings`;
  let allNames: readonly KindName[] | undefined;
  const names = (): readonly KindName[] =>
    (allNames ??= [builtin, installed, stored.added, repository, stored.located, stored.pulled].flatMap((source) =>
      source.names(),
    ));

  const findCustom = (name: KindName, file: string): KindSchema | undefined => {
    const inRepository = nearestTo(file, repository.find(name));
    if (inRepository?.origin.file === file) return inRepository;
    return (
      installed.find(name)[0] ??
      stored.added.find(name) ??
      inRepository ??
      stored.located.find(name) ??
      stored.pulled.find(name)
    );
  };
  return {
    release: { minor: ahead ? NEWEST : asked, ahead },
    notes: ahead ? [note] : [],
    stored,
    forFile: (file) => ({ find: (name) => builtin.find(name) ?? findCustom(name, file), names }),
  };
}

/** Of several copies of a CRD, the one whose path shares the most with the file's. */
function nearestTo(file: string, copies: readonly KindSchema[]): KindSchema | undefined {
  if (copies.length < 2) return copies[0];
  const steps = file.split("/");
  const shared = ({ origin }: KindSchema): number => {
    const differs = (origin.file ?? "").split("/").findIndex((step, index) => step !== steps[index]);
    return differs < 0 ? Infinity : differs;
  };
  return copies.reduce((best, copy) => (shared(copy) > shared(best) ? copy : best));
}

import { UsageError } from "../base/errors.ts";
import type { Path } from "../base/json.ts";
import { absolute, folderOf } from "../base/paths.ts";
import { compilePatterns, type Patterns } from "../base/patterns.ts";
import { quoted } from "../base/text.ts";
import type { ApplierName } from "../model/applier.ts";
import type { Severity } from "../model/finding.ts";
import type { Options } from "../model/options.ts";
import { statOf } from "../system/file-state.ts";
import type { Config, Section } from "./config.ts";
import { type Layer, layersOf, pinsIn } from "./config.ts";

export interface Version {
  readonly minor: number;
  /** As asked for, without a `v`. */
  readonly text: string;
}

/** Flags, config and overrides, resolved for a file. Files with the same settings share one object. */
export interface Settings {
  readonly config?: Config;
  readonly version?: Version;
  readonly applier?: ApplierName;
  readonly crds: readonly string[];
  readonly schemaLocations: readonly string[];
  readonly pins: Readonly<Record<string, string>>;
  readonly packs: readonly string[];
  readonly severities: ReadonlyMap<string, Severity | "off">;
  readonly freshCluster: boolean;
  readonly requireSchemas: boolean;
  readonly allowDeletion: readonly string[];
}

/** The settings of the files under one config, or under none. */
export interface Profile {
  readonly config?: Config;
  settingsOf(file: string): Settings;
  ignores(file: string): boolean;
}

export function createProfile(config: Config | undefined, options: Options, cwd: string): Profile {
  const folder = config ? folderOf(config.file) : cwd;
  const patterns = (list: readonly string[] = []): Patterns => compilePatterns(folder, list.map(withSlashes));
  const ignored = patterns(config?.values.ignore);
  const [top, ...others] = layersOf(config);
  const overrides = others.map((layer) => ({ ...layer, matches: patterns(layer.section.paths) }));
  if (config) for (const layer of [top, ...overrides]) checkLayer(config, layer);
  const known = new Map([["", resolveSettings([top], config, options, cwd)]]);
  return {
    config,
    ignores: (file) => ignored(file) === true,
    settingsOf(file) {
      const matching = overrides.filter(({ matches }) => matches(file));
      const key = matching.map(({ path }) => path[1]).join();
      let settings = known.get(key);
      if (!settings) {
        settings = resolveSettings([top, ...matching], config, options, cwd);
        known.set(key, settings);
      }
      return settings;
    },
  };
}

function withSlashes(path: string): string {
  return path.replaceAll("\\", "/").replace(/^(!?)\.\//, "$1/");
}

/** A path from the config, which may have been written on Windows. */
export function configPath(config: Config, path: string): string {
  return absolute(folderOf(config.file), path.replaceAll("\\", "/"));
}

function resolveSettings(
  layers: readonly Layer[],
  config: Config | undefined,
  options: Options,
  cwd: string,
): Settings {
  const last = <K extends keyof Section>(key: K): Layer | undefined =>
    layers.findLast(({ section }) => section[key] !== undefined);
  const fromConfig = (key: "crds" | "packs" | "schemaLocations", resolve: typeof configPath): string[] =>
    config
      ? layers.toReversed().flatMap(({ section }) => section[key]?.map((path) => resolve(config, path)) ?? [])
      : [];
  const isPath = (location: string): boolean => location !== "default" && !/^https?:\/\//i.test(location);
  const severities = layers.flatMap(({ section }) => Object.entries(section.rules ?? {}));
  return {
    config,
    version: versionOf(options.kubernetesVersion, config, last("kubernetesVersion")?.path),
    applier: options.applier ?? last("applier")?.section.applier,
    crds: [...(options.crds ?? []).map((path) => absolute(cwd, path)), ...fromConfig("crds", configPath)],
    schemaLocations: [
      ...(options.schemaLocations ?? []).map((location) => (isPath(location) ? absolute(cwd, location) : location)),
      ...fromConfig("schemaLocations", (from, location) => (isPath(location) ? configPath(from, location) : location)),
    ],
    pins: Object.fromEntries(pinsIn(config, layers).map(({ name, version }) => [name, version])),
    packs: [...new Set(fromConfig("packs", configPath))],
    severities: new Map(severities.map(([rule, severity]) => [rule, severity || "off"])),
    freshCluster: options.freshCluster ?? last("freshCluster")?.section.freshCluster ?? false,
    requireSchemas: options.requireSchemas ?? last("requireSchemas")?.section.requireSchemas ?? false,
    allowDeletion: [...(options.allowDeletion ?? []), ...(config?.values.allowDeletion ?? [])],
  };
}

/** A mistake in an override is told at once, and not when one of its files is next committed. */
function checkLayer(config: Config, { section, path }: Layer): void {
  if (section.kubernetesVersion !== undefined) versionOf(undefined, config, path);
  for (const key of ["crds", "packs"] as const) {
    for (const [index, written] of section[key]?.entries() ?? []) {
      if (statOf(configPath(config, written))) continue;
      const advice = written.includes("*") ? `; ${quoted(key)} takes no wildcards` : "";
      throw config.fault([...path, key, index], `${quoted(written)} does not exist${advice}`);
    }
  }
}

function versionOf(
  flag: string | undefined,
  config: Config | undefined,
  section: Path | undefined,
): Version | undefined {
  const path = [...(section ?? []), "kubernetesVersion"];
  const written = flag ?? (section && config?.typed(path));
  if (written === undefined) return undefined;
  // What follows the patch number is a provider's: v1.33.4-eks-1a2b3c, v1.32.1+k3s1.
  const match = /^v?(1\.(\d{1,3})(?:\.\d+)?)(?:[-+].*)?$/.exec(written);
  if (match?.[1]) return { minor: Number(match[2]), text: match[1] };
  const message = `${quoted(written)} is no Kubernetes version; write it as 1.34 or v1.34.2`;
  throw flag === undefined && config ? config.fault(path, message) : new UsageError(`--kubernetes-version: ${message}`);
}

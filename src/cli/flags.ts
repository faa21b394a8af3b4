import { APPLIERS } from "../model/applier.ts";
import type { Options } from "../model/options.ts";
import { FORMATS, type FormatName } from "../output/formats.ts";

export interface FlagSpec {
  readonly type: "string" | "boolean";
  readonly describe: string;
  readonly repeatable?: boolean;
  readonly choices?: readonly string[];
}

/** The flags that say how to read manifests. Other commands than the check take them too. */
export const SETTING_FLAGS = {
  "kubernetes-version": {
    type: "string",
    describe: "The cluster's version, as 1.34 or v1.34.2 (default: what the repository names)",
  },
  crds: { type: "string", repeatable: true, describe: "A file or folder of CRDs that the cluster already has" },
  "schema-location": { type: "string", repeatable: true, describe: "JSON Schemas, in kubeconform's template syntax" },
  applier: { type: "string", choices: APPLIERS, describe: "What applies the manifests" },
  "fresh-cluster": { type: "boolean", describe: "The cluster has nothing but Kubernetes, --crds and this input" },
  "require-schemas": { type: "boolean", describe: "An object without a schema is an error" },
  literal: { type: "boolean", describe: "The input is exactly what is sent: no patches, variables or skipping" },
  untrusted: { type: "boolean", describe: "The repository is a stranger's: only flags can run programs or fetch" },
  config: { type: "string", describe: "Use this config, not the nearest .kubevet.yaml" },
  "no-config": { type: "boolean", describe: "Use no config" },
  "no-cache": { type: "boolean", describe: "Neither read nor write the cache" },
} as const satisfies Record<string, FlagSpec>;

export const CHECK_FLAGS = {
  format: {
    type: "string",
    choices: Object.keys(FORMATS) as FormatName[],
    describe: "How to print the findings (default: pretty)",
  },
  report: { type: "string", repeatable: true, describe: "Also write a report, as FORMAT=FILE" },
  "fail-on": {
    type: "string",
    choices: ["error", "warning"],
    describe: "The least severity that exits with 1 (default: error)",
  },
  "show-skipped": { type: "boolean", describe: "List each skipped file with its reason, on standard error" },
  "stdin-filename": { type: "string", describe: "Check standard input as if it were this file" },
  against: { type: "string", describe: "The cluster holds this git ref: judge updates, removals and new files" },
  "try-against": { type: "string", describe: "As --against, but go on when the ref cannot be had" },
  "no-against": { type: "boolean", describe: "Undo --against and --try-against" },
  deleted: { type: "boolean", describe: "With a ref, also judge all deleted files; with no path, only those" },
  "allow-deletion": {
    type: "string",
    repeatable: true,
    describe: "An object that is meant to go, as Kind/namespace/name",
  },
  pull: { type: "boolean", describe: "Run `kubevet schemas pull` first" },
  render: { type: "boolean", describe: "Also run kustomize and Helm, and check their output" },
  values: { type: "string", repeatable: true, describe: "A values file for the charts that are rendered" },
  "render-remote": { type: "boolean", describe: "Let kustomize and Helm download what is named by URL" },
  print: { type: "boolean", describe: "Write the built objects, as YAML or, with --format json, as one List" },
  fix: { type: "boolean", describe: "Apply the safe fixes; with standard input, print the fixed text" },
  diff: { type: "boolean", describe: "Show the safe fixes without writing" },
  baseline: { type: "string", describe: "Hide the findings in this file (default: .kubevet-baseline.json)" },
  "no-baseline": { type: "boolean", describe: "Use no baseline" },
  "write-baseline": { type: "boolean", describe: "Record the findings in the baseline" },
  ...SETTING_FLAGS,
} as const satisfies Record<string, FlagSpec>;

export const LSP_FLAGS = {
  against: { type: "string", describe: "The git ref that the cluster holds (default: HEAD)" },
  "no-against": { type: "boolean", describe: "Judge no updates or removals" },
  ...SETTING_FLAGS,
} as const satisfies Record<string, FlagSpec>;

type ValueOf<S extends FlagSpec> = S extends { type: "boolean" }
  ? boolean
  : S extends { repeatable: true }
    ? readonly string[]
    : S extends { choices: readonly (infer C)[] }
      ? C
      : string;

export type FlagValues<T extends Record<string, FlagSpec>> = { readonly [K in keyof T]?: ValueOf<T[K]> };
export type CheckFlags = FlagValues<typeof CHECK_FLAGS>;

export function optionsOf(flags: CheckFlags): Options {
  return {
    kubernetesVersion: flags["kubernetes-version"],
    crds: flags.crds,
    schemaLocations: flags["schema-location"],
    applier: flags.applier,
    freshCluster: flags["fresh-cluster"],
    requireSchemas: flags["require-schemas"],
    literal: flags.literal,
    render: flags.render,
    values: flags.values,
    renderRemote: flags["render-remote"],
    against: flags["no-against"] ? undefined : flags.against,
    tryAgainst: flags["no-against"] ? undefined : flags["try-against"],
    deleted: flags.deleted,
    allowDeletion: flags["allow-deletion"],
    untrusted: flags.untrusted,
    config: flags["no-config"] ? false : flags.config,
    cache: !flags["no-cache"],
  };
}

/** An editor goes on where there is no such ref, or no git. */
export function editorOptionsOf({ against = "HEAD", ...flags }: FlagValues<typeof LSP_FLAGS>): Options {
  return optionsOf({ ...flags, "try-against": against });
}

import { child, type Json, stringAt, stringsAt } from "../base/json.ts";
import { APPLIERS } from "../model/applier.ts";
import type { Options } from "../model/options.ts";

/** The editor's `kubevet` settings over the server's flags. One that is empty leaves the say to them and the config. */
export function withSettings(flags: Options, settings: Json | undefined): Options {
  const text = (key: string): string | undefined => stringAt(settings, key) || undefined;
  const list = (key: string): string[] | undefined =>
    stringsAt(settings, key).length ? stringsAt(settings, key) : undefined;
  const against = stringAt(settings, "against");
  return {
    ...flags,
    kubernetesVersion: text("kubernetesVersion") ?? flags.kubernetesVersion,
    applier: APPLIERS.find((name) => name === text("applier")) ?? flags.applier,
    crds: list("crds") ?? flags.crds,
    schemaLocations: list("schemaLocations") ?? flags.schemaLocations,
    freshCluster: child(settings, "freshCluster") === true || flags.freshCluster,
    requireSchemas: child(settings, "requireSchemas") === true || flags.requireSchemas,
    config: text("config") ?? flags.config,
    tryAgainst: against === undefined ? flags.tryAgainst : against || undefined,
  };
}

/** The flags under which another run of kubevet sees the same schemas. */
export function flagsOf({ kubernetesVersion, crds = [], schemaLocations = [], config, untrusted }: Options): string[] {
  return [
    ...(kubernetesVersion ? [`--kubernetes-version=${kubernetesVersion}`] : []),
    ...crds.map((path) => `--crds=${path}`),
    ...schemaLocations.map((location) => `--schema-location=${location}`),
    ...(config === undefined ? [] : [config === false ? "--no-config" : `--config=${config}`]),
    ...(untrusted ? ["--untrusted"] : []),
  ];
}

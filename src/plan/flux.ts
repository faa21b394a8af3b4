import { listAt, stringAt, valueAt } from "../base/json.ts";
import { inFolder } from "../base/paths.ts";
import { describeObject, headerOf } from "../model/object.ts";
import type { FluxSource, Unit, VariableSource } from "../model/unit.ts";
import { asWritten, isUnknown } from "../model/unknown.ts";
import { fluxClaim } from "./flux-sources.ts";
import { type Applied, placesOf, type Reading } from "./reading.ts";
import { variablesOf } from "./variables.ts";

/** The units of a Flux Kustomization: none for another repository's path, and several for one with unknown steps. */
export function fluxUnits(applied: Applied, reading: Reading): Unit<FluxSource>[] {
  const { declaration } = applied;
  const { object } = declaration;
  const said = fluxClaim(applied, reading);
  if (!said) return [];
  const { claim, ignore } = said;
  const header = headerOf(object);
  const remote = ["secretRef", "configMapRef"].flatMap(
    (key) => stringAt(object, "spec", "kubeConfig", key, "name") ?? [],
  );
  const target =
    remote.length > 0 ? asWritten(`${applied.cluster} > ${header.namespace}/${remote[0]}`) : applied.cluster;
  const label = asWritten(`Flux ${describeObject(header)}`);
  return placesOf(claim, reading).map(({ top, folder, choice }) => ({
    id: `${applied.cluster}${choice} > ${label}`,
    label,
    cluster: target + choice,
    source: { kind: "flux", declaration, top, folder, ignore, variableSources: variableSourcesOf(applied, reading) },
    anchor: inFolder(folder, "kustomization.yaml"),
    applier: "flux",
    prunes: valueAt(object, ["spec", "prune"]) === true,
  }));
}

function variableSourcesOf({ declaration, cluster, maker }: Applied, { lookup }: Reading): (VariableSource | null)[] {
  const { namespace } = headerOf(declaration.object);
  const entries = listAt(declaration.object, "spec", "postBuild", "substituteFrom");
  return entries.map((entry) => {
    const [groupKind, name] = [stringAt(entry, "kind"), stringAt(entry, "name")];
    if (!name || isUnknown(name) || (groupKind !== "ConfigMap" && groupKind !== "Secret")) return null;
    return lookup({ groupKind, name, namespace, cluster, maker, digest: variablesOf }) ?? null;
  });
}

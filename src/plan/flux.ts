import { type JsonObject, listAt, objectsAt, stringAt, valueAt } from "../base/json.ts";
import { inFolder } from "../base/paths.ts";
import { FLUX_INSTANCE } from "../model/gitops-kinds.ts";
import { describeObject, headerOf } from "../model/object.ts";
import type { ClusterId, FluxSource, Unit, VariableSource } from "../model/unit.ts";
import { asWritten, holdsUnknown, isUnknown } from "../model/unknown.ts";
import { fluxClaim } from "./flux-sources.ts";
import { type Applied, type Place, placesOf, type Reading } from "./reading.ts";
import type { Claim } from "./sources.ts";
import { variablesOf } from "./variables.ts";

/** The units of a Flux Kustomization: none for another repository's path, and several for one with unknown steps. */
export function fluxUnits(applied: Applied, reading: Reading): Unit<FluxSource>[] {
  if (headerOf(applied.declaration.object).groupKind !== FLUX_INSTANCE) return unitsOf(applied, reading);
  const object = syncOf(applied.declaration.object);
  if (!object) return [];
  // An instance that is only an example says nothing against its source, and has no `spec.path` to report.
  const note = (claim: Claim): void => (claim.top ? reading.note(claim) : undefined);
  const units = unitsOf({ ...applied, declaration: { ...applied.declaration, object } }, { ...reading, note });
  return units.filter(({ source }) => reading.graph.tree.typeOf(source.folder) === "folder");
}

/** The Kustomization that Flux's operator makes of a FluxInstance. Nothing when its patches may change the build. */
function syncOf(instance: JsonObject): JsonObject | undefined {
  const [path, kind = "GitRepository"] = ["path", "kind"].map((key) => stringAt(instance, "spec", "sync", key));
  const patches = objectsAt(instance, "spec", "kustomize", "patches").map((entry) => stringAt(entry, "patch"));
  if (!path || /decryption|postBuild|patches|components|targetNamespace/.test(patches.join())) return undefined;
  const { namespace = "flux-system" } = headerOf(instance);
  const name = stringAt(instance, "spec", "sync", "name") ?? namespace;
  const spec = { path, prune: true, sourceRef: { kind, name } };
  return { apiVersion: "kustomize.toolkit.fluxcd.io/v1", kind: "Kustomization", metadata: { name, namespace }, spec };
}

function unitsOf(applied: Applied, reading: Reading): Unit<FluxSource>[] {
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
  const hasUnseenParent = (!("declaration" in applied.maker.source) && holdsUnknown(object)) || undefined;
  const label = asWritten(`Flux ${describeObject(header)}`);
  return narrowed(placesOf(claim, reading), applied.cluster.replace(reading.graph.tree.root, "")).map(
    ({ top, folder, choice }) => ({
      id: `${applied.cluster}${choice} > ${label}`,
      label,
      cluster: target + choice,
      source: {
        kind: "flux",
        declaration,
        top,
        folder,
        ignore,
        hasUnseenParent,
        variableSources: variableSourcesOf(applied, reading),
      },
      anchor: inFolder(folder, "kustomization.yaml"),
      applier: "flux",
      prunes: valueAt(object, ["spec", "prune"]) === true,
    }),
  );
}

/** The unknown steps of `apps/${STAGE}` are no guess in the cluster of `clusters/live`. */
function narrowed(places: readonly Place[], cluster: ClusterId): readonly Place[] {
  const known = new Set(cluster.split(/[/:() ]/));
  const own = places.filter(({ choice }) => choice.split(/[/() ]/).every((step) => !step || known.has(step)));
  return own.length === 1 ? own.map((place) => ({ ...place, choice: "" })) : places;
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

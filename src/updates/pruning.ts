import { type JsonObject, listAt, stringAt, valueAt } from "../base/json.ts";
import { CRD, headerOf } from "../model/object.ts";
import type { Unit } from "../model/unit.ts";
import {
  annotationOf,
  FLUX,
  fluxLeavesAlone,
  fluxMark,
  isArgoHook,
  isHelmHook,
  SYNC_OPTIONS,
  syncOptionsOf,
} from "./marks.ts";

const ARGO_FINALIZER = /^resources-finalizer\.argocd\.argoproj\.io(?:\/|$)/;
const HELM_POLICY = "helm.sh/resource-policy";

/**
 * Whether a unit deletes an object that has left it. The settings are the unit's new ones, but the object's marks are
 * those that it has in the cluster, so one that comes with the same change is too late.
 */
export function prunes(unit: Unit, object: JsonObject, isEmptied: boolean): boolean {
  if (!unit.prunes) return false;
  if (unit.applier === "flux") return !isSparedByFlux(object);
  if (unit.applier === "helm") return !isHelmHook(object) && annotationOf(object, HELM_POLICY) !== "keep";
  const { source } = unit;
  if (source.kind !== "argocd" || isArgoHook(object) || isSparedByArgo(unit, object, "Prune")) return false;
  return !isEmptied || valueAt(source.declaration.object, ["spec", "syncPolicy", "automated", "allowEmpty"]) === true;
}

/** Whether an object goes when the Flux Kustomization or the Application that applied it is deleted. */
export function cascades(unit: Unit, object: JsonObject): boolean {
  const { source } = unit;
  if (source.kind === "flux") {
    const { object: declared } = source.declaration;
    const policy = stringAt(declared, "spec", "deletionPolicy") ?? "MirrorPrune";
    const deletes = policy === "MirrorPrune" ? unit.prunes : policy === "Delete" || policy === "WaitForTermination";
    return !!deletes && valueAt(declared, ["spec", "suspend"]) !== true && !isSparedByFlux(object);
  }
  if (source.kind !== "argocd" || headerOf(object).groupKind === CRD) return false;
  const finalizers = listAt(source.declaration.object, "metadata", "finalizers");
  const isSpared = isSparedByArgo(unit, object, "Delete") || annotationOf(object, HELM_POLICY) === "keep";
  return !isSpared && finalizers.some((name) => typeof name === "string" && ARGO_FINALIZER.test(name));
}

function isSparedByFlux(object: JsonObject): boolean {
  return fluxLeavesAlone(object) || fluxMark(object, "prune", "disabled") !== undefined;
}

/** With `confirm`, Argo CD asks first. */
function isSparedByArgo({ syncOptions = [] }: Unit, object: JsonObject, action: "Prune" | "Delete"): boolean {
  const option = [...syncOptionsOf(object), ...syncOptions].find((one) => one.startsWith(`${action}=`));
  return option === `${action}=false` || option === `${action}=confirm`;
}

/** The annotation that keeps an object when it leaves a unit, or the unit goes. */
export function keepingMark({ applier }: Unit): string {
  if (applier === "flux") return `${FLUX}/prune: disabled`;
  return applier === "helm" ? `${HELM_POLICY}: keep` : `${SYNC_OPTIONS}: Prune=false,Delete=false`;
}

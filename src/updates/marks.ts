import { type JsonObject, type Path, stringAt } from "../base/json.ts";

export const FLUX = "kustomize.toolkit.fluxcd.io";
export const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";

export function annotationOf(object: JsonObject, key: string): string | undefined {
  return stringAt(object, "metadata", "annotations", key);
}

/** Flux reads its marks from labels and annotations alike, in any case. Gives the place of one that is there. */
export function fluxMark(object: JsonObject, name: string, value: string): Path | undefined {
  return ["annotations", "labels"]
    .map((part) => ["metadata", part, `${FLUX}/${name}`])
    .find((path) => stringAt(object, ...path)?.toLowerCase() === value);
}

export function fluxLeavesAlone(object: JsonObject): boolean {
  return !!(fluxMark(object, "reconcile", "disabled") ?? fluxMark(object, "ssa", "ignore"));
}

export function syncOptionsOf(object: JsonObject): string[] {
  return (annotationOf(object, SYNC_OPTIONS) ?? "").split(",").map((option) => option.trim());
}

export function isHelmHook(object: JsonObject): boolean {
  return !["crd-install", undefined].includes(annotationOf(object, "helm.sh/hook"));
}

/** Argo CD takes Helm's hooks for its own. */
export function isArgoHook(object: JsonObject): boolean {
  return annotationOf(object, "argocd.argoproj.io/hook") !== undefined || isHelmHook(object);
}

import {
  APPLICATION,
  APPLICATION_SET,
  isBuiltinGroup,
  isUnknown,
  type Member,
  splitApiVersion,
} from "../../src/api/index.ts";

const ALWAYS_THERE = new Set(["default", "kube-system", "kube-public", "kube-node-lease"]);
const ARGO_KINDS = new Set([APPLICATION, APPLICATION_SET, "AppProject.argoproj.io"]);

/** The namespace that has to be created before this object can be, when that is known. */
export function neededNamespace({ header: { namespace }, namespaced, implied, batch }: Member): string | undefined {
  if (!namespace || isUnknown(namespace) || namespaced === false || implied) return undefined;
  const created = batch.createdNamespace;
  return ALWAYS_THERE.has(namespace) || created === namespace || isUnknown(created) ? undefined : namespace;
}

/** Whether the object's kind comes from a CRD that its applier does not bring along. */
export function needsCrd({ header, implied, batch }: Member): boolean {
  const { group } = splitApiVersion(header.apiVersion);
  if (implied || isBuiltinGroup(group)) return false;
  if (batch.applier === "flux") return !group.endsWith(".fluxcd.io");
  return batch.applier !== "argocd" || !ARGO_KINDS.has(header.groupKind);
}

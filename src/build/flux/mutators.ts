import { ALWAYS } from "../../base/memo.ts";
import type { Tree } from "../../model/tree.ts";
import { shown } from "../../model/tree-walk.ts";

const POLICIES = ["MutatingAdmissionPolicy", "MutatingPolicy", "ClusterPolicy", "Policy", "Assign"];
/** A webhook mostly comes in a chart, of which only the name is in view. */
const WEBHOOK_PATH = /(?:kustomiz|flux)[\w-]*mutating-webhook/i;

/** Whether the repository shows something that may give a Flux Kustomization variables as it is admitted. */
export function mayGainVariables(tree: Tree): boolean {
  const holds = (kind: string, words: RegExp): boolean =>
    tree.mentioning(kind).some((file) => words.test(tree.text(file) ?? ""));
  const search = (): boolean =>
    POLICIES.some((kind) => holds(kind, /\bpostBuild\b/)) ||
    holds("MutatingWebhookConfiguration", /\bkustomize\.toolkit\.fluxcd\.io\b(?!\/)/) ||
    tree.mentioning("HelmRelease").some((file) => WEBHOOK_PATH.test(shown(tree, file)));
  return tree.memo.get("flux-mutators", "", search, ALWAYS);
}

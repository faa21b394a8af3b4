import { ALWAYS } from "../../base/memo.ts";
import type { Tree } from "../../model/tree.ts";
import { shown } from "../../model/tree-walk.ts";

const POLICIES = ["MutatingAdmissionPolicy", "MutatingPolicy", "ClusterPolicy", "Policy", "Assign"];
/** A webhook mostly comes in a chart, of which only the name is in view. */
const WEBHOOK_PATH = /(?:kustomiz|flux)[\w-]*mutating-webhook/i;
const INSTALLATION_PATH =
  /(?:^|\/)gotk-components\.yaml$|(?:flux|bootstrap).*\/(?:kustomization|values|helm-?release)\.yaml$/;
const BEFORE_STRICT =
  /(?:# Flux Version: |flux2\/manifests\/install\?ref=|flux-manifests:|distribution:\s(?:.*\n){0,4}? *version: *["']?)v?(?:0\.\d+|2\.[0-8])\./;

/** Whether the repository shows something that may give a Flux Kustomization variables or decryption as it is admitted. */
export function mutatesKustomizations(tree: Tree): boolean {
  const holds = (kind: string, words: RegExp): boolean =>
    tree.mentioning(kind).some((file) => words.test(tree.text(file) ?? ""));
  const search = (): boolean =>
    POLICIES.some((kind) => holds(kind, /\b(?:postBuild|decryption)\b/)) ||
    holds("MutatingWebhookConfiguration", /\bkustomize\.toolkit\.fluxcd\.io\b(?!\/)/) ||
    tree.mentioning("HelmRelease").some((file) => WEBHOOK_PATH.test(shown(tree, file)));
  return tree.memo.get("flux-mutators", "", search, ALWAYS);
}

/** Whether the repository shows a Flux that erases an undefined variable: one before 2.9, or with the gate turned off. */
export function erasesUndefined(tree: Tree): boolean {
  const search = (): boolean => {
    const files = [
      ...tree.files().filter((file) => INSTALLATION_PATH.test(shown(tree, file))),
      ...tree.mentioning("FluxInstance"),
    ];
    const texts = files.map((file) => tree.text(file) ?? "");
    const gates = texts.flatMap((text) => /StrictPostBuildSubstitutions=(true|false)/.exec(text)?.[1] ?? []);
    return gates.length > 0 ? gates.includes("false") : texts.some((text) => BEFORE_STRICT.test(text));
  };
  return tree.memo.get("flux-erases-undefined", "", search, ALWAYS);
}

import { ALWAYS } from "../base/memo.ts";
import type { Tree } from "../model/tree.ts";
import { shown, walk } from "../model/tree-walk.ts";

/** What the scripts and settings that build a repository's clusters say. Each answer is the file that says it. */
export interface ClusterSetup {
  /** Something that may install this chart, or its CRDs, before Flux runs. */
  installs(chart: string): string | undefined;
  enables(gate: string): string | undefined;
  /** A release of Kubernetes after this minor version. */
  runsAfter(minor: number): string | undefined;
}

const SETUP_PATH =
  /helmfile|bootstrap|talos|ansible|playbook|provision|k[03]s|kubeadm|(?:make|task|just)file|\.(?:tf|sh|bash|just)$/i;
const NO_SETUP_PATH = /(?:^|\/)(?:\.github|\.renovate|node_modules|vendor)\/|\.(?:md|txt|html|png|jpe?g|gif|svg|pdf)$/i;
/** What Flux itself applies often lies in a folder named `bootstrap`. */
const APPLIED = /^apiVersion: *["']?(?:\w+\.toolkit\.fluxcd\.io|kustomize\.config\.k8s\.io)\//m;
const RELEASE = /(?:(?:kubelet|kube-apiserver):|kubernetes_?version\W{1,5})v?1\.(\d+)/gi;
/** A project's CRDs come under several names: kube-prometheus-stack, prometheus-operator, prometheus-operator-crds. */
const GENERIC_PARTS = /^kube-|(?:-(?:stack|operator|crds|k8s))+$/g;

export function readClusterSetup(tree: Tree): ClusterSetup {
  const isSetup = (file: string): boolean =>
    SETUP_PATH.test(shown(tree, file)) && !NO_SETUP_PATH.test(shown(tree, file));
  const sources = tree.memo.define("setup-files", () =>
    walk(tree, tree.root, () => "enter", isSetup)
      .map((file) => ({ file: shown(tree, file), text: tree.text(file) ?? "" }))
      .filter(({ text }) => !APPLIED.test(text)),
  );
  const find = (question: string, test: (text: string) => boolean): string | undefined =>
    tree.memo.get("setup", question, () => sources("").find(({ text }) => test(text))?.file ?? null, ALWAYS) ??
    undefined;
  return {
    installs: (chart) => find(`chart ${chart}`, (text) => text.includes(chart.replace(GENERIC_PARTS, ""))),
    enables: (gate) => find(`gate ${gate}`, (text) => new RegExp(`\\b${gate}["']? *[=:] *["']?true`).test(text)),
    runsAfter: (minor) =>
      find(`after ${minor}`, (text) => [...text.matchAll(RELEASE)].some(([, at]) => Number(at) > minor)),
  };
}

import { memoised, once } from "../base/lazy.ts";
import { shown, walk } from "./paths.ts";
import type { Tree } from "./tree.ts";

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
  const sources = once(() =>
    walk(tree, tree.root, () => "enter", isSetup)
      .map((file) => ({ file: shown(tree, file), text: tree.text(file) ?? "" }))
      .filter(({ text }) => !APPLIED.test(text)),
  );
  const find = (test: (text: string) => boolean): string | undefined => sources().find(({ text }) => test(text))?.file;
  return {
    installs: memoised((chart) => find((text) => text.includes(chart.replace(GENERIC_PARTS, "")))),
    enables: memoised((gate) => find((text) => new RegExp(`\\b${gate}["']? *[=:] *["']?true`).test(text))),
    runsAfter: memoised((minor) => find((text) => [...text.matchAll(RELEASE)].some(([, at]) => Number(at) > minor))),
  };
}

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
/** Workflows and the settings of tools name the cluster's version too. */
const VERSION_PATH = /^\.github\/workflows\/|omni|kind|cluster[^/]*$|mise|(?:^|\/)\.env|\.tfvars$/i;
const SETTINGS = /\.(?:ya?ml|toml|env|tfvars)$/;
const RELEASE =
  /(?:(?:kubelet|kube-apiserver|kindest\/node):|(?:kubernetes|kube|k8s|k3s|rke2|cluster)(?:[-_]?|:\s+)version\W{1,5})v?1\.(\d+)/gi;
/** A project's CRDs come under several names: kube-prometheus-stack, prometheus-operator, prometheus-operator-crds. */
const GENERIC_PARTS = /^kube-|(?:-(?:stack|operator|crds|k8s))+$/g;

export function readClusterSetup(tree: Tree): ClusterSetup {
  const isSetup = (path: string): boolean => SETUP_PATH.test(path) && !NO_SETUP_PATH.test(path);
  const namesVersion = (path: string): boolean => isSetup(path) || (VERSION_PATH.test(path) && SETTINGS.test(path));
  const find = (
    question: string,
    wanted: (path: string) => boolean,
    test: (text: string) => boolean,
  ): string | undefined => {
    const search = (): string | null => {
      const files = walk(
        tree,
        tree.root,
        () => "enter",
        (file) => wanted(shown(tree, file)),
      );
      const found = files.find((file) => test(tree.text(file) ?? "") && !APPLIED.test(tree.text(file) ?? ""));
      return found ? shown(tree, found) : null;
    };
    return tree.memo.get("setup", question, search, ALWAYS) ?? undefined;
  };
  return {
    installs: (chart) => find(`chart ${chart}`, isSetup, (text) => text.includes(chart.replace(GENERIC_PARTS, ""))),
    enables: (gate) =>
      find(`gate ${gate}`, isSetup, (text) => new RegExp(`\\b${gate}["']? *[=:] *["']?true`).test(text)),
    runsAfter: (minor) =>
      find(`after ${minor}`, namesVersion, (text) => [...text.matchAll(RELEASE)].some(([, at]) => Number(at) > minor)),
  };
}

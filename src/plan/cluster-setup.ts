import { ALWAYS } from "../base/memo.ts";
import { literalPattern } from "../base/regex.ts";
import type { Tree } from "../model/tree.ts";
import { shown, walk } from "../model/tree-walk.ts";

/** What the scripts and settings that build a repository's clusters say. Each answer is the file that says it. */
export interface ClusterSetup {
  /** Something that may install this chart, or its CRDs, before Flux runs. */
  installs(chart: string): string | undefined;
  enables(gate: string): string | undefined;
  /** Something that names one of these paths, other than to build or apply it. */
  handles(paths: readonly string[]): string | undefined;
  /** The Kubernetes versions that are named, in the order of their files. */
  versions(): readonly NamedVersion[];
}

export interface NamedVersion {
  readonly file: string;
  readonly minor: number;
  /** The file sets up a cluster, and is no workflow or test. */
  readonly isOfCluster: boolean;
}

const SETUP_PATH =
  /helmfile|bootstrap|talos|ansible|playbook|provision|k[03]s|kubeadm|(?:make|task|just)file|\.(?:tf|sh|bash|just)$/i;
const NO_SETUP_PATH = /(?:^|\/)(?:\.github|\.renovate|node_modules|vendor)\/|\.(?:md|txt|html|png|jpe?g|gif|svg|pdf)$/i;
/** What Flux itself applies often lies in a folder named `bootstrap`. */
const APPLIED = /^apiVersion: *["']?(?:\w+\.toolkit\.fluxcd\.io|kustomize\.config\.k8s\.io)\//m;
/** Workflows and the settings of tools name the cluster's version too. */
const VERSION_PATH =
  /^\.github\/workflows\/|omni|kind|(?:^|\/)clusters?\/[^/]*$|cluster[^/]*$|mise|(?:^|\/)\.env|\.tfvars$/i;
const OF_CLUSTER =
  /^(?!.*(?:\.github|test|e2e|example|archive|vendor|third_party|hack\/)).*(?:talos|omni|k[03]s|kubeadm|kind[^/]*$|(?:^|\/)clusters?\/|\.tf(?:vars)?$)/i;
const SETTINGS = /\.(?:ya?ml|toml|env|tfvars)$/;
const RELEASE =
  /(?:(?:kubelet|kube-apiserver|kindest\/node):|(?:kubernetes|kube|k8s|k3s|rke2|cluster)(?:[-_]?|:\s+)version\W{1,5}|\b(?=v1\.\d+\.\d+[+-](?:k3s|rke2)))v?1\.(\d+)/gi;
/** A project's CRDs come under several names: kube-prometheus-stack, prometheus-operator, prometheus-operator-crds. */
const GENERIC_PARTS = /^kube-|(?:-(?:stack|operator|crds|k8s))+$/g;

export function readClusterSetup(tree: Tree): ClusterSetup {
  const isSetup = (path: string): boolean => SETUP_PATH.test(path) && !NO_SETUP_PATH.test(path);
  const namesVersion = (path: string): boolean => isSetup(path) || (VERSION_PATH.test(path) && SETTINGS.test(path));
  const sources = (wanted: (path: string) => boolean): { file: string; text: string }[] =>
    walk(
      tree,
      tree.root,
      () => "enter",
      (file) => wanted(shown(tree, file)),
    )
      .map((file) => ({ file: shown(tree, file), text: tree.text(file) ?? "" }))
      .filter(({ text }) => !APPLIED.test(text));
  const find = (question: string, test: (text: string) => boolean): string | undefined => {
    const search = (): string | null => sources(isSetup).find(({ text }) => test(text))?.file ?? null;
    return tree.memo.get("setup", question, search, ALWAYS) ?? undefined;
  };
  const versions = (): NamedVersion[] =>
    sources(namesVersion).flatMap(({ file, text }) =>
      Array.from(text.matchAll(RELEASE), ([, minor]) => ({
        file,
        minor: Number(minor),
        isOfCluster: OF_CLUSTER.test(file),
      })),
    );
  return {
    installs: (chart) => find(`chart ${chart}`, (text) => text.includes(chart.replace(GENERIC_PARTS, ""))),
    enables: (gate) => find(`gate ${gate}`, (text) => new RegExp(`\\b${gate}["']? *[=:] *["']?true`).test(text)),
    handles: (paths) => find(`paths ${paths.join()}`, (text) => paths.some((path) => isHandled(path, text))),
    versions: () => tree.memo.get("versions", "", versions, ALWAYS),
  };
}

function isHandled(path: string, text: string): boolean {
  if (!text.includes(path)) return false;
  const named = new RegExp(`(?<![\\w.]|\\w-)${literalPattern(path)}/?(?![\\w./-])`);
  return text.split("\n").some((line) => named.test(line) && !/\b(?:kubectl|kustomize|oc|apply)\b/i.test(line));
}

import { child, type JsonObject, valueAt } from "../base/json.ts";
import { splitApiVersion } from "../model/object.ts";

/** Groups whose every kind is a file that some program reads, and that no cluster serves. */
const FILE_GROUPS =
  /^(?:kind\.(?:x-k8s|sigs\.k8s)\.io|kubeadm\.k8s\.io|audit\.k8s\.io|(?:.+\.)?config\.k8s\.io|apiserver\.k8s\.io|client\.authentication\.k8s\.io|config\.kubernetes\.io|skaffold|builtin|(?:.+\.)?backstage\.io|eksctl\.io|k3d\.io|ctlptl\.dev|(?:fn\.)?kpt\.dev|kuttl\.dev|kudo\.dev|(?:chainsaw|cli)\.kyverno\.io|test\.gatekeeper\.sh|k0sctl\.k0sproject\.io|kubeone\.(?:k8c\.)?io|kops(?:\.k8s\.io)?|kubekey\.kubesphere\.io|viaduct\.ai|(?:kapp|kbld|vendir|imgpkg)\.k14s\.io|imgpkg\.carvel\.dev|meta\.pkg\.crossplane\.io|meta\.dev\.upbound\.io|(?:serving|deploy|run)\.(?:cloud\.)?google(?:apis)?\.com|config\.kwok\.x-k8s\.io|controller-runtime\.sigs\.k8s\.io|scorecard\.operatorframework\.io|descheduler|tanka\.dev|kots\.io|troubleshoot\.sh|talos\.dev|clusterctl\.cluster\.x-k8s\.io|score\.dev|openslo|garden\.io|.+\.grafana\.app|cli-utils\.sigs\.k8s\.io)$/;

/** Such kinds in groups that a cluster does serve. */
const FILE_KINDS: ReadonlySet<string> = new Set([
  "AdmissionReview.admission.k8s.io",
  "ConversionReview.apiextensions.k8s.io",
  "ConfigManagementPlugin.argoproj.io",
  "ImageSetConfiguration.mirror.openshift.io",
]);

export function isFileGroup(apiVersion: string): boolean {
  return FILE_GROUPS.test(splitApiVersion(apiVersion).group);
}

/** Whether an object with an apiVersion and a kind is some program's configuration, never sent to a cluster. */
export function isToolConfig(apiVersion: string, kind: string, object: JsonObject): boolean {
  if (apiVersion === "builtin" || isFileGroup(apiVersion)) return true;
  const { group } = splitApiVersion(apiVersion);
  // istioctl reads one from a file, where it needs no name.
  if (group === "install.istio.io") return child(child(object, "metadata"), "name") === undefined;
  if (group) return FILE_KINDS.has(`${kind}.${group}`);
  if (child(object, "metadata") !== undefined) return false;
  // A kubeconfig and its relatives share the core group's `v1`. Talos and Azure have versions with no group.
  if (apiVersion === "v1") return /^(?:Config|EncryptionConfig|Policy)$/.test(kind) && !child(object, "data");
  return /^(?:v1alpha\d|\d{4}-\d\d-\d\d.*)$/.test(apiVersion);
}

/** kustomize and kpt leave these out of their output. */
export function isLocalConfig(object: JsonObject): boolean {
  const flag = valueAt(object, ["metadata", "annotations", "config.kubernetes.io/local-config"]);
  return flag !== undefined && String(flag) !== "false";
}

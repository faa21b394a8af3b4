import { child, type Json } from "../../base/json.ts";
import { once } from "../../base/lazy.ts";
import { apiVersionOf, describeObject, splitApiVersion } from "../../model/object.ts";

/** In a selector, "" stands for any. */
export interface Gvk {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

/** What kustomize knows an object by. A missing part is "". */
export interface Identity extends Gvk {
  readonly name: string;
  readonly namespace: string;
  /** kustomize knows this only of an object's present identity, and only for the kinds of Kubernetes 1.21. */
  readonly isClusterScoped: boolean;
  /** `default` where there is none, and `NO_NAMESPACE` for a cluster-scoped object. */
  readonly scope: string;
  /** The same for identities that kustomize takes for equal. */
  readonly key: string;
}

const NO_NAMESPACE = "_non_namespaceable_";

const clusterScoped = once(() => {
  const both = ["v1", "v1beta1"];
  const groups: [string, string[], string][] = [
    ["", ["v1"], "ComponentStatus Namespace Node NodeProxyOptions PersistentVolume"],
    ["admissionregistration.k8s.io", both, "MutatingWebhookConfiguration ValidatingWebhookConfiguration"],
    ["apiextensions.k8s.io", both, "CustomResourceDefinition"],
    ["apiregistration.k8s.io", both, "APIService"],
    ["certificates.k8s.io", both, "CertificateSigningRequest"],
    ["flowcontrol.apiserver.k8s.io", ["v1beta1"], "FlowSchema PriorityLevelConfiguration"],
    ["networking.k8s.io", both, "IngressClass"],
    ["node.k8s.io", both, "RuntimeClass"],
    ["policy", ["v1beta1"], "PodSecurityPolicy"],
    ["rbac.authorization.k8s.io", both, "ClusterRole ClusterRoleBinding"],
    ["scheduling.k8s.io", both, "PriorityClass"],
    ["storage.k8s.io", both, "CSIDriver CSINode StorageClass VolumeAttachment"],
  ];
  const kinds = new Map<string, string[]>();
  for (const [group, versions, names] of groups) {
    const apiVersions = versions.map((version) => apiVersionOf(group, version));
    for (const kind of names.split(" ")) kinds.set(kind, apiVersions);
  }
  return kinds;
});

/** A scalar as kustomize reads it where it wants a string. Anything else is "". */
export function textOf(value: Json | undefined): string {
  return value === undefined || typeof value === "object" ? "" : String(value);
}

export function identity(gvk: Gvk, name: string, namespace: string, isClusterScoped = false): Identity {
  const { group, version, kind } = gvk;
  const scope = isClusterScoped ? NO_NAMESPACE : namespace || "default";
  const key = `${name}\n${kind}\n${scope}\n${group}/${version}`;
  return { group, version, kind, name, namespace, isClusterScoped, scope, key };
}

export function identify(value: Json | undefined): Identity {
  const apiVersion = textOf(child(value, "apiVersion"));
  const kind = textOf(child(value, "kind"));
  const metadata = child(value, "metadata");
  const { group, version } = splitApiVersion(apiVersion);
  const isClusterScoped = clusterScoped().get(kind)?.includes(apiVersion);
  const [name, namespace] = [textOf(child(metadata, "name")), textOf(child(metadata, "namespace"))];
  return identity({ group, version, kind }, name, namespace, isClusterScoped);
}

export function isOfKind(id: Gvk, selector: Gvk): boolean {
  return (
    (!selector.kind || selector.kind === id.kind) &&
    (!selector.group || selector.group === id.group) &&
    (!selector.version || selector.version === id.version)
  );
}

export function describe({ kind, name, namespace, isClusterScoped }: Identity): string {
  return describeObject({ kind, name, namespace: isClusterScoped ? undefined : namespace });
}

import { child, isList, isObject, type Json, listAt, stringAt } from "../base/json.ts";
import { once } from "../base/lazy.ts";
import { apiVersionOf } from "../model/object.ts";

/** What a merge needs to know of a type. A list has the fields of its items. */
export interface Shape {
  /** Set for a list that is merged item by item: the fields that tell its items apart. None for a set of scalars. */
  readonly keys?: readonly string[];
  field(name: string): Shape | undefined;
}

/** Nothing for a kind whose lists are all replaced whole. */
export type Shapes = (apiVersion: string, kind: string) => Shape | undefined;

type Fields = Readonly<Record<string, Shape>>;

function shape(fields: Fields, keys?: readonly string[]): Shape {
  return { keys, field: (name) => (Object.hasOwn(fields, name) ? fields[name] : undefined) };
}

function listBy(keys: string, fields: Fields = {}): Shape {
  return shape(fields, keys ? keys.split(" ") : []);
}

const builtinKinds = once(() => {
  const metadata = shape({ finalizers: listBy(""), ownerReferences: listBy("uid") });
  const conditions = listBy("type");
  const status = shape({ conditions });
  const process = { env: listBy("name"), volumeMounts: listBy("mountPath"), volumeDevices: listBy("devicePath") };
  const containers = listBy("name", { ...process, ports: listBy("containerPort protocol") });
  const pod = shape({
    containers,
    initContainers: containers,
    ephemeralContainers: listBy("name", process),
    volumes: listBy("name", { ephemeral: shape({ volumeClaimTemplate: shape({ metadata }) }) }),
    imagePullSecrets: listBy("name"),
    hostAliases: listBy("ip"),
    topologySpreadConstraints: listBy("topologyKey whenUnsatisfiable"),
  });
  const template = shape({ metadata, spec: pod });
  const spec = shape({ template });
  const both = (group: string): string => `${group}/v1 ${group}/v1beta1`;
  const rows: [apiVersions: string, kinds: string, fields?: Fields][] = [
    ["v1", "Pod", { spec: pod, status: shape({ conditions, podIPs: listBy("ip") }) }],
    ["v1", "PodTemplate", { template }],
    ["v1", "ReplicationController", { spec, status }],
    ["v1", "Service", { spec: shape({ ports: listBy("port protocol") }), status }],
    ["v1", "ServiceAccount", { secrets: listBy("name") }],
    ["v1", "Namespace PersistentVolumeClaim", { status }],
    ["v1", "Node", { spec: shape({ podCIDRs: listBy("") }), status: shape({ conditions, addresses: conditions }) }],
    ["v1", "Binding ConfigMap Endpoints Event LimitRange PersistentVolume ResourceQuota Secret"],
    ["apps/v1", "DaemonSet Deployment ReplicaSet StatefulSet", { spec, status }],
    ["apps/v1", "ControllerRevision"],
    ["batch/v1", "Job", { spec, status }],
    [both("batch"), "CronJob", { spec: shape({ jobTemplate: shape({ metadata, spec }) }) }],
    [
      both("admissionregistration.k8s.io"),
      "MutatingWebhookConfiguration ValidatingWebhookConfiguration",
      { webhooks: listBy("name") },
    ],
    [both("apiextensions.k8s.io"), "CustomResourceDefinition"],
    [both("apiregistration.k8s.io"), "APIService", { status }],
    ["autoscaling/v1 autoscaling/v2beta1 autoscaling/v2beta2", "HorizontalPodAutoscaler"],
    [both("certificates.k8s.io"), "CertificateSigningRequest"],
    [both("coordination.k8s.io"), "Lease"],
    [both("discovery.k8s.io"), "EndpointSlice"],
    [both("events.k8s.io"), "Event"],
    ["extensions/v1beta1", "Ingress"],
    ["flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema PriorityLevelConfiguration"],
    [both("networking.k8s.io"), "Ingress IngressClass"],
    ["networking.k8s.io/v1", "NetworkPolicy"],
    [both("node.k8s.io"), "RuntimeClass"],
    [both("policy"), "PodDisruptionBudget", { status }],
    ["policy/v1beta1", "PodSecurityPolicy"],
    [both("rbac.authorization.k8s.io"), "ClusterRole ClusterRoleBinding Role RoleBinding"],
    [both("scheduling.k8s.io"), "PriorityClass"],
    [both("storage.k8s.io"), "CSIDriver StorageClass VolumeAttachment"],
    [both("storage.k8s.io"), "CSINode", { spec: shape({ drivers: listBy("name") }) }],
    ["storage.k8s.io/v1beta1", "CSIStorageCapacity"],
  ];
  const kinds = new Map<string, Shape>();
  for (const [apiVersions, names, fields] of rows) {
    const whole = shape({ metadata, ...fields });
    for (const apiVersion of apiVersions.split(" ")) {
      for (const kind of names.split(" ")) kinds.set(`${kind} ${apiVersion}`, whole);
    }
  }
  return kinds;
});

/** The merge keys that kustomize has built in, which are those of Kubernetes 1.21. */
export const builtinShapes: Shapes = (apiVersion, kind) => builtinKinds().get(`${kind} ${apiVersion}`);

const MOST_REFERENCES = 20;

/** The merge keys of an OpenAPI 2 document, which a kustomization's `openapi` puts in place of the built-in ones. */
export function shapesIn(document: Json): Shapes {
  const definitions = child(document, "definitions");
  const resolved = (schema: Json | undefined): Json | undefined => {
    let found = schema;
    for (let left = MOST_REFERENCES; left > 0 && stringAt(found, "$ref"); left--) {
      found = child(definitions, stringAt(found, "$ref")?.replace("#/definitions/", "") ?? "");
    }
    return found;
  };
  const shapeOf = (written: Json | undefined): Shape | undefined => {
    const schema = resolved(written);
    if (!isObject(schema)) return undefined;
    const holder = schema.type === "array" ? resolved(schema.items) : schema;
    return {
      keys: keysOf(schema),
      field: (name) => shapeOf(child(child(holder, "properties"), name) ?? child(holder, "additionalProperties")),
    };
  };
  const kinds = new Map<string, Json>();
  for (const schema of isObject(definitions) ? Object.values(definitions) : []) {
    for (const type of listAt(schema, "x-kubernetes-group-version-kind")) {
      const apiVersion = apiVersionOf(stringAt(type, "group") ?? "", stringAt(type, "version") ?? "");
      kinds.set(`${stringAt(type, "kind")} ${apiVersion}`, schema);
    }
  }
  return (apiVersion, kind) => shapeOf(kinds.get(`${kind} ${apiVersion}`));
}

function keysOf(schema: Json): string[] | undefined {
  if (!stringAt(schema, "x-kubernetes-patch-strategy")?.split(",").includes("merge")) return undefined;
  const several = child(schema, "x-kubernetes-list-map-keys");
  const keys = isList(several) ? several : [child(schema, "x-kubernetes-patch-merge-key")];
  return keys.filter((key) => typeof key === "string");
}

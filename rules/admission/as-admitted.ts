import {
  type ApplierName,
  asCreated,
  child,
  defaulted,
  formatQuantity,
  headerOf,
  isList,
  isObject,
  isUnknown,
  type Json,
  type JsonObject,
  type KindSchema,
  propertyOf,
  readQuantity,
  roundUp,
  type Schema,
  unknownValue,
  valueAt,
  valuesOf,
} from "../../src/api/index.ts";
import { MILLI } from "./amounts.ts";

const GIVEN = unknownValue("what the server gives it");

/** What each applier adds to an object's labels as it sends it. */
const APPLIER_LABELS: Partial<Record<ApplierName, JsonObject>> = {
  flux: { "kustomize.toolkit.fluxcd.io/name": GIVEN, "kustomize.toolkit.fluxcd.io/namespace": GIVEN },
  helm: { "app.kubernetes.io/managed-by": "Helm" },
};

/** By the name of the Go type: what Go writes even when it is empty, and defaults that are not worked out here. */
const ALWAYS_THERE: Readonly<Record<string, JsonObject>> = {
  CertificateSigningRequestSpec: { groups: GIVEN, uid: GIVEN, username: GIVEN },
  ClusterRole: { rules: GIVEN },
  Container: { resources: {} },
  Endpoint: { conditions: {} },
  EndpointSlice: { endpoints: GIVEN, ports: GIVEN },
  HPAScalingRules: { policies: GIVEN, selectPolicy: "Max", stabilizationWindowSeconds: GIVEN },
  HorizontalPodAutoscalerBehavior: { scaleDown: GIVEN, scaleUp: GIVEN },
  IngressClassParametersReference: { scope: "Cluster" },
  JobTemplateSpec: { metadata: {} },
  LimitRangeItem: { default: GIVEN, defaultRequest: GIVEN },
  LimitRangeSpec: { limits: GIVEN },
  Namespace: { spec: { finalizers: ["kubernetes"] } },
  NetworkPolicySpec: { podSelector: {} },
  PersistentVolumeClaimSpec: { resources: {} },
  PodDisruptionBudget: { spec: {} },
  PodTemplateSpec: { metadata: {} },
  PriorityClass: { value: 0 },
  ResourceFieldSelector: { divisor: "0" },
  ResourceQuota: { spec: {} },
  Role: { rules: GIVEN },
  ServiceReference: { port: 443 },
  StatefulSetSpec: { serviceName: "" },
};

/** What the server adds to the metadata of some kinds. */
const METADATA: Readonly<Record<string, (object: JsonObject) => JsonObject>> = {
  "Job.batch": withTemplateLabels,
  PersistentVolume: () => ({ finalizers: GIVEN }),
  PersistentVolumeClaim: () => ({ finalizers: GIVEN }),
  ReplicationController: withTemplateLabels,
};

/** They count only when the object has no labels of its own. */
function withTemplateLabels(object: JsonObject): JsonObject {
  return { labels: valueAt(object, ["spec", "template", "metadata", "labels"]) ?? null };
}

export function withMetadata(object: JsonObject, defaults: JsonObject, labels: JsonObject = {}): JsonObject {
  const metadata = object.metadata ?? {};
  if (!isObject(metadata)) return object;
  const own = metadata.labels ?? {};
  const merged: JsonObject = isObject(own) && Object.keys(labels).length > 0 ? { labels: { ...labels, ...own } } : {};
  return { ...object, metadata: { ...defaults, ...metadata, ...merged } };
}

/** A decoded object as a policy sees it: with its defaults, in the server's spelling, and with what the server adds. */
export function asAdmitted(
  decoded: JsonObject,
  kind: KindSchema | undefined,
  applier: ApplierName | undefined,
): JsonObject {
  const { groupKind, name = GIVEN } = headerOf(decoded);
  let object = decoded;
  if (kind?.builtin) {
    object = asCreated(defaulted(decoded, kind.schema), groupKind);
    if (groupKind === "PersistentVolumeClaim") object = asUnbound(object, decoded);
    if (groupKind === "Service") object = withAllocations(object);
    object = withMetadata(object, METADATA[groupKind]?.(object) ?? {});
    object = respelled(object, kind.schema) as JsonObject;
    if (propertyOf(kind.schema, "status")) object = { ...object, status: GIVEN };
  }
  const isNamespaced = kind?.namespaced !== false;
  const given = { name, uid: GIVEN, creationTimestamp: GIVEN, generation: GIVEN, managedFields: GIVEN };
  const labels = {
    ...(applier && APPLIER_LABELS[applier]),
    ...(groupKind === "Namespace" && { "kubernetes.io/metadata.name": name }),
  };
  return withMetadata(object, isNamespaced ? { ...given, namespace: GIVEN } : given, labels);
}

/** A claim gets its volume only after it is stored. */
function asUnbound(claim: JsonObject, written: JsonObject): JsonObject {
  if (!isObject(claim.spec) || child(written.spec, "volumeName")) return claim;
  const { volumeName: _, ...spec } = claim.spec;
  return { ...claim, spec };
}

function withAllocations(service: JsonObject): JsonObject {
  const { spec } = service;
  if (!isObject(spec)) return service;
  const hasNodePorts = spec.type === "NodePort" || spec.allocateLoadBalancerNodePorts === true;
  const allocated = (port: Json): Json => (isObject(port) ? { nodePort: GIVEN, ...port } : port);
  const ports: JsonObject = hasNodePorts && isList(spec.ports) ? { ports: spec.ports.map(allocated) } : {};
  const affinity: JsonObject =
    spec.sessionAffinity === "ClientIP" ? { sessionAffinityConfig: { clientIP: { timeoutSeconds: 10_800 } } } : {};
  return { ...service, spec: { ...affinity, ...spec, ...ports } };
}

function respelled(value: Json, schema: Schema | undefined, isInMap = false): Json {
  if (!schema || value === null || isUnknown(value)) return value;
  if (isList(value)) return value.map((item) => respelled(item, schema.items));
  if (!isObject(value)) {
    const nanos = schema.format === "quantity" && typeof value !== "boolean" ? readQuantity(value) : undefined;
    return nanos === undefined ? value : formatQuantity(isInMap ? roundUp(nanos, MILLI) : nanos, String(value));
  }
  const values = valuesOf(schema);
  const entries = Object.entries(value).map(([key, one]) => [
    key,
    respelled(one, values ?? propertyOf(schema, key), values !== undefined),
  ]);
  return { ...ALWAYS_THERE[schema.title ?? ""], ...Object.fromEntries(entries) };
}

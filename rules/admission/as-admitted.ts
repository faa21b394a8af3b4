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
  valuesOf,
} from "../../src/api/index.ts";

const GIVEN = unknownValue("what the server gives it");
const MILLI = 1_000_000n;

/** What each applier adds to an object's labels as it sends it. */
const APPLIER_LABELS: Partial<Record<ApplierName, JsonObject>> = {
  flux: { "kustomize.toolkit.fluxcd.io/name": GIVEN, "kustomize.toolkit.fluxcd.io/namespace": GIVEN },
  helm: { "app.kubernetes.io/managed-by": "Helm" },
};

/** The structs that Go holds by value, and so writes even when they are empty. */
const ALWAYS_WRITTEN: Readonly<Record<string, readonly string[]>> = {
  Container: ["resources"],
  JobTemplateSpec: ["metadata"],
  NetworkPolicySpec: ["podSelector"],
  PersistentVolumeClaimSpec: ["resources"],
  PodTemplateSpec: ["metadata"],
};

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
  const empty = (ALWAYS_WRITTEN[schema.title ?? ""] ?? []).map((key) => [key, {}]);
  return Object.fromEntries([...empty, ...entries]);
}

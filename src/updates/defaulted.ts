import { child, isList, isObject, type Json, type JsonObject, setKey } from "../base/json.ts";
import { propertyOf, type Schema, valuesOf } from "../model/schema.ts";
import { isUnknown } from "../model/unknown.ts";
import { DEFAULTS, withJobOnlyDefaults } from "./defaults.ts";
import { withPodOnlyDefaults } from "./pod-defaults.ts";
import { meansUnset } from "./zero-values.ts";

/** The same spec within a VolumeAttachment does not get them. */
const VOLUME_DEFAULTS = { persistentVolumeReclaimPolicy: "Retain", volumeMode: "Filesystem" };

/** What the server does to a struct of one type once its fields have their defaults. */
const LAST_TOUCHES: Readonly<Record<string, (struct: JsonObject) => JsonObject>> = {
  Job: (job) => (isObject(job.spec) ? { ...job, spec: withJobOnlyDefaults(job.spec) } : job),
  NodeSpec: withBothRanges,
  PersistentVolume: (volume) =>
    isObject(volume.spec) ? { ...volume, spec: { ...VOLUME_DEFAULTS, ...volume.spec } } : volume,
  Pod: (pod) => (isObject(pod.spec) ? { ...pod, spec: withPodOnlyDefaults(pod.spec) } : pod),
  // The old name of the field is kept in step, and is read when the new one is empty.
  PodSpec: (spec) => (spec.serviceAccountName ? { ...spec, serviceAccount: spec.serviceAccountName } : spec),
  Secret: withStringDataMerged,
};

/**
 * A decoded object of a built-in kind as the server holds it before validation: with its defaults, and without the
 * zero values that Go cannot tell from none. Quantities keep their spelling.
 */
export function defaulted(object: JsonObject, schema: Schema): JsonObject {
  return complete(object, schema) as JsonObject;
}

function complete(value: Json, schema: Schema): Json {
  const { items, title } = schema;
  if (isList(value)) return items ? value.map((item) => complete(item, items)) : value;
  if (typeof value === "string" && schema.format === "byte" && !isUnknown(value)) {
    return Buffer.from(value, "base64").toString("base64");
  }
  // A CRD's schema has no defaults, and its zeros count.
  if (!isObject(value) || title === "JSONSchemaProps") return value;
  if (title) return completeStruct(value, schema, title);
  const values = valuesOf(schema);
  const map: Record<string, Json> = {};
  for (const key in value) setKey(map, key, values ? complete(value[key] ?? null, values) : (value[key] ?? null));
  return map;
}

function completeStruct(written: JsonObject, schema: Schema, title: string): JsonObject {
  const struct: Record<string, Json> = {};
  for (const key in written) {
    const field = propertyOf(schema, key);
    const value = field ? complete(written[key] ?? null, field) : null;
    if (field && !meansUnset(value, schema, key, field)) struct[key] = value;
  }
  const defaults = DEFAULTS[title];
  for (const [key, value] of Object.entries((typeof defaults === "function" ? defaults(struct) : defaults) ?? {})) {
    const field = propertyOf(schema, key);
    if (field && value !== undefined) struct[key] ??= complete(value, field);
  }
  return LAST_TOUCHES[title]?.(struct) ?? struct;
}

/** `podCIDR` is the first of `podCIDRs`, and wins where they disagree. */
function withBothRanges(spec: JsonObject): JsonObject {
  const listed = child(spec.podCIDRs, 0);
  const first = spec.podCIDR ?? listed;
  return first === undefined ? spec : { ...spec, podCIDR: first, ...(first !== listed && { podCIDRs: [first] }) };
}

export function withStringDataMerged(secret: JsonObject): JsonObject {
  const { stringData, data = {}, ...rest } = secret;
  if (stringData === undefined || stringData === null) return secret;
  if (isUnknown(data) || !isObject(stringData)) return { ...rest, data: isUnknown(data) ? data : stringData };
  const encoded = Object.entries(stringData).map(([key, text]): [string, Json] => [
    key,
    typeof text === "string" && !isUnknown(text) ? Buffer.from(text).toString("base64") : text,
  ]);
  return { ...rest, data: { ...(isObject(data) ? data : {}), ...Object.fromEntries(encoded) } };
}

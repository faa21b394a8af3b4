import { child, isList, isObject, type Json, listAt, setKey, stringAt, valueAt } from "../base/json.ts";
import type { KindSchema, Schema, SchemaOrigin } from "./schema.ts";
import { uniform } from "./uniform-schema.ts";
import { holdsUnknown } from "./unknown.ts";

/** One for each version that the CRD defines. None when it is too broken, or too old, to say what the server does. */
export function kindsOfCrd(crd: Json, origin: SchemaOrigin): KindSchema[] {
  const spec = child(crd, "spec");
  const group = stringAt(spec, "group");
  const kind = stringAt(spec, "names", "kind");
  const scope = stringAt(spec, "scope");
  const entries = listAt(spec, "versions");
  const versions = entries.flatMap((entry) => {
    const version = stringAt(entry, "name");
    const schema = valueAt(entry, ["schema", "openAPIV3Schema"]);
    return version && isObject(schema) ? [{ entry, version, schema: schemaFrom(schema) }] : [];
  });
  // Only the removed v1beta1 API could make a CRD that has no schema, or that does not prune.
  const prunes =
    stringAt(crd, "apiVersion") !== "apiextensions.k8s.io/v1beta1" && !child(spec, "preserveUnknownFields");
  if (!group || !kind || !prunes || versions.length < entries.length) return [];
  const converted = (stringAt(spec, "conversion", "strategy") ?? "None") !== "None";
  const storage = converted ? undefined : versions.find(({ entry }) => child(entry, "storage") === true);
  return versions.map(({ entry, version, schema }) => ({
    group,
    version,
    kind,
    origin,
    schema,
    builtin: false,
    namespaced: scope === "Namespaced" ? true : scope === "Cluster" ? false : undefined,
    served: Boolean(child(entry, "served")),
    deprecated: child(entry, "deprecated") === true ? (stringAt(entry, "deprecationWarning") ?? "") : undefined,
    statusSubresource: isObject(valueAt(entry, ["subresources", "status"])),
    scale: scaleOf(valueAt(entry, ["subresources", "scale"])),
    storage: storage && storage.version !== version ? { version: storage.version, schema: storage.schema } : undefined,
  }));
}

function scaleOf(scale: Json | undefined): KindSchema["scale"] {
  if (!isObject(scale)) return undefined;
  return {
    specReplicasPath: stringAt(scale, "specReplicasPath"),
    statusReplicasPath: stringAt(scale, "statusReplicasPath"),
  };
}

type Reader = (value: Json) => unknown;

const when =
  (fits: (value: Json) => boolean): Reader =>
  (value) =>
    fits(value) ? value : undefined;
const isText = (value: Json | undefined): boolean => typeof value === "string" && !holdsUnknown(value);
const text = when(isText);
const texts = when((value) => isList(value) && value.every(isText));
const flag = when((value) => typeof value === "boolean");
const amount = when((value) => typeof value === "number" || typeof value === "bigint");
const count: Reader = (value) => (amount(value) === undefined ? undefined : Number(value));
const schema: Reader = (value) => (isObject(value) ? schemaFrom(value) : undefined);
const schemas: Reader = (value) => (isList(value) && value.length > 0 ? value.map(schemaFrom) : undefined);

function properties(value: Json): Record<string, Schema> | undefined {
  if (!isObject(value)) return undefined;
  const result: Record<string, Schema> = {};
  for (const key of Object.keys(value)) setKey(result, key, schemaFrom(value[key]));
  return result;
}

function rules(value: Json): unknown {
  const wellTyped = ([key, field]: [string, Json]): boolean =>
    typeof field === (key === "optionalOldSelf" ? "boolean" : "string");
  return listAt(value)
    .filter(isObject)
    .filter((rule) => isText(rule.rule))
    .map((rule) => Object.fromEntries(Object.entries(rule).filter(wellTyped)));
}

const KEYWORDS = new Map<string, Reader>(
  Object.entries({
    type: text,
    format: text,
    properties,
    additionalProperties: (value) => flag(value) ?? schema(value),
    items: schema,
    required: texts,
    nullable: flag,
    default: (value) => value ?? undefined,
    enum: when((value) => isList(value) && value.length > 0 && !holdsUnknown(value)),
    pattern: text,
    minimum: amount,
    maximum: amount,
    exclusiveMinimum: flag,
    exclusiveMaximum: flag,
    multipleOf: count,
    minLength: count,
    maxLength: count,
    minItems: count,
    maxItems: count,
    minProperties: count,
    maxProperties: count,
    allOf: schemas,
    anyOf: schemas,
    oneOf: schemas,
    not: schema,
    "x-kubernetes-preserve-unknown-fields": flag,
    "x-kubernetes-embedded-resource": flag,
    "x-kubernetes-int-or-string": flag,
    "x-kubernetes-list-type": text,
    "x-kubernetes-list-map-keys": texts,
    "x-kubernetes-map-type": text,
    "x-kubernetes-validations": rules,
  } satisfies { [Keyword in keyof Schema]: Reader }),
);

/** A schema as someone wrote it, less its descriptions and every keyword whose value has the wrong type. */
export function schemaFrom(written: Json | undefined): Schema {
  if (!isObject(written)) return { "x-kubernetes-preserve-unknown-fields": true };
  const result: Record<string, unknown> = {};
  for (const key of Object.keys(written)) {
    const value = KEYWORDS.get(key)?.(written[key] ?? null);
    if (value !== undefined) result[key] = value;
  }
  return uniform(result);
}

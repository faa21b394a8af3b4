import { isList, isObject, type Json, type JsonObject, listAt, valueAt } from "../base/json.ts";
import { pointerKeys } from "../base/pointer.ts";
import type { Schema } from "../model/schema.ts";
import { uniform } from "../model/uniform-schema.ts";
import { mapValues } from "./schema-tree.ts";

const PRESERVE = "x-kubernetes-preserve-unknown-fields";
const INT_OR_STRING = "x-kubernetes-int-or-string";
const TYPES = new Set<Json>(["object", "array", "string", "integer", "number", "boolean"]);
const JUNCTORS = ["allOf", "anyOf", "oneOf"] as const;

const isNumber = (value: Json): boolean => typeof value === "number";
const isString = (value: Json): boolean => typeof value === "string";
const isBoolean = (value: Json): boolean => typeof value === "boolean";
const isStrings = (value: Json): boolean => isList(value) && value.every(isString);
const keywords = (names: string, fits: (value: Json) => boolean): [string, typeof fits][] =>
  names.split(" ").map((name) => [name, fits]);

/** Keywords that mean the same in a CRD, with the form that the walk relies on. */
const SHARED = new Map([
  ...keywords("minimum maximum multipleOf minLength maxLength minItems maxItems minProperties maxProperties", isNumber),
  ...keywords("format pattern x-kubernetes-list-type x-kubernetes-map-type", isString),
  ...keywords("x-kubernetes-patch-merge-key x-kubernetes-patch-strategy", isString),
  ...keywords(`nullable ${PRESERVE} ${INT_OR_STRING} x-kubernetes-embedded-resource`, isBoolean),
  ...keywords("required x-kubernetes-list-map-keys", isStrings),
  ...keywords("enum", isList),
  ...keywords("default", () => true),
  ...keywords("x-kubernetes-validations", (rules) => isList(rules) && rules.every(isRule)),
]);

/** Constraints that a CRD cannot express. */
const FOREIGN = new Set([
  ..."if patternProperties propertyNames dependencies dependentRequired dependentSchemas contains".split(" "),
  ..."prefixItems unevaluatedProperties unevaluatedItems $dynamicRef $recursiveRef".split(" "),
]);

function isRule(rule: Json): boolean {
  return isObject(rule) && typeof rule.rule === "string";
}

class NotStructural extends Error {}

interface Conversion {
  readonly root: JsonObject;
  /** It still has the marks of a CRD, so an object without `preserve-unknown-fields` really is pruned. */
  readonly faithful: boolean;
  /** By `$ref`. An entry is undefined while its conversion is under way. */
  readonly references: Map<string, Node | undefined>;
}

type Node = Record<string, Json>;

/**
 * The CRD schema that a JSON Schema was made from, or the nearest to it. Nothing when it says more than a CRD can.
 * Where it is unclear whether the cluster prunes an object, its unknown fields are kept.
 */
export function structuralSchema(jsonSchema: JsonObject): Schema | undefined {
  const text = JSON.stringify(jsonSchema);
  const faithful = /"x-kubernetes-(?:preserve-unknown-fields|validations|list-type|map-type|embedded-resource)":/.test(
    text,
  );
  // kubeconform's converter closes every object but the root.
  const converted = jsonSchema.properties !== undefined && text.includes('"additionalProperties":false');
  const root = converted ? { additionalProperties: false, ...jsonSchema } : jsonSchema;
  try {
    return asResource(convert(root, { root: jsonSchema, faithful, references: new Map() })) as Schema;
  } catch (error) {
    if (error instanceof NotStructural) return undefined;
    throw error;
  }
}

/** The server supplies `apiVersion`, `kind` and `metadata`; of the last, a CRD may only constrain the name. */
function asResource(root: Node): Node {
  if ((root.type ?? "object") !== "object" || isObject(root.additionalProperties)) throw new NotStructural();
  const fields = isObject(root.properties) ? root.properties : {};
  if (constrainsMoreThanName(fields.metadata)) throw new NotStructural();
  const names = Object.entries(valueAt(fields, ["metadata", "properties"]) ?? {}).filter(
    ([key]) => key === "name" || key === "generateName",
  );
  const metadata: JsonObject = { type: "object", ...(names.length > 0 && { properties: Object.fromEntries(names) }) };
  const properties = { apiVersion: { type: "string" }, kind: { type: "string" }, ...fields, metadata };
  return { ...root, type: "object", properties };
}

function constrainsMoreThanName(metadata: Json | undefined): boolean {
  if (listAt(metadata, "required").some((key) => key !== "name")) return true;
  return ["namespace", "labels", "annotations"].some((field) =>
    ["required", "properties", "pattern", "enum"].some((key) => valueAt(metadata, ["properties", field, key])),
  );
}

function convert(schema: Json, conversion: Conversion): Node {
  if (schema === true) return { [PRESERVE]: true };
  if (!isObject(schema)) throw new NotStructural();
  if (typeof schema.$ref === "string") return { ...follow(schema.$ref, conversion), ...besideReference(schema) };
  const node = constraintsOf(schema);
  const union = unionOf(schema);
  setType(node, union?.types ?? typesOf(schema));
  addJunctors(node, schema, node[INT_OR_STRING] === true, union?.keyword);
  if (schema.items !== undefined || node.type === "array") node.items = convert(schema.items ?? true, conversion);
  if (node.type === "object") addFields(node, schema, conversion);
  if (node.type === undefined && !node[INT_OR_STRING]) node[PRESERVE] = true;
  return uniform(node) as Node;
}

function besideReference(schema: JsonObject): Node {
  if (["properties", "items", "not", ...JUNCTORS].some((key) => key in schema)) throw new NotStructural();
  return constraintsOf(schema);
}

function follow(reference: string, conversion: Conversion): Node {
  const { references, root } = conversion;
  if (!references.has(reference) && reference.startsWith("#/")) {
    references.set(reference, undefined);
    references.set(reference, convert(valueAt(root, pointerKeys(reference)) ?? false, conversion));
  }
  const target = references.get(reference);
  if (!target) throw new NotStructural();
  return target;
}

function constraintsOf(schema: JsonObject): Node {
  const node: Node = {};
  for (const key in schema) {
    const value = schema[key] ?? null;
    const fits = SHARED.get(key)?.(value);
    if (fits === false || FOREIGN.has(key) || (key === "uniqueItems" && value)) throw new NotStructural();
    if (fits) node[key] = value;
  }
  if (schema.const !== undefined) node.enum = [schema.const];
  if (schema.exclusiveMinimum === undefined && schema.exclusiveMaximum === undefined) return node;
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    const value = schema[flag];
    if (typeof value === "number" && bound in node) throw new NotStructural();
    if (typeof value === "number") node[bound] = value;
    if (typeof value === "number" || value === true) node[flag] = true;
  }
  return node;
}

function typesOf(schema: JsonObject): readonly Json[] {
  if (schema.format === "int-or-string") return ["integer", "string"];
  if (schema.type !== undefined) return isList(schema.type) ? schema.type : [schema.type];
  if (schema.properties !== undefined || schema.additionalProperties !== undefined) return ["object"];
  return schema.items === undefined ? [] : ["array"];
}

/** A choice between bare types: how converters spell int-or-string and nullable. */
function unionOf(schema: JsonObject): { keyword: string; types: readonly Json[] } | undefined {
  if (schema.type !== undefined) return undefined;
  for (const keyword of ["oneOf", "anyOf"]) {
    const choices = listAt(schema, keyword);
    const bare = choices.filter(isObject).filter((choice) => Object.keys(choice).join() === "type");
    if (choices.length > 0 && bare.length === choices.length) return { keyword, types: bare.flatMap(typesOf) };
  }
  return undefined;
}

function setType(node: Node, types: readonly Json[]): void {
  const [first, ...others] = new Set(types.filter((type) => type !== "null"));
  if (types.includes("null")) node.nullable = true;
  if (node.format === "int-or-string") delete node.format;
  if (first === undefined) return;
  if (others.length === 0 && TYPES.has(first)) node.type = first;
  else if (others.length === 1 && types.includes("integer") && types.includes("string")) node[INT_OR_STRING] = true;
  else throw new NotStructural();
}

function addFields(node: Node, schema: JsonObject, conversion: Conversion): void {
  const { properties, additionalProperties: others } = schema;
  const isMap = isObject(others) && Object.keys(others).length > 0;
  if (properties !== undefined && (!isObject(properties) || isMap)) throw new NotStructural();
  if (properties) {
    const required = new Set(listAt(schema, "required"));
    node.properties = mapValues(properties, (field, key) => {
      const converted = convert(field, conversion);
      // Converters let every optional field be null. The server drops such a null, which is not to keep it.
      const rewritten = converted.nullable && valueAt(field, ["nullable"]) !== true && !required.has(key);
      return rewritten ? { ...converted, nullable: false } : converted;
    });
  }
  if (isMap) node.additionalProperties = convert(others, conversion);
  else if (others === undefined ? !conversion.faithful : others !== false) node[PRESERVE] = true;
}

function addJunctors(node: Node, schema: JsonObject, intOrString: boolean, except?: string): void {
  for (const keyword of JUNCTORS) {
    const branches = schema[keyword];
    if (branches === undefined || keyword === except) continue;
    if (!isList(branches)) throw new NotStructural();
    node[keyword] = branches.map((branch) => convertBranch(branch, intOrString));
  }
  if (schema.not !== undefined) node.not = convertBranch(schema.not, intOrString);
}

/** Under a junctor a CRD only constrains values: it gives no types, except to spell int-or-string. */
function convertBranch(schema: Json, intOrString: boolean): Node {
  if (!isObject(schema) || "$ref" in schema || "additionalProperties" in schema) throw new NotStructural();
  const node = constraintsOf(schema);
  if (schema.type !== undefined) {
    if (!intOrString || !TYPES.has(schema.type)) throw new NotStructural();
    node.type = schema.type;
  }
  addJunctors(node, schema, intOrString);
  if (schema.items !== undefined) node.items = convertBranch(schema.items, false);
  if (isObject(schema.properties))
    node.properties = mapValues(schema.properties, (field) => convertBranch(field, false));
  return node;
}

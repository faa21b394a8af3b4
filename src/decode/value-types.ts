import { isList, isObject, type Json } from "../base/json.ts";
import { type Finding, type Location, safeFix, unsafeFix } from "../model/finding.ts";
import type { Schema } from "../model/schema.ts";
import { propertyOf } from "../model/schema.ts";
import { isUnknown, unknownValue } from "../model/unknown.ts";
import { addFault, here, nameAt, type Walk } from "./walk.ts";

const TYPE_NAMES = new Map([
  ["string", "a string"],
  ["boolean", "`true` or `false`"],
  ["integer", "an integer"],
  ["number", "a number"],
  ["array", "a list"],
  ["object", "a map"],
]);

export function isNumber(value: Json | undefined): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

export function isInteger(value: Json | undefined, bits: 32 | 64 = 64): boolean {
  if (typeof value === "number" ? !Number.isInteger(value) : typeof value !== "bigint") return false;
  const limit = bits === 32 ? 2 ** 31 : 2 ** 63;
  return isNumber(value) && value >= -limit && value < limit;
}

/** Whether the value has the schema's type. Nothing beneath it is looked at. */
export function hasType(value: Json, schema: Schema): boolean {
  // The extension overrides a `type` that stands beside it.
  if (schema["x-kubernetes-int-or-string"])
    return typeof value === "string" || (schema.format === "quantity" ? isNumber(value) : isInteger(value));
  switch (schema.type) {
    case "string":
    case "boolean":
      return typeof value === schema.type;
    case "object":
      return isObject(value);
    case "array":
      return isList(value);
    case "integer":
      return isInteger(value);
    case "number":
      return isNumber(value);
  }
  return true;
}

/** Whether the value looks written for this schema: it has its type, and most of its keys are the schema's. */
export function suits(value: Json | undefined, schema: Schema): boolean {
  if (value === undefined || value === null || isUnknown(value)) return true;
  if (!hasType(value, schema)) return false;
  if (isList(value)) return !schema.items || suits(value[0], schema.items);
  if (!isObject(value)) return true;
  const keys = Object.keys(value);
  const { additionalProperties } = schema;
  if (typeof additionalProperties === "object") return suits(value[keys[0] ?? ""], additionalProperties);
  if (!schema.properties || schema["x-kubernetes-preserve-unknown-fields"]) return true;
  return 2 * keys.filter((key) => propertyOf(schema, key)).length >= keys.length;
}

/** Reports a value of the wrong type, and returns what stands in for it. It never quotes one: it may be a secret. */
export function wrongType(walk: Walk, value: Json, schema: Schema, wanted = wantedBy(schema)): Json {
  const at = here(walk);
  const tooLarge = schema.type !== "string" && isNumber(value) && Number.isInteger(Number(value));
  const message =
    tooLarge && (schema.type === "integer" || schema["x-kubernetes-int-or-string"])
      ? `${nameAt(at.path)} does not fit in a ${isInteger(value) ? 32 : 64}-bit integer`
      : `${nameAt(at.path)} must be ${wanted}, not ${describe(value, schema)}`;
  addFault(walk, "wrong-type", { at, message, ...cureFor(value, schema, at) }, { blocksCel: true });
  return unknownValue();
}

function wantedBy(schema: Schema): string {
  if (schema.format === "quantity") return "an amount, such as `500m` or `1Gi`";
  if (schema["x-kubernetes-int-or-string"]) return "an integer or a string";
  if (schema.type === "object" && schema.title) return `a map (${schema.title})`;
  return TYPE_NAMES.get(schema.type ?? "") ?? "of another type";
}

function describe(value: Json, schema: Schema): string {
  if (value === null) return "null";
  if (isList(value)) return "a list";
  if (isObject(value)) return "a map";
  if (typeof value !== "number" || Number.isInteger(value)) return isNumber(value) ? "a number" : `a ${typeof value}`;
  return schema.type === "integer" || schema["x-kubernetes-int-or-string"] ? "a fraction" : "a number";
}

function cureFor(value: Json, schema: Schema, at: Location): Pick<Finding, "help" | "fix"> {
  if (value === null) return { help: "give it a value, or remove it" };
  if (schema.type === "array") return { help: listHelp(value, schema.items ?? {}) };
  if (isList(value)) return { help: schema.type === "object" ? "write `key: value` lines, with no `-`" : undefined };
  if (isObject(value)) return { help: mapHelp(value, schema, at) };
  if (typeof value === "string") return { fix: unquoting(value, schema, at) };
  if (schema.type !== "string" || schema.format === "byte") return {};
  // The characters that were written are not known here, so they cannot be held against an enum or a pattern.
  const constrained = schema.enum ?? schema.pattern ?? schema.format ?? schema.maxLength ?? schema.minLength;
  const reading =
    typeof value === "boolean" ? "`true`, `yes`, `y`, `on` and their opposites as booleans" : "it as a number";
  return {
    help: `put it in quotes: YAML reads ${reading}`,
    fix: (constrained === undefined ? safeFix : unsafeFix)("put it in quotes", { at, op: "quote" }),
  };
}

function listHelp(value: Json, items: Schema): string | undefined {
  if (suits(value, items)) return "start each item with `- `";
  const named = isObject(value) && propertyOf(items, "name") && propertyOf(items, "value");
  return named ? "write each entry as an item with a `name` and a `value`" : undefined;
}

function mapHelp(value: Json, schema: Schema, { path }: Location): string | undefined {
  if (schema.type !== "string") return undefined;
  if (path.at(-1) === "matchLabels") return `write the labels directly under ${nameAt(path.slice(0, -1))}`;
  const keys = Object.keys(value ?? {});
  return keys.length === 1
    ? "if it is text that holds `: `, put it in quotes"
    : "to keep it as text, start it with `|`";
}

function unquoting(text: string, schema: Schema, at: Location): Finding["fix"] {
  const numeric = schema.type === "integer" || schema.type === "number";
  const plain = numeric ? /^-?(?:0|[1-9]\d{0,8})(?:\.\d{0,5}[1-9])?$/ : /^(?:true|false)$/;
  if (!plain.test(text)) return undefined;
  const value = numeric ? Number(text) : text === "true";
  return hasType(value, schema) ? safeFix("remove the quotes", { at, op: "set", value }) : undefined;
}

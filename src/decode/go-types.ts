import { isGoTime } from "../base/dates.ts";
import { isList, isObject, type Json, type JsonObject } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { parseQuantity } from "../model/quantity.ts";
import type { Schema } from "../model/schema.ts";
import { propertyOf } from "../model/schema.ts";
import { isUnknown, unknownValue } from "../model/unknown.ts";
import { isBase64 } from "./formats.ts";
import { checkUniqueItems } from "./unique-items.ts";
import { hasType, isInteger, wrongType } from "./value-types.ts";
import { addFault, addStray, type Draft, here, nameAt, revise, type Walk, withAbsentUnknown } from "./walk.ts";

/** Inside a CRD's schema. */
interface Keywords {
  /** JSONSchemaProps, which the keywords that take several forms lead back to. */
  readonly schema: Schema;
  /** Beneath such a keyword. Go reads those with code of their own, which reports no unknown field. */
  readonly silent: boolean;
}

/** Reads a value as Go's JSON decoder reads it into a built-in type. What needs no change is not copied. */
export function decodeGo(value: Json, schema: Schema, walk: Walk, keywords?: Keywords): Json {
  if (typeof value === "string" && ((schema.type === "string" && !schema.format) || isUnknown(value))) return value;
  if (value === null) return zeroOf(schema);
  if (schema.type === "object" && isObject(value)) return decodeMap(value, schema, walk, keywords);
  if (schema.items && isList(value)) return decodeList(value, schema, schema.items, walk, keywords);
  if (keywords && schema.format?.startsWith("schema-or-")) return decodeKeyword(value, schema, walk, keywords);
  // Go also takes bytes as a list of numbers.
  if (schema.format === "byte" && isList(value) && value.every(isByte)) return unknownValue();
  if (!hasType(value, schema)) return wrongType(walk, value, schema);
  return schema.format ? decodeFormatted(value, schema, walk) : value;
}

function decodeMap(map: JsonObject, schema: Schema, walk: Walk, outer: Keywords | undefined): Json {
  const keywords = outer ?? (schema.title === "JSONSchemaProps" ? { schema, silent: false } : undefined);
  const values = typeof schema.additionalProperties === "object" ? schema.additionalProperties : undefined;
  let draft: Draft | undefined;
  let open = false;
  for (const key in map) {
    const value = map[key] ?? null;
    const field = values ?? propertyOf(schema, key);
    let decoded: Json | undefined;
    if (field && (values || value !== null)) {
      walk.path.push(key);
      decoded = decodeGo(value, field, walk, keywords);
      if (field.gate) decoded = gated(decoded, field.gate, walk);
      walk.path.pop();
    } else if (isUnknown(key)) open = true;
    else if (!field) addStray(walk, map, key, schema, keywords?.silent);
    if (decoded !== value) draft = revise(draft, map, key, decoded);
  }
  return open ? withAbsentUnknown(draft ?? map, schema) : (draft ?? map);
}

function decodeList(list: readonly Json[], schema: Schema, items: Schema, walk: Walk, keywords?: Keywords): Json {
  let draft: Json[] | undefined;
  for (let index = 0; index < list.length; index++) {
    const item = list[index] ?? null;
    walk.path.push(index);
    const decoded = decodeGo(item, items, walk, keywords);
    walk.path.pop();
    if (decoded === item) continue;
    draft ??= [...list];
    draft[index] = decoded;
  }
  if (walk.serverSide && !keywords?.silent) checkMergeable(list, schema, walk, walk.serverSide);
  return draft ?? list;
}

/** Server-side apply merges lists by their keys, so it minds what a plain request does not. */
function checkMergeable(list: readonly Json[], schema: Schema, walk: Walk, applier: string): void {
  checkUniqueItems(list, schema, walk, applier);
  // Flux may rewrite a built-in kind through its Go type first, which leaves no null.
  if (schema["x-kubernetes-list-type"] !== "map" || applier === "Flux" || !list.includes(null)) return;
  const at = here(walk, list.indexOf(null));
  const effect = `rejected, since ${applier} applies server-side`;
  addFault(walk, "wrong-type", { at, message: `${nameAt(at.path)} must be a map, not null`, effect });
}

/** `items`, `additionalProperties` and their like take a schema, or a second form. */
function decodeKeyword(value: Json, schema: Schema, walk: Walk, { schema: props }: Keywords): Json {
  const keywords = { schema: props, silent: true };
  if (isObject(value)) return decodeGo(value, props, walk, keywords);
  if (schema.format === "schema-or-boolean") {
    return typeof value === "boolean" ? value : wrongType(walk, value, schema, "a schema, `true` or `false`");
  }
  const items = schema.format === "schema-or-list" ? props : { type: "string" };
  return isList(value) ? decodeList(value, {}, items, walk, keywords) : [];
}

function decodeFormatted(value: Json, schema: Schema, walk: Walk): Json {
  if (typeof value !== "string") {
    const narrow = schema.format === "int32" || schema.format === "int-or-string";
    if (narrow && !isInteger(value, 32)) return wrongType(walk, value, schema);
    return typeof value === "bigint" && schema.format === "quantity" ? String(value) : value;
  }
  switch (schema.format) {
    case "quantity":
      return decodeQuantity(value, walk);
    case "byte":
      return isBase64(value.replace(/[\r\n]/g, "")) ? value : unreadable(walk, "is not base64", base64Help(walk));
    case "date-time":
      return isGoTime(value) ? value : unreadable(walk, "must be a time such as `2025-01-31T12:00:00Z`");
    case "micro-time":
      if (isGoTime(value) && /[.,]\d{6}\D/.test(value)) return value;
      return unreadable(walk, "must be a time with six decimals, such as `2025-01-31T12:00:00.000000Z`");
    default:
      return value;
  }
}

function decodeQuantity(text: string, walk: Walk): Json {
  const amount = /[\n\r\t]/.test(text) ? text : text.trim();
  if (parseQuantity(amount) !== undefined) return amount;
  const help = "write a number and then, with no space, one of m, k, M, G, T, Ki, Mi, Gi or Ti";
  return unreadable(walk, `is ${quoted(text)}, which is not an amount`, help);
}

function base64Help(walk: Walk): string {
  return `encode it, with its \`=\` padding${walk.path[0] === "data" ? ", or move it to `stringData`" : ""}`;
}

function unreadable(walk: Walk, problem: string, help?: string): Json {
  addFault(walk, "invalid-value", { at: here(walk), message: `${nameAt(walk.path)} ${problem}`, help });
  return unknownValue();
}

function gated(value: Json, gate: string, walk: Walk): Json {
  const blank = typeof value === "object" && Object.keys(value ?? {}).length === 0;
  if (!blank && !walk.partial && !isUnknown(value)) {
    addFault(walk, "feature-gated", {
      at: { ...here(walk), part: "key" },
      outcome: "unchecked",
      message: `${nameAt(walk.path)} needs the feature gate ${gate}, which is off by default`,
      effect: "without the gate, the server drops the field or refuses the object",
    });
  }
  return unknownValue();
}

/** What a null leaves in a list or a map. */
function zeroOf(schema: Schema): Json {
  if (schema.type === "object") return {};
  if (schema.type === "array") return [];
  if (schema.type === "string") return "";
  if (schema.type === "boolean") return false;
  return schema["x-kubernetes-preserve-unknown-fields"] ? null : 0;
}

function isByte(value: Json): boolean {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value < 256;
}

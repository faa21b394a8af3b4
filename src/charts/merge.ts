import { child, isObject, type Json, type JsonObject, setKey } from "../base/json.ts";
import { isUnknown } from "../model/unknown.ts";
import { readEntries } from "../yaml/read.ts";

/** As Helm lays one values file over another: maps are merged, and anything else, null too, takes the place. */
export function mergeValues(under: JsonObject, over: JsonObject): JsonObject {
  const merged = { ...under };
  for (const [key, value] of Object.entries(over)) {
    const before = child(under, key);
    if (isObject(value) && isUnknown(before)) setKey<Json>(merged, key, { ...value, [String(before)]: before ?? null });
    else setKey(merged, key, isObject(before) && isObject(value) ? mergeValues(before, value) : value);
  }
  return merged;
}

/** The values in a file's text. Nothing when Helm could not read them. */
export function readValues(text: string): JsonObject | undefined {
  let values: JsonObject = {};
  for (const { value, item } of readEntries(text)) {
    if (!isObject(value) || item !== undefined) return undefined;
    values = mergeValues(values, value);
  }
  return values;
}

export function nestedAt(path: readonly string[], value: JsonObject): JsonObject {
  return path.reduceRight<JsonObject>((inner, key) => ({ [key]: inner }), value);
}

import { child, isObject, type Json, type JsonObject, setKey } from "../base/json.ts";
import { isUnknown, unknownValue } from "../model/unknown.ts";
import { readEntries } from "../yaml/read.ts";

/** Values that are out of view. A map with an unknown key may hold any other, with any value. */
export const UNKNOWN_VALUES: JsonObject = { [unknownValue()]: unknownValue() };

export const mayHoldMore = (values: JsonObject): boolean => Object.keys(values).some(isUnknown);

/** These values, laid over some that are out of view. */
export function overUnknown(values: JsonObject): JsonObject {
  const entries = Object.entries(values).map(([key, value]) => [key, isObject(value) ? overUnknown(value) : value]);
  return { ...Object.fromEntries(entries), ...UNKNOWN_VALUES };
}

/** As Helm lays one values file over another: maps are merged, and anything else, null too, takes the place. */
export function mergeValues(under: JsonObject, over: JsonObject): JsonObject {
  const merged = { ...under };
  for (const [key, value] of Object.entries(over)) {
    const before = child(under, key);
    if (!isObject(value)) setKey(merged, key, value);
    else if (isObject(before)) setKey<Json>(merged, key, mergeValues(before, value));
    else {
      const isOverUnknown = isUnknown(before) || (before === undefined && Object.hasOwn(under, unknownValue()));
      setKey<Json>(merged, key, isOverUnknown ? overUnknown(value) : value);
    }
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

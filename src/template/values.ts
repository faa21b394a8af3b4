import { child, isList, isObject, type Json, type JsonObject } from "../base/json.ts";
import { isUnknown, unknownValue } from "../model/unknown.ts";

/** Undefined is what a missing key gives. */
export type Value = Json | undefined;

export const UNKNOWN = unknownValue();

/** A map that may have any other key too, with an unknown value. */
export function opened(map: JsonObject): JsonObject {
  return { ...map, [UNKNOWN]: UNKNOWN };
}

export function isOpen(map: Value): boolean {
  return isUnknown(map) || child(map, UNKNOWN) !== undefined;
}

export function entryOf(map: Value, key: string | number): Value {
  const value = child(map, key);
  return value === undefined && isOpen(map) ? UNKNOWN : value;
}

/** As a template's `if` sees it. */
export function isTruthy(value: Value): boolean {
  if (isList(value)) return value.length > 0;
  return isObject(value) ? Object.keys(value).length > 0 : Boolean(value);
}

/** Whether `isTruthy` can be trusted. */
export function isDecided(value: Value): boolean {
  return !isOpen(value) || (isObject(value) && Object.keys(value).length > 1);
}

/** As Go's `%v`. */
export function printed(value: Value): string {
  if (isList(value)) return `[${value.map(printed).join(" ")}]`;
  if (!isObject(value)) return String(value ?? "<nil>");
  const keys = Object.keys(value).sort();
  return `map[${keys.map((key) => `${key}:${printed(value[key])}`).join(" ")}]`;
}

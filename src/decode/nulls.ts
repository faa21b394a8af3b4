import { isList, isObject, type Json, type JsonObject } from "../base/json.ts";
import { type Draft, revise } from "./walk.ts";

/** The object less every key whose value is null, as client-side apply sends it. Null list items stay. */
export function withoutNulls(object: JsonObject): JsonObject {
  let draft: Draft | undefined;
  for (const key in object) {
    const value = object[key] ?? null;
    const kept = value === null ? undefined : strip(value);
    if (kept !== value) draft = revise(draft, object, key, kept);
  }
  return draft ?? object;
}

function strip(value: Json): Json {
  if (!isList(value)) return isObject(value) ? withoutNulls(value) : value;
  const items = value.map(strip);
  return items.every((item, index) => item === value[index]) ? value : items;
}

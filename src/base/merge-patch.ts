import { child, isObject, type Json, type JsonObject, setKey } from "./json.ts";

/** RFC 7386: maps are merged, a null removes its key, and all else replaces what was there. */
export function mergePatch(target: Json | undefined, patch: JsonObject): JsonObject {
  const merged: Record<string, Json> = isObject(target) ? { ...target } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else setKey(merged, key, isObject(value) ? mergePatch(child(target, key), value) : value);
  }
  return merged;
}

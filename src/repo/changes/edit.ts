import { child, isList, isObject, type Json, type JsonObject, jsonEquals, setKey } from "../../base/json.ts";
import { asWritten, isUnknown, unknownValue } from "../../model/unknown.ts";

type Update = (old: Json | undefined) => Json | undefined;

/** A copy with one key set or, for undefined, removed. */
export function withKey(object: JsonObject, key: string, value: Json | undefined): JsonObject {
  if (value === child(object, key)) return object;
  const copy: Record<string, Json> = { ...object };
  if (value === undefined) delete copy[key];
  else setKey(copy, key, value);
  return copy;
}

/** An unknown value in place of this one. Different strings stay different. */
export function obscured(value: Json | undefined): Json {
  return unknownValue(typeof value === "string" ? asWritten(value) : "");
}

/**
 * A copy in which every field at a path is updated. A step is a key, an index, `*` or `[key=value]`, and a key
 * reaches into every item of a list. Missing maps on the way are made only with `create`.
 */
export function updated(object: JsonObject, path: readonly string[], create: boolean, update: Update): JsonObject {
  const visit = (value: Json | undefined, depth: number): Json | undefined => {
    const step = path[depth];
    const missing = value === undefined || value === null;
    if (missing && !create) return value;
    if (step === undefined) return update(value);
    if (isList(value)) return visitList(value, step, depth);
    if (missing && picksItems(step)) return unknownValue();
    const parent = missing ? {} : value;
    return isObject(parent) ? withKey(parent, step, visit(child(parent, step), depth + 1)) : value;
  };
  const visitList = (list: readonly Json[], step: string, depth: number): Json => {
    if (!picksItems(step)) return list.map((item) => visit(item, depth) ?? null);
    const picked = list.map((item, index) => picks(step, item, index));
    if (create && step !== "*" && !picked.includes(true)) return [...list, unknownValue()];
    return list.map((item, index) => (picked[index] ? (visit(item, depth + 1) ?? null) : item));
  };
  const result = path.length > 0 ? visit(object, 0) : object;
  return isObject(result) ? result : object;
}

function picksItems(step: string): boolean {
  return /^(?:\*|\d+|\[.*=.*\])$/.test(step);
}

/** The value in `[key=value]` is a regular expression that may match anywhere: any but a plain one may match. */
function picks(step: string, item: Json, index: number): boolean {
  if (!step.startsWith("[")) return step === "*" || Number(step) === index;
  const [key = "", wanted = ""] = step.slice(1, -1).split("=");
  const actual = key ? child(item, key) : item;
  return typeof actual !== "string" || isUnknown(actual) || /[^\w-]/.test(wanted) || actual.includes(wanted);
}

/** What is known of a value that is one of two. */
export function either(a: Json | undefined, b: Json | undefined): Json | undefined {
  if (jsonEquals(a, b)) return a;
  if (!isObject(a) || !isObject(b)) return obscured(a);
  const both: Record<string, Json> = {};
  for (const key of Object.keys({ ...a, ...b })) setKey(both, key, either(child(a, key), child(b, key)) ?? null);
  return both;
}

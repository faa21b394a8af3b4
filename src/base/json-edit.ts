import type { Json, JsonObject, Path } from "./json.ts";
import { child, isList, isObject, setKey } from "./json.ts";

/** A copy of the way down to a path, with a value set there or removed. The parent must be there. */
export function withValue<T extends Json>(root: T, path: Path, value: Json | undefined): T;
export function withValue(root: Json, [step, ...rest]: Path, value: Json | undefined): Json | undefined {
  if (step === undefined) return value;
  const inner: Json | undefined = rest.length > 0 ? withValue(child(root, step) ?? null, rest, value) : value;
  if (isList(root)) return inner === undefined ? root.toSpliced(Number(step), 1) : root.with(Number(step), inner);
  const copy: Record<string, Json> = isObject(root) ? { ...root } : {};
  if (inner === undefined) delete copy[step];
  else setKey(copy, String(step), inner);
  return copy;
}

export function withKey(object: JsonObject, key: string, value: Json): JsonObject {
  return child(object, key) === value ? object : { ...object, [key]: value };
}

/** The same list when no item changes. */
export function withItems(list: readonly Json[], change: (item: Json, index: number) => Json): readonly Json[] {
  let copy: Json[] | undefined;
  list.forEach((item, index) => {
    const next = change(item, index);
    if (next !== item) (copy ??= [...list])[index] = next;
  });
  return copy ?? list;
}

/** `path` holds only for the length of the call. */
export type StringChange = (text: string, path: Path, part?: "key") => Json;

/** Changes every key and string, and shares whatever stays as it is. */
export function withStrings(root: JsonObject, change: StringChange): JsonObject;
export function withStrings(root: Json, change: StringChange): Json;
export function withStrings(root: Json, change: StringChange): Json {
  const path: (string | number)[] = [];

  function inValue(value: Json): Json {
    if (typeof value === "string") return change(value, path);
    if (isList(value)) return withItems(value, inItem);
    return isObject(value) ? inMap(value) : value;
  }

  function inItem(item: Json, index: number): Json {
    path.push(index);
    const changed = inValue(item);
    path.pop();
    return changed;
  }

  function inMap(map: JsonObject): JsonObject {
    let copy: Record<string, Json> | undefined;
    const keys = Object.keys(map);
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] as string;
      const value = map[key] ?? null;
      path.push(key);
      const newKey = change(key, path, "key");
      const newValue = inValue(value);
      path.pop();
      if (!copy && (newKey !== key || newValue !== value)) {
        copy = {};
        for (const earlier of keys.slice(0, index)) setKey(copy, earlier, map[earlier] ?? null);
      }
      if (copy) setKey(copy, String(newKey), newValue);
    }
    return copy ?? map;
  }

  return inValue(root);
}

/** Integers outside JavaScript's safe range are `bigint`; every other number is a `number`. */
export type Json = null | boolean | number | bigint | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json;
}
export type Path = readonly (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is readonly Json[] {
  return Array.isArray(value);
}

/** Own keys only: `constructor` and `__proto__` are ordinary keys in a manifest. */
export function child(value: Json | undefined, step: string | number): Json | undefined {
  if (typeof step === "number") return isList(value) ? value[step] : undefined;
  return isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
}

export function valueAt(value: Json | undefined, path: Path): Json | undefined {
  let current = value;
  for (const step of path) current = child(current, step);
  return current;
}

export function stringAt(value: Json | undefined, ...path: Path): string | undefined {
  const found = valueAt(value, path);
  return typeof found === "string" ? found : undefined;
}

/** The items at a path, or none when it holds no list. */
export function listAt(value: Json | undefined, ...path: Path): readonly Json[] {
  const found = valueAt(value, path);
  return isList(found) ? found : [];
}

export function objectsAt(value: Json | undefined, ...path: Path): JsonObject[] {
  return listAt(value, ...path).filter(isObject);
}

export function stringsAt(value: Json | undefined, ...path: Path): string[] {
  return listAt(value, ...path).filter((item) => typeof item === "string");
}

/** Assigns a key that came from the input, so that `__proto__` stays a key. */
export function setKey<V>(target: Record<string, V>, key: string, value: V): void {
  if (key !== "__proto__") target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

export function jsonEquals(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, i) => jsonEquals(item, b[i]));
  if (!isObject(a) || !isObject(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => jsonEquals(a[key], child(b, key)));
}

/** `JSON.stringify` that also takes a `bigint`, which it writes as the nearest number. */
export function stringify(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => (typeof item === "bigint" ? Number(item) : item));
}

export function startsWithPath(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, i) => step === path[i]);
}

/** `spec.containers[0].name`, or `metadata.labels["a.io/b"]` where a key is no plain word. */
export function formatPath(path: Path): string {
  let text = "";
  for (const step of path) {
    if (typeof step === "number") text += `[${step}]`;
    else if (/^[^.[\]"]+$/.test(step)) text += text ? `.${step}` : step;
    else text += `["${step}"]`;
  }
  return text;
}

/** One text for all values that are equal as JSON. */
export function identityOf(value: Json | undefined): string {
  if (isList(value)) return `[${value.map(identityOf).join()}]`;
  if (!isObject(value)) return typeof value === "string" ? JSON.stringify(value) : String(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${identityOf(value[key])}`).join()}}`;
}

/** A formatted path with its list positions left out: `ports[].name`. */
export function withoutIndexes(path: string | undefined): string | undefined {
  return path?.replace(/\[\d+\]/g, "[]");
}

/** Null, or a list or a map with nothing in it. */
export function isEmpty(value: Json): boolean {
  return typeof value === "object" && Object.keys(value ?? {}).length === 0;
}

/** The key of a map that Go's JSON decoder takes for this one, since it ignores case. Else the key itself. */
export function keyInAnyCase(map: object, key: string): string {
  if (Object.hasOwn(map, key)) return key;
  const isSame = (other: string): boolean => other.length === key.length && other.toLowerCase() === key.toLowerCase();
  return Object.keys(map).find(isSame) ?? key;
}

/** Nothing for text that is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** How many steps two paths have in common before they part. */
export function sharedSteps(a: Path, b: Path): number {
  const first = a.findIndex((step, index) => step !== b[index]);
  return first < 0 ? a.length : first;
}

/** How many values it is made of. Stops counting once it is past `most`, and is endless past `levels` of nesting. */
export function sizeOf(value: Json | undefined, most: number, levels: number): number {
  if (levels < 0) return Number.POSITIVE_INFINITY;
  let size = 1;
  for (const item of typeof value === "object" ? Object.values(value ?? {}) : []) {
    if (size <= most) size += sizeOf(item, most - size, levels - 1);
  }
  return size;
}

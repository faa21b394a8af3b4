import { isList, isObject, type Json, type JsonObject, type Path } from "../../src/base/json.ts";
import type { Schema } from "../../src/model/schema.ts";

/** One value inside an object. */
export interface Place {
  readonly path: Path;
  readonly value: Json;
  readonly schema: Schema;
  /** The Go field that it fills: `ServicePort.name`, with `[]` for a list's item and `{}` for a map's value. */
  readonly slot: string;
}

/** Every value that the schema knows, the object itself included. `apiVersion` and `kind` only choose the schema. */
export function placesOf(object: JsonObject, schema: Schema): Place[] {
  const all = (place: Place): Place[] => [place, ...childrenOf(place).flatMap(all)];
  return all({ path: [], value: object, schema, slot: schema.title ?? "" }).filter(({ path }) => !isHeader(path));
}

export function isHeader(path: Path): boolean {
  return path.length === 1 && (path[0] === "apiVersion" || path[0] === "kind");
}

/** The place one step down, or none when the schema has no such step. */
export function stepInto({ path, schema, slot }: Place, step: string | number, value: Json = null): Place | undefined {
  const [inner, innerSlot] = schema.items
    ? [schema.items, `${slot}[]`]
    : typeof schema.additionalProperties === "object"
      ? [schema.additionalProperties, `${slot}{}`]
      : [schema.properties?.[step], `${schema.title ?? slot}.${step}`];
  return inner && { path: [...path, step], value, schema: inner, slot: innerSlot };
}

function childrenOf(place: Place): Place[] {
  const { value } = place;
  const entries = isList(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : [];
  return entries.flatMap(([step, inner]) => stepInto(place, step, inner) ?? []);
}

/** A copy with the value at `path` replaced, or removed when `next` is undefined. */
export function withValue(root: Json, path: Path, next: Json | undefined): Json | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return next;
  if (isList(root)) {
    const inner = withValue(root[Number(step)] ?? null, rest, next);
    return root.toSpliced(Number(step), 1, ...(inner === undefined ? [] : [inner]));
  }
  const { [step]: old = null, ...others } = isObject(root) ? root : {};
  const inner = withValue(old, rest, next);
  return inner === undefined ? others : { ...(isObject(root) ? root : {}), [step]: inner };
}

/** A copy without the fields that the schema lacks, which are those of later versions. */
export function pruned(value: Json, schema: Schema): Json {
  if (isList(value)) return value.map((item) => pruned(item, schema.items ?? {}));
  const { properties } = schema;
  if (!isObject(value) || !properties) return value;
  const known = Object.entries(value).flatMap(([key, inner]) => {
    const field = properties[key];
    return field ? [[key, pruned(inner, field)] as const] : [];
  });
  return Object.fromEntries(known);
}

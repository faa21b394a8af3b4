import { isList, isObject, type Json, type JsonObject } from "../base/json.ts";
import type { Schema } from "../model/schema.ts";
import { schemaBelow } from "../model/schema.ts";
import { isUnknown, unknownValue } from "../model/unknown.ts";
import { formatNamed } from "./formats.ts";
import { decodeGo } from "./go-types.ts";
import { RESOURCE_FIELDS } from "./object-meta.ts";
import { hasType, wrongType } from "./value-types.ts";
import {
  addFault,
  addStray,
  type Draft,
  here,
  nameAt,
  revise,
  startWalk,
  type Walk,
  withAbsentUnknown,
} from "./walk.ts";

/** Where a schema says nothing of a value, any scalar is kept and every key is dropped. */
const NO_FIELDS: Schema = { nullable: true };

const defaultsBySchema = new WeakMap<Schema, { key: string; field: Schema }[]>();

/**
 * What the server does to a custom resource's value before it validates it: drops unknown keys and nulls, and fills in
 * defaults. A value of the wrong type is reported and becomes unknown, unless `typed` is off.
 */
export function prune(value: Json, schema: Schema, walk: Walk, typed = true, inherited = false): Json {
  if (isUnknown(value)) return value;
  if (value === null) {
    if (schema.nullable || walk.partial) return null;
    if (schema.default !== undefined) return defaultOf(schema, walk);
  }
  if (typed && !hasType(value, schema)) return mistyped(value, schema, walk);
  const preserving = inherited || schema["x-kubernetes-preserve-unknown-fields"] === true;
  if (isObject(value)) {
    if (schema["x-kubernetes-embedded-resource"]) return pruneResource(value, schema, walk, typed);
    return pruneMap(value, schema, walk, typed, preserving, false);
  }
  if (!isList(value) || (preserving && !schema.items)) return value;
  let draft: Json[] | undefined;
  for (let index = 0; index < value.length; index++) {
    const item = value[index] ?? null;
    walk.path.push(index);
    // Preserving passes through lists, and ends at a named property.
    const pruned = prune(item, schema.items ?? NO_FIELDS, walk, typed, preserving);
    walk.path.pop();
    if (pruned === item) continue;
    draft ??= [...value];
    draft[index] = pruned;
  }
  return draft ?? value;
}

/** For the root and for embedded resources, whose `apiVersion`, `kind` and `metadata` are read as built-in types. */
export function pruneResource(resource: JsonObject, schema: Schema, walk: Walk, typed = true): JsonObject {
  return pruneMap(resource, schema, walk, typed, schema["x-kubernetes-preserve-unknown-fields"] === true, true);
}

function pruneMap(
  map: JsonObject,
  schema: Schema,
  walk: Walk,
  typed: boolean,
  preserving: boolean,
  isResource: boolean,
): JsonObject {
  if (preserving && !isResource && !schema.properties && !schema.additionalProperties) return map;
  let draft: Draft | undefined;
  let open = false;
  for (const key in map) {
    const value = map[key] ?? null;
    const builtin = isResource && Object.hasOwn(RESOURCE_FIELDS, key) ? RESOURCE_FIELDS[key] : undefined;
    const field = schemaBelow(schema, key) ?? (schema.additionalProperties ? NO_FIELDS : undefined);
    let pruned: Json | undefined;
    if (builtin || field) {
      walk.path.push(key);
      if (builtin) pruned = decodeHeader(value, builtin, field, walk);
      else if (field) pruned = pruneField(value, field, walk, typed);
      walk.path.pop();
    } else if (preserving) pruned = value;
    else if (isUnknown(key)) open = true;
    else if (schema.additionalProperties === false && !schema.properties) forbidKey(key, walk);
    else addStray(walk, map, key, schema);
    if (pruned !== value) draft = revise(draft, map, key, pruned);
  }
  if (open) return withAbsentUnknown(draft ?? map, schema);
  if (walk.partial) return draft ?? map;
  for (const { key, field } of defaultedFields(schema)) {
    if (!Object.hasOwn(map, key)) draft = revise(draft, map, key, defaultOf(field, walk));
  }
  return draft ?? map;
}

/** `declared` is what the CRD says of the field. In an embedded resource, that may include defaults. */
function decodeHeader(value: Json, builtin: Schema, declared: Schema | undefined, walk: Walk): Json | undefined {
  if (value === null) return builtin.type === "object" && !declared && walk.path.length > 1 ? {} : undefined;
  const decoded = decodeGo(value, builtin, walk);
  if (!declared || !isObject(decoded) || walk.partial) return decoded;
  const absent = defaultedFields(declared).filter(({ key }) => !Object.hasOwn(decoded, key));
  if (absent.length === 0) return decoded;
  return { ...decoded, ...Object.fromEntries(absent.map(({ key, field }) => [key, defaultOf(field, walk)])) };
}

function pruneField(value: Json, field: Schema, walk: Walk, typed: boolean): Json | undefined {
  if (value !== null || field.nullable || field.default !== undefined) return prune(value, field, walk, typed);
  if (!walk.serverSide || !typed || hasType(null, field)) return undefined;
  const finding = {
    at: here(walk),
    message: `${nameAt(walk.path)} is null, which its schema does not allow`,
    effect: `rejected, since ${walk.serverSide} applies server-side; other appliers drop the null`,
    help: "give it a value, or remove it",
  };
  addFault(walk, "wrong-type", finding, { blocksCel: true });
  return unknownValue();
}

function forbidKey(key: string, walk: Walk): void {
  const message = `${nameAt(walk.path)} must be empty: its schema allows no keys`;
  addFault(walk, "unknown-field", { at: { ...here(walk, key), part: "key" }, message });
}

function mistyped(value: Json, schema: Schema, walk: Walk): Json {
  const passes = isList(value) && schema.type === "string" && formatNamed(schema.format) && !schema.enum;
  if (!passes) return wrongType(walk, value, schema);
  addFault(walk, "wrong-type", {
    at: here(walk),
    outcome: "breaks",
    severity: "warning",
    message: `${nameAt(walk.path)} must be a string, not a list`,
    effect: "the server lets a list pass for a string that has a format, and what reads the object will not",
  });
  return unknownValue();
}

/** A default gets the defaults beneath it too. What is wrong with it is the CRD's fault, so nothing is reported. */
function defaultOf(schema: Schema, walk: Walk): Json {
  const value = schema.default ?? null;
  if (typeof value !== "object") return hasType(value, schema) ? value : unknownValue();
  return prune(value, schema, startWalk(walk.id, walk.partial, walk.serverSide));
}

function defaultedFields(schema: Schema): { key: string; field: Schema }[] {
  let fields = defaultsBySchema.get(schema);
  if (!fields) {
    fields = Object.entries(schema.properties ?? {}).flatMap(([key, field]) =>
      (field.default ?? null) === null ? [] : { key, field },
    );
    defaultsBySchema.set(schema, fields);
  }
  return fields;
}

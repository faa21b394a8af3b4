import { grouped } from "../base/indexing.ts";
import {
  child,
  identityOf,
  isEmpty,
  isList,
  isObject,
  type Json,
  type JsonObject,
  jsonEquals,
  setKey,
} from "../base/json.ts";
import { itemKey, schemaAt } from "../model/correlation.ts";
import type { KindSchema, Schema } from "../model/schema.ts";
import { mergeKeyOf } from "./merge-keys.ts";

/** How an applier sends an object that exists. */
export type Method = "client-side" | "server-side" | "replace";

/** One place in the three forms of an object that an apply looks at. */
export interface Forms<T = Json | undefined> {
  /** What the cluster holds. */
  readonly stored: T;
  /** What the applier sent last time, and so owns. */
  readonly before: T;
  readonly after: T;
}

/** The built-in types that server-side apply replaces whole. */
const ATOMIC_STRUCTS = `ConfigMapKeySelector LabelSelector LocalObjectReference NodeSelector ObjectFieldSelector
  ObjectReference ResourceFieldSelector RoleRef ScopeSelector SecretKeySelector SecretReference
  TypedLocalObjectReference`.split(/\s+/);
const ATOMIC: Schema = { "x-kubernetes-map-type": "atomic" };

/** What the server goes on to decode and validate. A field that neither manifest writes keeps its stored value. */
export function merged(forms: Forms<JsonObject>, { schema }: KindSchema, method: Method): JsonObject {
  return method === "replace" ? forms.after : (mergeValue(forms, schema, method) as JsonObject);
}

function mergeValue(forms: Forms, schema: Schema, method: Method): Json | undefined {
  const { stored, before, after } = forms;
  if (after === undefined) return before === undefined ? stored : undefined;
  if (after === null && method === "client-side") return undefined;
  if (isObject(stored) && !isAtomic(schema, method) && (isObject(after) || after === null)) {
    // To server-side apply, a null only gives up what was written beneath it. A map that it empties becomes null.
    const map = mergeMap({ stored, before, after: after ?? {} }, schema, method);
    const isEmptied = method === "server-side" && isEmpty(map) && (after === null || !isEmpty(stored));
    return isEmptied ? null : map;
  }
  if (!isList(stored) || !isList(after)) return method === "client-side" ? withoutNulls(after) : after;
  const lists = { stored, before: isList(before) ? before : [], after };
  if (method === "server-side") {
    const type = schema["x-kubernetes-list-type"];
    if ((type === "map" || type === "set") && after.length === 0 && lists.before.length > 0) return undefined;
    return type === "map" ? mergeByKeys(lists, schema) : after;
  }
  const key = mergeKeyOf(schema);
  return key ? mergeByKey(lists, schema, key) : after;
}

function isAtomic(schema: Schema, method: Method): boolean {
  if (method === "client-side") return schema["x-kubernetes-patch-strategy"] === "replace";
  return schema["x-kubernetes-map-type"] === "atomic" || ATOMIC_STRUCTS.includes(schema.title ?? "");
}

function mergeMap(forms: Forms, schema: Schema, method: Method, notes = schema): JsonObject {
  const [stored, after] = [forms.stored as JsonObject, forms.after as JsonObject];
  const retainsKeys = method === "client-side" && notes["x-kubernetes-patch-strategy"]?.includes("retainKeys");
  const isWhole = retainsKeys && Object.values(after).some((value) => value !== null);
  const map: Record<string, Json> = {};
  for (const key of new Set([...Object.keys(after), ...(isWhole ? [] : Object.keys(stored))])) {
    const inner = { stored: child(stored, key), before: child(forms.before, key), after: child(after, key) };
    const isPlainSelector =
      method === "server-side" && schema.title === "ReplicationControllerSpec" && key === "selector";
    const field = isPlainSelector ? ATOMIC : schemaAt(schema, key);
    const value = mergeValue(inner, field, method);
    if (value !== undefined) setKey(map, key, value);
  }
  return map;
}

function withoutNulls(value: Json): Json {
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutNulls(inner)]));
}

function mergeByKeys({ stored, before, after }: Forms<readonly Json[]>, schema: Schema): Json[] {
  const [held, owned] = [stored, before].map((list) => new Map(list.map((item) => [itemKey(item, schema), item])));
  return after.map((item) => {
    const key = itemKey(item, schema);
    const forms = { stored: held?.get(key), before: owned?.get(key), after: item };
    return mergeValue(forms, schemaAt(schema, 0), "server-side") ?? item;
  });
}

/** Client-side apply knows an item by one field alone, which two items may share. */
function mergeByKey(lists: Forms<readonly Json[]>, schema: Schema, key: string): Json[] {
  const byKey = (list: readonly Json[]): Map<string, Json[]> => grouped(list, (item) => identityOf(child(item, key)));
  const [stored, before] = [byKey(lists.stored), byKey(lists.before)];
  const mergeItem = (forms: Forms): Json =>
    isObject(forms.stored) && isObject(forms.after)
      ? mergeMap(forms, schemaAt(schema, 0), "client-side", schema)
      : withoutNulls(forms.after ?? null);
  const results = new Map<string, Json[]>();
  for (const [name, after] of byKey(lists.after)) {
    results.set(name, mergeTwins({ stored: stored.get(name) ?? [], before: before.get(name) ?? [], after }, mergeItem));
  }
  return lists.after.flatMap((item) => results.get(identityOf(child(item, key)))?.splice(0, 1) ?? []);
}

/**
 * The items that share one key. kubectl pairs them from the last to work out its patch, but the server applies each
 * part of it to the first, and takes the deletion of one for the deletion of all.
 */
function mergeTwins({ stored, before, after }: Forms<readonly Json[]>, mergeItem: (forms: Forms) => Json): Json[] {
  if (stored.length === 0) return after.map(withoutNulls);
  if (stored.length === 1 && after.length === 1) {
    return [mergeItem({ stored: stored[0], before: before[0], after: after[0] })];
  }
  if (before.length > after.length) return [];
  const result = [...stored];
  for (let back = 1; back <= after.length; back++) {
    const [held, wanted] = [stored.at(-back), mergeItem(formsAt(-back))];
    if (jsonEquals(held, wanted)) continue;
    result[0] = withChanges(result[0], held, wanted);
  }
  return result;

  function formsAt(index: number): Forms {
    return { stored: stored.at(index), before: before.at(index), after: after.at(index) };
  }
}

/** Does to `target` what turns `from` into `to`. */
function withChanges(target: Json | undefined, from: Json | undefined, to: Json): Json {
  if (!isObject(to)) return to;
  const isKept = ([key]: [string, Json]): boolean => child(from, key) === undefined || child(to, key) !== undefined;
  const changed = Object.entries(to)
    .filter(([key, value]) => !isObject(target) || !jsonEquals(child(from, key), value))
    .map(([key, value]): [string, Json] => [key, withChanges(child(target, key), child(from, key), value)]);
  return Object.fromEntries([...Object.entries(isObject(target) ? target : {}).filter(isKept), ...changed]);
}

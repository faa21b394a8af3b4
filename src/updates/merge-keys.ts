import { child, isList, isObject, type Json, type Path } from "../base/json.ts";
import { schemaAt } from "../model/correlation.ts";
import type { Schema } from "../model/schema.ts";

/** The field by which client-side apply pairs the items of a list, if it does. */
export function mergeKeyOf(list: Schema): string | undefined {
  return list["x-kubernetes-patch-strategy"]?.includes("merge") ? list["x-kubernetes-patch-merge-key"] : undefined;
}

/** The first item that lacks that field, in a list that the stored object has too. kubectl can make no patch for it. */
export function unkeyedItem(
  stored: Json | undefined,
  after: Json | undefined,
  schema: Schema,
  path: Path = [],
): { path: Path; key: string } | undefined {
  if (isObject(stored) && isObject(after)) {
    for (const name in after) {
      const found = unkeyedItem(child(stored, name), after[name], schemaAt(schema, name), [...path, name]);
      if (found) return found;
    }
  }
  const key = mergeKeyOf(schema);
  if (!key || !isList(stored) || !isList(after)) return undefined;
  const held = new Map(stored.map((item) => [child(item, key), item]));
  for (const [index, item] of after.entries()) {
    const name = child(item, key);
    if (isObject(item) && name === undefined) return { path: [...path, index], key };
    const found = unkeyedItem(held.get(name), item, schemaAt(schema, index), [...path, index]);
    if (found) return found;
  }
  return undefined;
}

import { isList, isObject, type Json, stringAt } from "../base/json.ts";
import { absolute } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { readEntries } from "../yaml/read.ts";

/** A field that a patch gives to every object of a kind. */
export interface Default {
  readonly kind: string;
  readonly path: readonly string[];
}

const DEEPEST_FIELD = 5;
const MOST_FIELDS = 50;

/** Those of one entry of `patches`. Only fields under `spec` count, which a Secret has none of. */
export function defaultsIn(tree: Tree, folder: string, entry: Json | undefined): Default[] {
  const [kinds, name = ".*", selector = "!"] = ["kind", "name", "labelSelector"].map((key) =>
    stringAt(entry, "target", key),
  );
  // A selector that only lets objects opt out still means them all.
  if (!kinds || !/^\.[*+]$/.test(name) || !/!|\bnotin\b/.test(selector)) return [];
  const file = stringAt(entry, "path");
  const [patch] = readEntries((file ? tree.text(absolute(folder, file)) : stringAt(entry, "patch")) ?? "");
  const paths = isList(patch?.value) ? patch.value.flatMap(addedBy) : fieldsOf(patch?.value, []);
  const inSpec = paths.filter((path) => path[0] === "spec" && path.length > 1).slice(0, MOST_FIELDS);
  return (kinds.match(/\w+/g) ?? []).flatMap((kind) => inSpec.map((path) => ({ kind, path })));
}

function addedBy(operation: Json): string[][] {
  const steps = stringAt(operation, "path")?.split("/").slice(1) ?? [];
  const isOfMaps = steps.every((step) => /^[A-Za-z]\w*$/.test(step));
  return stringAt(operation, "op") === "add" && isOfMaps ? [steps] : [];
}

function fieldsOf(value: Json | undefined, path: string[]): string[][] {
  if (!isObject(value) || path.length === DEEPEST_FIELD) return value === null ? [] : [path];
  return Object.keys(value).flatMap((key) => (key[0] === "$" ? [] : fieldsOf(value[key], [...path, key])));
}

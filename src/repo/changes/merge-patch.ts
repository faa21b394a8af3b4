import { child, isList, isObject, type Json, setKey } from "../../base/json.ts";
import { PATCH_DIRECTIVE } from "../../model/object.ts";
import type { Schema } from "../../model/schema.ts";
import { propertyOf } from "../../model/schema.ts";
import { isUnknown, unknownValue } from "../../model/unknown.ts";

/** A strategic merge, by a built-in kind's schema. Undefined: the patch deletes the value. */
export function mergePatch(base: Json | undefined, patch: Json, schema: Schema | undefined): Json | undefined {
  if (patch === null || child(patch, "$patch") === "delete") return undefined;
  if (typeof patch !== "object") return patch;
  if (isUnknown(base)) return base;
  if (isList(patch)) return mergeList(isList(base) ? base : [], patch, schema);
  const merged: Record<string, Json> = isObject(base) && patch.$patch !== "replace" ? { ...base } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (PATCH_DIRECTIVE.test(key)) continue;
    const known = schema && propertyOf(schema, key);
    const result = mergePatch(child(merged, key), value, known);
    if (result === undefined) delete merged[key];
    else setKey(merged, key, result);
  }
  return merged;
}

function mergeList(base: readonly Json[], patch: readonly Json[], schema: Schema | undefined): Json {
  const key = schema?.["x-kubernetes-patch-merge-key"];
  const items = patch.filter((item) => !isBareDirective(item));
  if (!key || items.length < patch.length) {
    // Under `openapi`, kustomize merges a custom resource's lists too.
    const names = new Set(schema ? [] : base.map((item) => child(item, "name")));
    names.delete(undefined);
    if (items.some((item) => names.has(child(item, "name")))) return unknownValue();
    return items.map((item) => mergePatch(undefined, item, schema?.items) ?? null);
  }
  // kustomize moves the patch's items to the front. Here written items keep their indexes, so that findings keep
  // their lines: a deleted item leaves an unknown one.
  const merged = [...base];
  for (const item of items) {
    const index = base.findIndex((written) => isSameItem(written, item, key));
    const result = mergePatch(merged[index], item, schema?.items);
    if (index >= 0) merged[index] = result ?? unknownValue();
    else if (result !== undefined) merged.push(result);
  }
  return merged;
}

function isBareDirective(item: Json): boolean {
  return isObject(item) && item.$patch !== undefined && Object.keys(item).length === 1;
}

/** Ports are told apart by their protocol too. */
function isSameItem(written: Json, patch: Json, key: string): boolean {
  const [one, other] = [child(written, "protocol"), child(patch, "protocol")];
  return child(written, key) === child(patch, key) && (!one || !other || one === other);
}

import { child, isObject, type JsonObject } from "../base/json.ts";
import type { History } from "../model/history.ts";
import { type Header, headerOf } from "../model/object.ts";
import type { KindSchema } from "../model/schema.ts";
import { either, obscured, updated, withKey } from "./changes/edit.ts";
import { jsonPatch } from "./changes/json-patch.ts";
import { withPairs } from "./changes/labels.ts";
import { marksOf, movesOf } from "./changes/marks.ts";
import { mergePatch } from "./changes/merge-patch.ts";
import { inNamespace, withAffixes, withImages, withVars } from "./changes/names.ts";
import { isTarget } from "./changes/targets.ts";
import type { Change } from "./context.ts";

/**
 * The object as it leaves kustomize, with unknown values for what cannot be worked out, or nothing when a patch
 * deletes it. Written list items keep their indexes. What was done is added to `history`.
 */
export function applyChanges(
  object: JsonObject,
  changes: readonly Change[],
  schemaOf: (header: Header) => KindSchema | undefined,
  history?: History,
): JsonObject | undefined {
  if (changes.length === 0) return object;
  let current = object;
  let header = headerOf(object);
  const headers = history?.headers ?? [];
  headers.push(header);
  const schema = schemaOf(header);
  for (const change of changes) {
    const certain = "target" in change ? isTarget(change.target, current, headers) : true;
    if (certain === false) continue;
    const changed = applyChange(current, header, change, schema);
    const next = certain ? changed : either(current, changed ?? current);
    if (!isObject(next)) return undefined;
    if (history && (!certain || change.op === "obscure")) history.guessed = true;
    if (history && certain) for (const mark of marksOf(change, current, next)) history.marks.push(mark);
    if (history && change.op === "merge") for (const move of movesOf(change.patch, next)) history.moves.push(move);
    current = next;
    const renamed = headerOf(current);
    if (renamed.name !== header.name || renamed.namespace !== header.namespace) headers.push(renamed);
    header = renamed;
  }
  return current;
}

function applyChange(object: JsonObject, header: Header, change: Change, schema?: KindSchema): JsonObject | undefined {
  switch (change.op) {
    case "namespace":
      return inNamespace(object, header, change.namespace, schema?.namespaced);
    case "default-namespace":
      if (header.namespace || schema?.namespaced === false) return object;
      return updated(object, ["metadata", "namespace"], true, () => change.namespace);
    case "affix":
      return withAffixes(object, header, change.prefix, change.suffix);
    case "labels":
    case "annotations":
      return withPairs(object, header.kind, change);
    case "images":
      return withImages(object, header, change.images);
    case "vars":
      return withVars(object, change.names);
    case "merge": {
      const patch = withoutIdentity(change.patch, change.renames === true);
      const merged = mergePatch(object, patch, schema?.builtin ? schema.schema : undefined);
      return isObject(merged) ? merged : undefined;
    }
    case "json-patch":
      return jsonPatch(object, change.steps);
    case "obscure":
      return change.paths.reduce((result, path) => updated(result, path, change.create, obscured), object);
    case "maybe-add":
      return change.paths.reduce((result, path) => updated(result, path, true, (old) => old ?? obscured(old)), object);
    case "opaque":
      return object;
  }
}

/** A patch's apiVersion, kind, name and namespace only say what it is for. */
function withoutIdentity(patch: JsonObject, renames: boolean): JsonObject {
  const { apiVersion: _apiVersion, kind: _kind, metadata, ...body } = patch;
  if (!isObject(metadata)) return body;
  const placed = withKey(metadata, "namespace", undefined);
  return { ...body, metadata: withKey(placed, "name", renames ? child(metadata, "name") : undefined) };
}

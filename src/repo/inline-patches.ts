import { isObject, type Json, type JsonObject, listAt, type Path, stringAt } from "../base/json.ts";
import { headerOf } from "../model/object.ts";
import { readEntries } from "../yaml/read.ts";
import { namesKind } from "./classify.ts";
import { isInline } from "./kustomize/references.ts";
import { withUnknowns } from "./unknowns.ts";

/** A strategic merge patch that is written as a string inside another document. */
interface InlinePatch {
  /** Where the string is. */
  readonly at: Path;
  readonly text: string;
  /** The patch's place among the string's documents. */
  readonly document: number;
  readonly patch: JsonObject;
}

/** The inline patches of a kustomization or a Flux Kustomization that say which kind they are for. */
export function inlinePatchesOf(value: JsonObject, isKustomization: boolean): InlinePatch[] {
  if (!isKustomization && value.kind !== "Kustomization") return [];
  const lists: Path[] = isKustomization ? [["patches"], ["patchesStrategicMerge"]] : [["spec", "patches"]];
  return lists.flatMap((list) => listAt(value, ...list).flatMap((entry, index) => patchesIn(entry, [...list, index])));
}

function patchesIn(entry: Json, path: Path): InlinePatch[] {
  const at = isObject(entry) ? [...path, "patch"] : path;
  const text = isObject(entry) ? stringAt(entry, "patch") : stringAt(entry);
  if (!text || !isInline(text)) return [];
  const targeted = stringAt(entry, "target", "kind");
  return [...readEntries(text)].flatMap(({ value, document }) => {
    if (!isObject(value) || !namesKind(value) || (targeted && targeted !== headerOf(value).kind)) return [];
    return [{ at, text, document, patch: withUnknowns(value) }];
  });
}

import { child, isList, isObject, type Json, type JsonObject, stringAt } from "../../base/json.ts";
import { pointerKeys } from "../../base/pointer.ts";
import { headerOf } from "../../model/object.ts";
import { isUnknown, unknownValue } from "../../model/unknown.ts";
import { updated, withKey } from "./edit.ts";

type Verb = "add" | "replace" | "remove";
const LONGEST_POINTER = 200;

/** RFC 6902. A step that cannot be carried out changes nothing. */
export function jsonPatch(object: JsonObject, steps: readonly Json[]): JsonObject {
  let current: Json = object;
  for (const step of steps) {
    const op = stringAt(step, "op");
    const path = splitPointer(stringAt(step, "path"));
    if (op === "add" || op === "replace" || op === "remove") {
      current = edit(current, path, op, child(step, "value") ?? null);
    } else if (op === "copy" || op === "move") {
      if (op === "move") current = edit(current, splitPointer(stringAt(step, "from")), "remove", null);
      current = edit(current, path, "add", unknownValue());
    }
  }
  if (!isObject(current)) return object;
  // kustomize takes no object without a name, so people write one and patch it away.
  const unnamed = headerOf(object).name && !headerOf(current).name;
  return unnamed ? updated(current, ["metadata", "name"], true, () => unknownValue()) : current;
}

export function splitPointer(pointer: string | undefined): string[] {
  return pointerKeys(pointer ?? "").slice(0, LONGEST_POINTER - 1);
}

function edit(parent: Json, [step, ...rest]: readonly string[], verb: Verb, value: Json): Json {
  if (step === undefined || isUnknown(parent)) return parent;
  if (isList(parent)) return editList(parent, step, rest, verb, value);
  if (!isObject(parent)) return parent;
  if (rest.length === 0) return withKey(parent, step, verb === "remove" ? undefined : value);
  const inner = child(parent, step);
  // The parent may be there by the work of a change that was not followed.
  if (inner === undefined || inner === null) return verb === "remove" ? parent : withKey(parent, step, unknownValue());
  return withKey(parent, step, edit(inner, rest, verb, value));
}

function editList(list: readonly Json[], step: string, rest: readonly string[], verb: Verb, value: Json): Json {
  const index = step === "-" ? list.length : Number(step);
  if (verb === "add" && rest.length === 0 && index === list.length) return [...list, value];
  const item = list[index];
  if (item === undefined) return list;
  if (rest.length > 0) return list.with(index, edit(item, rest, verb, value));
  if (verb === "replace") return list.with(index, value);
  // The items that shift are no longer at the indexes where they are written.
  const shifted = list.slice(verb === "add" ? index : index + 1).map(() => unknownValue());
  return [...list.slice(0, index), ...(verb === "add" ? [value] : []), ...shifted];
}

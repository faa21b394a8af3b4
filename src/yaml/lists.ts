import { child, isList, isObject, type Json, type JsonObject, stringAt } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import type { Dialect } from "./dialect.ts";
import type { Complaint } from "./flaw.ts";

/** kubectl takes any object with `items` for a list, whatever its kind. */
export function isListObject(value: Json | undefined, dialect: Dialect): value is JsonObject {
  const kind = stringAt(value, "kind");
  if (!kind || child(value, "items") === undefined) return false;
  return dialect === "kubectl" || kind.endsWith("List");
}

/** An item that names neither its kind nor its version takes both from the list. */
export function itemOf(list: JsonObject, item: Json, dialect: Dialect): Json {
  if (dialect === "kustomize" || !isObject(item) || stringAt(item, "kind") || stringAt(item, "apiVersion")) return item;
  const kind = stringAt(list, "kind")?.replace(/List$/, "");
  return kind ? { ...item, apiVersion: stringAt(list, "apiVersion") ?? "", kind } : item;
}

function refused(message: string, help: string): Complaint {
  return { rule: "invalid-yaml", outcome: "rejected", message, help, path: ["items"] };
}

export function itemComplaint(item: Json | undefined, dialect: Dialect): Complaint | undefined {
  if (dialect === "kustomize" || !isList(child(item, "items"))) return undefined;
  return refused("kubectl does not take a list inside a List", "move the inner items into the outer List");
}

/** `alone`: the file has no other document, so that an empty list leaves kubectl with nothing to send. */
export function listComplaint(
  list: JsonObject,
  count: number,
  alone: boolean,
  dialect: Dialect,
): Complaint | undefined {
  const kind = stringAt(list, "kind") ?? "";
  if (list.items !== null && !isList(list.items)) {
    return refused("kubectl takes an object with a top-level `items` for a List, so `items` must be a list", RENAME);
  }
  if (dialect === "kustomize") return undefined;
  if (kind === "List" && !list.apiVersion)
    return { ...refused("the List has no `apiVersion`", "add `apiVersion: v1`"), path: [] };
  if (!isSoundMetadata(list.metadata)) {
    const help = "remove it: only the items are sent";
    return { ...refused("kubectl cannot decode the List's own `metadata`", help), path: ["metadata"] };
  }
  if (kind.endsWith("List")) {
    if (count > 0 || !alone) return undefined;
    return refused("the List has no items, and kubectl fails when it is given no objects", "remove the file");
  }
  const message = `a top-level \`items\` makes kubectl read this ${quoted(kind)} as a List, and send only its items`;
  if (count === 0 && alone) return refused(message, RENAME);
  return { rule: "silent-loss", outcome: "dropped", message, help: RENAME, path: ["items"] };
}

function isSoundMetadata(metadata: Json | undefined): boolean {
  const isText = (value: Json | undefined): boolean => typeof (value ?? "") === "string";
  const isTextMap = (value: Json | undefined): boolean =>
    isObject(value ?? {}) && Object.values(value ?? {}).every(isText);
  return (
    isObject(metadata ?? {}) &&
    ["name", "namespace", "resourceVersion"].every((key) => isText(child(metadata, key))) &&
    ["labels", "annotations"].every((key) => isTextMap(child(metadata, key)))
  );
}

const RENAME = "if this is one object, move `items` to where it belongs, such as under `spec`";

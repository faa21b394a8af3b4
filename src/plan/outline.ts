import { child, isObject, type Json, objectsAt, stringAt } from "../base/json.ts";
import { absolute } from "../base/paths.ts";
import { isBuiltinGroup } from "../model/groups.ts";
import { splitApiVersion } from "../model/object.ts";
import type { Tree } from "../model/tree.ts";
import { kustomizationFile } from "../model/tree-walk.ts";
import { objectsIn } from "../yaml/objects.ts";
import { readEntries } from "../yaml/read.ts";
import { kustomizationIn, type Link } from "./links.ts";

/** A field under `spec` that a patch gives to every object of a kind. */
interface Default {
  readonly kind: string;
  readonly key: string;
}

/** What a kustomization says beside its paths. */
export interface Outline {
  readonly isComponent: boolean;
  /** It changes nothing in what it lists. */
  readonly onlyLists: boolean;
  /** The entries of its lists that stand behind a `#`. */
  readonly commentedOut: readonly Link[];
  readonly defaults: readonly Default[];
}

export function readOutline(tree: Tree, folder: string): Outline {
  const kustomization = kustomizationIn(tree, folder);
  const text = tree.text(kustomizationFile(tree, folder) ?? folder) ?? "";
  return {
    isComponent: kustomization.kind === "Component",
    onlyLists: Object.keys(kustomization).every((key) => /^(?:apiVersion|kind|metadata|resources|bases)$/.test(key)),
    commentedOut: commentedOutIn(tree, folder, text),
    defaults: objectsAt(kustomization, "patches").flatMap((entry) => defaultsIn(tree, folder, entry)),
  };
}

const COMMENTED_ENTRY = /^ *#[ #]*(?:- +|(?:- +)?(path): +)([\w./-]+) *(?:#.*)?$/;

function commentedOutIn(tree: Tree, folder: string, text: string): Link[] {
  const known = new Set([...tree.list(folder), ".", ".."]);
  let key = "";
  return text.split(/\r?\n/).flatMap((line): Link[] => {
    key = /^(?:# ?)?(\w+):/.exec(line)?.[1] ?? key;
    const [, isPath, name = ""] = COMMENTED_ENTRY.exec(line) ?? [];
    if (!known.has(name.split("/")[0] ?? "")) return [];
    return [{ path: absolute(folder, name), purpose: isPath || key.startsWith("patches") ? "patch" : "resource" }];
  });
}

export function defaultsIn(tree: Tree, folder: string, entry: Json | undefined): Default[] {
  const [kind, name, selector = "!"] = ["kind", "name", "labelSelector"].map((key) => stringAt(entry, "target", key));
  // A selector that only lets objects opt out still means them all.
  if (!kind || !/^\w+$/.test(kind) || name || !/!|\bnotin\b/.test(selector)) return [];
  const path = stringAt(entry, "path");
  const [patch] = path ? objectsIn(tree, absolute(folder, path)) : readEntries(stringAt(entry, "patch") ?? "");
  const spec = child(patch?.value, "spec");
  const { group } = splitApiVersion(stringAt(patch?.value, "apiVersion") ?? "");
  return isObject(spec) && !isBuiltinGroup(group) ? Object.keys(spec).map((key) => ({ kind, key })) : [];
}

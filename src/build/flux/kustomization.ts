import {
  child,
  isList,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  stringAt,
  stringify,
  valueAt,
} from "../../base/json.ts";
import { absolute, inFolder, relativeTo } from "../../base/paths.ts";
import { type Built, revise } from "../../model/built.ts";
import type { Tree } from "../../model/tree.ts";
import type { FluxSource } from "../../model/unit.ts";
import { isUnknown } from "../../model/unknown.ts";
import type { FluxContents } from "../../plan/contents/flux.ts";
import { below, readKustomization, setEntry, setSetting } from "../overrides.ts";

const SETTINGS = { targetNamespace: "namespace", namePrefix: "namePrefix", nameSuffix: "nameSuffix" };
/** Flux reads the kustomization at its path leniently, and writes it out again: a number here becomes a string. */
const STRINGS = ["namespace", "namePrefix", "nameSuffix", "images", "commonLabels", "commonAnnotations"];

/** The kustomization that Flux hands to kustomize. Nothing when that is the folder's own, as it is written. */
export function kustomizationOf(tree: Tree, source: FluxSource, contents: FluxContents): Built | undefined {
  const own = contents.kustomization ? readKustomization(tree, contents.kustomization) : undefined;
  if (contents.kustomization && !own) return undefined;
  const edited = withSpec(tree, own ? rewritten(own) : generated(source, contents), source, contents);
  return edited === own ? undefined : edited;
}

function generated({ folder, declaration }: FluxSource, { paths }: FluxContents): Built {
  const resources = paths.map((path) => `./${relativeTo(folder, path)}`);
  const at = below(declaration.at, "spec", "path");
  return {
    // kustomize refuses an empty kustomization, which Flux does not want it to.
    value: resources.length > 0 ? { resources } : { namespace: "_placeholder" },
    id: { file: inFolder(folder, "kustomization.yaml"), document: 0 },
    writer: () => at,
  };
}

function rewritten(own: Built): Built {
  const changes: Record<string, Json> = {};
  for (const key of STRINGS) {
    const value = own.value[key] ?? null;
    if (withStrings(value) !== value) changes[key] = withStrings(value);
  }
  const isEmpty = Object.entries(own.value).every(
    ([key, value]) => key === "apiVersion" || key === "kind" || value === null || (isList(value) && value.length === 0),
  );
  if (isEmpty) changes.namespace = "_placeholder";
  return Object.keys(changes).length > 0 ? revise(own, { ...own.value, ...changes }, () => undefined) : own;
}

function withStrings(value: Json): Json {
  if (value === null || typeof value !== "object") return value === null ? value : String(value);
  const entries = Object.entries(value).map(([key, item]) => [key, withStrings(item)] as const);
  if (entries.every(([key, item]) => item === child(value, isList(value) ? Number(key) : key))) return value;
  return isList(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

function withSpec(tree: Tree, start: Built, { declaration, folder }: FluxSource, { hidden }: FluxContents): Built {
  const { spec } = declaration.object;
  const at = below(declaration.at, "spec");
  let result = start;
  const append = (key: string, changed: (entry: Json) => Json | undefined = (entry) => entry): void => {
    for (const [index, entry] of listAt(spec, key).entries()) {
      const value = changed(entry);
      if (value !== undefined) result = setEntry(result, key, { value, at: below(at, key, index) });
    }
  };
  for (const [field, key] of Object.entries(SETTINGS)) {
    const value = stringAt(spec, field);
    if (value) result = setSetting(result, key, { value, at: below(at, field) });
  }
  append("patches", (entry) => (isObject(entry) ? only(entry, "patch", "target") : undefined));
  append("components", (entry) => {
    if (typeof entry !== "string" || isUnknown(entry)) return undefined;
    const path = absolute(folder, entry);
    const isMissing = !tree.typeOf(path) || hidden.has(path);
    return isMissing && child(spec, "ignoreMissingComponents") === true ? undefined : entry;
  });
  append("patchesStrategicMerge", (entry) => stringify(entry));
  append("patchesJson6902", (entry) => ({
    target: child(entry, "target") ?? {},
    patch: stringify(listAt(entry, "patch")),
  }));
  for (const [index, image] of listAt(spec, "images").entries()) {
    if (!isObject(image)) continue;
    const place = listAt(result.value, "images").findIndex((other) => child(other, "name") === image.name);
    const value = mergedImage(valueAt(result.value, ["images", place]), image);
    result = setEntry(result, "images", { value, at: below(at, "images", index) }, place);
  }
  return result;
}

/** A tag and a digest both say which version, so either one replaces both. */
function mergedImage(earlier: Json | undefined, image: JsonObject): Json {
  const given = only(image, "name", "newName", "newTag", "digest");
  const { newTag: _, digest: __, ...unversioned } = isObject(earlier) ? earlier : {};
  return withStrings({ ...(given.newTag || given.digest || !isObject(earlier) ? unversioned : earlier), ...given });
}

/** The server has pruned the declaration's unknown fields. */
function only(object: JsonObject, ...keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key, value]) => value && keys.includes(key)));
}

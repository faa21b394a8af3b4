import { child, isObject, type Json, type JsonObject, listAt, stringAt, stringify, valueAt } from "../../base/json.ts";
import { absolute, inFolder, relativeTo } from "../../base/paths.ts";
import type { Built } from "../../model/built.ts";
import { below } from "../../model/finding.ts";
import type { Tree } from "../../model/tree.ts";
import type { FluxSource } from "../../model/unit.ts";
import { isUnknown } from "../../model/unknown.ts";
import type { FluxContents } from "../../plan/contents/flux.ts";
import { type Edited, editKustomization, setEntry, setSetting } from "../overrides.ts";
import { lostKeys, rewritten } from "./rewriting.ts";

const SETTINGS = { targetNamespace: "namespace", namePrefix: "namePrefix", nameSuffix: "nameSuffix" };

export function kustomizationOf(tree: Tree, source: FluxSource, contents: FluxContents): Edited {
  const edited = (start: Built): Built => withSpec(tree, start, source, contents);
  if (!contents.kustomization) return { kustomization: edited(generated(source, contents)), findings: [] };
  return editKustomization(tree, contents.kustomization, (own) => {
    const lenient = rewritten(own);
    return { kustomization: edited(lenient), findings: lenient === own ? [] : lostKeys(own) };
  });
}

function generated({ folder, declaration }: FluxSource, { paths }: FluxContents): Built {
  const resources = paths.map((path) => `./${relativeTo(folder, path)}`);
  const at = below(declaration.at, "spec", "path");
  return {
    value: { resources },
    id: { file: inFolder(folder, "kustomization.yaml"), document: 0 },
    writer: () => at,
  };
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
  return { ...(given.newTag || given.digest || !isObject(earlier) ? unversioned : earlier), ...given };
}

/** The server has pruned the declaration's unknown fields. A number there is the server's to refuse. */
function only(object: JsonObject, ...keys: string[]): JsonObject {
  const entries = Object.entries(object).filter(([key, value]) => value && keys.includes(key));
  return Object.fromEntries(entries.map(([key, value]) => [key, typeof value === "number" ? String(value) : value]));
}

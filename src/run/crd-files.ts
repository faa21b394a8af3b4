import { isObject, type JsonObject, stringAt } from "../base/json.ts";
import { ALWAYS } from "../base/memo.ts";
import { kindsOfCrd } from "../model/crd.ts";
import { CRD, headerOf } from "../model/object.ts";
import type { KindName, KindSchema, SchemaOrigin } from "../model/schema.ts";
import type { Tree } from "../model/tree.ts";
import { keyOf } from "../schemas/kind-key.ts";
import type { FileTree } from "../system/file-tree.ts";
import { objectsIn } from "../yaml/objects.ts";

export const CRD_KIND = "CustomResourceDefinition";

const compiled = new WeakMap<JsonObject, Map<string, readonly KindSchema[]>>();

/** A CRD's `spec` is shared by all the overlays that leave it alone, and so are its kinds. */
function kindsOf(crd: JsonObject, origin: SchemaOrigin): readonly KindSchema[] {
  const spec = isObject(crd.spec) ? crd.spec : crd;
  const byOrigin = compiled.get(spec) ?? new Map<string, readonly KindSchema[]>();
  compiled.set(spec, byOrigin);
  const key = `${origin.source} ${origin.label}`;
  if (!byOrigin.has(key)) byOrigin.set(key, kindsOfCrd(crd, origin));
  return byOrigin.get(key) ?? [];
}

export function definitionAmong(
  crds: readonly JsonObject[],
  name: KindName,
  origin: SchemaOrigin,
): KindSchema | undefined {
  const named = crds.filter((crd) => stringAt(crd, "spec", "names", "kind") === name.kind);
  return named.flatMap((crd) => kindsOf(crd, origin)).findLast((kind) => keyOf(kind) === keyOf(name));
}

export function isCrd(object: JsonObject): boolean {
  return object.kind === CRD_KIND && headerOf(object).groupKind === CRD;
}

export function crdsIn(tree: Tree, file: string): readonly JsonObject[] {
  return objectsIn(tree, file).flatMap(({ value }) => (isCrd(value) ? [value] : []));
}

/** Kept for each kind, since an operator's bundle has megabytes of CRDs and a hook needs one. */
export function crdsOfKind(tree: Tree, file: string, kind: string): readonly JsonObject[] {
  const read = (): JsonObject[] => crdsIn(tree, file).filter((crd) => stringAt(crd, "spec", "names", "kind") === kind);
  return tree.memo.get("crds", `${kind} ${file}`, read, ALWAYS);
}

/** The kinds that a file's CRDs define, as they are written. */
export function kindsDefinedIn(tree: Tree, file: string): readonly KindName[] {
  const read = (): KindName[] =>
    crdsIn(tree, file)
      .flatMap((crd) => kindsOfCrd(crd, { source: "repository", label: file }))
      .map(({ group, version, kind }) => ({ group, version, kind }));
  return tree.memo.get("crd-names", file, read, ALWAYS);
}

export function definitionIn(tree: Tree, file: string, name: KindName, origin: SchemaOrigin): KindSchema | undefined {
  return definitionAmong(crdsOfKind(tree, file, name.kind), name, origin);
}

/** Those of some files with CRDs that define a kind. Only a file that mentions the kind is parsed. */
export function filesDefining(tree: FileTree, files: readonly string[], name: KindName): string[] {
  const defines = (file: string): boolean => kindsDefinedIn(tree, file).some((kind) => keyOf(kind) === keyOf(name));
  return files.filter((file) => tree.kindsIn(file).includes(name.kind) && defines(file));
}

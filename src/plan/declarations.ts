import { digest } from "../base/digest.ts";
import { child, objectsAt, stringAt, stringify, valueAt } from "../base/json.ts";
import { ALWAYS } from "../base/memo.ts";
import { type WholeBuild, wholeGap } from "../model/built.ts";
import { APPLICATION, APPLICATION_SET, FLUX_INSTANCE, FLUX_KUSTOMIZATION } from "../model/gitops-kinds.ts";
import { headerOf, splitGroupKind } from "../model/object.ts";
import type { Tree } from "../model/tree.ts";
import type { Declaration, Unit } from "../model/unit.ts";
import { objectsIn } from "../yaml/objects.ts";
import { placeInChart } from "./charts.ts";
import { mayBeKept } from "./secrecy.ts";

export const FLUX_KINDS = [FLUX_KUSTOMIZATION, FLUX_INSTANCE];
export const DECLARING = [...FLUX_KINDS, APPLICATION, APPLICATION_SET];

export type Build = (unit: Unit) => WholeBuild;

/** Finds the files that declare what Flux or Argo CD applies, with the paths written there. */
export function declaringFiles(tree: Tree): () => ReadonlyMap<string, readonly string[]> {
  const pathsIn = tree.memo.define("declared-paths", (file) => pathsWrittenIn(tree, file), ALWAYS);
  return () => {
    const files = DECLARING.flatMap((groupKind) => tree.mentioning(splitGroupKind(groupKind).kind));
    return new Map(files.flatMap((file) => (pathsIn(file) ? [[file, pathsIn(file) ?? []] as const] : [])));
  };
}

function pathsWrittenIn(tree: Tree, file: string): string[] | null {
  if (!/kustomize\.toolkit\.fluxcd\.io\/|fluxcd\.controlplane\.io\/|argoproj\.io\/v1/.test(tree.text(file) ?? ""))
    return null;
  if (placeInChart(tree, file)?.role === "chart-template") return [];
  const objects = objectsIn(tree, file).filter(({ value }) => DECLARING.includes(headerOf(value).groupKind));
  const paths = objects.flatMap(({ value }) => {
    const spec = valueAt(value, ["spec", "template", "spec"]) ?? value.spec;
    return [spec, child(spec, "source"), child(spec, "sync"), ...objectsAt(spec, "sources")].flatMap(
      (one) => stringAt(one, "path") ?? [],
    );
  });
  return objects.length > 0 ? paths : null;
}

/** The objects of a built unit that pass a test, each with its place. */
export function builtObjects(unit: Unit, build: Build, wanted: (groupKind: string) => boolean): Declaration[] {
  return build(unit).objects.flatMap((object, index) => {
    if (!wanted(headerOf(object.value).groupKind) || wholeGap(object)?.reason === "patch") return [];
    return { object: object.value, at: { object: object.id, path: [], built: { unit: unit.id, index } } };
  });
}

/** Stands for all that a unit's build rests on, beside the tree. */
export function keyOf({ id, source }: Unit): string {
  return source.kind === "flux" || source.kind === "argocd" ? `${id} ${digest(stringify(source))}` : id;
}

export function declarationsIn(tree: Tree, unit: Unit, build: Build): readonly Declaration[] {
  return tree.memo.get(
    "declarations",
    keyOf(unit),
    () => builtObjects(unit, build, (groupKind) => DECLARING.includes(groupKind)),
    (found) => found.every((declaration) => mayBeKept(tree, declaration)),
  );
}

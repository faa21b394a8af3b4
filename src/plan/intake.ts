import { objectsAt, stringsAt } from "../base/json.ts";
import { absolute } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { foldersAbove } from "../model/tree-walk.ts";
import type { ArgoSource, FluxSource, Unit } from "../model/unit.ts";
import { argoContents } from "./contents/argocd.ts";
import { fluxContents } from "./contents/flux.ts";
import { valueFilesOf } from "./contents/value-files.ts";
import { type PartId, partId } from "./parts.ts";

/** A unit that a Flux Kustomization or an Argo CD Application declares. */
export type DeclaredUnit = Unit<FluxSource | ArgoSource>;

/** The parts that a declared unit takes in by itself. */
export function intakeOf(tree: Tree, source: FluxSource | ArgoSource): PartId[] {
  const partAt = (path: string): PartId =>
    tree.typeOf(path) === "file" ? partId("file", path) : partId("kustomization", tree.real(path));
  if (source.kind === "flux") {
    const { paths, components } = fluxContents(tree, source);
    return [...paths, ...components].map(partAt);
  }
  return source.parts.flatMap((part) => {
    const { tool, files, components } = argoContents(tree, part, source.declaration);
    if (tool === "helm") return [partId("chart", part.folder)];
    return (tool === "kustomize" ? [part.folder, ...components] : files).map(partAt);
  });
}

/** The folders beneath which all of its intake lies. They are known without a walk. */
export function foldersOf(tree: Tree, source: FluxSource | ArgoSource): string[] {
  const withComponents = (folder: string, components: readonly string[]): string[] =>
    [".", ...components].map((path) => tree.real(absolute(folder, path)));
  if (source.kind === "flux") {
    return withComponents(source.folder, stringsAt(source.declaration.object, "spec", "components"));
  }
  return source.parts.flatMap(({ folder, settings }) =>
    withComponents(folder, stringsAt(settings, "kustomize", "components")),
  );
}

/** The files that an Application gives its charts as values, also to a chart from elsewhere. */
export function chartValuesOf(tree: Tree, { declaration, parts, refs }: ArgoSource): string[] {
  const files = [
    ...parts.flatMap(({ folder, settings }) =>
      valueFilesOf(tree, settings, { chart: { folder, top: tree.root }, refs }),
    ),
    ...objectsAt(declaration.object, "spec", "sources").flatMap((settings) => valueFilesOf(tree, settings, { refs })),
  ];
  return [...new Set(files.flatMap(({ here }) => (here ? [here.path, ...here.found] : [])))];
}

/** The paths, and every folder that holds one of them. */
export function withFoldersAbove(tree: Tree, paths: readonly string[]): Set<string> {
  const all = new Set(paths);
  for (const path of paths) for (const folder of foldersAbove(tree, path)) all.add(folder);
  return all;
}

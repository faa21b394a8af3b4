import { ALWAYS } from "../base/memo.ts";
import type { Graph } from "./graph.ts";
import { type PartId, partId, splitPartId } from "./parts.ts";
import type { Takers } from "./takers.ts";

/** Tells whether a kustomization that nothing takes in only gathers what Flux or Argo CD applies one by one. */
export function umbrellaTest(graph: Graph, takers: Takers): (part: PartId) => boolean {
  function isUmbrella(top: string): boolean {
    const appliers = new Set<string>();
    const folders = new Set([top]);
    for (const folder of folders) {
      for (const { path } of graph.linksOf(folder).filter(({ purpose }) => purpose === "resource")) {
        const isFolder = graph.kustomizations().has(path);
        const [applier] = takers.of(partId(isFolder ? "kustomization" : "file", path));
        if (applier) appliers.add(applier);
        else if (isFolder && graph.outlineOf(path).onlyLists) folders.add(path);
      }
    }
    // With settings of its own and one such base, it is an overlay.
    return appliers.size >= (graph.outlineOf(top).onlyLists ? 1 : 2);
  }
  const isOne = graph.tree.memo.define("is-umbrella", isUmbrella, ALWAYS);
  return (part) => {
    const { kind, path } = splitPartId(part);
    return kind === "kustomization" && takers.any() && graph.kustomizations().has(path) && isOne(path);
  };
}

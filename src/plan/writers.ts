import { addTo, grouped } from "../base/indexing.ts";
import type { UnitId } from "../model/unit.ts";
import type { GitOps } from "./gitops.ts";
import type { Graph } from "./graph.ts";
import { type PartId, partId, splitPartId } from "./parts.ts";

/**
 * Finds the declared units that a file has a hand in: it holds, patches or lists their declaration or their variables,
 * or those of a unit that makes them.
 */
export function unitsWrittenBy(graph: Graph, gitOps: () => GitOps): (file: string) => UnitId[] {
  const index = graph.tree.memo.define("writers", () => {
    const { units } = gitOps();
    const byFile = new Map<string, UnitId[]>();
    for (const { id, source } of units) {
      const given = [source.declaration, ...(source.kind === "flux" ? source.variableSources : [])];
      for (const one of given) if (one) addTo(byFile, one.at.object.file, id);
    }
    const byPart = new Map<PartId, UnitId[][]>();
    for (const [file, ids] of byFile)
      for (const part of graph.lineageOf(partId("file", file))) addTo(byPart, part, ids);
    return { byPart, byMaker: grouped(units, ({ source }) => source.declaration.at.built?.unit) };
  });

  /** A resource changes no other object. A Component changes those of whoever takes it in. */
  function reachOf(file: string): Set<PartId> {
    const own = partId("file", file);
    const mentions = graph.mentionsOf(file);
    const isResource = mentions.length > 0 && mentions.every(({ purpose }) => purpose === "resource");
    const parts = new Set([own, ...(isResource ? [] : graph.parentsOf(own))]);
    for (const part of parts) {
      const { kind, path } = splitPartId(part);
      if (kind === "kustomization" && graph.outlineOf(path).isComponent)
        for (const parent of graph.parentsOf(part)) parts.add(parent);
    }
    return parts;
  }

  return (file) => {
    const { byPart, byMaker } = index("");
    if (byPart.size === 0) return [];
    const found = new Set([...reachOf(file)].flatMap((part) => byPart.get(part)?.flat() ?? []));
    for (const id of found) for (const made of byMaker.get(id) ?? []) found.add(made.id);
    return [...found];
  };
}

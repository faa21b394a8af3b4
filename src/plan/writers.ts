import { addTo } from "../base/indexing.ts";
import type { UnitId } from "../model/unit.ts";
import type { GitOps } from "./gitops.ts";
import type { Graph } from "./graph.ts";
import { type PartId, partId, splitPartId } from "./parts.ts";

interface Writers {
  /** For each file with declarations or variables, the units that they are of. */
  readonly groups: UnitId[][];
  /** The places in `groups` of the files that a part leads to. */
  readonly byPart: [PartId, number[]][];
  readonly byMaker: [UnitId, UnitId[]][];
}

/**
 * Finds the declared units that a file has a hand in: it holds, patches or lists their declaration or their variables,
 * or those of a unit that makes them.
 */
export function unitsWrittenBy(graph: Graph, gitOps: () => GitOps): (file: string) => UnitId[] {
  const findWriters = (): Writers => {
    const { units } = gitOps();
    const byFile = new Map<string, UnitId[]>();
    for (const { id, source } of units) {
      const given = [source.declaration, ...(source.kind === "flux" ? source.variableSources : [])];
      for (const one of given) if (one) addTo(byFile, one.at.object.file, id);
    }
    const byPart = new Map<PartId, number[]>();
    for (const [place, file] of [...byFile.keys()].entries())
      for (const part of graph.lineageOf(partId("file", file))) addTo(byPart, part, place);
    const byMaker = new Map<UnitId, UnitId[]>();
    for (const { id, source } of units) addTo(byMaker, source.declaration.at.built?.unit ?? "", id);
    return { groups: [...byFile.values()], byPart: [...byPart], byMaker: [...byMaker] };
  };
  const index = graph.tree.memo.index("writers", findWriters, ({ groups, byPart, byMaker }) => ({
    groups,
    byPart: new Map(byPart),
    byMaker: new Map(byMaker),
  }));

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
    const { groups, byPart, byMaker } = index();
    if (byPart.size === 0) return [];
    const places = [...reachOf(file)].flatMap((part) => byPart.get(part) ?? []);
    const found = new Set(places.flatMap((place) => groups[place] ?? []));
    for (const id of found) for (const made of byMaker.get(id) ?? []) found.add(made);
    return [...found];
  };
}

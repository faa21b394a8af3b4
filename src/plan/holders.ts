import type { ArgoSource, FluxSource } from "../model/unit.ts";
import type { Graph } from "./graph.ts";
import { foldersOf, intakeOf, withFoldersAbove } from "./intake.ts";
import { type PartId, partId, splitPartId } from "./parts.ts";

/** The parts that lead to some files, which tell what is worth building to find an object. */
export interface Holders {
  readonly parts: ReadonlySet<PartId>;
  /** Those of the parts that a unit takes in by itself. */
  takenBy(source: FluxSource | ArgoSource): PartId[];
}

export function holdersOf(graph: Graph, files: readonly string[]): Holders {
  const { tree } = graph;
  const parts = new Set(files.map((file) => partId("file", file)));
  for (const part of parts) for (const parent of graph.parentsOf(part)) parts.add(parent);
  const around = withFoldersAbove(
    tree,
    Array.from(parts, (part) => splitPartId(part).path),
  );
  return {
    parts,
    takenBy(source) {
      const isNear = foldersOf(tree, source).some((folder) => around.has(folder));
      return isNear ? intakeOf(tree, source).filter((part) => parts.has(part)) : [];
    },
  };
}

import { grouped } from "../base/indexing.ts";
import { foldersAbove } from "../model/tree-walk.ts";
import type { UnitId } from "../model/unit.ts";
import type { GitOps } from "./gitops.ts";
import type { Graph } from "./graph.ts";
import { chartValuesOf, type DeclaredUnit, intakeOf, unitsByFolder } from "./intake.ts";
import { type PartId, splitPartId } from "./parts.ts";

/** The declared units, indexed. */
export interface Takers {
  any(): boolean;
  unit(id: UnitId): DeclaredUnit | undefined;
  /** The units that take a part in by themselves. */
  of(part: PartId): DeclaredUnit[];
  /** The Applications that have a file as a chart's values. */
  ofValues(file: string): DeclaredUnit[];
  /** The units that name this very folder, whatever they make of it. */
  at(folder: string): readonly DeclaredUnit[];
}

export function indexTakers({ tree }: Graph, gitOps: () => GitOps): Takers {
  const index = tree.memo.define("declared-units", () => {
    const { units } = gitOps();
    const values = units.flatMap((unit) =>
      unit.source.kind === "argocd" ? chartValuesOf(tree, unit.source).map((file) => ({ file, unit })) : [],
    );
    const byId = new Map(units.map((unit) => [unit.id, unit]));
    return { byId, byFolder: unitsByFolder(tree, units), byValues: grouped(values, ({ file }) => file) };
  });
  const intake = tree.memo.define("intake", (id) => {
    const unit = index("").byId.get(id);
    return new Set(unit && intakeOf(tree, unit.source));
  });
  const at = (folder: string): readonly DeclaredUnit[] => index("").byFolder.get(folder) ?? [];

  return {
    any: () => index("").byId.size > 0,
    unit: (id) => index("").byId.get(id),
    at,
    of(part) {
      if (index("").byId.size === 0) return [];
      const { path } = splitPartId(part);
      const near = new Set([path, ...foldersAbove(tree, path)].flatMap(at));
      return [...near].filter(({ id }) => intake(id).has(part));
    },
    ofValues: (file) => (index("").byValues.get(file) ?? []).map(({ unit }) => unit),
  };
}

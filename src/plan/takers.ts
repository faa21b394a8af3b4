import { addTo } from "../base/indexing.ts";
import { ALWAYS } from "../base/memo.ts";
import { foldersAbove } from "../model/tree-walk.ts";
import type { UnitId } from "../model/unit.ts";
import type { GitOps } from "./gitops.ts";
import type { Graph } from "./graph.ts";
import { chartValuesOf, type DeclaredUnit, foldersOf, intakeOf } from "./intake.ts";
import { type PartId, splitPartId } from "./parts.ts";

/** The declared units, indexed. Only `unit` needs the declarations, which cannot always be kept. */
export interface Takers {
  any(): boolean;
  has(id: UnitId): boolean;
  unit(id: UnitId): DeclaredUnit | undefined;
  /** The units that take a part in by themselves. */
  of(part: PartId): UnitId[];
  /** The Applications that have a file as a chart's values. */
  ofValues(file: string): readonly UnitId[];
  /** The units that name this very folder, whatever they make of it. */
  at(folder: string): readonly UnitId[];
}

interface Sketch {
  readonly id: UnitId;
  readonly folders: readonly string[];
  readonly values: readonly string[];
}

export function indexTakers({ tree }: Graph, gitOps: () => GitOps): Takers {
  const { memo } = tree;
  const sketchOf = ({ id, source }: DeclaredUnit): Sketch => ({
    id,
    folders: [...new Set(foldersOf(tree, source))],
    values: source.kind === "argocd" ? chartValuesOf(tree, source) : [],
  });
  const index = memo.index("declared-units", () => gitOps().units.map(sketchOf), arranged);
  const byId = memo.define("units-by-id", () => new Map(gitOps().units.map((unit) => [unit.id, unit])));
  const unit = (id: UnitId): DeclaredUnit | undefined => (index().ids.has(id) ? byId("").get(id) : undefined);
  const partsOf = (id: UnitId): PartId[] => {
    const source = unit(id)?.source;
    return source ? intakeOf(tree, source) : [];
  };
  const intake = memo.define("intake", partsOf, ALWAYS);
  const intakeSet = memo.define("intake-set", (id) => new Set(intake(id)));
  const at = (folder: string): readonly UnitId[] => index().byFolder.get(folder) ?? [];

  return {
    any: () => index().ids.size > 0,
    has: (id) => index().ids.has(id),
    unit,
    at,
    of(part) {
      const { ids, byFolder } = index();
      if (ids.size === 0) return [];
      const { path } = splitPartId(part);
      const near = new Set([path, ...foldersAbove(tree, path)].flatMap((folder) => byFolder.get(folder) ?? []));
      return [...near].filter((id) => intakeSet(id).has(part));
    },
    ofValues: (file) => index().byValues.get(file) ?? [],
  };
}

interface SketchIndex {
  readonly ids: ReadonlySet<UnitId>;
  readonly byFolder: ReadonlyMap<string, readonly UnitId[]>;
  readonly byValues: ReadonlyMap<string, readonly UnitId[]>;
}

function arranged(sketches: readonly Sketch[]): SketchIndex {
  const [byFolder, byValues] = [new Map<string, UnitId[]>(), new Map<string, UnitId[]>()];
  for (const { id, folders, values } of sketches) {
    for (const folder of folders) addTo(byFolder, folder, id);
    for (const file of values) addTo(byValues, file, id);
  }
  return { ids: new Set(sketches.map(({ id }) => id)), byFolder, byValues };
}

import type { ApplierName } from "../model/applier.ts";
import type { WholeBuild } from "../model/built.ts";
import type { ClusterId, Role, Unit, UnitId } from "../model/unit.ts";

/** What is applied, by whom, to which cluster, and in which order. Every answer is noted in the tree's memo. */
export interface Plan {
  /** The units that Flux or Argo CD applies, and the kustomizations and charts that nothing takes in. No lone files. */
  units(): readonly Unit[];
  /** Also a lone file's. */
  unit(id: UnitId): Unit | undefined;
  /** The units whose build reads a file, or would if it were there. A file that nothing takes in is a unit of its own. */
  unitsOf(file: string): readonly UnitId[];
  /** The Flux and Argo CD units that a file declares, or has a hand in the declaration or the variables of. */
  declaredBy(file: string): readonly UnitId[];
  /** The manifests, patches and kustomizations that are taken in, but which git ignores or whose names are not YAML's. */
  unlistedFiles(): readonly string[];
  /** For the cluster of a lone file, the lone files of its folder. */
  unitsIn(cluster: ClusterId): readonly UnitId[];
  roleOf(file: string): Role;
  /** The top of the repository that an Argo CD source names, when that is this one. */
  topOf(repoUrl: string): string | undefined;
}

export interface PlanOptions {
  /** Every file is exactly what is sent. */
  readonly literal: boolean;
  /** Folders given with `--applier`. */
  readonly folders: readonly string[];
  /** Standard input and other pipes, which the tree holds as buffers. */
  readonly streams: ReadonlySet<string>;
  /** What the flag or the config says. */
  applierOf(file: string): ApplierName | undefined;
  /** A unit's Flux and Argo CD objects, as they are built, declare further units. A build must rest on `source` alone. */
  build(unit: Unit): WholeBuild;
}

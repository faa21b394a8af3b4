import { grouped } from "../base/indexing.ts";
import { ALWAYS } from "../base/memo.ts";
import { baseName, folderOf } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { isKustomizationName } from "../model/tree-walk.ts";
import type { ClusterId, Role, Unit, UnitId } from "../model/unit.ts";
import { expectationsReader } from "./expectations.ts";
import { readGitOps } from "./gitops.ts";
import { readGraph, unlistedFiles } from "./graph.ts";
import { type PartId, partId, splitPartId } from "./parts.ts";
import { fileUnit, plainUnit } from "./plain-units.ts";
import type { PlanOptions } from "./plan.ts";
import { type LoneRole, loneRoleReader, roleInGraph } from "./roles.ts";
import { mayBeKept } from "./secrecy.ts";
import { repositoryOf } from "./sources.ts";
import { indexTakers } from "./takers.ts";
import { umbrellaTest } from "./umbrellas.ts";
import { unitsWrittenBy } from "./writers.ts";

/** What a repository's own files say of who applies what. */
export interface Repository {
  /** All but those of lone files. */
  units(): readonly UnitId[];
  unit(id: UnitId): Unit | undefined;
  /** The units that read a file. None for a lone file. */
  takersOf(file: string): readonly UnitId[];
  declaredBy(file: string): readonly UnitId[];
  unlistedFiles(): readonly string[];
  declaredIn(cluster: ClusterId): readonly UnitId[];
  /** Flux or Argo CD takes the part in. */
  isApplied(part: PartId): boolean;
  /** Nothing for a lone file. */
  roleOf(file: string): Role | undefined;
  loneRoleOf(file: string): LoneRole;
  isOwn(url: string): boolean;
}

export function readRepository(tree: Tree, { build, streams }: PlanOptions): Repository {
  const { memo } = tree;
  const graph = readGraph(tree);
  const guessRole = loneRoleReader(graph);
  const gitOps = readGitOps(graph, build, (file) => (streams.has(file) ? "stream" : guessRole(file)));
  const chartValues = memo.index(
    "chart-values",
    () => gitOps().chartValues,
    (files) => new Set(files),
  );
  const loneRoleOf = (file: string): LoneRole => (chartValues().has(file) ? "chart-file" : guessRole(file));
  const takers = indexTakers(graph, gitOps);
  const expectationsOf = expectationsReader(graph, gitOps);
  const isUmbrella = umbrellaTest(graph, takers);
  const isApplied = (part: PartId): boolean => takers.of(part).length > 0;

  /** The units that take in a kustomization or a chart, or the part itself if it is one. */
  const unitsAbove = memo.define(
    "units-above",
    (part) => [...new Set([...graph.lineageOf(part)].flatMap(ownUnitsOf))],
    ALWAYS,
  );

  function ownUnitsOf(part: PartId): UnitId[] {
    const declared = takers.of(part);
    if (declared.length > 0 || !graph.isTop(part)) return declared;
    const { kind, path } = splitPartId(part);
    return kind === "chart" || graph.kustomizations().has(path) ? [part] : [];
  }

  /** Argo CD reads a source's settings from these files too. */
  const overriddenBy = (file: string): readonly UnitId[] =>
    baseName(file).startsWith(".argocd-source") ? takers.at(folderOf(file)) : [];

  /** Whatever a file of that name holds, it is the kustomization of a folder that Flux or Argo CD applies. */
  const builtFrom = (file: string): UnitId[] =>
    isKustomizationName(file) ? takers.of(partId("kustomization", folderOf(file))) : [];

  function takersOf(file: string): UnitId[] {
    const part = partId("file", file);
    const direct = [...takers.of(part), ...builtFrom(file), ...takers.ofValues(file), ...overriddenBy(file)];
    const all = [...new Set([...direct, ...graph.parentsOf(part).flatMap(unitsAbove)])];
    // An umbrella lacks the namespaces and patches that come with the units which really apply the file.
    return all.some(takers.has) ? all.filter((id) => takers.has(id) || !isUmbrella(id)) : all;
  }

  function unitOfPart(part: PartId): Unit {
    const { kind, path } = splitPartId(part);
    const unit = kind === "file" ? fileUnit(tree, path, loneRoleOf(path)) : plainUnit(tree, part);
    const { source } = unit;
    if (source.kind !== "file" && source.kind !== "kustomization") return unit;
    const expects = expectationsOf(part);
    const expecting = expects.length > 0 ? { ...unit, source: { ...source, expects } } : unit;
    if (kind !== "file" && isUmbrella(part)) return { ...expecting, isUmbrella: true };
    return graph.switchedOffAs(path) === "resource" ? { ...expecting, isSwitchedOff: true } : expecting;
  }

  const keptUnit = memo.define(
    "unit",
    (id) => takers.unit(id) ?? (ownUnitsOf(id).includes(id) ? unitOfPart(id) : null),
    (unit) => !unit || !("declaration" in unit.source) || mayBeKept(tree, unit.source.declaration),
  );
  const byCluster = memo.define("units-by-cluster", () => grouped(gitOps().units, ({ cluster }) => cluster));
  const ownSources = memo.define("own-sources", () => gitOps().ownSources, ALWAYS);

  function allUnits(): UnitId[] {
    const charts = tree.files().flatMap((file) => (baseName(file) === "Chart.yaml" ? folderOf(file) : []));
    const parts = [
      ...Array.from(graph.kustomizations(), (folder) => partId("kustomization", folder)),
      ...charts.map((folder) => partId("chart", folder)),
    ];
    return [...gitOps().units.map(({ id }) => id), ...parts.filter((part) => graph.isTop(part) && !isApplied(part))];
  }

  return {
    units: memo.define("units", allUnits, ALWAYS).bind(undefined, ""),
    unit: (id) => (id.startsWith("file:") && !takers.has(id) ? unitOfPart(id) : (keptUnit(id) ?? undefined)),
    takersOf,
    declaredBy: unitsWrittenBy(graph, gitOps),
    unlistedFiles: memo.define("unlisted-files", () => unlistedFiles(graph), ALWAYS).bind(undefined, ""),
    declaredIn: memo.define("units-in", (cluster) => (byCluster("").get(cluster) ?? []).map(({ id }) => id), ALWAYS),
    isApplied,
    roleOf(file) {
      if (isApplied(partId("file", file))) return "manifest";
      if (builtFrom(file).length > 0) return "kustomization";
      const isSettings = takers.ofValues(file).length > 0 || overriddenBy(file).length > 0;
      return roleInGraph(graph, file) ?? (isSettings ? "chart-file" : undefined);
    },
    loneRoleOf,
    isOwn: (url) => ownSources("").includes(repositoryOf(url)),
  };
}

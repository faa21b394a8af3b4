import { grouped } from "../base/indexing.ts";
import { jsonEquals, stringify } from "../base/json.ts";
import { ALWAYS } from "../base/memo.ts";
import { foldersAbove } from "../model/tree-walk.ts";
import type { ClusterId, Role, UnitId } from "../model/unit.ts";
import { type Build, declaringFiles, mayBeKept } from "./declarations.ts";
import { withOrder } from "./dependencies.ts";
import type { Graph } from "./graph.ts";
import { holdersOf } from "./holders.ts";
import type { DeclaredUnit } from "./intake.ts";
import { kustomizationIn } from "./links.ts";
import { filesGiving, lookupAmong } from "./lookup.ts";
import { clusterOfPart, type PartId, splitPartId } from "./parts.ts";
import { type Descent, followRoot, type Root } from "./roots.ts";
import { type Claim, folderAt, judgeSources } from "./sources.ts";

/** All that Flux and Argo CD apply of a repository. */
export interface GitOps {
  readonly units: readonly DeclaredUnit[];
  /** The sources that are this repository, as `repositoryOf` names them. */
  readonly ownSources: readonly string[];
}

/** Sources, variables and paths rest on one another, so each round reads the declarations with what the last found. */
const MOST_ROUNDS = 8;

export function readGitOps(graph: Graph, build: Build, loneRole: (file: string) => Role): () => GitOps {
  const { tree } = graph;
  const declaring = declaringFiles(tree);
  const giving = filesGiving(tree);

  /** A Component is never built alone, and a patch or a test's data is never applied. */
  function mayBeRoot(part: PartId): boolean {
    const { kind, path } = splitPartId(part);
    if (!graph.isTop(part)) return false;
    return kind === "file" ? loneRole(path) === "loose" : kind === "chart" || !isComponent(path);
  }
  const isComponent = tree.memo.define("is-component", (at) => kustomizationIn(tree, at).kind === "Component", ALWAYS);

  function follow(): GitOps {
    const written = declaring();
    if (written.size === 0) return { units: [], ownSources: [] };
    const holders = holdersOf(graph, [...written.keys()]);
    const origins = likeliestFirst([...holders.parts].filter(mayBeRoot), [...written.values()].flat(), graph);
    const claims = new Map<string, Claim>();
    const apart = new Set<ClusterId>();
    let units: DeclaredUnit[] = [];
    let state = "";
    for (let round = 1; ; round++) {
      const sources = judgeSources(tree, [...claims.values()]);
      const lookup = lookupAmong(units, graph, build, giving);
      const roots = rootsAmong(origins, apart, { graph, build, holders, sources, lookup, filesGiving: giving });
      for (const claim of roots.flatMap((root) => root.claims)) claims.set(stringify(claim), claim);
      const homes = merge(roots, apart);
      units = [...homes.keys()];
      const before = state;
      state = `${claims.size} ${apart.size} ${stringify(units)}`;
      if (state !== before && round < MOST_ROUNDS) continue;
      const ownSources = [...sources.verdicts].flatMap(([source, isOwn]) => (isOwn ? source : []));
      return { units: withOrder(units, (unit) => homes.get(unit) ?? ""), ownSources };
    }
  }

  const keeps = ({ units }: GitOps): boolean => units.every(({ source }) => mayBeKept(source.declaration));
  return tree.memo.define("gitops", follow, keeps).bind(undefined, "");
}

/** The order changes no result. It saves following a part that then turns out to be another root's. */
function likeliestFirst(parts: readonly PartId[], paths: readonly string[], { tree }: Graph): PartId[] {
  const named = new Set(paths.map((path) => folderAt(tree.root, path)));
  const rankOf = (part: PartId): number => {
    const { path } = splitPartId(part);
    if (/\/flux-system(?:\/gotk-sync\.yaml)?$/.test(path)) return 0;
    const above = [path, ...foldersAbove(tree, path)].filter((folder) => named.has(folder));
    return above.length * 1000 + path.split("/").length;
  };
  const ranks = new Map(parts.map((part) => [part, rankOf(part)]));
  return parts.toSorted((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
}

/** The roots are the parts with declarations in them that no other root leads to. */
function rootsAmong(origins: readonly PartId[], apart: ReadonlySet<ClusterId>, descent: Descent): Root[] {
  let roots: Root[] = [];
  let taken = new Set<PartId>();
  const followed = new Set<PartId>();
  for (let count = -1; count < followed.size; ) {
    count = followed.size;
    for (const part of origins) {
      if (followed.has(part) || taken.has(part)) continue;
      followed.add(part);
      const root = followRoot(part, apart.has(clusterOfPart(part)) ? part : clusterOfPart(part), descent);
      if (root.takes.size > 0 && roots.some((other) => root.takes.has(other.part))) {
        roots = roots.filter((other) => !root.takes.has(other.part));
        taken = new Set(roots.flatMap(({ takes }) => [...takes]));
      }
      roots.push(root);
      for (const one of root.takes) taken.add(one);
    }
  }
  return withoutDormant(roots, descent.graph);
}

/** What lies where a Flux Kustomization applies, and is left out, is switched off. It was written to get that one's patches. */
function withoutDormant(roots: readonly Root[], { tree }: Graph): Root[] {
  const parents = roots.flatMap((root) =>
    root.units.flatMap(({ unit: { source } }) =>
      source.kind === "flux" && root.takes.size > 0 && source.folder !== source.top
        ? { root, folder: source.folder }
        : [],
    ),
  );
  const byFolder = grouped(parents, ({ folder }) => folder);
  return roots.filter((root) => {
    const { path } = splitPartId(root.part);
    const around = foldersAbove(tree, path).flatMap((folder) => byFolder.get(folder) ?? []);
    return root.takes.has(root.part) || around.every((parent) => parent.root === root);
  });
}

/** Lone files of one folder that give one name to different things are for different clusters, which `apart` learns. */
function merge(roots: readonly Root[], apart: Set<ClusterId>): Map<DeclaredUnit, ClusterId> {
  const byId = new Map<UnitId, DeclaredUnit>();
  const homes = new Map<DeclaredUnit, ClusterId>();
  for (const { cluster, units } of roots) {
    for (const { unit, home } of units) {
      const known = byId.get(unit.id);
      if (known && !jsonEquals(known.source.declaration.object, unit.source.declaration.object)) apart.add(cluster);
      if (known) continue;
      byId.set(unit.id, unit);
      homes.set(unit, home);
    }
  }
  return homes;
}

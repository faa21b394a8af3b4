import { jsonEquals, stringify } from "../base/json.ts";
import type { ClusterId, Role, UnitId } from "../model/unit.ts";
import { type Build, declaringFiles } from "./declarations.ts";
import { withOrder } from "./dependencies.ts";
import type { Graph } from "./graph.ts";
import { holdersOf } from "./holders.ts";
import type { DeclaredUnit } from "./intake.ts";
import { filesGiving, lookupAmong } from "./lookup.ts";
import { likeliestFirst, rootsAmong } from "./origins.ts";
import { type PartId, splitPartId } from "./parts.ts";
import type { Root } from "./roots.ts";
import { mayBeKept } from "./secrecy.ts";
import { type Claim, judgeSources } from "./sources.ts";

/** All that Flux and Argo CD apply of a repository. */
export interface GitOps {
  readonly units: readonly DeclaredUnit[];
  /** The sources that are this repository, as `repositoryOf` names them. */
  readonly ownSources: readonly string[];
  /** The files that Applications take by `$ref`, also those Applications that are no unit. */
  readonly chartValues: readonly string[];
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
    return kind === "file" ? loneRole(path) === "loose" : kind === "chart" || !graph.outlineOf(path).isComponent;
  }

  function follow(): GitOps {
    const written = declaring();
    if (written.size === 0) return { units: [], ownSources: [], chartValues: [] };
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
      const chartValues = [...claims.values()].flatMap(({ source, values = [] }) =>
        sources.verdicts.get(source) ? values : [],
      );
      return { chartValues, units: withOrder(units, (unit) => homes.get(unit) ?? ""), ownSources };
    }
  }

  const keeps = ({ units }: GitOps): boolean => units.every(({ source }) => mayBeKept(tree, source.declaration));
  return tree.memo.define("gitops", follow, keeps).bind(undefined, "");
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

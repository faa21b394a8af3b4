import { grouped } from "../base/indexing.ts";
import type { Tree } from "../model/tree.ts";
import { foldersAbove, shown } from "../model/tree-walk.ts";
import type { ClusterId } from "../model/unit.ts";
import type { Graph } from "./graph.ts";
import { clusterOfPart, type PartId, splitPartId } from "./parts.ts";
import { type Descent, followRoot, type Root } from "./roots.ts";
import { folderAt } from "./sources.ts";

/** How far up a lone file looks for the folder that it shares with files like it. */
const NEAR = 3;
/** So many listed files make it the rule there that a declaration is listed. */
const PEERS = 3;
const RETIRED = /(?:^|\/)[._]?(?:archived?|archives|attic|disabled|deprecated|graveyard|retired|unused|old)\//i;

/** It lies in a folder whose name says that it is no longer in use. */
export const isArchived = (tree: Tree, path: string): boolean => RETIRED.test(shown(tree, path));

/** The order changes no result. It saves following a part that then turns out to be another root's. */
export function likeliestFirst(parts: readonly PartId[], paths: readonly string[], { tree }: Graph): PartId[] {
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
export function rootsAmong(origins: readonly PartId[], apart: ReadonlySet<ClusterId>, descent: Descent): Root[] {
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
  return withoutDormant(roots, descent);
}

/**
 * What is left out where its like are taken in is switched off. Nothing applies it, and it was written to get the
 * patches and variables of a parent, so it is no root.
 */
function withoutDormant(roots: readonly Root[], { graph, holders }: Descent): Root[] {
  const { tree } = graph;
  const parents = roots.flatMap((root) =>
    root.units.flatMap(({ unit: { source } }) =>
      source.kind === "flux" && root.takes.size > 0 && source.folder !== source.top
        ? { root, folder: source.folder }
        : [],
    ),
  );
  const parentsAt = grouped(parents, ({ folder }) => folder);
  const nearFolders = (file: string): string[] =>
    foldersAbove(tree, file).filter((folder, index) => index < NEAR && folder !== tree.root);
  const listed = [...holders.parts]
    .map(splitPartId)
    .filter(
      ({ kind, path }) => kind === "file" && graph.mentionsOf(path).length > 0 && !path.includes("/flux-system/"),
    );
  const listedBelow = grouped(
    listed.flatMap(({ path }) => nearFolders(path)),
    (folder) => folder,
  );

  const isRetired = ({ part }: Root): boolean => isArchived(tree, splitPartId(part).path);

  function isDormant(root: Root): boolean {
    const { kind, path } = splitPartId(root.part);
    if (isRetired(root) && !roots.every(isRetired)) return true;
    if (root.takes.has(root.part)) return false;
    if (graph.switchedOffAs(path)) return true;
    const around = foldersAbove(tree, path).flatMap((folder) => parentsAt.get(folder) ?? []);
    if (around.some((parent) => parent.root !== root)) return true;
    const hasListedPeers = nearFolders(path).some((folder) => (listedBelow.get(folder)?.length ?? 0) >= PEERS);
    return kind === "file" && root.takes.size === 0 && hasListedPeers;
  }
  return roots.filter((root) => !isDormant(root));
}

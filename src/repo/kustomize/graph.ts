import { grouped } from "../../base/indexing.ts";
import { memoised, once } from "../../base/lazy.ts";
import { baseName, folderOf, foldersAbove, isInside, KUSTOMIZATION_NAMES } from "../paths.ts";
import type { Tree } from "../tree.ts";
import { isInclusion, type Kustomization, type Kustomizations, type Link } from "./kustomization.ts";

export interface Mention {
  readonly by: Kustomization;
  readonly link: Link;
}

/** Who names a path. It is found from the path upwards, so that one file costs little in a large repository. */
export interface Graph {
  mentionsOf(path: string): readonly Mention[];
  /** Those that take its objects in, but for any that close a cycle. */
  includersOf(path: string): readonly Mention[];
  /** Why a link cannot be followed, if it cannot. */
  obstacle(mention: Mention): "cycle" | "depth" | undefined;
}

export const DEEPEST_NESTING = 100;

export function kustomizationGraph(tree: Tree, kustomizations: Kustomizations): Graph {
  const mentionsBy = (by: Kustomization | undefined): Mention[] => by?.links.map((link) => ({ by, link })) ?? [];
  const byPath = (mentions: Mention[]): Map<string | undefined, Mention[]> =>
    grouped(mentions, ({ link }) => link.path);

  const fromFolder = memoised((folder: string) => byPath(mentionsBy(kustomizations.at(folder))));

  // Only a kustomization with `..` in it can name what is not beneath it, so the others stay unparsed.
  const fromElsewhere = once(() => {
    const files = tree.files().filter((file) => KUSTOMIZATION_NAMES.includes(baseName(file)));
    const folders = new Set(files.filter((file) => tree.text(file)?.includes("..")).map(folderOf));
    const mentions = [...folders].flatMap((folder) => mentionsBy(kustomizations.at(folder)));
    return byPath(mentions.filter(({ by, link }) => link.path && !isInside(link.path, by.folder)));
  });

  /** All that can name a path in this folder. Most folders have none. */
  const sourcesFor = memoised((folder: string) =>
    [...foldersAbove(tree, `${folder}/`).map(fromFolder), fromElsewhere()].filter(({ size }) => size > 0),
  );

  function mentionsOf(path: string): Mention[] {
    const mentions = tree.typeOf(path) === "folder" ? [...(fromFolder(path).get(path) ?? [])] : [];
    for (const source of sourcesFor(folderOf(path)))
      for (const mention of source.get(path) ?? []) mentions.push(mention);
    return mentions;
  }

  const parentsOf = memoised((folder: string) => mentionsOf(folder).filter(({ link }) => isInclusion(link)));

  /** A kustomization's folder and all that include it; nothing when they nest too deeply. */
  const lineageOf = memoised((folder: string): ReadonlySet<string> | undefined => {
    const seen = new Set([folder]);
    let level = [folder];
    for (let depth = 0; level.length > 0; depth++) {
      if (depth > DEEPEST_NESTING) return undefined;
      const above = level.flatMap((member) => parentsOf(member).map(({ by }) => by.folder));
      level = above.filter((member) => !seen.has(member) && seen.add(member));
    }
    return seen;
  });

  function obstacle({ by, link }: Mention): "cycle" | "depth" | undefined {
    if (!link.path || tree.typeOf(link.path) !== "folder") return undefined;
    const lineage = lineageOf(by.folder);
    if (!lineage) return "depth";
    return lineage.has(link.path) ? "cycle" : undefined;
  }

  const includersOf = (path: string): Mention[] =>
    mentionsOf(path).filter((mention) => isInclusion(mention.link) && !obstacle(mention));

  return { mentionsOf, includersOf, obstacle };
}

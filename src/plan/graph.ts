import { addTo } from "../base/indexing.ts";
import { ALWAYS } from "../base/memo.ts";
import { folderOf } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { isKustomizationName, kustomizationFile } from "../model/tree-walk.ts";
import { hasTemplateActions } from "../template/signs.ts";
import { objectsIn } from "../yaml/objects.ts";
import { parentChart, placeInChart } from "./charts.ts";
import { type Link, type Purpose, readLinks } from "./links.ts";
import { type Outline, readOutline } from "./outline.ts";
import { type PartId, partId, splitPartId } from "./parts.ts";

export interface Mention {
  /** The folder of the kustomization. */
  readonly by: string;
  readonly purpose: Purpose;
}

/** How kustomizations and charts take in files and one another. Flux and Argo CD are not in it. */
export interface Graph {
  readonly tree: Tree;
  linksOf(folder: string): readonly Link[];
  outlineOf(folder: string): Outline;
  /** What it was to a kustomization that has it in a list, behind a `#` or a syntax error. */
  switchedOffAs(path: string): Purpose | undefined;
  /** The folders that have a kustomization. */
  kustomizations(): ReadonlySet<string>;
  mentionsOf(path: string): readonly Mention[];
  /** The parts that take a part in by themselves. */
  parentsOf(part: PartId): PartId[];
  /** A part and all that take it in, nearest first. */
  lineageOf(part: PartId): ReadonlySet<PartId>;
  /** No other part takes it in. Of parts that only take each other in, one is. */
  isTop(part: PartId): boolean;
}

export function readGraph(tree: Tree): Graph {
  const linksOf = tree.memo.define("links", (folder) => readLinks(tree, folder), ALWAYS);
  const outlineOf = tree.memo.define("outline", (folder) => readOutline(tree, folder), ALWAYS);
  const isBuilt = tree.memo.define("is-kustomization", (file) => isKustomization(tree, file), ALWAYS);

  const follow = (): { folders: string[]; mentions: [string, Mention[]][] } => {
    const files = kustomizationFiles(tree).filter(isBuilt);
    const folders = new Set(files.map(folderOf));
    const mentions = new Map<string, Mention[]>();
    for (const by of folders) {
      for (const { path, purpose } of linksOf(by)) {
        addTo(mentions, path, { by, purpose });
        if (FOLLOWED.has(purpose) && tree.typeOf(path) === "folder" && kustomizationFile(tree, path)) folders.add(path);
      }
    }
    return { folders: [...folders], mentions: [...mentions] };
  };
  const index = tree.memo.index("kustomizations", follow, ({ folders, mentions }) => ({
    folders: new Set(folders),
    mentions: new Map(mentions),
  }));

  const switchedOff = tree.memo.index(
    "switched-off",
    () => kustomizationFiles(tree).flatMap((file) => outlineOf(folderOf(file)).switchedOff),
    (links) => new Map(links.map(({ path, purpose }) => [path, purpose])),
  );

  const mentionsOf = (path: string): readonly Mention[] => {
    const { mentions } = index();
    return (mentions.size > 0 && mentions.get(tree.real(path))) || [];
  };

  function parentsOf(part: PartId): PartId[] {
    const { kind, path } = splitPartId(part);
    if (kind === "chart") {
      const parent = parentChart(tree, path);
      return parent ? [partId("chart", parent)] : [];
    }
    const parents = mentionsOf(path).map(({ by }) => partId("kustomization", by));
    if (kind !== "file") return parents;
    const chart = placeInChart(tree, path)?.chart;
    if (chart) parents.push(partId("chart", chart));
    const folder = folderOf(path);
    const isOwn = isKustomizationName(path) && (index().folders.has(folder) || !tree.typeOf(path));
    return isOwn ? [...parents, partId("kustomization", folder)] : parents;
  }

  function lineageOf(part: PartId): ReadonlySet<PartId> {
    const lineage = new Set([part]);
    for (const member of lineage) for (const parent of parentsOf(member)) lineage.add(parent);
    return lineage;
  }

  /** The kustomizations that no top one leads to, less those that the first of each cycle leads to. */
  const findCycles = (): PartId[] => {
    const { folders, mentions } = index();
    const reached = new Set<string>();
    const reach = (top: string): void => {
      const below = new Set([top]);
      for (const folder of below) {
        reached.add(folder);
        for (const { path } of linksOf(folder)) if (folders.has(path) && !reached.has(path)) below.add(path);
      }
    };
    for (const folder of folders) if (!mentions.has(folder)) reach(folder);
    const firsts = new Set<string>();
    for (const folder of folders) {
      if (reached.has(folder)) continue;
      const climbed = new Set([folder]);
      for (const below of climbed) climbed.add(mentions.get(below)?.[0]?.by ?? below);
      const first = [...climbed].at(-1) ?? folder;
      firsts.add(partId("kustomization", first));
      reach(first);
    }
    return [...firsts];
  };
  const firstOfCycles = tree.memo.index("cycles", findCycles, (firsts) => new Set(firsts));

  return {
    tree,
    linksOf,
    outlineOf,
    switchedOffAs: (path) => switchedOff().get(path),
    kustomizations: () => index().folders,
    mentionsOf,
    parentsOf,
    lineageOf,
    isTop: (part) => parentsOf(part).length === 0 || firstOfCycles().has(part),
  };
}

/** What kustomizations read as YAML, and no walk of the repository finds. */
export function unlistedFiles({ tree, kustomizations, linksOf }: Graph): string[] {
  const listed = new Set(tree.files());
  const named = [...kustomizations()].flatMap((folder) => [
    kustomizationFile(tree, folder) ?? folder,
    ...linksOf(folder).flatMap(({ path, purpose }) => (purpose === "generator-input" ? [] : path)),
  ]);
  return [...new Set(named)].filter((file) => !listed.has(file) && tree.typeOf(file) === "file");
}

export function kustomizationFiles(tree: Tree): string[] {
  return tree.files().filter((file) => isKustomizationName(file));
}

const FOLLOWED: ReadonlySet<Purpose> = new Set(["resource", "component", "plugin"]);

/**
 * People do save a Flux Kustomization under that name, and apply it with kubectl, and scaffolds have templates of
 * kustomizations. Such a file is wrong only when something takes its folder in.
 */
function isKustomization(tree: Tree, file: string): boolean {
  const text = tree.text(file) ?? "";
  if (placeInChart(tree, file)?.role === "chart-template") return false;
  if (/^apiVersion: *["']?kustomize\.toolkit\.fluxcd\.io\//m.test(text)) return false;
  return objectsIn(tree, file).length > 0 || !hasTemplateActions(text);
}

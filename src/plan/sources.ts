import { grouped } from "../base/indexing.ts";
import { absolute, folderOf, inFolder, isWithin } from "../base/paths.ts";
import { editDistance } from "../base/spelling.ts";
import type { Tree } from "../model/tree.ts";
import { foldersAbove, foldersMatching, kustomizationFile, shown } from "../model/tree-walk.ts";
import { asWritten, isUnknown } from "../model/unknown.ts";
import { mayBeSupplied } from "./contents/missing-path.ts";

/** A path in some repository, which may or may not be this one. */
export interface Claim {
  /** Names the repository: as `repositoryOf` does or, when no URL is known, by Flux's object. */
  readonly source: string;
  readonly hasUrl: boolean;
  readonly applier: "flux" | "argocd";
  /** `flux bootstrap` made the source, for the repository that it wrote to. */
  readonly isBootstrap: boolean;
  /** "" for the default branch. Absent for a tag, a commit or an artifact, which need not be like the work tree. */
  readonly branch: string | undefined;
  readonly path: string;
  /** The file that says so. */
  readonly file: string;
  /** The folder here from which the path leads somewhere. */
  readonly top: string | undefined;
  /** Claims with one voter count once: those that an ApplicationSet makes are found by looking, and prove little. */
  readonly voter: string;
  /** The files that the path means, when it names a chart's values and not a folder. */
  readonly values?: readonly string[];
}

/** Which sources are this repository. */
export interface Sources {
  /** Nothing for another repository. Until there are claims to go by, a path that is here is believed. */
  topOf(claim: Claim): string | undefined;
  /** The path is not here, and surely should be. */
  isMissing(claim: Claim): boolean;
  /** The sources that were judged, each with whether it is this repository. */
  readonly verdicts: ReadonlyMap<string, boolean>;
}

const VARIABLE = /\$\{[^}]{0,500}\}|\{\{.{0,500}?\}\}/g;
/** So many paths are not found by chance. */
const CONVINCING = 3;

export function isTop(path: string): boolean {
  return /^[./]*$/.test(path);
}

function hasVariables(path: string): boolean {
  return isUnknown(path) || path.search(VARIABLE) >= 0;
}

/** A step that is a variable may be any folder with a kustomization, as long as some step is none. */
export function foldersFor(tree: Tree, top: string, path: string): string[] {
  if (!hasVariables(path)) {
    const folder = folderAt(top, path);
    return isWithin(tree.root, folder) && tree.typeOf(folder) === "folder" ? [folder] : [];
  }
  const glob = asWritten(path).replace(VARIABLE, "*");
  if (/^[./*]*$/.test(glob)) return [];
  return foldersMatching(tree, top, glob).filter((folder) => kustomizationFile(tree, folder));
}

/** What the variables of a path stand for in one of its folders. Nothing when it has none. */
export function choiceIn(path: string, folder: string): string | undefined {
  if (!hasVariables(path)) return undefined;
  const steps = folderAt("/", asWritten(path).replace(VARIABLE, "*")).split("/").slice(1);
  const chosen = folder.split("/").slice(-steps.length);
  return chosen.filter((_, index) => steps[index]?.includes("*")).join("/");
}

export function folderAt(top: string, path: string): string {
  return absolute(top, `./${path}`);
}

/** `acme/shop` for both `https://example.com/acme/shop.git` and `git@example.com:acme/shop`. Never a password. */
export function repositoryOf(url: string): string {
  const path = asWritten(url).replace(/^.*@/, "").replace(/\?.*/, "");
  const steps = path.split(/[/:]/).filter(Boolean).slice(-2);
  return steps
    .join("/")
    .replace(/\.git$/, "")
    .toLowerCase();
}

export function branchOf(revision: string): string | undefined {
  if (hasVariables(revision) || /^v?\d|^[\da-f]{7,64}$|[*<>~^]|^refs\/tags\/|\d\.\d/.test(revision)) return undefined;
  return revision.replace(/^(?:refs\/heads\/)?(?:HEAD|main|master)$/, "");
}

export function isDefaultBranch(revision = ""): boolean {
  return branchOf(revision) === "";
}

interface Tally {
  readonly claims: readonly Claim[];
  readonly found: number;
  readonly all: number;
}

function tallyOf(claims: readonly Claim[]): Tally {
  const telling = claims.filter(({ path, top }) => !isTop(path) && (top || !hasVariables(path)));
  const voters = [...grouped(telling, ({ voter }) => voter).values()];
  return { claims, all: voters.length, found: voters.filter((own) => own.some(({ top }) => top)).length };
}

/** Nothing in a work tree says what its URL is, so the paths decide: at least half of a source's must be here. */
export function judgeSources(tree: Tree, claims: readonly Claim[]): Sources {
  const tallies = new Map([...grouped(claims, ({ source }) => source)].map(([source, own]) => [source, tallyOf(own)]));
  const isBootstrap = ({ claims: own }: Tally): boolean => own.some((claim) => claim.isBootstrap);
  const isLikely = (tally: Tally): boolean => {
    // Every repository has a top, so that path counts only when it is named from there, and no other source is.
    if (tally.all === 0) return (tallies.size === 1 || isBootstrap(tally)) && tally.claims.some(namesOwnTop);
    return tally.found > 0 && (tally.found * 2 >= tally.all || isBootstrap(tally));
  };
  const namesOwnTop = ({ path, file }: Claim): boolean =>
    isTop(path) && [tree.root, inFolder(tree.root, "flux-system")].includes(folderOf(file));

  const likely = [...tallies].filter(([, tally]) => isLikely(tally));
  /** A path that a repository of another name has too only shows a common layout. */
  const foundAlone = (source: string, tally: Tally): number => {
    const others = likely.flatMap(([other, rival]) =>
      nameOf(other) !== nameOf(source) && areDistinct(tally, rival) ? rival.claims : [],
    );
    const shared = new Set(others.map(({ path }) => folderAt("/", path)));
    return tallyOf(tally.claims.filter(({ path }) => !shared.has(folderAt("/", path)))).found;
  };
  const isOutranked = (source: string, tally: Tally): boolean =>
    !!tally.claims[0]?.hasUrl &&
    !isBootstrap(tally) &&
    foundAlone(source, tally) < CONVINCING &&
    likely.some(
      ([other, rival]) =>
        areDistinct(tally, rival) &&
        nameOf(other) !== nameOf(source) &&
        (isBootstrap(rival) || rival.found > tally.found),
    );
  const verdicts = new Map(
    [...tallies].map(([source, tally]) => [source, isLikely(tally) && !isOutranked(source, tally)]),
  );

  /** Someone's branch in their own copy of the repository need not be like the work tree. */
  function isBranchOfFork({ source, branch }: Claim): boolean {
    const found = tallies.get(source)?.found ?? 0;
    return !!branch && likely.some(([other, rival]) => nameOf(other) === nameOf(source) && rival.found > found);
  }

  /** A repository may lie in a folder of this one. The claims that are written there show it. */
  function usualTop({ source, file }: Claim): string {
    const tops = grouped(tallies.get(source)?.claims ?? [], ({ top, path }) => (isTop(path) ? undefined : top));
    return foldersAbove(tree, file).find((folder) => tops.has(folder)) ?? tree.root;
  }

  return {
    verdicts,
    topOf(claim) {
      const verdict = verdicts.get(claim.source);
      if (verdict === false || (isTop(claim.path) && !verdict)) return undefined;
      return claim.top && !isTop(claim.path) ? claim.top : verdict && usualTop(claim);
    },
    isMissing(claim) {
      const { source, branch, path } = claim;
      if (!verdicts.get(source) || branch === undefined || hasVariables(path) || isBranchOfFork(claim)) return false;
      const top = usualTop(claim);
      const folder = folderAt(top, path);
      const alike = (tallies.get(source)?.claims ?? []).filter((other) => other.branch === branch);
      const { found, all } = tallyOf(alike.filter((other) => isWithin(top, other.file)));
      if (found === 0 || found * 2 < all || !isWithin(top, folder) || mayBeSupplied(tree, folder)) return false;
      const others = alike.flatMap((other) => (other.top === top ? shown(tree, folderAt(top, other.path)) : []));
      const isSlip = others.some((other) => editDistance(other, shown(tree, folder)) === 1);
      const hasSiblings = folderOf(folder) !== top && tree.typeOf(folderOf(folder)) === "folder";
      return found * 3 >= all * 2 || claim.isBootstrap || hasSiblings || isSlip;
    },
  };
}

/** Flux's source with no URL in view may be the very one that Argo CD names. */
function areDistinct({ claims: [own] }: Tally, { claims: [other] }: Tally): boolean {
  return !!other?.hasUrl || other?.applier === own?.applier;
}

/** A fork or a mirror keeps it. */
function nameOf(source: string): string {
  return source.slice(source.indexOf("/") + 1);
}

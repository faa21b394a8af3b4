import { stringAt } from "../../base/json.ts";
import { inFolder, isWithin, relativeTo } from "../../base/paths.ts";
import { compilePatterns, type Patterns } from "../../base/patterns.ts";
import type { Tree } from "../../model/tree.ts";
import { foldersAbove } from "../../model/tree-walk.ts";
import type { FluxSource } from "../../model/unit.ts";

/** The paths of a repository that its artifact lacks. Equal ids stand for equal tests. */
export interface Hidden {
  readonly id: string;
  has(path: string): boolean;
}

interface Line {
  readonly matches: Patterns;
  readonly keeps: boolean;
}

const GIT_FILES = /(?:^|\/)\.git(?:ignore|modules|attributes)?(?:\/|$)/;
/** Flux leaves these out only while the user gives no pattern of their own. */
const BY_DEFAULT =
  /(?:^|\/)(?:\.github|\.circleci|(?:\.travis|\.gitlab-ci|appveyor|\.drone|codeship-services|codeship-steps|\.goreleaser)\.yml|(?:cloudbuild|\.sops|\.flux)\.yaml|[^/]*\.(?:jpe?g|gif|png|wmv|flv|tar\.gz|zip))(?:\/|$)/;

/** Unlike git, Flux asks about each file alone, so `!` brings one back from a folder that is left out. */
function linesOf(folder: string, text: string): Line[] {
  return text
    .split(/\r?\n/)
    .filter((line) => line.trim() && !line.startsWith("#"))
    .map((line) => ({ matches: compilePatterns(folder, [line.replace(/^!/, "")]), keeps: line.startsWith("!") }));
}

function linesIn(tree: Tree, folder: string): readonly Line[] {
  return tree.memo.get("sourceignore", folder, () =>
    tree.list(folder).includes(".sourceignore")
      ? linesOf(folder, tree.text(inFolder(folder, ".sourceignore")) ?? "")
      : [],
  );
}

/** What Flux's source controller leaves out when it packs a repository. */
export function hiddenFromFlux(tree: Tree, { top, ignore = "", declaration }: FluxSource): Hidden {
  const dropsLinks = stringAt(declaration.object, "spec", "sourceRef", "kind") === "GitRepository";
  const id = `${top}\n${dropsLinks}\n${ignore}`;
  const own = tree.memo.get("source-ignore", id, () => linesOf(top, ignore));

  function has(path: string): boolean {
    if (path === top || !isWithin(top, path)) return false;
    const relative = relativeTo(top, path);
    if (dropsLinks && tree.real(path) !== inFolder(tree.real(top), relative)) return tree.typeOf(path) !== undefined;
    const folders = foldersAbove(tree, path).filter((folder) => isWithin(top, folder));
    const lines = [...folders.reverse().flatMap((folder) => linesIn(tree, folder)), ...own];
    if (lines.length === 0) return GIT_FILES.test(relative) || BY_DEFAULT.test(relative);
    const isFolder = tree.typeOf(path) === "folder";
    const last = lines.findLast(({ matches }) => matches(path, isFolder));
    if (last ? last.keeps : !GIT_FILES.test(relative)) return false;
    const mayKeepSome = isFolder && lines.some(({ keeps }) => keeps);
    return !mayKeepSome || tree.list(path).every((name) => has(inFolder(path, name)));
  }
  return { id, has };
}

import { baseName, folderOf, inFolder, isWithin } from "../base/paths.ts";
import { compilePatterns, type Patterns } from "../base/patterns.ts";
import type { Tree } from "../model/tree.ts";

/** No system opens a longer one, but a kustomization can name one. */
const LONGEST_PATH = 4096;
const NEVER_READ: ReadonlySet<string> = new Set([".git", ".hg", ".svn", "node_modules"]);

export function isBelowRoot({ root }: Tree, path: string): boolean {
  return path !== root && path.length <= LONGEST_PATH && isWithin(root, path);
}

export function gitIgnores(tree: Tree, path: string, isFolder: boolean): boolean {
  if (!isBelowRoot(tree, path)) return false;
  const parent = folderOf(path);
  const isInIgnored = tree.memo.get("ignored-folder", parent, () => gitIgnores(tree, parent, true));
  return isInIgnored || hides(ignoreRules(tree, parent), path, isFolder);
}

/** The ignore files that govern a folder's entries, innermost first. */
export function ignoreRules(tree: Tree, folder: string): readonly Patterns[] {
  return tree.memo.get("ignore-rules", folder, () => {
    const outer = isBelowRoot(tree, folder)
      ? ignoreRules(tree, folderOf(folder))
      : patternsIn(tree, folder, ".git/info/exclude");
    return tree.list(folder).includes(".gitignore") ? [...patternsIn(tree, folder, ".gitignore"), ...outer] : outer;
  });
}

function patternsIn(tree: Tree, folder: string, name: string): Patterns[] {
  const lines = (tree.text(inFolder(folder, name)) ?? "").split(/\r?\n/).filter((line) => line && line[0] !== "#");
  return lines.length > 0 ? [compilePatterns(folder, lines)] : [];
}

export function hides(rules: readonly Patterns[], path: string, isFolder: boolean): boolean {
  if (isFolder && NEVER_READ.has(baseName(path))) return true;
  for (const rule of rules) {
    const verdict = rule(path, isFolder);
    if (verdict !== undefined) return verdict;
  }
  return false;
}

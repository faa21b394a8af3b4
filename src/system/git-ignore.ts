import { absolute, baseName, folderOf, inFolder, isWithin, relativeTo } from "../base/paths.ts";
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

interface IgnoreFile {
  readonly folder: string;
  readonly lines: readonly string[];
  readonly matches: Patterns;
}

/** The ignore files that govern a folder's entries, innermost first. */
export function ignoreRules(tree: Tree, folder: string): readonly IgnoreFile[] {
  return tree.memo.get("ignore-rules", folder, () => {
    const outer = isBelowRoot(tree, folder)
      ? within(folder, ignoreRules(tree, folderOf(folder)))
      : read(tree, folder, inFolder(gitFolderOf(tree), "info/exclude"));
    const hasOwn = tree.list(folder).includes(".gitignore");
    return hasOwn ? [...read(tree, folder, inFolder(folder, ".gitignore")), ...outer] : outer;
  });
}

/** Once an inner file has taken a folder back in, an outer one that names the folder no longer hides what is in it. */
function within(folder: string, rules: readonly IgnoreFile[]): readonly IgnoreFile[] {
  if (rules.length < 2 || hides(rules, folder, true) || !rules.some(({ matches }) => matches(folder, true)))
    return rules;
  return rules.map((rule) => {
    const exception = `!/${relativeTo(rule.folder, folder).replace(/[\\*?[ ]/g, "\\$&")}/`;
    return rule.matches(folder, true) ? ignoreFile(rule.folder, [...rule.lines, exception]) : rule;
  });
}

/** In a submodule or a linked work tree, `.git` is a file that names the folder. Work trees share their clone's. */
function gitFolderOf(tree: Tree): string {
  const own = inFolder(tree.root, ".git");
  const named = tree.typeOf(own) === "file" ? /^gitdir: (.+)/.exec(tree.text(own) ?? "")?.[1] : undefined;
  return named ? absolute(tree.root, named).replace(/\/worktrees\/[^/]+$/, "") : own;
}

function read(tree: Tree, folder: string, file: string): IgnoreFile[] {
  const lines = (tree.text(file) ?? "").split(/\r?\n/).filter((line) => line && line[0] !== "#");
  return lines.length > 0 ? [ignoreFile(folder, lines)] : [];
}

function ignoreFile(folder: string, lines: readonly string[]): IgnoreFile {
  return { folder, lines, matches: compilePatterns(folder, lines) };
}

export function hides(rules: readonly IgnoreFile[], path: string, isFolder: boolean): boolean {
  if (isFolder && NEVER_READ.has(baseName(path))) return true;
  for (const { matches } of rules) {
    const verdict = matches(path, isFolder);
    if (verdict !== undefined) return verdict;
  }
  return false;
}

import { type Dirent, readdirSync, realpathSync } from "node:fs";
import { relative } from "node:path";
import { causeOf } from "../base/errors.ts";
import { memoised } from "../base/lazy.ts";
import { absolute, folderOf, inFolder, isWithin } from "../base/paths.ts";
import { compilePatterns, type Patterns } from "../base/patterns.ts";
import { compareText } from "../base/text.ts";
import { baseName } from "../repo/paths.ts";
import { statOf } from "../system/file-state.ts";
import { readText } from "../system/read.ts";

const MANIFEST_NAME = /\.(?:ya?ml|json)$|^Kustomization$/i;
/** No system opens a longer one, but a kustomization can name one. */
const LONGEST_PATH = 4096;
const NEVER_READ: ReadonlySet<string> = new Set([".git", ".hg", ".svn", "node_modules"]);

interface Listing {
  /** Sorted by name. */
  readonly entries: ReadonlyMap<string, Dirent>;
  readonly problem?: string;
}

interface Walk {
  readonly files: string[];
  /** Folders that could not be listed, with the cause. */
  readonly closed: Map<string, string>;
}

/** The folders of one repository, each listed once, and what its ignore files hide. */
export class Folders {
  private readonly listings = new Map<string, Listing>();
  private readonly rules = new Map<string, readonly Patterns[]>();
  private readonly walks = memoised((deep: boolean) => memoised((start: string) => this.walkAnew(start, deep)));
  private readonly plainFiles = new Set<string>();

  constructor(private readonly root: string) {}

  list(folder: string): Listing {
    let listing = this.listings.get(folder);
    if (!listing) {
      listing = listFolder(folder);
      this.listings.set(folder, listing);
    }
    return listing;
  }

  /** The path with links to folders of the repository followed, so that a folder has one name and loops show. */
  real(path: string): string {
    if (!this.isBelowRoot(path)) return path;
    const parent = this.real(folderOf(path));
    const here = inFolder(parent, baseName(path));
    if (!this.list(parent).entries.get(baseName(path))?.isSymbolicLink() || !statOf(here)?.isDirectory()) return here;
    const target = absolute(this.root, relative(realpathSync(this.root), realpathSync(here)));
    return isWithin(this.root, target) ? target : here;
  }

  isStale(): boolean {
    const names = ({ entries }: Listing): string =>
      [...entries].flatMap(([name, entry]) => (entry.isDirectory() || MANIFEST_NAME.test(name) ? name : [])).join("/");
    return [...this.listings].some(([folder, before]) => names(before) !== names(listFolder(folder)));
  }

  ignored(path: string, isFolder: boolean): boolean {
    if (!this.isBelowRoot(path)) return false;
    const parent = folderOf(path);
    return this.ignored(parent, true) || hides(this.rulesIn(parent), path, isFolder);
  }

  /**
   * The YAML and JSON files beneath a folder. As in git, links to folders are not followed, so they cannot loop.
   * A folder that is itself ignored was asked for by name, and is read whole.
   */
  walk(start: string, deep = true): Walk {
    return this.walks(deep)(start);
  }

  /** A quick answer for most files. False may also mean that no walk has come by. */
  isPlainFile(path: string): boolean {
    return this.plainFiles.has(path);
  }

  private walkAnew(start: string, deep: boolean): Walk {
    const walk: Walk = { files: [], closed: new Map() };
    const whole = this.ignored(start, true);
    const visit = (folder: string): void => {
      const { entries, problem } = this.list(folder);
      if (problem) walk.closed.set(folder, problem);
      const rules = whole ? [] : this.rulesIn(folder);
      for (const [name, entry] of entries) {
        const isFolder = entry.isDirectory();
        if (isFolder ? !deep : !MANIFEST_NAME.test(name)) continue;
        const path = inFolder(folder, name);
        if (hides(rules, path, isFolder)) continue;
        if (isFolder) visit(path);
        else walk.files.push(path);
        if (entry.isFile()) this.plainFiles.add(path);
      }
    };
    visit(start);
    return walk;
  }

  private isBelowRoot(path: string): boolean {
    return path !== this.root && path.length <= LONGEST_PATH && isWithin(this.root, path);
  }

  /** The ignore files that govern a folder's entries, innermost first. */
  private rulesIn(folder: string): readonly Patterns[] {
    let rules = this.rules.get(folder);
    if (!rules) {
      const isTop = !this.isBelowRoot(folder);
      const outer = isTop ? readPatterns(folder, ".git/info/exclude") : this.rulesIn(folderOf(folder));
      rules = this.list(folder).entries.has(".gitignore") ? [...readPatterns(folder, ".gitignore"), ...outer] : outer;
      this.rules.set(folder, rules);
    }
    return rules;
  }
}

function listFolder(folder: string): Listing {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    return { entries: new Map(entries.map((entry) => [entry.name, entry])) };
  } catch (error) {
    return { entries: new Map(), problem: causeOf(error) };
  }
}

function readPatterns(folder: string, name: string): Patterns[] {
  const read = readText(inFolder(folder, name));
  const lines = "text" in read ? read.text.split(/\r?\n/).filter((line) => line && !line.startsWith("#")) : [];
  return lines.length ? [compilePatterns(folder, lines)] : [];
}

function hides(rules: readonly Patterns[], path: string, isFolder: boolean): boolean {
  if (isFolder && NEVER_READ.has(baseName(path))) return true;
  for (const rule of rules) {
    const verdict = rule(path, isFolder);
    if (verdict !== undefined) return verdict;
  }
  return false;
}

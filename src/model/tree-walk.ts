import { globPattern } from "../base/glob.ts";
import { absolute, baseName, folderOf, inFolder, isWithin, relativeTo } from "../base/paths.ts";
import type { Tree } from "./tree.ts";

export const KUSTOMIZATION_NAMES: readonly string[] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const DEEPEST_FOLDER = 40;

/** A path for people: from the repository's root. */
export function shown(tree: Tree, path: string): string {
  return relativeTo(tree.root, path);
}

/** No system opens a longer path, but a manifest can name one. */
const LONGEST_PATH = 4096;

/** The folders that hold a path, nearest first, up to the repository's root. */
export function foldersAbove(tree: Tree, path: string): string[] {
  const folders: string[] = [];
  for (
    let below = path.slice(0, LONGEST_PATH);
    below !== tree.root && isWithin(tree.root, below);
    below = folderOf(below)
  ) {
    folders.push(folderOf(below));
  }
  return folders;
}

/** What lies directly in a folder, and has such a name. */
export function filesIn(tree: Tree, folder: string, pattern: RegExp): string[] {
  return tree.list(folder).flatMap((name) => (pattern.test(name) ? inFolder(folder, name) : []));
}

export function isManifestName(path: string): boolean {
  return /\.(?:ya?ml|json)$/i.test(path);
}

/**
 * The files under a folder that git does not ignore, in the order of Go's `filepath.Walk`: by default, YAML and JSON.
 * A folder that `visit` takes stands for itself.
 */
export function walk(
  tree: Tree,
  top: string,
  visit: (folder: string) => "enter" | "take" | "skip",
  wanted: (file: string) => boolean = isManifestName,
): string[] {
  const found: string[] = [];
  const enter = (folder: string, depth: number): void => {
    for (const name of tree.list(folder)) {
      const path = inFolder(folder, name);
      const type = tree.typeOf(path);
      if (type === "file" && wanted(path) && !tree.ignored(path)) found.push(path);
      if (type !== "folder" || name === ".git" || depth === DEEPEST_FOLDER || tree.ignored(path)) continue;
      // As in Go and in git, a link to a folder is not followed, so that none can loop.
      if (tree.real(path) !== inFolder(tree.real(folder), name)) continue;
      const choice = visit(path);
      if (choice === "take") found.push(path);
      else if (choice === "enter") enter(path, depth + 1);
    }
  };
  enter(top, 0);
  return found;
}

/** The folders that a path with wildcards stands for. */
export function foldersMatching(tree: Tree, base: string, glob: string): readonly string[] {
  return tree.memo.get("folders-matching", `${base}\0${glob}`, () => walkMatching(tree, base, glob));
}

function walkMatching(tree: Tree, base: string, glob: string): string[] {
  let folders = [base];
  for (const step of glob.split("/").filter(Boolean)) {
    const pattern = step.includes("*") ? globPattern(step, "[^/]*") : undefined;
    folders = folders
      .flatMap((folder) => {
        const names = pattern ? tree.list(folder).filter((name) => name[0] !== "." && pattern.test(name)) : [step];
        return names.map((name) => absolute(folder, name));
      })
      .filter((folder) => isWithin(tree.root, folder) && tree.typeOf(folder) === "folder");
  }
  return folders;
}

export function kustomizationFile(tree: Tree, folder: string): string | undefined {
  return KUSTOMIZATION_NAMES.map((name) => inFolder(folder, name)).find((file) => tree.typeOf(file) === "file");
}

export function isChart(tree: Tree, folder: string): boolean {
  return tree.typeOf(inFolder(folder, "Chart.yaml")) === "file";
}

/**
 * Whether a path is there, found from the listings alone. `files: [password=hunter2]` is a common slip, so such a path is
 * not put to the tree, whose questions are kept.
 */
export function isListed(tree: Tree, path: string): boolean {
  let folder = tree.root;
  for (const name of relativeTo(tree.root, path).split("/")) {
    if (name !== "." && name !== ".." && !tree.list(folder).includes(name)) return false;
    folder = absolute(folder, name);
  }
  return true;
}

export function isKustomizationName(path: string): boolean {
  return KUSTOMIZATION_NAMES.includes(baseName(path));
}

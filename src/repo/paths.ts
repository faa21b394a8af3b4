import { posix } from "node:path";
import { compileRegex, type Regex } from "../base/regex.ts";
import type { Tree } from "./tree.ts";

export const KUSTOMIZATION_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const DEEPEST_FOLDER = 40;

let lastFolder = "";

/** Neighbours get the very same string, which a Map then need not hash again. */
export function folderOf(path: string): string {
  const folder = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
  if (folder !== lastFolder) lastFolder = folder;
  return lastFolder;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function resolve(folder: string, path: string): string {
  return posix.join(folder, path).replace(/\/$/, "");
}

export function isInside(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/");
}

/** For people: from the repository's root. */
export function shown(tree: Tree, path: string): string {
  return isInside(path, tree.root) ? path.slice(tree.root.length + 1) || "." : path;
}

/** The folders that hold a path, nearest first, up to the repository's root. */
export function foldersAbove(tree: Tree, path: string): string[] {
  const folders: string[] = [];
  for (let folder = folderOf(path); folder && isInside(folder, tree.root); folder = folderOf(folder)) {
    folders.push(folder);
  }
  return folders;
}

function isManifestName(path: string): boolean {
  return /\.(?:ya?ml|json)$/i.test(path);
}

/** The YAML and JSON files under a folder, in the order of Go's `filepath.Walk`. A folder may stand for itself. */
export function walk(
  tree: Tree,
  top: string,
  visit: (folder: string) => "enter" | "take" | "skip",
  wanted = isManifestName,
): string[] {
  const found: string[] = [];
  const enter = (folder: string, depth: number): void => {
    for (const name of tree.list(folder)) {
      const path = `${folder}/${name}`;
      if (isManifestName(name) && !wanted(path)) continue;
      const type = tree.typeOf(path);
      if (type === "file" && wanted(path) && !tree.ignored(path)) found.push(path);
      if (type !== "folder" || name === ".git" || depth === DEEPEST_FOLDER || tree.ignored(path)) continue;
      const choice = visit(path);
      if (choice === "take") found.push(path);
      else if (choice === "enter") enter(path, depth + 1);
    }
  };
  enter(top, 0);
  return found;
}

/** A pattern in which only `*`, `?` and `{a,b}` are special. `star` is what a `*` may stand for. */
export function globPattern(glob: string, star: "[^/]*" | ".*"): Regex {
  const literal = (text: string): string =>
    text
      .replace(/[.+^$()|[\]{}\\]/g, "\\$&")
      .replaceAll("?", ".")
      .replace(/\*+/g, star);
  const parts = glob.split(/\{([^{}]*)\}/);
  const source = parts.map((part, i) => (i % 2 ? `(?:${part.split(",").map(literal).join("|")})` : literal(part)));
  const regex = compileRegex(`^${source.join("")}$`);
  return "test" in regex ? regex : { test: () => false };
}

/** The folders that a path with wildcards stands for. */
export function foldersMatching(tree: Tree, base: string, glob: string): string[] {
  let folders = [base];
  for (const step of glob.split("/")) {
    const pattern = step.includes("*") ? globPattern(step, "[^/]*") : undefined;
    folders = folders
      .flatMap((folder) => {
        const names = pattern ? tree.list(folder).filter((name) => name[0] !== "." && pattern.test(name)) : [step];
        return names.map((name) => resolve(folder, name));
      })
      .filter((folder) => isInside(folder, tree.root) && tree.typeOf(folder) === "folder");
  }
  return folders;
}

export function kustomizationFile(tree: Tree, folder: string): string | undefined {
  return KUSTOMIZATION_NAMES.map((name) => `${folder}/${name}`).find((file) => tree.typeOf(file) === "file");
}

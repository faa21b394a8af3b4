import { baseName, folderOf, inFolder } from "../../base/paths.ts";
import type { Tree } from "../../model/tree.ts";
import type { Scratch } from "../../system/scratch.ts";

/** Where a path lies in a mirror. All of it is kept, so that `..` leads where it does in the repository. */
export function mirrored(path: string): string {
  return `.${path.replace(/^(\w):/, "/$1")}`;
}

/**
 * Copies files and folders for a program to read, with the links on the way to them. It then sees what the tree holds,
 * an editor's buffer or an earlier commit too, and can leave nothing in the repository.
 */
export function mirror(tree: Tree, paths: Iterable<string>, scratch: Scratch): void {
  const links = new Map<string, string>();
  const targets = new Set<string>();
  for (const path of paths) {
    targets.add(tree.real(path));
    for (let step = path; step !== folderOf(step); step = folderOf(step)) {
      const place = inFolder(tree.real(folderOf(step)), baseName(step));
      if (tree.real(step) !== place) links.set(place, tree.real(step));
    }
  }
  for (const path of targets) {
    const bytes = tree.typeOf(path) === "file" ? tree.bytes(path) : undefined;
    if (bytes) scratch.write(mirrored(path), bytes);
    else if (tree.typeOf(path) === "folder") scratch.makeFolder(mirrored(path));
  }
  for (const [place, target] of links) scratch.link(mirrored(place), mirrored(target));
}

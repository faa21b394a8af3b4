import { FileTree } from "../../src/system/file-tree.ts";
import { makeRepository } from "./run.ts";

/** The tree of a new repository that holds these files. */
export function treeOf(files: Record<string, string | Uint8Array>) {
  return new FileTree(makeRepository(files));
}

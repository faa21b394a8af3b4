import { folderOf, relativeTo } from "../../base/paths.ts";
import type { Tree } from "../../model/tree.ts";
import { shown } from "../../model/tree-walk.ts";

export function listingAdvice(tree: Tree, path: string, kustomization: string): string {
  return `add \`${relativeTo(folderOf(kustomization), path)}\` to ${shown(tree, kustomization)}, or to a comment there if it is left out on purpose`;
}

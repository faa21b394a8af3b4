import { isObject, stringify } from "../../base/json.ts";
import type { Change } from "../context.ts";
import { folderOf } from "../paths.ts";
import type { Tree } from "../tree.ts";
import type { DeclaredRoot } from "./declarations.ts";

/**
 * A Flux Kustomization may patch defaults into every object of a kind. A file that nothing applies for now, as when it
 * is commented out, was written to get them too, so it is not known to lack those fields.
 */
export function likelyDefaults(roots: readonly DeclaredRoot[], tree: Tree): (file: string) => Change[] {
  const found = new Map<string, { change: Change; files: ReadonlySet<string>; beside: Set<string> }>();
  for (const { inclusions, declaration } of roots) {
    for (const merge of new Set(inclusions.flatMap(({ changes }) => changes))) {
      if (merge.op !== "merge" || !merge.target.kind || merge.target.name || !isObject(merge.patch.spec)) continue;
      const paths = Object.keys(merge.patch.spec).map((key) => ["spec", key]);
      const change = { op: "maybe-add", target: merge.target, paths } as const;
      const key = stringify(change);
      const entry = found.get(key) ?? { change, files: new Set(tree.mentioning(merge.target.kind)), beside: new Set() };
      // What lies beside the Kustomization is applied with it, not by it.
      entry.beside.add(folderOf(declaration.file));
      found.set(key, entry);
    }
  }
  const entries = [...found.values()];
  return (file) =>
    entries.flatMap(({ change, files, beside }) => (files.has(file) && !beside.has(folderOf(file)) ? change : []));
}

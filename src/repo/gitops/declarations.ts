import { type JsonObject, stringAt, stringify } from "../../base/json.ts";
import { applyChanges } from "../changes.ts";
import type { Repository, Root, Routes } from "../routes.ts";
import type { Tree } from "../tree.ts";
import { withUnknowns } from "../unknowns.ts";

interface Written {
  readonly file: string;
  readonly object: JsonObject;
}

/** A Flux or Argo CD object as one cluster gets it. */
export interface Declaration extends Written {
  readonly id: string;
  /** The ids of the batches that lead to it, outermost first. The last one applies it. */
  readonly lineage: readonly string[];
}

export interface DeclaredRoot extends Root {
  readonly declaration: Declaration;
}

export function writtenObjects(tree: Tree, group: string, kind: string): Written[] {
  return tree
    .mentioning(kind)
    .filter((file) => tree.text(file)?.includes(`${group}/`))
    .flatMap((file) => tree.objects(file).map((object) => ({ file, object })))
    .filter(({ object }) => object.kind === kind && stringAt(object, "apiVersion")?.startsWith(`${group}/`))
    .map(({ file, object }) => ({ file, object: withUnknowns(object) }));
}

export function isPatchFile({ graph }: Repository, file: string): boolean {
  const mentions = graph.mentionsOf(file);
  return mentions.length > 0 && mentions.every(({ link }) => link.purpose !== "resource");
}

const MOST_VARIANTS = 100;

/** Each object once for every cluster that gets it, after the changes of the overlays and parents on the way. */
export function declarationsOf(
  written: readonly Written[],
  routes: Routes,
  known: readonly DeclaredRoot[],
): Declaration[] {
  const lineages = new Map(known.map(({ batch, declaration }) => [batch.id, [...declaration.lineage, batch.id]]));
  return written.flatMap(({ file, object: original }, index) => {
    const place = `${file}#${index}`;
    if (routes(file).length === 0) return [{ file, object: original, id: `${place}#0`, lineage: [] }];
    const variants = new Map<string, Declaration>();
    for (const { root, changes } of routes(file).slice(0, MOST_VARIANTS)) {
      const object = applyChanges(original, changes, () => undefined);
      if (!object) continue;
      const above = lineages.get(root.batch.id) ?? [root.batch.id];
      // A bootstrapped Kustomization applies the folder that it is written in, and is not its own parent.
      const itself = above.findIndex((id) => id.startsWith(`${place}#`));
      const outer = itself < 0 ? above : above.slice(0, itself);
      const key = `${outer[0]} ${stringify(object)}`;
      const id = `${place}#${variants.size}`;
      if (!variants.has(key)) variants.set(key, { file, object, id, lineage: outer });
    }
    return [...variants.values()];
  });
}

import { listAt } from "../../base/json.ts";
import { absolute } from "../../base/paths.ts";
import type { Tree } from "../../model/tree.ts";
import { kustomizationFile, walk } from "../../model/tree-walk.ts";
import type { FluxSource } from "../../model/unit.ts";
import { isUnknown } from "../../model/unknown.ts";
import { type Hidden, hiddenFromFlux } from "./flux-artifact.ts";

/** What a Flux Kustomization takes in. */
export interface FluxContents {
  /** The folder's own kustomization. Without one, Flux writes one that lists `paths`. */
  readonly kustomization?: string;
  /** Files, and folders that have a kustomization: the folder itself when it has one. */
  readonly paths: readonly string[];
  /** They need not exist. */
  readonly components: readonly string[];
  readonly hidden: Hidden;
}

export function fluxContents(tree: Tree, source: FluxSource): FluxContents {
  const { folder, declaration } = source;
  const hidden = hiddenFromFlux(tree, source);
  const components = listAt(declaration.object, "spec", "components").flatMap((path) =>
    typeof path === "string" && !isUnknown(path) ? [absolute(folder, path)] : [],
  );
  const kustomizationIn = (place: string): string | undefined => {
    const file = kustomizationFile(tree, place);
    return file && !hidden.has(file) ? file : undefined;
  };
  const kustomization = kustomizationIn(folder);
  if (kustomization) return { kustomization, paths: [folder], components, hidden };
  // Flux spares neither a hidden folder nor a chart, and reads no JSON.
  const paths = walk(
    tree,
    folder,
    (below) => (kustomizationIn(below) ? "take" : "enter"),
    (file) => /\.ya?ml$/.test(file) && !hidden.has(file),
  );
  return { paths, components, hidden };
}

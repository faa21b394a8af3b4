import { inFolder } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { kustomizationFile, shown } from "../model/tree-walk.ts";
import type { FileSource, Unit } from "../model/unit.ts";
import { clusterOfPart, type PartId, partId, splitPartId } from "./parts.ts";

export function fileUnit(tree: Tree, file: string, role: FileSource["role"]): Unit<FileSource> {
  const id = partId("file", file);
  const [label, cluster] = role === "stream" ? [file, id] : [shown(tree, file), clusterOfPart(id)];
  return { id, label, cluster, source: { kind: "file", file, role }, anchor: file };
}

/** The unit that a part is when nothing takes it in. */
export function plainUnit(tree: Tree, id: PartId): Unit {
  const { kind, path: folder } = splitPartId(id);
  if (kind === "file") return fileUnit(tree, folder, "loose");
  if (kind === "chart") {
    const [label, anchor] = [`chart ${shown(tree, folder)}`, inFolder(folder, "Chart.yaml")];
    return { id, label, cluster: id, source: { kind, folder }, anchor, applier: "helm", prunes: true };
  }
  const anchor = kustomizationFile(tree, folder) ?? inFolder(folder, "kustomization.yaml");
  return { id, label: shown(tree, anchor), cluster: id, source: { kind: "kustomization", folder }, anchor };
}

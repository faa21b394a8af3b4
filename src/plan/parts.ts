import { folderOf } from "../base/paths.ts";
import type { ClusterId } from "../model/unit.ts";

/** What a unit can take in: a file, or the folder of a kustomization or of a chart. */
export type PartKind = "file" | "kustomization" | "chart";

/** A part that nothing takes in is a unit, and this is that unit's id too. */
export type PartId = string;

export function partId(kind: PartKind | "folder", path: string): PartId {
  return `${kind}:${path}`;
}

export function splitPartId(id: PartId): { kind: string; path: string } {
  const colon = id.indexOf(":");
  return { kind: id.slice(0, colon), path: id.slice(colon + 1) };
}

/** With no Flux or Argo CD root, a cluster is one kustomization, one chart, or the lone files of one folder. */
export function clusterOfPart(id: PartId): ClusterId {
  const { kind, path } = splitPartId(id);
  return kind === "file" ? `files:${folderOf(path)}` : id;
}

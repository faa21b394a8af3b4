import type { ClusterId, Declaration, Unit } from "../model/unit.ts";
import type { Graph } from "./graph.ts";
import type { Lookup } from "./lookup.ts";
import { type Claim, choiceIn, folderAt, foldersFor, type Sources } from "./sources.ts";

/** A declaration, with the cluster that holds it and the unit that puts it there. */
export interface Applied {
  readonly declaration: Declaration;
  readonly cluster: ClusterId;
  readonly maker: Unit;
}

/** What a declaration is read with: all that the round before has found. */
export interface Reading {
  readonly graph: Graph;
  readonly sources: Sources;
  readonly lookup: Lookup;
  filesGiving(kind: string, name: string): readonly string[];
  /** Tells the next round what a declaration says of its source. */
  note(claim: Claim): void;
}

export interface Place {
  readonly top: string;
  readonly folder: string;
  /** Ends the cluster's id. The folders that a path with unknown steps may mean are each for a cluster of their own. */
  readonly choice: string;
}

/** The folders of this repository that a claim stands for, or the one that it lacks. */
export function placesOf(claim: Claim, { graph, sources, note }: Reading): Place[] {
  note(claim);
  const top = sources.topOf(claim);
  if (!top) return [];
  const folders = foldersFor(graph.tree, top, claim.path);
  if (folders.length === 0)
    return sources.isMissing(claim) ? [{ top, folder: folderAt(top, claim.path), choice: "" }] : [];
  return folders.flatMap((folder) => {
    const choice = choiceIn(claim.path, folder);
    if (choice === undefined) return { top, folder, choice: "" };
    return graph.mentionsOf(folder).length > 0 ? [] : { top, folder, choice: ` (${choice})` };
  });
}

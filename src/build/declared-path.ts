import { quoted } from "../base/text.ts";
import type { WholeBuild } from "../model/built.ts";
import { type Finding, type Location, reported } from "../model/finding.ts";
import type { Tree } from "../model/tree.ts";
import { mayBeSupplied, missingPath, nearestPath } from "../plan/contents/missing-path.ts";

/** The `path` of a Flux Kustomization or of an Argo CD source. */
export interface DeclaredPath {
  readonly written: string;
  readonly at: Location;
  /** The top of the repository, and the folder that is meant. */
  readonly top: string;
  readonly folder: string;
  readonly effect: string;
}

/** The build of a path that is no folder. Nothing when it is one. */
export function buildOfBadPath(tree: Tree, { written, at, top, folder, effect }: DeclaredPath): WholeBuild | undefined {
  const type = tree.typeOf(folder);
  if (type === "folder") return undefined;
  if (type === "file")
    return failedBuild("path-not-found", { at, message: `${quoted(written)} is a file, not a folder`, effect });
  if (mayBeSupplied(tree, folder)) return notBuilt(at, `${quoted(written)} is ignored by git, or is in a submodule`);
  return failedBuild("path-not-found", missingPath(at, written, nearestPath(tree, top, written), effect));
}

export function failedBuild(rule: string, finding: Finding): WholeBuild {
  return { objects: [], findings: [reported(rule, "rejected", finding)], isComplete: false, fails: true };
}

export function notBuilt(at: Location, reason: string): WholeBuild {
  const finding = reported("skipped", "unchecked", { at, message: `not checked: ${reason}` });
  return { objects: [], findings: [finding], isComplete: false };
}

import type { Json, JsonObject, Path } from "../../base/json.ts";
import type { Finding } from "../../model/finding.ts";
import type { Tree } from "../../model/tree.ts";
import type { Renderer } from "./render.ts";

/** The work on one ApplicationSet. Paths start at its root. */
export interface Expansion {
  readonly tree: Tree;
  /** The top of a repository, when that is this one. */
  topOf(url: string): string | undefined;
  readonly isGo: boolean;
  readonly render: Renderer;
  /** Fills in a part of the set, and reports its faults. */
  fill(value: Json, parameters: JsonObject, path: Path): Json;
  report(path: Path, finding: Omit<Finding, "at">): void;
  /** Reports a pattern of a Git generator that matches nothing. */
  unmatched(path: Path, top: string, glob: string): void;
}

import type { Built, Use } from "../../model/built.ts";
import type { Finding, Reported } from "../../model/finding.ts";
import type { Tree } from "../../model/tree.ts";
import type { Shapes } from "../../patch/merge-keys.ts";
import type { Resource } from "./resource.ts";
import type { Setting } from "./setting.ts";

/** The kustomization in which a generator or a transformer runs. */
export interface Site {
  readonly tree: Tree;
  /** What its paths start from. */
  readonly folder: string;
  /** kustomize has objects here that we lack, so that nothing may be said of a target's absence. */
  readonly lacksObjects: boolean;
  /** The merge keys that `openapi` gives. Default: the built-in ones. */
  readonly shapes?: Shapes;
  /**
   * The file that a setting names. Nothing when it cannot be loaded, which has then been reported or, for a URL or a
   * file that a script may supply, has left a gap. `written` is the path, where that is not all of the setting.
   */
  file(setting: Setting, written?: string): string | undefined;
  /** The build fails here: `invalid-kustomization`. */
  fail(finding: Finding): void;
  /** Any other finding. One that is `rejected` fails the build. */
  report(finding: Reported): void;
  /** Notes whether an entry that kustomize lets match nothing did match. */
  noteUse(use: Use): void;
  /** Has a patch checked by itself, since its object is not at hand. */
  notePatch(patch: Built): void;
}

/** One step of a build. It gives back the resources that it does not change as they are. */
export type Transformer = (resources: readonly Resource[]) => readonly Resource[];

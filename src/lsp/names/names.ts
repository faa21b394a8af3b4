import type { Range } from "../../yaml/lines.ts";
import type { Destination, Scene } from "../scene.ts";

/** A name that may be written at the cursor. */
export interface Offer {
  readonly name: string;
  /** What it names. */
  readonly detail: string;
  /** What it replaces. Default: the word at the cursor. */
  readonly range?: Range;
  readonly sort?: "file" | "folder" | "variable";
  /** Goes after it. */
  readonly closer?: string;
}

/** One sort of name: of objects, paths or variables. Each answer is empty when the cursor is on no such name. */
export interface Names {
  /** `standIn` is text that would do as a value there. */
  offers(scene: Scene, standIn: string): Offer[];
  definitions(scene: Scene): Destination[];
  uses?(scene: Scene): Destination[];
}

import type { JsonObject } from "../base/json.ts";

/** The repository around the files given. Paths are absolute, with forward slashes, and every answer is memoised. */
export interface Tree {
  readonly root: string;
  typeOf(path: string): "file" | "folder" | undefined;
  /** The path with links to folders followed, as kustomize does. */
  real(path: string): string;
  /** The names in a folder, sorted. */
  list(folder: string): readonly string[];
  ignored(path: string): boolean;
  text(path: string): string | undefined;
  /** The documents of a file that are objects. */
  objects(path: string): readonly JsonObject[];
  /** Every YAML and JSON file that is not ignored. */
  files(): readonly string[];
  /** The files that may hold an object of this bare kind, such as `Application`. */
  mentioning(kind: string): readonly string[];
}

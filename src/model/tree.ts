import type { Memo } from "../base/memo.ts";

/** `damaged`: some bytes were not valid and were replaced, as kubectl does, so the text cannot be written back. */
export type Encoding = "utf-8" | "utf-8-bom" | "utf-16le" | "utf-16be" | "damaged";

export interface FileText {
  readonly text: string;
  /** Absent for an editor's buffer. */
  readonly encoding?: Encoding;
}

export interface Unreadable {
  /** `skipped`: git decrypts the file where it is applied, so there is nothing wrong with it. */
  readonly rule: "unreadable-file" | "limit-exceeded" | "invalid-yaml" | "skipped";
  readonly problem: string;
}

/** A file's text, or why there is none. */
export type Content = FileText | Unreadable;

/**
 * The files of a repository, and the only input of every stage. Paths are absolute, with forward slashes.
 * Each answer is noted in `memo`. So whatever is worked out from a tree and kept must be kept there, never in a Map of
 * its own: a second reader would not be seen to rest on the files.
 */
export interface Tree {
  readonly root: string;
  readonly memo: Memo;
  typeOf(path: string): "file" | "folder" | undefined;
  /** The path with every link in it followed. It may lead out of the root. */
  real(path: string): string;
  /** The names in a folder, sorted. */
  list(folder: string): readonly string[];
  /** Git ignores it, and it was not asked for by name. */
  ignored(path: string): boolean;
  read(path: string): Content;
  text(path: string): string | undefined;
  bytes(path: string): Uint8Array | undefined;
  /** Every YAML and JSON file that is not ignored, sorted. */
  files(): readonly string[];
  /** Those of `files` that may hold an object of this bare kind, such as `Application`. */
  mentioning(kind: string): readonly string[];
}

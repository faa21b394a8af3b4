import { lstatSync, readdirSync, realpathSync } from "node:fs";
import { digestOf } from "../base/digest.ts";
import { causeOf } from "../base/errors.ts";
import { absolute, folderOf, isWithin } from "../base/paths.ts";
import type { Unreadable } from "../model/tree.ts";
import { stateOf } from "./file-state.ts";
import { readBytes } from "./read.ts";

export type EntryType = "file" | "folder" | "link" | "other";

export interface Listing {
  readonly entries: ReadonlyMap<string, EntryType>;
  readonly problem?: string;
}

export interface Status {
  readonly type: "file" | "folder" | "other";
  readonly size: number;
  /** Changes whenever the content does. */
  readonly stamp: string;
}

/** Where a tree's files come from. */
export interface Volume {
  list(folder: string): Listing;
  /** Of what a link leads to. */
  status(path: string): Status | undefined;
  /** They hold only until the next read. */
  bytes(path: string, status: Status | undefined): Uint8Array | Unreadable;
  /** The path with every link in it followed, or as it is when one leads nowhere. */
  real(path: string): string;
}

export const DISK: Volume = {
  list(folder) {
    try {
      const entries = new Map<string, EntryType>();
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const rare = entry.isSymbolicLink() ? "link" : "other";
        entries.set(entry.name, entry.isFile() ? "file" : entry.isDirectory() ? "folder" : rare);
      }
      return { entries };
    } catch (error) {
      return { entries: new Map(), problem: causeOf(error) };
    }
  },
  status(path) {
    const state = stateOf(path);
    if (state?.type !== "file" || !state.fresh) return state;
    const bytes = readBytes(path, state);
    return "problem" in bytes ? state : { ...state, stamp: digestOf(bytes) };
  },
  bytes: readBytes,
  real(path) {
    try {
      return absolute(realpathSync(path), ".");
    } catch {
      return path;
    }
  },
};

/** Whether a path, or the nearest folder above it that exists, leads out of a folder once its links are followed. */
export function liesOutside(root: string, path: string): boolean {
  let known = path;
  while (!exists(known) && known !== folderOf(known)) known = folderOf(known);
  // A link that leads nowhere may lead anywhere once it is written to.
  return !stateOf(known) || !isWithin(DISK.real(root), DISK.real(known));
}

/** A link counts, wherever it leads. A path that cannot be looked up, as one through a file, does not. */
function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

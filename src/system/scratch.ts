import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { causeOf, UsageError } from "../base/errors.ts";
import { absolute, folderOf, isWithin } from "../base/paths.ts";

/** A folder that only the user can read, for the files that a program is given. Names are relative to it. */
export interface Scratch {
  readonly folder: string;
  /** Gives the file's path. */
  write(name: string, content: string | Uint8Array): string;
  makeFolder(name: string): string;
  link(name: string, target: string): void;
}

export function withScratch<T>(use: (scratch: Scratch) => T): T {
  const folder = attempt(() => absolute(".", realpathSync(mkdtempSync(join(tmpdir(), "kubevet-")))));
  const make = (name: string, step: (path: string) => void): string => {
    const path = absolute(folder, name);
    if (!isWithin(folder, path)) throw new UsageError(`${name} leads out of its folder`);
    attempt(() => {
      mkdirSync(folderOf(path), { recursive: true });
      step(path);
    });
    return path;
  };
  try {
    return use({
      folder,
      write: (name, content) => make(name, (path) => writeFileSync(path, content)),
      makeFolder: (name) => make(name, (path) => mkdirSync(path, { recursive: true })),
      link: (name, target) => make(name, (path) => symlinkSync(absolute(folder, target), path, "junction")),
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function attempt<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new UsageError(`cannot write to a temporary folder in ${tmpdir()}: ${causeOf(error)}`);
  }
}

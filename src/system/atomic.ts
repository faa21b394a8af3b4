import { chmodSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** A name beside `path` that no other process or thread will pick. */
export function temporaryBeside(path: string): string {
  return join(dirname(path), `.${basename(path)}.${process.pid}.${Math.random().toString(36).slice(2)}.tmp`);
}

/**
 * Writes a file so that a reader sees all of the old or all of the new. Keeps its mode, and follows a symbolic link.
 * `lastCheck` runs just before the file is replaced, and may throw to leave it.
 */
export function writeAtomically(path: string, content: string | Uint8Array, lastCheck?: () => void): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  // A rename would put a file in the place of a pipe or a device, as in `--report json=>(jq .)`.
  if (existing && !existing.isFile()) return writeFileSync(path, content);
  const target = existing ? realpathSync(path) : path;
  mkdirSync(dirname(target), { recursive: true });
  const temporary = temporaryBeside(target);
  try {
    writeFileSync(temporary, content, { mode: existing?.mode });
    if (existing) chmodSync(temporary, existing.mode);
    lastCheck?.();
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

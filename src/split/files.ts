import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { causeOf, UsageError } from "../base/errors.ts";
import { temporaryBeside } from "../system/atomic.ts";
import { statOf } from "../system/file-state.ts";

const PHASE_FILE = /^\d{2,}-(?:definitions|resources)\.(?:yaml|json)$/;

export interface PhaseFile {
  readonly name: string;
  readonly text: string;
}

/** Writes all of the files before any takes its name. With `force`, no phase of an earlier split is left among them. */
export function writePhases(out: string, files: readonly PhaseFile[], inputs: readonly string[], force: boolean): void {
  const existing = statOf(out);
  if (existing && !existing.isDirectory()) throw new UsageError(`--out ${out}: it is not a folder`);
  const given = inputs.flatMap((file) => statOf(file) ?? []);
  // A Secret in a file that only its owner may read stays so.
  const mode = given.reduce((allowed, input) => allowed & input.mode, 0o666) | 0o600;
  const staging = temporaryBeside(existing ? join(out, "phases") : resolve(out));
  try {
    const earlier = existing ? readdirSync(out).filter((name) => PHASE_FILE.test(name)) : [];
    for (const path of earlier.map((name) => join(out, name))) {
      const stats = statOf(path);
      if (given.some(({ dev, ino }) => dev === stats?.dev && ino === stats.ino)) {
        throw new UsageError(`${path} is among the files to split; give --out another folder`);
      }
      if (stats?.isDirectory()) throw new UsageError(`${path} is a folder; give --out another folder`);
      if (!force) throw new UsageError(`${path} exists; --force replaces the phases in ${out}`);
    }
    mkdirSync(dirname(staging), { recursive: true });
    mkdirSync(staging);
    for (const { name, text } of files) writeFileSync(join(staging, name), text, { mode });
    if (!existing) return renameSync(staging, resolve(out));
    for (const { name } of files) renameSync(join(staging, name), join(out, name));
    for (const stale of earlier) if (!files.some(({ name }) => name === stale)) rmSync(join(out, stale));
  } catch (error) {
    throw error instanceof UsageError ? error : new UsageError(`--out ${out}: cannot write there: ${causeOf(error)}`);
  } finally {
    if (statOf(staging)) rmSync(staging, { recursive: true, force: true });
  }
}

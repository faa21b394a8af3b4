import { causeOf, UsageError } from "../base/errors.ts";
import { absolute, relativeTo } from "../base/paths.ts";
import { writeAtomically } from "../system/atomic.ts";
import { liesOutside } from "../system/disk.ts";
import { readText } from "../system/read.ts";
import { say } from "./terminal.ts";

export function fromHere(file: string): string {
  return relativeTo(absolute(process.cwd(), "."), file);
}

export function mentionsKubevet(file: string): boolean {
  const read = readText(file);
  return "text" in read && /^[^#\n]*\bkubevet\b/m.test(read.text);
}

/** Writes a file beneath a folder, never through a link that leads out of it, and says so. */
export function writeInto(folder: string, name: string, content: string | Uint8Array, done = "Wrote"): void {
  const file = absolute(folder, name);
  try {
    if (liesOutside(folder, file)) throw new Error("it leads outside the repository");
    writeAtomically(file, content);
  } catch (error) {
    throw new UsageError(`cannot write ${fromHere(file)}: ${causeOf(error)}`);
  }
  say(`${done} ${fromHere(file)}.`);
}

import { fstatSync, writeSync } from "node:fs";
import { causeOf, UsageError } from "../base/errors.ts";
import { printable } from "../output/text.ts";
import { clearProgress } from "../system/progress.ts";

const STDOUT = 1;
const STDERR = 2;

export function isTerminal(descriptor: 0 | 1 | 2): boolean {
  // Loading `node:tty` costs a small run a twentieth of its time.
  if (process.platform !== "win32" && !fstatSync(descriptor).isCharacterDevice()) return false;
  return (require("node:tty") as typeof import("node:tty")).isatty(descriptor);
}

export function terminalWidth(): number | undefined {
  return isTerminal(STDOUT) ? process.stdout.columns || undefined : undefined;
}

export function wantsColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : TERM !== "dumb" && isTerminal(STDOUT);
}

/** Writes all of the text before it returns. A reader that has gone away, as `head` does, is no error. */
function write(descriptor: number, content: string | Uint8Array): void {
  clearProgress();
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(descriptor, bytes, done);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE" || code === "EOF") return;
      // There is nowhere left to say that standard error has failed.
      if (code !== "EAGAIN" && descriptor === STDERR) return;
      if (code !== "EAGAIN") throw new UsageError(`cannot write to standard output: ${causeOf(error)}`);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

export function print(content: string | Uint8Array): void {
  write(STDOUT, content);
}

/** For a report, when standard output carries something else. */
export function printAside(content: string): void {
  write(STDERR, content);
}

/** One line on standard output. */
export function say(message: string): void {
  print(`${printable(message)}\n`);
}

/** One line on standard error. */
export function tell(message: string): void {
  write(STDERR, `kubevet: ${printable(message)}\n`);
}

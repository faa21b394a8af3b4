import { once } from "../base/lazy.ts";
import { showProgress } from "../system/progress.ts";

const MANY_FILES = 300;
const HUGE_FILES = 30_000;
const HUGE_STREAM = 10_000_000;
const SHOW_AFTER_SECONDS = 1;

/**
 * Node 20 has one optimising compiler, which is still at work when a run of seconds ends. With less to inline it delivers
 * sooner. Later versions have a quicker tier before it, and may not know the flag.
 */
const tuneCompiler = once(() => {
  if (process.version.startsWith("v20.")) setFlag("--max-inlined-bytecode-size-cumulative=150");
});

/** Left alone, V8 lets the heap grow to four times what is in use before it collects. */
const spareMemory = once(() => setFlag("--heap-growing-percent=30"));

function setFlag(flag: string): void {
  (require("node:v8") as typeof import("node:v8")).setFlagsFromString(flag);
}

export function attendStream(text: string): void {
  if (text.length < HUGE_STREAM) return;
  tuneCompiler();
  spareMemory();
}

/** Hears how many files have been checked. A short run is left alone. */
export function attendLongRun(done: number, total: number): void {
  if (total >= MANY_FILES) tuneCompiler();
  if (total >= HUGE_FILES) spareMemory();
  if (process.uptime() < SHOW_AFTER_SECONDS) return;
  showProgress(done < total ? `checking file ${done + 1} of ${total}` : "checking the objects against one another");
}

import { showProgress } from "../system/progress.ts";

const MANY_FILES = 100;
const SHOW_AFTER_SECONDS = 1;
let isTuned = false;

/** Hears how many files have been checked. A short run is left alone. */
export function attendLongRun(done: number, total: number): void {
  if (total >= MANY_FILES && !isTuned) tuneCompiler();
  if (process.uptime() < SHOW_AFTER_SECONDS) return;
  showProgress(done < total ? `checking file ${done + 1} of ${total}` : "checking the objects against one another");
}

/**
 * Node 20 has one optimising compiler, which is still at work when a run of seconds ends. With less to inline it delivers
 * sooner. Later versions have a quicker tier before it, and may not know the flag.
 */
function tuneCompiler(): void {
  isTuned = true;
  if (!process.version.startsWith("v20.")) return;
  (require("node:v8") as typeof import("node:v8")).setFlagsFromString("--max-inlined-bytecode-size-cumulative=150");
}

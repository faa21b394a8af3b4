import { printable } from "../output/text.ts";

const REDRAW_MS = 100;
let drawnAt = 0;

/** Shows what a slow step is doing, on one line of a terminal. Elsewhere it writes nothing. */
export function showProgress(text: string): void {
  if (!process.stderr.isTTY || Date.now() - drawnAt < REDRAW_MS) return;
  drawnAt = Date.now();
  process.stderr.write(`\r${printable(text).slice(0, (process.stderr.columns || 80) - 1)}\u001B[K`);
}

export function clearProgress(): void {
  if (drawnAt > 0) process.stderr.write("\r\u001B[K");
  drawnAt = 0;
}

import { type Stats, statSync } from "node:fs";

/** The little that is kept of a file's status: a run may hold 100,000 of these. */
export interface FileState {
  readonly type: "file" | "folder" | "other";
  readonly size: number;
  /** Changes whenever the file does, unless it changes twice within one tick of the clock. */
  readonly stamp: string;
  /** It was written so lately that a second change could go unnoticed. */
  readonly fresh: boolean;
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function stateOf(path: string): FileState | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  const { size, mtimeMs, ctimeMs, ino } = stats;
  // Some file systems keep times only to a second or two.
  const tick = ctimeMs % 1000 === 0 ? 2000 : 20;
  return {
    type: stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other",
    size,
    stamp: [size, ino, timeText(ctimeMs), mtimeMs === ctimeMs ? "" : timeText(mtimeMs)].join(),
    fresh: Date.now() - ctimeMs < tick,
  };
}

/** Small integers turn into text several times faster than fractions do. */
function timeText(ms: number): string {
  return `${Math.floor(ms / 1e6)}.${Math.round((ms % 1e6) * 1000)}`;
}

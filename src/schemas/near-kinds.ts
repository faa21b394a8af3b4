import { readdirSync } from "node:fs";
import { basename, dirname } from "node:path";
import { editDistance, isPluralOf } from "../base/spelling.ts";

/** Stands for the kind in the path of a schema. */
export const ANY_KIND = "*";

/** The kinds beside a schema's path that are a slip away from the one written. File names have lost their capitals. */
export function nearKindsAt(path: string, written: string): string[] {
  const [start = "", end] = basename(path).split(ANY_KIND);
  if (end === undefined) return [];
  const lowered = written.toLowerCase();
  return namesIn(dirname(path))
    .filter((name) => name.startsWith(start) && name.endsWith(end))
    .map((name) => name.slice(start.length, name.length - end.length).toLowerCase())
    .filter((kind) => kind !== lowered && (editDistance(lowered, kind) === 1 || isPluralOf(lowered, kind)))
    .map((kind) => withCapitalsOf(written, kind));
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** What the two share at each end is taken as it is written, and a capital between them stays one. */
function withCapitalsOf(written: string, kind: string): string {
  const lowered = written.toLowerCase();
  const most = Math.min(kind.length, written.length);
  let [head, tail] = [0, 0];
  while (head < most && lowered[head] === kind[head]) head++;
  while (head + tail < most && lowered.at(-1 - tail) === kind.at(-1 - tail)) tail++;
  const [wrote, meant] = [written.slice(head, written.length - tail), kind.slice(head, kind.length - tail)];
  const isCapital = (letter: string): boolean =>
    wrote.toLowerCase().includes(letter) ? wrote.includes(letter.toUpperCase()) : /[A-Z]/.test(wrote) || head === 0;
  const middle = meant.replace(/./g, (letter) => (isCapital(letter) ? letter.toUpperCase() : letter));
  return written.slice(0, head) + middle + written.slice(written.length - tail);
}

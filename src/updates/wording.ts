import { formatPath, isList, isObject, type Json, type Path } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { asWritten } from "../model/unknown.ts";
import type { Difference } from "./differences.ts";

const SHARED_SHOWN = 24;

export function pathInWords(path: Path): string {
  return `\`${asWritten(formatPath(path))}\``;
}

/** "`a.b` was `1` and is now `2`". For a Secret's values, only that they change. */
export function changeInWords({ path, before, after, isReordering }: Difference, isSecret = false): string {
  const field = pathInWords(path);
  if (isReordering) return `${field} has its items in another order`;
  if (isSecret)
    return `${field} ${before === undefined ? "is new" : after === undefined ? "is gone" : "has a new value"}`;
  if (before === undefined) return `${field} was not set, and is now ${valueInWords(after)}`;
  if (after === undefined) return `${field} was ${valueInWords(before)}, and is now gone`;
  const [old, next] = fromTheirDifference(flow(before), flow(after));
  return `${field} was ${valueInWords(old)}, and is now ${valueInWords(next)}`;
}

/** Two long values are cut at their ends, where they may be all that differs. */
function fromTheirDifference(a: string, b: string): [string, string] {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  const cut = (text: string): string => `...${text.slice(shared - SHARED_SHOWN)}`;
  return shared > 2 * SHARED_SHOWN && Math.max(a.length, b.length) > 3 * SHARED_SHOWN ? [cut(a), cut(b)] : [a, b];
}

export function valueInWords(value: Json | undefined): string {
  return quoted(asWritten(flow(value ?? null)));
}

function flow(value: Json): string {
  if (isList(value)) return `[${value.map(flow).join(", ")}]`;
  if (!isObject(value)) return String(value);
  const entries = Object.entries(value).map(([key, inner]) => `${key}: ${flow(inner)}`);
  return `{${entries.join(", ")}}`;
}

import { formatPath, isList, isObject, type Json, type Path } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { asWritten } from "../model/unknown.ts";
import type { Difference } from "./differences.ts";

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
  return `${field} was ${valueInWords(before)}, and is now ${after === undefined ? "gone" : valueInWords(after)}`;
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

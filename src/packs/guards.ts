import { fieldsAt } from "../api/paths.ts";
import { isList, type Json } from "../base/json.ts";
import type { Field } from "../model/field.ts";
import type { Guards, Patterns } from "./entry.ts";

/** An unknown value neither meets `match` nor gets past `unless`: nothing may rest on it. */
export function passes({ match, unless }: Guards, object: Field<Json>, self: Field<Json>): boolean {
  for (const path in match) {
    if (!fieldsAt(path, object, self).some((field) => fits(field, match[path]))) return false;
  }
  for (const path in unless) {
    if (fieldsAt(path, object, self).some((field) => field.unknown || fits(field, unless[path]))) return false;
  }
  return true;
}

function fits({ value }: Field<Json>, wanted: Patterns[string] | undefined): boolean {
  const fitsOne = (pattern: unknown): boolean => {
    if (typeof pattern !== "string" || !pattern.includes("*")) return value === pattern;
    return typeof value === "string" ? fitsGlob(value, pattern) : pattern === "*";
  };
  return value !== undefined && (isList(wanted) ? wanted.some(fitsOne) : fitsOne(wanted));
}

/** Never backtracks, so no pattern can make it slow. */
function fitsGlob(text: string, pattern: string): boolean {
  const [head = "", ...middle] = pattern.split("*");
  const tail = middle.pop() ?? "";
  let from = head.length;
  for (const part of middle) {
    const found = text.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return text.startsWith(head) && text.endsWith(tail) && from <= text.length - tail.length;
}

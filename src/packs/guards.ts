import { fieldsAt } from "../api/paths.ts";
import { fitsGlob } from "../base/glob.ts";
import { isList, type Json } from "../base/json.ts";
import type { Field } from "../model/field.ts";
import type { Guards, Patterns } from "./entry.ts";

/** An unknown value neither meets `match` nor gets past `unless`: nothing may rest on it. */
export function passes({ match, unless }: Guards, object: Field<Json>, self: Field<Json>): boolean {
  for (const path in match) {
    if (!fieldsAt(path, object, self).some((field) => fits(field, match[path]))) return false;
  }
  return !holdsAny(unless, object, self);
}

/** Whether some path holds, or may hold, one of its values. */
export function holdsAny(patterns: Patterns | undefined, object: Field<Json>, self: Field<Json>): boolean {
  for (const path in patterns) {
    if (fieldsAt(path, object, self).some((field) => field.unknown || fits(field, patterns[path]))) return true;
  }
  return false;
}

function fits({ value }: Field<Json>, wanted: Patterns[string] | undefined): boolean {
  const fitsOne = (pattern: unknown): boolean => {
    if (typeof pattern !== "string" || !pattern.includes("*")) return value === pattern;
    return typeof value === "string" ? fitsGlob(value, pattern) : pattern === "*";
  };
  return value !== undefined && (isList(wanted) ? wanted.some(fitsOne) : fitsOne(wanted));
}

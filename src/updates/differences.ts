import { child, identityOf, isList, isObject, type Json, type Path, valueAt } from "../base/json.ts";
import { schemaAt } from "../model/correlation.ts";
import { readQuantity, roundUp } from "../model/quantity.ts";
import type { Schema } from "../model/schema.ts";
import { holdsUnknown, isUnknown } from "../model/unknown.ts";
import { JOB_UID } from "./stored.ts";

/** One place at which two forms of an object differ. */
export interface Difference {
  readonly path: Path;
  readonly before: Json | undefined;
  readonly after: Json | undefined;
  /** One of the two is not known, so they may be equal after all. */
  readonly isUnsure?: boolean;
  /** Both are lists of the same items. */
  readonly isReordering?: boolean;
}

const MILLI = 1_000_000n;
const MOST_DIFFERENCES = 50;

/** Where two defaulted objects differ at or beneath a path, as the server compares them: quantities by value. */
export function differencesAt(path: Path, before: Json, after: Json, root: Schema): Difference[] {
  const found: Difference[] = [];
  const schema = path.reduce(schemaAt, root);
  compare({ path, before: valueAt(before, path), after: valueAt(after, path) }, schema, found);
  return found;
}

function compare(place: Difference, schema: Schema, found: Difference[]): void {
  const { path, before, after } = place;
  if (before === after || found.length >= MOST_DIFFERENCES) return;
  if (isUnknown(before) || isUnknown(after)) found.push({ ...place, isUnsure: before !== JOB_UID });
  else if (isList(before) && isList(after)) compareLists(path, before, after, schema, found);
  else if (isObject(before ?? {}) && isObject(after ?? {})) compareMaps(place, schema, found);
  else if (schema.format !== "quantity" || amountOf(before) !== amountOf(after)) found.push(place);
}

function amountOf(value: Json | undefined): bigint | undefined {
  const amount = typeof value === "object" || typeof value === "boolean" ? undefined : readQuantity(value);
  return amount && roundUp(amount, MILLI);
}

function compareMaps(place: Difference, schema: Schema, found: Difference[]): void {
  const { path, before, after } = place;
  const keys = [...new Set([after, before].flatMap((map) => Object.keys(map ?? {})))];
  // A struct that comes or goes is one change, where a map's entries are each their own.
  if ((!before || !after) && (schema.title || keys.length === 0)) found.push(place);
  else if (
    keys.some((key) => isUnknown(key) && (child(before, key) === undefined || child(after, key) === undefined))
  ) {
    found.push({ ...place, isUnsure: true });
  } else {
    for (const key of keys) {
      if (schema.title === "PodSpec" && key === "serviceAccount") continue;
      const inner = { path: [...path, key], before: child(before, key), after: child(after, key) };
      compare(inner, schemaAt(schema, key), found);
    }
  }
}

function compareLists(
  path: Path,
  before: readonly Json[],
  after: readonly Json[],
  schema: Schema,
  found: Difference[],
): void {
  const at = (index: number): Difference[] => {
    const inner: Difference[] = [];
    compare({ path: [...path, index], before: before[index], after: after[index] }, schemaAt(schema, index), inner);
    return inner;
  };
  if (before.length === after.length) {
    const each = [...after.keys()].flatMap(at);
    const isReordering = each.length > 0 && !holdsUnknown([before, after]) && sorted(before) === sorted(after);
    found.push(...(isReordering ? [{ path, before, after, isReordering }] : each.slice(0, MOST_DIFFERENCES)));
    return;
  }
  let index = 0;
  while (index < Math.min(before.length, after.length) && at(index).length === 0) index++;
  const item = before.length < after.length ? { before: undefined, after: after[index] } : { before: before[index] };
  // An unknown item may stand for several.
  found.push({ path: [...path, index], after: undefined, ...item, isUnsure: [...before, ...after].some(isUnknown) });
}

function sorted(list: readonly Json[]): string {
  return list.map(identityOf).sort().join();
}

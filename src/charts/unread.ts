import { child, isList, isObject, type Json, type JsonObject, type Path } from "../base/json.ts";
import { isUnknown } from "../model/unknown.ts";
import type { ChartAnalysis, Outline, Reads } from "./analysis-types.ts";
import { isAmong, mentionsIn } from "./mentions.ts";

export interface Unread {
  readonly path: Path;
  /** Without it the map that holds it might be empty, and a template asks whether it is. */
  readonly mayMatter: boolean;
}

/** What is read of one key or item, given what is read of its holder. */
export function readsBeneath(reads: readonly Reads[], step: string | number): Reads[] {
  return reads.flatMap(({ keys, each }) => [
    ...(keys && Object.hasOwn(keys, step) ? [keys[step] ?? {}] : []),
    ...(each ? [each] : []),
  ]);
}

function defaultsIn({ defaults = {}, subcharts }: Outline): JsonObject[] {
  return [defaults, ...subcharts.flatMap(({ chart }) => (chart ? defaultsIn(chart) : []))];
}

/** The outermost keys of `written` that no template reads. `values` are those that the templates see. */
export function unreadKeys(
  { chart, reads, includable }: ChartAnalysis,
  written: JsonObject,
  values: JsonObject,
): Unread[] {
  const mentions = includable && !reads.isOpen ? mentionsIn([written, ...defaultsIn(chart)]) : undefined;
  if (mentions?.whole.has("Values")) return [];
  const unread: Unread[] = [];
  const visit = (value: Json, seen: Json | undefined, here: readonly Reads[], path: Path): void => {
    // Where a template reads no key at all, the value is for a scalar, or is only tested.
    const isLeaf = here.length > 0 && path.length > 0 && here.every(({ keys, each }) => !keys && !each);
    if (isLeaf || here.some(({ isOpen }) => isOpen)) return;
    if (isList(value))
      for (const [index, item] of value.entries()) visit(item, item, readsBeneath(here, index), [...path, index]);
    if (!isObject(value)) return;
    const isRead = (key: string): boolean =>
      isUnknown(key) ||
      readsBeneath(here, key).length > 0 ||
      isAmong(mentions?.passed, [...path, key]) ||
      isAmong(mentions?.whole, [...path, key]);
    const mayMatter =
      here.some(({ isTested }) => isTested) &&
      !Object.keys(isObject(seen) ? seen : value).some((key) => !isUnknown(key) && isRead(key));
    for (const [key, inner] of Object.entries(value)) {
      if (!isRead(key)) unread.push({ path: [...path, key], mayMatter });
      else if (!isUnknown(key) && !isAmong(mentions?.whole, [...path, key]))
        visit(inner, child(seen, key), readsBeneath(here, key), [...path, key]);
    }
  };
  visit(written, values, mentions?.includes && includable ? [reads, includable] : [reads], []);
  return unread;
}

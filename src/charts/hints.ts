import { isObject, type Json, type JsonObject, type Path, startsWithPath, valueAt } from "../base/json.ts";
import { folded, isPluralOf, nearest, wordsOf } from "../base/spelling.ts";
import type { ChartAnalysis, Outline, Reads } from "./analysis-types.ts";
import { readsBeneath } from "./unread.ts";

/** What was likely meant by a key that the chart does not know. */
export type Hint =
  /** `slip`: a near spelling. `wording`: the same word in another name. `alias`: the key that this subchart goes by. */
  | { readonly type: "slip" | "wording" | "alias"; readonly key: string }
  /** `of` is the map that holds the key, when it is that which belongs there. */
  | { readonly type: "home"; readonly path: Path; readonly of?: Path }
  /** The key is one level too many: what it holds belongs where it stands. */
  | { readonly type: "wrapper" };

// So many maps have these that finding one far away means nothing.
const COMMON = /^(?:enabled?|create|name|namespace|type|key|value|path|port|labels|annotations|config|image)$/;
const DEEPEST_HOME = 3;

const readsAt = (reads: Reads, path: Path): Reads[] => path.reduce(readsBeneath, [reads]);
const namesIn = (reads: readonly Reads[]): string[] => reads.flatMap(({ keys = {} }) => Object.keys(keys));

/** `replicas` and `replicaCount`, `storageClass` and `storageClassName`, `env` and `extraEnv`. */
function isRewording(written: string, candidate: string): boolean {
  const [a, b] = [wordsOf(written), wordsOf(candidate)];
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  const isIn = (word: string): boolean =>
    long.some((other) => other === word || isPluralOf(word, other) || isPluralOf(other, word));
  return (
    short.length > 0 && long.length === short.length + 1 && short.every(isIn) && !COMMON.test(folded(short.join("")))
  );
}

function suits(value: Json | undefined, reads: Reads): boolean {
  if (reads.isOpen || reads.each) return true;
  return isObject(value) ? Object.keys(value).some((key) => readsBeneath([reads], key).length > 0) : !reads.keys;
}

/** The nearest other map in which the key is read: above it, or a few steps beneath a map that is above it. */
function homeOf(top: Reads, path: Path, written: JsonObject): Path | undefined {
  const key = String(path.at(-1));
  const value = valueAt(written, path);
  const homes: { path: Path; cost: number }[] = [];
  const search = (reads: Reads, place: Path, cost: number, depth: number): void => {
    const { keys = {} } = reads;
    const isOwn = place.length === path.length - 1 && startsWithPath(path, place);
    const isFree = !isOwn && (isObject(value) || valueAt(written, [...place, key]) === undefined);
    if (Object.hasOwn(keys, key) && suits(value, keys[key] ?? {}) && isFree) homes.push({ path: place, cost });
    if (depth === 0 || COMMON.test(key)) return;
    for (const [name, inner] of Object.entries(keys))
      if (name !== "global") search(inner, [...place, name], cost + 1.5, depth - 1);
  };
  for (let up = 0; up < (COMMON.test(key) ? Math.min(2, path.length) : path.length); up++) {
    const place = path.slice(0, path.length - 1 - up);
    for (const reads of readsAt(top, place)) search(reads, place, up, DEEPEST_HOME - Math.min(up, 2));
  }
  const [best, second] = homes.sort((a, b) => a.cost - b.cost);
  return best && best.cost !== second?.cost ? best.path : undefined;
}

function aliasOf(top: Outline, path: Path): string | undefined {
  const parent = path
    .slice(0, -1)
    .reduce<Outline | undefined>((chart, key) => chart?.subcharts.find(({ link }) => link.key === key)?.chart, top);
  return parent?.subcharts.find(({ link }) => link.name === path.at(-1) && link.key !== link.name)?.link.key;
}

/** `declared` are further names that the key's map may have, such as those of a schema. */
export function hintFor(
  analysis: ChartAnalysis,
  path: Path,
  written: JsonObject,
  declared?: readonly string[],
): Hint | undefined {
  const key = String(path.at(-1));
  const alias = aliasOf(analysis.chart, path);
  if (alias) return { type: "alias", key: alias };
  const siblings = readsAt(analysis.reads, path.slice(0, -1));
  const names = [...new Set(declared ?? namesIn(siblings))].filter((name) => name !== key);
  const slip = nearest(key, names);
  if (slip) return { type: "slip", key: slip };
  const value = valueAt(written, path);
  const inner = isObject(value) ? Object.keys(value) : [];
  const isWrapper =
    inner.length > 0 && inner.every((name) => names.includes(name)) && !inner.every((name) => COMMON.test(name));
  const holder = path.slice(0, -1);
  const home = homeOf(analysis.reads, path, written);
  const [reworded, other] = names.filter(
    (name) => isRewording(key, name) && readsBeneath(siblings, name).every((reads) => suits(value, reads)),
  );
  if (home && startsWithPath(holder, home)) return { type: "home", path: home };
  if (reworded && !other) return { type: "wording", key: reworded };
  if (home) return { type: "home", path: home };
  if (isWrapper) return { type: "wrapper" };
  // The map that holds the key may be the one that is out of place, under a name that is read here too.
  const outer =
    holder.length > 1 && typeof holder.at(-1) === "string" ? homeOf(analysis.reads, holder, written) : undefined;
  const isKnownThere =
    outer && readsAt(analysis.reads, [...outer, ...holder.slice(-1)]).some((reads) => suits({ [key]: null }, reads));
  return isKnownThere && startsWithPath(holder, outer) ? { type: "home", path: outer, of: holder } : undefined;
}

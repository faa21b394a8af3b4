import { formatPath, isObject, type JsonObject, type Path, valueAt } from "../../src/base/json.ts";
import type { ChartAnalysis } from "../../src/charts/analysis-types.ts";
import { coalesce } from "../../src/charts/coalesce.ts";
import { mergeValues } from "../../src/charts/merge.ts";
import { withValueAt } from "../../src/charts/parameters.ts";
import { unreadKeys } from "../../src/charts/unread.ts";
import type { Random } from "../differential/random.ts";
import { changed, keysIn, misspelled, renamed } from "./edits.ts";
import type { Judge } from "./helm.ts";

/** Values with one key misspelled, which Helm renders otherwise than with the right key. */
export interface Seed {
  readonly from: "example" | "default";
  readonly values: JsonObject;
  readonly path: Path;
  readonly slip: string;
}

const TRIES_FOR_SEED = 3;
const NOVEL_KEY = "kubevetProbe";

function seedFrom(from: Seed["from"], values: JsonObject, path: Path, judge: Judge, random: Random): Seed | undefined {
  const slip = misspelled(String(path.at(-1)), random);
  const seeded = renamed(values, path, slip);
  const isFair = "lines" in judge.render(values) && valueAt(values, [...path.slice(0, -1), slip]) === undefined;
  // A schema that refuses the slip says nothing of whether the key has an effect.
  const without = "lines" in judge.render(seeded) ? seeded : renamed(values, path);
  return isFair && !judge.agrees(values, without) ? { from, values: seeded, path, slip } : undefined;
}

/** Half come from the chart's examples. The rest set one default to another value, and misspell a key on the way there. */
export function seedsOf(
  defaults: JsonObject,
  examples: readonly JsonObject[],
  count: number,
  judge: Judge,
  random: Random,
): Seed[] {
  const leaves = keysIn(defaults).filter(
    (path) => path.every((step) => typeof step === "string") && changed(valueAt(defaults, path)) !== undefined,
  );
  const usable = examples.filter((values) => Object.keys(values).length > 0);
  const seeds: Seed[] = [];
  for (let tries = 0; tries < count * TRIES_FOR_SEED && seeds.length < count; tries++) {
    const example = tries % 2 === 0 ? random.pick(usable) : undefined;
    const path = random.pick(example ? keysIn(example) : leaves);
    if (!path) continue;
    const values = example ?? withValueAt({}, path, changed(valueAt(defaults, path)) ?? null);
    if (!example && judge.agrees({}, values)) continue;
    const seed = example
      ? seedFrom("example", values, path, judge, random)
      : seedFrom("default", values, path.slice(0, 1 + random.below(path.length)), judge, random);
    if (seed) seeds.push(seed);
  }
  return seeds;
}

/** Those of some changes that alter what Helm renders, found by halving. */
function culprits(paths: readonly Path[], differs: (some: readonly Path[]) => boolean): Path[] {
  if (paths.length === 0 || !differs(paths)) return [];
  if (paths.length === 1) return [...paths];
  const half = paths.length >> 1;
  const first = culprits(paths.slice(0, half), differs);
  return first.length > 0 ? first : culprits(paths.slice(half), differs);
}

/**
 * Changes every default that is said to be unread, and adds a new key to every map in which that is said to be unread.
 * Gives how many keys were tried, and the first that Helm shows to matter.
 */
export function probe(analysis: ChartAnalysis, base: JsonObject, judge: Judge): { tried: number; wrong: string[] } {
  const { values } = coalesce(analysis.chart, base);
  const maps = [[], ...keysIn(values)].filter(
    (path) => isObject(valueAt(values, path)) && path.every((step) => typeof step === "string"),
  );
  const all = maps.reduce((edited, path) => withValueAt(edited, [...path, NOVEL_KEY], "probe"), values);
  const unread = unreadKeys(analysis, all, values).flatMap(({ path, mayMatter }) => (mayMatter ? [] : [path]));
  const paths = unread
    .flatMap((path) => [path, ...keysIn(valueAt(all, path) ?? null, path)])
    .filter((path) => path.every((step) => typeof step === "string") && changed(valueAt(all, path)) !== undefined);
  const withChanges = (some: readonly Path[]): JsonObject =>
    mergeValues(
      base,
      some.reduce((edited, path) => withValueAt(edited, path, changed(valueAt(all, path)) ?? null), {}),
    );
  const wrong = culprits(paths, (some) => !judge.agrees(base, withChanges(some)));
  return { tried: paths.length, wrong: wrong.map(formatPath) };
}

import { formatPath, isList, isObject, type Json, type JsonObject, type Path, stringify } from "../../src/base/json.ts";
import { isHeader, type Place, placesOf, stepInto, withValue } from "./places.ts";
import type { Random } from "./random.ts";
import type { Seed } from "./seeds.ts";
import { edgeText, edgeValue, nearValue, WRONG_TYPES, zeroOf } from "./values.ts";

export interface Mutant {
  readonly seed: Seed;
  readonly object: JsonObject;
  /** What was done to the seed, for people. */
  readonly changes: readonly string[];
}

/** Values that are right for a slot somewhere: those of the seeds, and the server's enums. */
export type KnownValues = ReadonlyMap<string, readonly Json[]>;

interface Sources {
  readonly random: Random;
  readonly known: KnownValues;
  /** The places of the object that is being changed. */
  readonly places: readonly Place[];
}

/** No `value` removes what is there. */
type Edit = { readonly path: Path; readonly value?: Json };

/** Gives no edits when it does not suit the place. */
type Mutation = (place: Place, sources: Sources) => Edit[];

const LONG_LISTS = [3, 4, 9, 21, 33, 65, 101];

const set = ({ path }: Place, value: Json | undefined): Edit[] => (value === undefined ? [] : [{ path, value }]);

const remove: Mutation = ({ path }) => [{ path }];
const empty: Mutation = (place, { random }) => set(place, random.oneIn(3) ? null : zeroOf(place.schema));
const edge: Mutation = (place, { random }) => set(place, edgeValue(place.schema, random, place.value));
const near: Mutation = (place, { random }) => set(place, nearValue(place.value, random));
const wrongType: Mutation = (place, { random }) => (random.oneIn(2) ? set(place, random.pick(WRONG_TYPES)) : []);
const graft: Mutation = (place, { random, known }) => set(place, random.pick(known.get(place.slot) ?? []));

/** Takes the value of a like field of the same object, which makes duplicates and crossed references. */
const borrow: Mutation = (place, { random, places }) => {
  const alike = (other: Place): boolean => other.slot === place.slot || other.path.at(-1) === place.path.at(-1);
  return set(place, random.pick(places.filter((other) => other !== place && alike(other)))?.value);
};

const reshapeList: Mutation = (place, { random }) => {
  const list = place.value;
  const item = isList(list) ? random.pick(list) : undefined;
  if (!isList(list) || item === undefined) return [];
  const long = Array.from({ length: random.pick(LONG_LISTS) ?? 0 }, (_, index) => numbered(item, index));
  return set(place, random.pick([[...list, item], [...list, numbered(item, 2)], list.toReversed(), [item], long]));
};

/** Adds a field that the schema has, an item to a list or an entry to a map. */
const add: Mutation = (place, sources) => {
  const step = newStep(place, sources);
  const inner = step === undefined ? undefined : stepInto(place, step);
  return inner && !isHeader(inner.path) ? set(inner, someValue(inner, sources)) : [];
};

/** Misspells a field's name, or gives a map's entry a doubtful key. */
const renameKey: Mutation = ({ path, value, slot }, { random }) => {
  const old = path.at(-1);
  const inMap = slot.endsWith("{}");
  if (typeof old !== "string" || (!inMap && random.oneIn(2))) return [];
  const misspelled = [old.toLowerCase(), `${old}s`, old.slice(0, -1)];
  const key = !inMap ? random.pick(misspelled) : random.oneIn(2) ? edgeText(old, random) : nearValue(old, random);
  return typeof key === "string" ? [{ path }, { path: [...path.slice(0, -1), key], value }] : [];
};

// A mutation that is listed twice is tried twice as often.
const MUTATIONS = [
  remove,
  empty,
  edge,
  edge,
  near,
  near,
  wrongType,
  graft,
  graft,
  borrow,
  reshapeList,
  add,
  add,
  add,
  renameKey,
];

/** Makes distinct mutants: none equals a seed, or one that it made before. */
export class Mutator {
  readonly known: Map<string, Json[]>;
  private readonly seen: Set<string>;

  constructor(
    seeds: readonly Seed[],
    enums: KnownValues,
    private readonly random: Random,
  ) {
    this.seen = new Set(seeds.map(({ object }) => stringify(object)));
    this.known = new Map([...enums].map(([slot, values]) => [slot, [...values]]));
    for (const place of seeds.flatMap((seed) => placesOf(seed.object, seed.kind.schema))) {
      const values = this.known.get(place.slot) ?? [];
      if (!values.includes(place.value)) values.push(place.value);
      this.known.set(place.slot, values);
    }
  }

  /** Each place of each parent is as likely to be changed as any other. A fifth of the mutants have a second change. */
  mutate(parents: readonly Mutant[], count: number): Mutant[] {
    const everywhere = parents.flatMap((parent) => {
      const start = { parent, places: placesIn(parent) };
      return start.places.map(() => start);
    });
    const mutants: Mutant[] = [];
    // A few small seeds may have fewer distinct mutants than were asked for.
    for (let tries = 0; mutants.length < count && tries < count * 50; tries++) {
      const start = this.random.pick(everywhere);
      const once = start && this.changed(start.parent, start.places);
      const mutant = once && this.random.oneIn(5) ? this.changed(once, placesIn(once)) : once;
      const text = mutant && stringify(mutant.object);
      if (!text || this.seen.has(text)) continue;
      this.seen.add(text);
      mutants.push(mutant);
    }
    return mutants;
  }

  private changed({ seed, object, changes }: Mutant, places: readonly Place[]): Mutant | undefined {
    const { random, known } = this;
    const place = random.pick(places);
    const edits = place ? (random.pick(MUTATIONS)?.(place, { random, known, places }) ?? []) : [];
    if (edits.length === 0 || edits.some(({ path }) => path.length === 0)) return undefined;
    const result = edits.reduce<Json>((root, { path, value }) => withValue(root, path, value) ?? null, object);
    return { seed, object: result as JsonObject, changes: [...changes, ...edits.map(describeEdit)] };
  }
}

export function unchanged(seed: Seed): Mutant {
  return { seed, object: seed.object, changes: [] };
}

function placesIn({ object, seed }: Mutant): Place[] {
  return placesOf(object, seed.kind.schema);
}

function describeEdit({ path, value }: Edit): string {
  return value === undefined ? `remove ${formatPath(path)}` : `${formatPath(path)} = ${stringify(value)}`;
}

function newStep({ value, schema, slot }: Place, { random, known }: Sources): string | number | undefined {
  if (isList(value)) return schema.items && value.length;
  if (!isObject(value)) return undefined;
  const offered = schema.properties ?? random.pick(known.get(slot) ?? []);
  return random.pick(Object.keys(offered ?? {}).filter((key) => !Object.hasOwn(value, key)));
}

function someValue(place: Place, sources: Sources): Json {
  const { random, known } = sources;
  const usual = random.oneIn(3) ? undefined : random.pick(known.get(place.slot) ?? []);
  const value = usual ?? (random.oneIn(5) ? undefined : edgeValue(place.schema, random));
  if (value !== undefined) return value;
  const zero = zeroOf(place.schema);
  const [edit] = random.oneIn(3) ? [] : add({ ...place, value: zero }, sources);
  return edit ? (withValue(zero, edit.path.slice(-1), edit.value) ?? zero) : zero;
}

/** A copy that differs in what usually tells a list's items apart. */
function numbered(item: Json, index: number): Json {
  if (typeof item === "string") return `${item}${index}`;
  if (typeof item === "number") return item + index;
  const key = isObject(item) ? ["name", "key"].find((name) => typeof item[name] === "string") : undefined;
  return isObject(item) && key ? { ...item, [key]: numbered(item[key] ?? "", index) } : item;
}

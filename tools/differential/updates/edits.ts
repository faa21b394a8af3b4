import {
  formatPath,
  isList,
  isObject,
  type Json,
  type JsonObject,
  jsonEquals,
  stringify,
} from "../../../src/base/json.ts";
import type { KnownValues } from "../mutations.ts";
import { isHeader, type Place, placesOf, stepInto, withValue } from "../places.ts";
import type { Seed } from "../seeds.ts";
import { zeroOf } from "../values.ts";

/** An object, and what replaces it. */
export interface Pair {
  readonly seed: Seed;
  readonly before: JsonObject;
  readonly after: JsonObject;
  /** What was done, for people. */
  readonly changes: readonly string[];
}

const SAMPLES: Readonly<Record<string, Json>> = {
  quantity: "3Gi",
  byte: "eg==",
  string: "other",
  integer: 7,
  boolean: true,
};
/** They name the object, or belong to the server. */
const FIXED = /^status|^metadata(?!\.(?:labels|annotations|finalizers))/;

/**
 * Removes, empties and changes every field that a seed has, and adds and takes away again every one that it lacks.
 * A field of one Go type is tried once for each kind, but in full in the seeds of `everyField`.
 */
export function everyEdit(seeds: readonly Seed[], known: KnownValues, everyField: ReadonlySet<Seed>): Pair[] {
  const tried = new Set<string>();
  const pairs: Pair[] = [];
  for (const seed of seeds) {
    const { object } = seed;
    const edit = (place: Place, how: string, value: Json | undefined, isBothWays = false): void => {
      const name = `${everyField.has(seed) ? seed.label : seed.kind.kind} ${place.slot} ${how}`;
      const after = withValue(object, place.path, value) as JsonObject;
      if (tried.has(name) || jsonEquals(after, object) || FIXED.test(formatPath(place.path))) return;
      tried.add(name);
      const change = `${formatPath(place.path)} = ${value === undefined ? "nothing" : stringify(value)}`;
      pairs.push({ seed, before: object, after, changes: [change] });
      if (isBothWays) pairs.push({ seed, before: after, after: object, changes: [`undo ${change}`] });
    };
    for (const place of placesOf(object, seed.kind.schema)) {
      const { value, schema, path } = place;
      if (path.length > 0) {
        edit(place, "remove", undefined);
        edit(place, "empty", zeroOf(schema));
        if (typeof value === "object") edit(place, "null", null);
        if (isList(value)) edit(place, "reverse", value.toReversed());
        else for (const [index, other] of othersFor(place, known).entries()) edit(place, `change ${index}`, other);
      }
      for (const key of isObject(value) ? Object.keys(schema.properties ?? {}) : []) {
        const absent = isObject(value) && !Object.hasOwn(value, key) ? stepInto(place, key) : undefined;
        if (!absent || isHeader(absent.path)) continue;
        edit(absent, "add empty", zeroOf(absent.schema), typeof zeroOf(absent.schema) === "object");
        for (const [index, other] of othersFor(absent, known).entries())
          edit(absent, `add ${index}`, other, index === 0);
      }
    }
  }
  return pairs;
}

/** Up to three values of an enum, and else one. */
function othersFor({ value, schema, slot }: Place, known: KnownValues): Json[] {
  const usual = (known.get(slot) ?? schema.enum ?? []).filter((other) => !jsonEquals(other, value));
  const isEnum = usual.every((other) => typeof other === "string" && /^[A-Z]/.test(other));
  if (usual.length > 0) return usual.slice(0, isEnum ? 3 : 1);
  if (typeof value === "number") return [value + 1, value - 1];
  if (typeof value === "boolean") return [!value];
  if (typeof value === "string" && !schema.format) return [`${value}x`];
  const sample = SAMPLES[schema.format ?? ""] ?? SAMPLES[schema.type ?? ""];
  return sample === undefined ? [] : [sample];
}

/** Each seed in the place of every other of its kind. */
export function everySwap(seeds: readonly Seed[]): Pair[] {
  return seeds.flatMap((seed) =>
    seeds
      .filter((other) => other !== seed && other.kind === seed.kind)
      .slice(0, 14)
      .map((other) => ({
        seed,
        before: seed.object,
        after: { ...other.object, metadata: seed.object.metadata ?? null },
        changes: [`replace by ${other.label}`],
      })),
  );
}

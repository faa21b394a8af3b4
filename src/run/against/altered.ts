import { type JsonObject, jsonEquals } from "../../base/json.ts";
import { type Built, wholeGap } from "../../model/built.ts";
import type { Header } from "../../model/object.ts";
import type { UnitId } from "../../model/unit.ts";
import { unknownValue } from "../../model/unknown.ts";

/** The earlier form of each object that a change alters, by `alteredKey`. */
export type Altered = ReadonlyMap<string, JsonObject>;

interface Pair {
  readonly before: { readonly built: Built };
  readonly after: { readonly built: Built; readonly header: Header; readonly unit: { readonly id: UnitId } };
}

export function alteredKey(unit: UnitId, { groupKind, namespace, name }: Header): string {
  return JSON.stringify([unit, groupKind, namespace, name]);
}

export function alteredAmong(pairs: readonly Pair[]): Altered {
  const changed = pairs.filter(
    ({ before, after }) => !wholeGap(before.built) && !jsonEquals(before.built.value, after.built.value),
  );
  return new Map(
    changed.map(({ before, after }) => [alteredKey(after.unit.id, after.header), withoutSecrets(before.built.value)]),
  );
}

/** A digest of the form reaches the cache. */
function withoutSecrets(object: JsonObject): JsonObject {
  if (object.kind !== "Secret") return object;
  const { stringData: _, ...rest } = object;
  return { ...rest, data: unknownValue(), metadata: unknownValue() };
}

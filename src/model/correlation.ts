import { child, identityOf, isList, isObject, type Json, type Path } from "../base/json.ts";
import { propertyOf, type Schema, schemaBelow } from "./schema.ts";

/** What stood, before an update, at one place of a custom resource. */
export interface Earlier {
  /** Absent where the server finds no counterpart: for a new field, and for any item of a list that is not a map. */
  readonly value?: Json;
  /** It is as it was or, with no counterpart, the nearest value above it that has one is. */
  readonly isUnchanged: boolean;
}

/** Tells the items of a map list apart, as the server does. A key that is left out has its default. */
export function itemKey(item: Json | undefined, list: Schema): string {
  const keyOf = (name: string): Json => {
    const fallback = list.items?.title && name === "protocol" ? "TCP" : propertyOf(list.items ?? {}, name)?.default;
    return child(item, name) ?? fallback ?? null;
  };
  return identityOf((list["x-kubernetes-list-map-keys"] ?? []).map(keyOf));
}

/** Pairs the places of a value with those of the one that it replaces. */
export function correlate(old: Json, value: Json, root: Schema): (path: Path) => Earlier {
  const indexes = new Map<readonly Json[], Map<string, Json>>();
  const verdicts = new Map<Json | undefined, Map<Json | undefined, boolean>>();

  function counterpart(
    before: Json | undefined,
    after: Json | undefined,
    schema: Schema,
    step: string | number,
  ): Json | undefined {
    if (typeof step === "string") return child(before, step);
    if (!isList(before) || schema["x-kubernetes-list-type"] !== "map") return undefined;
    const index = indexes.get(before) ?? new Map(before.map((item) => [itemKey(item, schema), item]));
    indexes.set(before, index);
    return index.get(itemKey(child(after, step), schema));
  }

  /** The order of a map list does not count. */
  function isSame(before: Json | undefined, after: Json | undefined, schema: Schema): boolean {
    if (before === after || typeof before !== "object" || typeof after !== "object") return before === after;
    const known = verdicts.get(after)?.get(before);
    if (known !== undefined) return known;
    const [steps, earlier] = [stepsOf(after), stepsOf(before)];
    const isOrdered = isList(after) && schema["x-kubernetes-list-type"] !== "map";
    const matches = (step: string | number): boolean =>
      isSame(
        isOrdered ? child(before, step) : counterpart(before, after, schema, step),
        child(after, step),
        schemaAt(schema, step),
      );
    const verdict = isList(before) === isList(after) && steps.length === earlier.length && steps.every(matches);
    verdicts.set(after, new Map([[before, verdict]]));
    return verdict;
  }

  return (path) => {
    let [before, after, schema]: [Json, Json | undefined, Schema] = [old, value, root];
    for (const step of path) {
      const next = counterpart(before, after, schema, step);
      if (next === undefined) return { isUnchanged: isSame(before, after, schema) };
      [before, after, schema] = [next, child(after, step), schemaAt(schema, step)];
    }
    return { value: before, isUnchanged: isSame(before, after, schema) };
  };
}

function stepsOf(value: Json): (string | number)[] {
  return isList(value) ? [...value.keys()] : isObject(value) ? Object.keys(value) : [];
}

/** The schema one step down, or one that allows anything. */
export function schemaAt(schema: Schema, step: string | number): Schema {
  return schemaBelow(schema, step) ?? {};
}

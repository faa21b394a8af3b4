import { child, isList, isObject, type Json, jsonEquals, type Path, valueAt } from "../../base/json.ts";
import { below } from "../../build/overrides.ts";
import { parameterPath, withValueAt } from "../../charts/parameters.ts";
import type { Location } from "../../model/finding.ts";
import type { Release } from "../../model/release.ts";
import type { Tree } from "../../model/tree.ts";
import { objectsIn } from "../../yaml/objects.ts";

/** Some of a release's values, and where each is written. */
export interface Layer {
  readonly values: Json;
  readonly locate: (path: Path) => Location | undefined;
}

/** The strongest first. */
export function layersOf(
  tree: Tree,
  { values = [], parameters = [] }: Omit<Release, "folder">,
  defaults?: string,
): Layer[] {
  const ofFile = (file: string): Layer[] =>
    objectsIn(tree, file)
      .slice(0, 1)
      .map(({ id, value }) => ({ values: value, locate: (path) => ({ object: id, path }) }));
  const given = values.flatMap((source) =>
    "file" in source
      ? ofFile(source.file)
      : { values: source.inline, locate: source.locate ?? ((path: Path) => below(source.at, ...path)) },
  );
  const set = parameters.map(({ name, value, at }) => ({
    values: withValueAt({}, parameterPath(name) ?? [], value),
    locate: () => at,
  }));
  return [...(defaults ? ofFile(defaults) : []), ...given, ...set].reverse();
}

/** Where the first of these values is set, that is set at all. */
export function placeOfValue(layers: readonly Layer[], paths: readonly Path[]): Location | undefined {
  for (const layer of layers) {
    const path = paths.find((other) => valueAt(layer.values, other) !== undefined);
    if (path) return layer.locate(path);
  }
  return undefined;
}

/**
 * Where a field of the output came from. `named` are the values that its line in the template reads. Failing those, it
 * is the one value that is equal, and lies under the same key.
 */
export function sourceOfField(
  layers: readonly Layer[],
  object: Json,
  path: Path,
  named: readonly Path[],
): Location | undefined {
  const field = valueAt(object, path);
  const isField = (value: Json | undefined): boolean =>
    typeof value === "object" || typeof field === "object" ? jsonEquals(value, field) : String(value) === String(field);
  for (const layer of field === undefined ? [] : layers) {
    const exact = named.find((other) => isField(valueAt(layer.values, other)));
    const found = exact ? [exact] : likeliest(pathsTo(layer.values, path.at(-1), isField), path);
    if (found[0]) return found.length === 1 ? layer.locate(found[0]) : undefined;
  }
  // A field that is missing, or is made of several values.
  return (
    placeOfValue(layers, named) ??
    (field === undefined && path.length > 2 ? sourceOfField(layers, object, path.slice(0, -1), []) : undefined)
  );
}

function pathsTo(
  holder: Json | undefined,
  key: Path[number] | undefined,
  fits: (value: Json | undefined) => boolean,
  path: Path = [],
): Path[] {
  const steps = isList(holder) ? [...holder.keys()] : isObject(holder) ? Object.keys(holder) : [];
  return steps.flatMap((step) => {
    const isSameKey = typeof key === "number" ? typeof step === "number" : step === key;
    const inner = child(holder, step);
    return isSameKey && fits(inner) ? [[...path, step]] : pathsTo(inner, key, fits, [...path, step]);
  });
}

function likeliest(found: readonly Path[], path: Path): Path[] {
  const likeness = found.map((other) => {
    let count = 0;
    while (count < other.length && other.at(-1 - count) === path.at(-1 - count)) count++;
    return count;
  });
  const best = likeness.reduce((a, b) => Math.max(a, b), 0);
  return found.filter((_other, index) => likeness[index] === best);
}

import { child, isList, isObject, type Json, jsonEquals, type Path, valueAt } from "../../base/json.ts";
import type { MergedValues } from "../../build/helm/layers.ts";
import type { Location } from "../../model/finding.ts";
import { asWritten } from "../../model/unknown.ts";

type Step = Path[number] | undefined;

/** Where one of these values is written: by the release sooner than in the chart's defaults. */
export function placeOfValue(values: MergedValues, paths: readonly Path[]): Location | undefined {
  const [path] = preferringGiven(values, paths);
  return path && values.writerOf(path)?.locate(path);
}

/**
 * Where a field of the output came from. `named` are the values that its line in the template reads. Failing those, it
 * is the one value that is equal, and whose path ends the most like its own.
 */
export function sourceOfField(
  values: MergedValues,
  object: Json,
  path: Path,
  named: readonly Path[],
): Location | undefined {
  const field = valueAt(object, path);
  if (field === undefined) return path.length > 2 ? sourceOfField(values, object, path.slice(0, -1), []) : undefined;
  const isField = (value: Json | undefined): boolean =>
    typeof value === "object" || typeof field === "object"
      ? jsonEquals(value, field)
      : asWritten(String(value)) === String(field);
  const exact = named.filter((other) => isField(valueAt(values.written, other)));
  const equal = pathsTo(values.written, isField);
  // Charts rename values, but a word is seldom the same by chance.
  const isTelling = typeof field === "string" && field.length > 3;
  const near = equal.filter((other) => isTelling || isSameStep(other.at(-1), path.at(-1)));
  const alike = exact.length > 0 ? exact : likeliest(preferringGiven(values, near), path);
  return placeOfValue(values, alike.length === 1 ? alike : named);
}

function preferringGiven(values: MergedValues, paths: readonly Path[]): Path[] {
  const written = paths.filter((path) => values.writerOf(path));
  const given = written.filter((path) => values.writerOf(path)?.origin !== "defaults");
  return given.length > 0 ? given : written;
}

function isSameStep(a: Step, b: Step): boolean {
  return a === b || (typeof a === "number" && typeof b === "number");
}

function pathsTo(holder: Json | undefined, fits: (value: Json | undefined) => boolean, path: Path = []): Path[] {
  const steps = isList(holder) ? [...holder.keys()] : isObject(holder) ? Object.keys(holder) : [];
  return steps.flatMap((step) => {
    const inner = child(holder, step);
    return fits(inner) ? [[...path, step]] : pathsTo(inner, fits, [...path, step]);
  });
}

function likeliest(found: readonly Path[], path: Path): Path[] {
  const likeness = found.map((other) => {
    let count = 0;
    while (count < other.length && isSameStep(other.at(-1 - count), path.at(-1 - count))) count++;
    return count;
  });
  const best = likeness.reduce((a, b) => Math.max(a, b), 0);
  return found.filter((_other, index) => likeness[index] === best);
}

import { type Path, valueAt } from "../../base/json.ts";
import { withValue } from "../../base/json-edit.ts";
import { type Built, revise, type Writer } from "../../model/built.ts";

/**
 * Fields that hold one and the same value. kustomize puts a single YAML node wherever it adds a label or an annotation
 * to an object, so a later patch of a pod's label changes the selector too. A JSON patch writes all anew, and ends that.
 */
export type Tie = readonly Path[];

/** Carries an object's last change over to the fields that are tied to those that it set. */
export function followTies(object: Built, ties: readonly Tie[]): { built: Built; ties: readonly Tie[] } {
  const before = object.previous?.value;
  let built = object;
  const left = ties.map((tie) => {
    const paths = tie.filter((path) => valueAt(object.value, path) !== undefined);
    const source = paths.findLast((path) => valueAt(object.value, path) !== valueAt(before, path));
    if (!source) return paths;
    const text = valueAt(object.value, source);
    const stale = paths.filter((path) => valueAt(object.value, path) !== text);
    const value = stale.reduce((whole, path) => withValue(whole, path, text), built.value);
    const writer: Writer = (_, part) => object.writer?.(source, part);
    built = revise(built, value, writer, object.adds);
    return paths;
  });
  return { built, ties: left.filter((tie) => tie.length > 1) };
}

import { child, isList, isObject, type Json, jsonEquals, type Path, valueAt } from "../base/json.ts";
import { type Built, formsOf, type Writing } from "./built.ts";
import { asWritten } from "./unknown.ts";

/** Who wrote one field of a built object. */
export interface Trace {
  readonly at: Writing;
  /** Later changes that added to its value, or changed something beneath it. The last one first. */
  readonly changes: readonly Writing[];
  /** What is sent is not the value that stands at `at`. */
  readonly isAltered: boolean;
}

/** The fields that tell the items of Kubernetes' lists apart. */
const ITEM_KEYS = ["mountPath", "devicePath", "containerPort", "port", "name", "topologyKey", "ip", "key", "type"];

/** A field that is absent belongs to whoever removed it, or else to whoever wrote the nearest thing above it. */
export function trace(object: Built, path: Path, part?: "key" | "value"): Trace {
  const changes: Writing[] = [];
  let isAltered = false;
  let here = path;
  for (const { value, id, previous, writer, adds } of formsOf(object)) {
    if (!previous) {
      const at = writer ? writer(here, part) : { object: id, path: here, part, isVerbatim: true };
      return { at: at ?? { object: id, path: [] }, changes, isAltered };
    }
    const before = pathBefore(here, value, previous.value);
    const effect = before ? effectOn(valueAt(previous.value, before), valueAt(value, here), part) : "writes";
    const at = effect && here.length > 0 ? writer?.(here, part) : undefined;
    if (at && (!before || (effect === "writes" && !adds))) return { at, changes, isAltered };
    if (at) changes.push(at);
    isAltered ||= effect === "writes";
    here = before ?? here;
  }
  throw new Error("an object has no first form");
}

function effectOn(before: Json | undefined, after: Json | undefined, part?: string): "writes" | "alters" | undefined {
  if (before === after) return undefined;
  if (before === undefined || after === undefined) return "writes";
  if (part === "key" || jsonEquals(before, after)) return undefined;
  const isSameShape = (isList(before) && isList(after)) || (isObject(before) && isObject(after));
  return isSameShape ? "alters" : "writes";
}

/** The same place in an earlier form. Nothing when the change made the field, or the nearest thing above it. */
export function pathBefore(path: Path, now: Json, then: Json): Path | undefined {
  const steps: (string | number)[] = [];
  let [after, before]: (Json | undefined)[] = [now, then];
  for (const step of path) {
    if (after === before || child(after, step) === undefined) return [...steps, ...path.slice(steps.length)];
    const earlier = typeof step === "number" ? indexBefore(step, after, before) : keyBefore(step, before);
    if (earlier === undefined) return undefined;
    steps.push(earlier);
    [after, before] = [child(after, step), child(before, earlier)];
  }
  return steps;
}

function keyBefore(key: string, before: Json | undefined): string | undefined {
  return [key, asWritten(key)].find((name) => child(before, name) !== undefined);
}

/** Patches add, remove and reorder items, so an item is known by its identity, else by its key, else by its place. */
function indexBefore(index: number, after: Json | undefined, before: Json | undefined): number | undefined {
  if (!isList(after) || !isList(before)) return undefined;
  const item = after[index];
  if (jsonEquals(before[index], item)) return index;
  const same = before.findIndex((other) => jsonEquals(other, item));
  if (same >= 0) return same;
  const kept = new Set(after);
  const left = [...before.keys()].filter((place) => !kept.has(before[place] ?? null));
  const key = ITEM_KEYS.find((name) => child(item, name) !== undefined);
  const twins =
    key === undefined ? [] : left.filter((place) => jsonEquals(child(before[place], key), child(item, key)));
  if (twins.length > 0) return twins.includes(index) ? index : twins[0];
  return after.length === before.length && left.includes(index) ? index : undefined;
}

import { child, isList, isObject, type Json, jsonEquals, type Path, stringAt } from "../base/json.ts";
import { withValue } from "../base/json-edit.ts";
import { pointerKeys } from "../base/pointer.ts";

export const OPERATIONS = ["add", "remove", "replace", "move", "copy", "test"];

type Pointer = "path" | "from";

/** Why an operation fails. `field` is the operation's own. */
export type OperationFault =
  | { readonly cause: "unknown-operation"; readonly field: "op" }
  | { readonly cause: "no-pointer"; readonly field: Pointer }
  | { readonly cause: "test-failed" | "not-a-collection"; readonly field: "value" }
  /** The pointer leads as far as `reached`, which has nothing for the first of `rest`. */
  | { readonly cause: "missing"; readonly field: Pointer; readonly reached: Path; readonly rest: readonly string[] };

export interface Applied {
  readonly value: Json;
  /** The place that it wrote, removed or tested. */
  readonly path: Path;
  /** What it put there. */
  readonly written?: Json;
}

/** The map or list that holds what a pointer names, and the last key of the pointer. */
interface Spot {
  readonly parent: Json;
  readonly path: Path;
  readonly key: string;
  readonly field: Pointer;
}

/**
 * One operation of RFC 6902, as kustomize's library departs from it: `replace` also adds a key, an index may count from
 * the end, a missing key reads as null, and whatever stands before a pointer's first `/` is ignored.
 */
export function applyOperation(document: Json, operation: Json): Applied | OperationFault {
  const op = stringAt(operation, "op") ?? "";
  const given = child(operation, "value") ?? null;
  if (!OPERATIONS.includes(op)) return { cause: "unknown-operation", field: "op" };
  if (op === "move" || op === "copy") return transfer(document, operation, op === "move");
  if (child(operation, "path") === "" && op === "test") return tested(document, [], document, given);
  if (child(operation, "path") === "" && op === "replace") {
    const isCollection = isObject(given) || isList(given);
    return isCollection ? { value: given, path: [], written: given } : { cause: "not-a-collection", field: "value" };
  }
  const spot = spotOf(document, operation, "path");
  if ("cause" in spot) return spot;
  if (op === "add") return added(document, spot, given);
  const step = stepTo(spot.parent, spot.key);
  if (step === undefined || (op === "remove" && child(spot.parent, step) === undefined)) return missing(spot);
  const path = [...spot.path, step];
  if (op === "test") return tested(document, path, child(spot.parent, step) ?? null, given);
  const written = op === "replace" ? given : undefined;
  return { value: withValue(document, path, written), path, written };
}

function tested(value: Json, path: Path, actual: Json, wanted: Json): Applied | OperationFault {
  return jsonEquals(actual, wanted) ? { value, path } : { cause: "test-failed", field: "value" };
}

function transfer(document: Json, operation: Json, removes: boolean): Applied | OperationFault {
  const from = spotOf(document, operation, "from");
  if ("cause" in from) return from;
  const step = stepTo(from.parent, from.key);
  const value = step === undefined ? undefined : child(from.parent, step);
  if (step === undefined || (removes && value === undefined)) return missing(from);
  const rest = removes ? withValue(document, [...from.path, step], undefined) : document;
  const to = spotOf(rest, operation, "path");
  return "cause" in to ? to : added(rest, to, value ?? null);
}

function added(document: Json, spot: Spot, written: Json): Applied | OperationFault {
  const { parent, path, key } = spot;
  if (!isList(parent)) return { value: withValue(document, [...path, key], written), path: [...path, key], written };
  const index = key === "-" ? parent.length : indexIn(parent.length + 1, key);
  if (index === undefined) return missing(spot);
  return { value: withValue(document, path, parent.toSpliced(index, 0, written)), path: [...path, index], written };
}

function missing({ field, path, key }: Spot): OperationFault {
  return { cause: "missing", field, reached: path, rest: [key] };
}

function spotOf(document: Json, operation: Json, field: Pointer): Spot | OperationFault {
  const keys = pointerKeys(stringAt(operation, field) ?? "");
  const key = keys.at(-1);
  if (key === undefined) return { cause: "no-pointer", field };
  const path: (string | number)[] = [];
  let parent = document;
  for (const [index, name] of keys.slice(0, -1).entries()) {
    const step = stepTo(parent, name);
    const next = step === undefined ? undefined : child(parent, step);
    if (step === undefined || !(isObject(next) || isList(next))) {
      return { cause: "missing", field, reached: path, rest: keys.slice(index) };
    }
    path.push(step);
    parent = next;
  }
  return { parent, path, key, field };
}

function stepTo(parent: Json, key: string): string | number | undefined {
  return isList(parent) ? indexIn(parent.length, key) : key;
}

function indexIn(length: number, key: string): number | undefined {
  const index = /^[-+]?\d+$/.test(key) ? Number(key) : Number.NaN;
  return index >= -length && index < length ? (index + length) % length : undefined;
}

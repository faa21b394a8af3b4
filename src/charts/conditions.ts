import { child, isList, isObject, type Json, type JsonObject, type Path } from "../base/json.ts";
import { isUnknown } from "../model/unknown.ts";
import { isTruthy } from "../template/values.ts";
import type { Condition, ValuesPath } from "./analysis-types.ts";

export function not(condition: Condition): Condition {
  if (condition === null) return null;
  if (typeof condition === "boolean") return !condition;
  return "not" in condition ? condition.not : { not: condition };
}

/** The conditions that must each hold for this one to. */
export function clausesOf(condition: Condition): readonly Condition[] {
  if (condition === true) return [];
  return condition && "all" in condition ? condition.all : [condition];
}

const MOST_CLAUSES = 40;
const sizeOf = (condition: Condition): number => {
  if (condition === null || typeof condition === "boolean" || "at" in condition) return 1;
  return "not" in condition
    ? sizeOf(condition.not)
    : condition.all.reduce<number>((sum, part) => sum + sizeOf(part), 0);
};

export function all(conditions: readonly Condition[]): Condition {
  const clauses = [...new Set(conditions.flatMap(clausesOf))];
  if (clauses.includes(false)) return false;
  if (clauses.length <= 1) return clauses.length === 0 || (clauses[0] ?? null);
  return sizeOf({ all: clauses }) > MOST_CLAUSES ? null : { all: clauses };
}

export const any = (conditions: readonly Condition[]): Condition => not(all(conditions.map(not)));

/** Go's name for the kind of a value that was read from YAML. */
export function kindOf(value: Json | undefined): string {
  if (value === undefined || value === null) return "invalid";
  if (typeof value === "object") return isList(value) ? "slice" : "map";
  if (typeof value === "string") return "string";
  return typeof value === "boolean" ? "bool" : "float64";
}

/** One of the values that a `ValuesPath` stands for. */
export interface Instance {
  readonly of: ValuesPath;
  readonly path: Path;
}

/** A `range` that the instance is inside of is at the instance's own key. Any other is at no known key. */
function lookUp(values: JsonObject, at: ValuesPath, instance: Instance): { value: Json | undefined } | undefined {
  let value: Json | undefined = values;
  let isOnTheWay = true;
  for (const [index, written] of at.entries()) {
    isOnTheWay &&= instance.of[index] === written;
    const step = isOnTheWay ? instance.path[index] : written;
    if (step === null || step === undefined) return undefined;
    const next = child(value, step);
    if (isUnknown(next) || (next === undefined && isObject(value) && Object.keys(value).some(isUnknown)))
      return undefined;
    value = next;
  }
  return { value };
}

/** Null when it cannot be known. */
export function holds(condition: Condition, values: JsonObject, instance: Instance): boolean | null {
  if (condition === null || typeof condition === "boolean") return condition;
  if ("not" in condition) {
    const inner = holds(condition.not, values, instance);
    return inner === null ? null : !inner;
  }
  if ("all" in condition) {
    const parts = condition.all.map((part) => holds(part, values, instance));
    return parts.includes(false) ? false : parts.includes(null) ? null : true;
  }
  const found = lookUp(values, condition.at, instance);
  if (!found) return null;
  if ("to" in condition)
    return condition.to === (condition.is === "kind" ? kindOf(found.value) : (found.value ?? null));
  return condition.is === "present" ? found.value !== undefined : isTruthy(found.value);
}

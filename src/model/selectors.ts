import { child, isList, isObject, type Json, listAt, stringAt } from "../base/json.ts";
import { holdsUnknown, isUnknown } from "./unknown.ts";

/** An unknown key stands for any labels at all. */
export type Labels = Readonly<Record<string, string>>;

export interface Requirement {
  readonly key: string;
  /** Absent: any value. */
  readonly values?: readonly string[];
  readonly negated?: boolean;
}

/** Holds no unknown value. With no requirement it selects everything. */
export type Selector = readonly Requirement[];

export function labelsOf(labels: Json | undefined): Labels {
  if (typeof labels === "string") return isUnknown(labels) ? { [labels]: labels } : {};
  return isObject(labels) ? (labels as Labels) : {};
}

/** A selector that is a plain map, as a Service's is. Undefined when it cannot be judged. */
export function mapSelector(map: Json | undefined): Selector | undefined {
  if (!isObject(map) || holdsUnknown(map)) return undefined;
  return Object.entries(map).map(([key, value]) => ({ key, values: [String(value ?? "")] }));
}

/** A selector of `matchLabels` and `matchExpressions`. Undefined when it cannot be judged. */
export function labelSelector(selector: Json | undefined): Selector | undefined {
  if (!isObject(selector) || holdsUnknown(selector)) return undefined;
  if (Object.keys(selector).some((key) => key !== "matchLabels" && key !== "matchExpressions")) return undefined;
  const labels = mapSelector(selector.matchLabels ?? {});
  const expressions = listAt(selector, "matchExpressions").map(requirementOf);
  return labels && expressions.every((found) => found !== undefined) ? [...labels, ...expressions] : undefined;
}

function requirementOf(expression: Json): Requirement | undefined {
  const key = stringAt(expression, "key");
  const operator = stringAt(expression, "operator");
  const values = child(expression, "values");
  if (!key) return undefined;
  if (operator === "Exists" || operator === "DoesNotExist") return { key, negated: operator !== "Exists" };
  if ((operator !== "In" && operator !== "NotIn") || !isList(values)) return undefined;
  return { key, values: values.map(String), negated: operator === "NotIn" };
}

export function isOpen(labels: Labels): boolean {
  return Object.keys(labels).some(isUnknown);
}

/** Undefined when the answer rests on an unknown value. */
export function meets(labels: Labels, { key, values, negated = false }: Requirement): boolean | undefined {
  if (!Object.hasOwn(labels, key)) return isOpen(labels) ? undefined : negated;
  const value = labels[key] ?? "";
  if (!values) return !negated;
  return isUnknown(value) ? undefined : values.includes(value) !== negated;
}

/** False only when it is sure that a selector of `matchLabels` and `matchExpressions` leaves these labels out. */
export function maySelect(selector: Json, labels: Json): boolean {
  const written = child(selector, "matchLabels");
  const pairs = Object.entries(isObject(written) ? written : {}).map(
    ([key, value]): Json => ({ key, operator: "In", values: [value] }),
  );
  return [...pairs, ...listAt(selector, "matchExpressions")].every((expression) => {
    const requirement = holdsUnknown(expression) ? undefined : requirementOf(expression);
    return !requirement || meets(labelsOf(labels), requirement) !== false;
  });
}

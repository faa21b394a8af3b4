import { containersOf, podTemplateOf } from "../api/workloads.ts";
import { isList, type Json } from "../base/json.ts";
import type { Field } from "../model/field.ts";
import type { Guards, Patterns } from "./entry.ts";

const EVERY = Symbol("every item or value");
type Step = string | number | typeof EVERY;

const STEP = /(?:^|(?<!^)\.)([^.[\]"\s]+)|\[(\d+|\*)\]|\["([^"]*)"\]/gy;
const parsed = new Map<string, readonly Step[] | undefined>();

/** Reads `spec.ports[*].name` or `metadata.labels["a.io/b"]`. Undefined when it is no path. */
export function parsePath(path: string): readonly Step[] | undefined {
  if (!parsed.has(path)) {
    const matches = [...path.matchAll(STEP)];
    const steps = matches.map(([, word, index, key]) => word ?? key ?? (index === "*" ? EVERY : Number(index)));
    parsed.set(path, path !== "" && matches.map(([text]) => text).join("") === path ? steps : undefined);
  }
  return parsed.get(path);
}

export const PATH_ROOTS: Readonly<Record<string, (object: Field<Json>) => Field<unknown>[]>> = {
  $pod: (object) => [podTemplateOf(object)],
  $containers: containersOf,
};

/** The fields at a path that are there, or unknown. */
export function fieldsAt(path: string, object: Field<Json>, self: Field<Json> = object): Field<Json>[] {
  const steps = parsePath(path) ?? [];
  const [first] = steps;
  const root = typeof first === "string" && Object.hasOwn(PATH_ROOTS, first) ? PATH_ROOTS[first] : undefined;
  if (first === "self") return follow([self], steps.slice(1));
  return root ? follow(root(object) as Field<Json>[], steps.slice(1)) : follow([object], steps);
}

export function follow(from: Field<Json>[], steps: readonly Step[]): Field<Json>[] {
  const found: Field<Json>[] = [];
  const visit = (field: Field<Json>, depth: number): void => {
    if (field.absent) return;
    const step = steps[depth];
    if (step === undefined || field.unknown) found.push(field);
    else if (typeof step === "string") visit(field.get(step), depth + 1);
    else for (const member of membersOf(field, step)) visit(member, depth + 1);
  };
  for (const field of from) visit(field, 0);
  return found;
}

function membersOf(field: Field<Json>, step: Exclude<Step, string>): Field<Json>[] {
  const items = (field as Field<readonly Json[]>).items();
  if (step !== EVERY) return items.slice(step, step + 1);
  return isList(field.raw) ? items : (field as Field<Record<string, Json>>).entries().map(({ value }) => value);
}

/** An unknown value neither meets `match` nor gets past `unless`: nothing may rest on it. */
export function passes({ match, unless }: Guards, object: Field<Json>, self: Field<Json>): boolean {
  for (const path in match) {
    if (!fieldsAt(path, object, self).some((field) => fits(field, match[path]))) return false;
  }
  for (const path in unless) {
    if (fieldsAt(path, object, self).some((field) => field.unknown || fits(field, unless[path]))) return false;
  }
  return true;
}

function fits({ value }: Field<Json>, wanted: Patterns[string] | undefined): boolean {
  const fitsOne = (pattern: unknown): boolean => {
    if (typeof pattern !== "string" || !pattern.includes("*")) return value === pattern;
    return typeof value === "string" ? fitsGlob(value, pattern) : pattern === "*";
  };
  return value !== undefined && (isList(wanted) ? wanted.some(fitsOne) : fitsOne(wanted));
}

/** Never backtracks, so no pattern can make it slow. */
function fitsGlob(text: string, pattern: string): boolean {
  const [head = "", ...middle] = pattern.split("*");
  const tail = middle.pop() ?? "";
  let from = head.length;
  for (const part of middle) {
    const found = text.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return text.startsWith(head) && text.endsWith(tail) && from <= text.length - tail.length;
}

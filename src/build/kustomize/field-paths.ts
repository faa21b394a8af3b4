import { child, isList, isObject, type Json, listAt, type Path } from "../../base/json.ts";
import { withItems, withKey } from "../../base/json-edit.ts";
import { compileRegex } from "../../base/regex.ts";
import { quoted } from "../../base/text.ts";
import { Misfit, splitPath } from "./field-specs.ts";
import { textOf } from "./identity.ts";

/** The steps of a `fieldPath`: keys, indexes, `*` and `[key=value]`. Brackets also hold a key that has dots. */
export function stepsOf(fieldPath: string): string[] {
  const steps: string[] = [];
  const parts = splitPath(fieldPath, ".");
  for (let at = 0; at < parts.length; at++) {
    let step = parts[at] ?? "";
    const isOpen = (): boolean => step.startsWith("[") && !step.endsWith("]");
    const wasOpen = isOpen();
    while (isOpen() && at + 1 < parts.length) step += `.${parts[++at]}`;
    steps.push(wasOpen && !step.includes("=") ? step.replace(/^[[\]]+|[[\]]+$/g, "") : step);
  }
  return steps;
}

function isIndex(step: string): boolean {
  return /^\+?\d+$/.test(step);
}

function isFilter(step: string): boolean {
  return step.startsWith("[") && step.endsWith("]");
}

function filterOf(step: string): { key: string; wanted: string } | undefined {
  const [, key, wanted] = /^\[([^=]*)=(.*)\]$/s.exec(step) ?? [];
  return key === undefined || wanted === undefined ? undefined : { key, wanted };
}

/** The one field that a source's path leads to. A filter must equal an item's value, and `-` is the last item. */
export function lookUp(object: Json, steps: readonly string[]): { value: Json; path: Path } | undefined {
  let value = object;
  const path: (string | number)[] = [];
  for (const step of steps.map((one) => one.trim()).filter(Boolean)) {
    const key = isFilter(step) || step === "-" ? placeIn(listAt(value), step) : isIndex(step) ? Number(step) : step;
    const next = step === "*" ? undefined : child(value, key);
    if (next === undefined) return undefined;
    value = next;
    path.push(key);
  }
  return { value, path };
}

function placeIn(list: readonly Json[], step: string): number {
  if (step === "-") return list.length - 1;
  const filter = filterOf(step);
  return list.findIndex((item) => {
    const field = filter?.key ? child(item, filter.key) : item;
    return field !== undefined && textOf(field) === filter?.wanted;
  });
}

/** A change at every field that a target's path leads to. */
export interface PathEdit {
  readonly creates: boolean;
  /** `value` is undefined for a field that is being created. */
  apply(value: Json | undefined, path: Path): Json;
  /** The path leads on into a string or a null, which kustomize reads as YAML. Nothing when it has no such field. */
  enter(text: string | null, rest: readonly string[], path: Path): string | null | undefined;
}

/** Nothing when the path leads to no field. Here a filter is a regular expression that matches anywhere in a value. */
export function editPath(object: Json, steps: readonly string[], edit: PathEdit): Json | undefined {
  let count = 0;

  function visit(value: Json | undefined, depth: number, path: Path): Json | undefined {
    const step = steps[depth];
    if (step === undefined) {
      count++;
      return edit.apply(value, path);
    }
    if (typeof value === "string" || value === null) {
      const text = edit.enter(value, steps.slice(depth), path);
      if (text !== undefined) count++;
      return text ?? value;
    }

    if (isIndex(step) || isFilter(step) || step === "*") {
      const list = value ?? [];
      if (!isList(list)) throw new Misfit(path, "is not a list");
      return inList(list, step, (item, index) => visit(item, depth + 1, [...path, index]) ?? null, path);
    }
    const map = value ?? {};
    if (!isObject(map)) throw new Misfit(path, "is not a map");
    const field = child(map, step);
    if (field === undefined && !edit.creates) return map;
    return withKey(map, step, visit(field, depth + 1, [...path, step]) ?? null);
  }

  function inList(
    list: readonly Json[],
    step: string,
    below: (item: Json | undefined, index: number) => Json,
    path: Path,
  ): readonly Json[] {
    if (step === "*") return withItems(list, below);
    if (isIndex(step)) {
      const index = Number(step);
      if (index === list.length && edit.creates) return [...list, below(undefined, index)];
      if (index >= list.length) throw new Misfit(path, `has no item ${index}`);
      return withItems(list, (item, place) => (place === index ? below(item, place) : item));
    }
    const filter = filterOf(step);
    const regex = filter && compileRegex(filter.wanted);
    if (!filter || !regex || "error" in regex) throw new Misfit(path, `cannot be searched with ${quoted(step)}`);
    const { key, wanted } = filter;
    const before = count;
    const result = withItems(list, (item, index) => {
      const field = key ? child(item, key) : item;
      return field !== undefined && regex.test(textOf(field)) ? below(item, index) : item;
    });
    if (count > before || !edit.creates) return result;
    return [...result, below(key ? { [key]: wanted } : undefined, result.length)];
  }

  const result = visit(object, 0, []);
  return count > 0 ? result : undefined;
}

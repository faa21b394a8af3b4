import { child, isList, isObject, type Json, type JsonObject, type Path } from "../../base/json.ts";
import { withItems, withKey } from "../../base/json-edit.ts";
import { quoted } from "../../base/text.ts";
import { isUnknown } from "../../model/unknown.ts";
import { type Gvk, isOfKind } from "./identity.ts";
import type { Setting } from "./setting.ts";

/** Where a transformer acts in the objects of a kind. Its path runs through every item of a list. */
export interface FieldSpec extends Gvk {
  readonly path: string;
  readonly steps: readonly string[];
  readonly creates: boolean;
  /** Absent for those that kustomize has built in. */
  readonly setting?: Setting;
}

/** A change at the end of a field spec's path. `path` holds only for the length of the call. */
export interface Edit {
  /** What a missing field starts as. Without it, nothing is created. */
  readonly blank?: Json;
  apply(value: Json, path: Path): Json;
}

/** An object lacks the form that a transformer needs, which fails the build. */
export class Misfit extends Error {
  readonly path: Path;

  /** `problem` follows the field's name, as in "must be a map". */
  constructor(path: Path, problem: string) {
    super(problem);
    this.path = [...path];
  }
}

/** A backslash keeps the delimiter after it in the step. */
export function splitPath(path: string, delimiter: "/" | "."): string[] {
  const steps = path.split(delimiter === "/" ? /(?<!\\)\// : /(?<!\\)\./);
  if (steps.length > 1 && steps[0] === "") steps.shift();
  return steps.map((step) => step.replaceAll(`\\${delimiter}`, delimiter));
}

export function fieldSpec({ group, version, kind }: Gvk, path: string, creates = false, setting?: Setting): FieldSpec {
  return { group, version, kind, path, steps: splitPath(path, "/"), creates, setting };
}

export function gvkOf(setting: Setting): Gvk {
  return { group: setting.at("group").text, version: setting.at("version").text, kind: setting.at("kind").text };
}

export function fieldSpecsOf(list: Setting): FieldSpec[] {
  return list.items().map((item) => fieldSpec(gvkOf(item), item.at("path").text, item.at("create").isTrue, item));
}

const EMPTY_MAP: JsonObject = {};
const NO_KEY = /^(?:[-+]?\d+|[-*]|\[.*\]|)$/;

export function editField(object: JsonObject, { steps, creates }: FieldSpec, edit: Edit): JsonObject {
  const path: (string | number)[] = [];
  const below = (step: string | number, value: Json, depth: number): Json => {
    path.push(step);
    const result = visit(value, depth);
    path.pop();
    return result;
  };
  function visit(value: Json, depth: number): Json {
    if (depth === steps.length) return edit.apply(value, path);
    if (value === null || isUnknown(value)) return value;
    if (isList(value)) return withItems(value, (item, index) => below(index, item, depth));
    if (!isObject(value)) throw new Misfit(path, "must be a map or a list");
    return visitMap(value, depth);
  }
  function visitMap(map: JsonObject, depth: number): JsonObject {
    const step = steps[depth] ?? "";
    const wantsList = step.endsWith("[]");
    const key = wantsList ? step.slice(0, -2) : step;
    if (NO_KEY.test(key)) {
      throw new Misfit(path, `has no ${quoted(key)}: the path of a field spec takes only keys`);
    }
    let field = child(map, key);
    if (wantsList) field = field === null ? [] : field;
    else if (creates && edit.blank !== undefined) field ??= depth === steps.length - 1 ? edit.blank : EMPTY_MAP;
    return field === undefined ? map : withKey(map, key, below(key, field, depth + 1));
  }
  return visitMap(object, 0);
}

export function editFields(object: JsonObject, id: Gvk, specs: readonly FieldSpec[], edit: Edit): JsonObject {
  let value = object;
  for (const spec of specs) if (isOfKind(id, spec)) value = editField(value, spec, edit);
  return value;
}

export function mustBeScalar(value: Json, path: Path): void {
  if (typeof value === "object" && value !== null) throw new Misfit(path, "must be a single value");
}

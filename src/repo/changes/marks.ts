import {
  child,
  isList,
  isObject,
  type Json,
  type JsonObject,
  jsonEquals,
  type Path,
  stringAt,
} from "../../base/json.ts";
import type { Move } from "../../model/history.ts";
import type { ChangeSource, Mark } from "../../model/patch-marks.ts";
import type { Change } from "../context.ts";
import { jsonPatch, splitPointer } from "./json-patch.ts";

/** The parts of an object that one change wrote, each with its place in the patch. */
export function marksOf(change: Change, before: JsonObject, after: JsonObject): Mark[] {
  // A patch need not say that it is for a Secret, so an excerpt of it would not be masked.
  if (!("source" in change) || !change.source || before.kind === "Secret") return [];
  const { source } = change;
  if (change.op === "merge") return mergeMarks(change.patch, before, after, source);
  if (change.op === "json-patch") return stepMarks(change.steps, before, source);
  const place = { ...source, path: [change.prefix ? "namePrefix" : "nameSuffix"] };
  return [{ path: ["metadata", "name"], place, adds: true }];
}

const ITEM_KEYS = ["containerPort", "port", "mountPath", "devicePath", "name", "ip", "topologyKey"];

function mergeMarks(patch: JsonObject, before: JsonObject, after: JsonObject, source: ChangeSource): Mark[] {
  const marks: Mark[] = [];
  const visit = (part: Json, old: Json | undefined, now: Json | undefined, from: Path, path: Path): void => {
    if (now === undefined || jsonEquals(old, now)) return;
    const isWhole = old === undefined || old === null || (isList(part) && jsonEquals(part, now));
    if (isWhole || typeof now !== "object") marks.push({ path, place: { ...source, path: from } });
    else if (isObject(part)) {
      for (const [key, value] of Object.entries(part)) {
        visit(value, child(old, key), child(now, key), [...from, key], [...path, key]);
      }
    } else if (isList(part) && isList(now)) {
      for (const [index, item] of part.entries()) {
        const key = ITEM_KEYS.find((name) => child(item, name) !== undefined);
        const at = key ? now.findIndex((other) => child(other, key) === child(item, key)) : index;
        visit(item, child(old, at), now[at], [...from, index], [...path, at]);
      }
    }
  };
  visit(patch, before, after, [], []);
  return marks;
}

function stepMarks(steps: readonly Json[], before: JsonObject, source: ChangeSource): Mark[] {
  let current = before;
  return steps.flatMap((step, index) => {
    current = jsonPatch(current, [step]);
    const op = stringAt(step, "op");
    const path = op === "add" || op === "replace" ? pathIn(current, splitPointer(stringAt(step, "path"))) : [];
    return path.length > 0 ? { path, place: { ...source, path: [index, "value"] }, keyAt: [index, "path"] } : [];
  });
}

/** Empty when the pointer leads nowhere. */
function pathIn(object: JsonObject, pointer: readonly string[]): Path {
  const path: (string | number)[] = [];
  let value: Json | undefined = object;
  for (const written of pointer) {
    const step: string | number = !isList(value) ? written : written === "-" ? value.length - 1 : Number(written);
    value = child(value, step);
    path.push(step);
  }
  return value === undefined ? [] : path;
}

/** A strategic merge puts the variables that it names first, and `$(NAME)` depends on their order. */
export function movesOf(part: Json | undefined, now: Json | undefined, path: Path = []): Move[] {
  if (isObject(part)) return Object.keys(part).flatMap((key) => movesOf(part[key], child(now, key), [...path, key]));
  if (!isList(part) || !isList(now)) return [];
  const byName = new Map(now.map((item, index) => [child(item, "name"), index]));
  const indexes = part.map((item) => byName.get(child(item, "name") ?? null) ?? -1);
  if (path.at(-1) === "env") return [{ list: path, indexes }];
  return indexes.flatMap((at, index) => movesOf(part[index], now[at], [...path, at]));
}

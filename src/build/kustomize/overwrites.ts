import {
  child,
  formatPath,
  isList,
  isObject,
  type Json,
  jsonEquals,
  type Path,
  stringAt,
  valueAt,
} from "../../base/json.ts";
import { listed, quoted } from "../../base/text.ts";
import { type Built, formsOf } from "../../model/built.ts";
import { type Location, reported } from "../../model/finding.ts";
import { describeObject, headerOf } from "../../model/object.ts";
import { trace } from "../../model/trace.ts";
import type { Site } from "./site.ts";

/** For a form that a patch with no `target` made, the patch's name and its kustomization. */
const makers = new WeakMap<Built, { readonly at: Location; readonly site: Site }>();
const MOST_NAMED = 3;

/** The paths of the single values that differ. */
function changesBetween(before: Json | undefined, after: Json | undefined, path: Path = []): Path[] {
  if (before === after) return [];
  if (after === null || typeof after !== "object") return [path];
  const steps = isList(after) ? [...after.keys()] : Object.keys(after);
  const lost = isList(before) ? [...before.keys()] : Object.keys(isObject(before) ? before : {});
  return [...new Set([...steps, ...lost])].flatMap((step) =>
    changesBetween(child(before, step), child(after, step), [...path, step]),
  );
}

/** A patch that was copied and not renamed shows as two patches of one object, of which only the later counts. */
export function noteNamedPatch(after: Built, at: Location, site: Site): void {
  for (const form of formsOf(after)) {
    const earlier = makers.get(form);
    if (earlier?.site !== site || !form.previous) continue;
    const written = changesBetween(form.previous.value, form.value);
    const isLost = (path: Path): boolean => !jsonEquals(valueAt(form.value, path), valueAt(after.value, path));
    const isSameShape = (path: Path): boolean => valueAt(after.value, path) !== undefined;
    if (written.length > 0 && written.every((path) => isLost(path) && isSameShape(path))) {
      site.report(
        reported("patch-ignored", "dropped", {
          at: earlier.at,
          severity: "warning",
          message: `a later patch of ${describeObject(headerOf(after.value))} overwrites all that this one changes`,
          help: "if it is meant for another object, correct its name; else remove it",
          related: [{ at, label: "the later patch" }],
        }),
      );
    }
    break;
  }
  makers.set(after, { at, site });
}

/** `add` on a map that is there does not merge into it. Who means to replace a map writes `replace`, or repeats its keys. */
export function noteOperation(before: Built, operation: Json, path: Path, at: Location, site: Site): void {
  const [held, offered] = [valueAt(before.value, path), child(operation, "value")];
  if (stringAt(operation, "op") !== "add" || typeof path.at(-1) !== "string" || !isObject(held) || !isObject(offered))
    return;
  const lost = Object.keys(held).filter((key) => !Object.hasOwn(offered, key));
  const isShared = /^(?:spec|metadata|annotations|labels|data|values)$/.test(String(path.at(-1)));
  if (lost[0] === undefined || !isShared) return;
  const names = [...lost.slice(0, MOST_NAMED).map(quoted), ...(lost.length > MOST_NAMED ? ["more"] : [])];
  site.report(
    reported("patch-replaces-map", "dropped", {
      at,
      severity: "warning",
      message: `this \`add\` replaces all of ${quoted(formatPath(path))}, which loses ${listed(names, "and")}`,
      help: "add each key by its own path or, if the rest is meant to go, write `op: replace`",
      related: [{ at: trace(before, [...path, lost[0]], "key").at, label: "lost" }],
    }),
  );
}

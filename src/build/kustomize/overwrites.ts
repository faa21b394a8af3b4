import { child, formatPath, isList, isObject, type Json, type Path, stringAt, valueAt } from "../../base/json.ts";
import { listed, quoted } from "../../base/text.ts";
import { type Built, formsOf } from "../../model/built.ts";
import { type Location, reported } from "../../model/finding.ts";
import { describeObject, headerOf } from "../../model/object.ts";
import { trace } from "../../model/trace.ts";
import type { Site } from "./site.ts";

/** For a form that a patch with no `target` made, the patch's name and its kustomization. */
const makers = new WeakMap<Built, { readonly where: () => Location | undefined; readonly site: Site }>();
const MOST_NAMED = 3;

/** Each single value with its field. A merge may reorder a list, so places in lists are left out. */
function leavesOf(value: Json | undefined, field = "", leaves = new Map<string, string>()): Map<string, string> {
  if (typeof value !== "object" || value === null) return leaves.set(`${field}=${value}`, field);
  for (const [key, item] of Object.entries(value)) leavesOf(item, isList(value) ? field : `${field}.${key}`, leaves);
  return leaves;
}

/** Whether a later form has none of the values that a change wrote, and other ones in the same fields. */
function isUndone(before: Json, changed: Json, later: Json): boolean {
  const [old, own, last] = [leavesOf(before), leavesOf(changed), leavesOf(later)];
  const written = [...own].filter(([leaf]) => !old.has(leaf));
  const [ownFields, lastFields] = [new Set(own.values()), new Set(last.values())];
  const removes = [...old.values()].some((field) => !ownFields.has(field) && !lastFields.has(field));
  return written.length > 0 && !removes && written.every(([leaf, field]) => !last.has(leaf) && lastFields.has(field));
}

/** A patch that was copied and not renamed shows as two patches of one object, of which only the later counts. */
export function noteNamedPatch(after: Built, where: () => Location | undefined, site: Site): void {
  for (const form of formsOf(after)) {
    const earlier = makers.get(form);
    if (earlier?.site !== site || !form.previous) continue;
    const [first, at] = isUndone(form.previous.value, form.value, after.value) ? [earlier.where(), where()] : [];
    if (first && at) {
      site.report(
        reported("patch-ignored", "dropped", {
          at: first,
          severity: "warning",
          message: `a later patch of ${describeObject(headerOf(after.value))} overwrites all that this one changes`,
          help: "if it is meant for another object, correct its name; else remove it",
          related: [{ at, label: "the later patch" }],
        }),
      );
    }
    break;
  }
  makers.set(after, { where, site });
}

/** `add` on a map that is there does not merge into it. Who means to replace a map writes `replace`, or repeats its keys. */
export function noteOperation(before: Built, operation: Json, path: Path, where: () => Location, site: Site): void {
  const [held, offered] = [valueAt(before.value, path), child(operation, "value")];
  if (stringAt(operation, "op") !== "add" || typeof path.at(-1) !== "string" || !isObject(held) || !isObject(offered))
    return;
  const lost = Object.keys(held).filter((key) => !Object.hasOwn(offered, key));
  const isShared = /^(?:spec|metadata|annotations|labels|data|values)$/.test(String(path.at(-1)));
  if (lost[0] === undefined || !isShared) return;
  const names = [...lost.slice(0, MOST_NAMED).map(quoted), ...(lost.length > MOST_NAMED ? ["more"] : [])];
  site.report(
    reported("patch-replaces-map", "dropped", {
      at: where(),
      severity: "warning",
      message: `this \`add\` replaces all of ${quoted(formatPath(path))}, which loses ${listed(names, "and")}`,
      help: "add each key by its own path or, if the rest is meant to go, write `op: replace`",
      related: [{ at: trace(before, [...path, lost[0]], "key").at, label: "lost" }],
    }),
  );
}

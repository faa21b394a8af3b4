import { child, isEmpty, isList, isObject, type Json, type JsonObject, type Path, valueAt } from "../../base/json.ts";
import { withValue } from "../../base/json-edit.ts";
import { nearest } from "../../base/spelling.ts";
import { listed, quoted } from "../../base/text.ts";
import { wholeGap } from "../../model/built.ts";
import { type Finding, type Location, type Related, reported } from "../../model/finding.ts";
import { trace } from "../../model/trace.ts";
import type { Loss } from "../../patch/losses.ts";
import { DIRECTIVES, type MergeFault, strategicMerge } from "../../patch/merge.ts";
import { timestampOf } from "../../yaml/dates.ts";
import { ANNOTATIONS } from "./annotations.ts";
import { describe } from "./identity.ts";
import { changed, type Resource, remembered, resourceOf } from "./resource.ts";
import type { Written } from "./resources-objects.ts";
import { type Speller, withTextIn, writtenScalar } from "./resources-scalars.ts";
import type { Site } from "./site.ts";

export interface MergePatch extends Written {
  readonly allowsNameChange?: boolean;
  readonly allowsKindChange?: boolean;
}

/**
 * A patch as kustomize copies it for a `target`, and for `patchesStrategicMerge`: its labels and annotations become the
 * text that was written, so a null no longer removes one.
 */
export function copiedPatch(patch: MergePatch, site: Site): MergePatch {
  let { value } = patch;
  for (const field of ["labels", "annotations"] as const) {
    const map = valueAt(value, ["metadata", field]);
    if (map === null) reportNull(patch, ["metadata", field], `leaves the ${field} as they are`, site);
    if (map !== undefined && isEmpty(map)) value = withValue(value, ["metadata", field], undefined);
    value = withTextIn(value, field, (path, held) => {
      const node = patch.writer.scalar?.(path);
      if (held === null && node?.text) reportNull(patch, path, `sets it to the text ${quoted(node.text)}`, site);
      return node?.text;
    });
  }
  const writer: Speller = (path, part) => patch.writer(path, part);
  writer.scalar = (path) => (path[0] === "metadata" && path.length === 3 ? undefined : patch.writer.scalar?.(path));
  return { ...patch, value, writer };
}

function reportNull({ writer }: Written, path: Path, result: string, site: Site): void {
  const at = writer.scalar?.(path)?.text ? writer(path) : undefined;
  const message = `this null does not remove ${quoted(path.at(-1) ?? "")}: kustomize ${result}`;
  const help = "use a JSON patch with `op: remove`, or an entry of `patches` with no `target`";
  if (at) site.report(reported("patch-ignored", "dropped", { at, message, help, severity: "warning" }));
}

/** Nothing when the patch deletes the resource. */
export function mergeInto(target: Resource, patch: MergePatch, site: Site): Resource | undefined {
  const { built } = target;
  const offered = addressedTo(built.value, patch);
  const { value, faults, losses, sourceOf } = strategicMerge(built.value, offered, {
    shapes: site.shapes,
    keepsNull: (path) => writtenScalar(site.tree, built, path).text !== "",
    overString(scalar, path, from) {
      if (typeof scalar === "string" && timestampOf(scalar) === undefined) return scalar;
      const { isQuoted } = writtenScalar(site.tree, built, path);
      return isQuoted ? (patch.writer.scalar?.(from)?.text ?? String(scalar)) : scalar;
    },
  });
  const where = (path: Path): Location => patch.writer(path) ?? { object: patch.built.id, path };
  const place = (path: Path, label: string): Related[] => [{ at: trace(built, path).at, label }];
  for (const fault of wholeGap(built) ? [] : faults) {
    const related = place(fault.path, `in ${describe(target.id)}`);
    site.fail({ at: where(fault.patchPath), related, ...faultWords(fault) });
  }
  for (const loss of wholeGap(built) ? [] : losses) {
    const finding = { at: where(loss.patchPath), severity: "warning" as const, ...lossWords(loss, place) };
    site.report(reported("patch-ignored", "dropped", finding));
  }
  if (!value) return undefined;
  const writer: Speller = (path, part) => {
    const source = sourceOf(path);
    return source && (valueAt(offered, source) !== undefined || valueAt(value, path) === undefined)
      ? patch.writer(source, part)
      : undefined;
  };
  writer.scalar = (path) => patch.writer.scalar?.(sourceOf(path) ?? []);
  const known = patch.allowsNameChange || patch.allowsKindChange ? remembered(target) : target;
  const result = changed(known, withIdentityOf(built.value, value, patch), writer);
  // What kustomize remembers of an object is kept in its annotations.
  return clearsAnnotations(offered) ? { ...resourceOf(result.built), vars: result.vars } : result;
}

/** The patch without the parts of its header that only say which object it is for. */
function addressedTo(object: JsonObject, { value, allowsKindChange }: MergePatch): JsonObject {
  const { apiVersion: _, kind = null, ...rest } = value;
  return allowsKindChange && kind !== object.kind ? { kind, ...rest } : rest;
}

function withIdentityOf(before: JsonObject, after: JsonObject, { allowsNameChange }: MergePatch): JsonObject {
  return (allowsNameChange ? ["namespace"] : ["name", "namespace"]).reduce((value, key) => {
    const own = child(before.metadata, key) || undefined;
    return child(value.metadata, key) === own ? value : withValue(value, ["metadata", key], own);
  }, after);
}

function clearsAnnotations(patch: JsonObject): boolean {
  const annotations = valueAt(patch, ANNOTATIONS);
  const isCleared = (map: Json | undefined): boolean => ["replace", "delete"].includes(String(child(map, "$patch")));
  return annotations === null || isCleared(annotations) || isCleared(patch.metadata);
}

function typeName(value: Json): string {
  return isList(value) ? "a list" : isObject(value) ? "a map" : "a single value";
}

function faultWords(fault: MergeFault): Omit<Finding, "at"> {
  const field = quoted(fault.path.findLast((step) => typeof step === "string") ?? "");
  switch (fault.cause) {
    case "other-type":
      return {
        message: `${field} is ${typeName(fault.offered)} in the patch and ${typeName(fault.held)} in the object, so they cannot be merged`,
      };
    case "scalar-item":
      return { message: `the items of ${field} must be maps, which merge by ${quoted(fault.keys[0] ?? "")}` };
    default:
      return {
        message: `\`$patch\` must be ${listed(DIRECTIVES.map(quoted))}`,
        suggestion: nearest(fault.directive, DIRECTIVES),
      };
  }
}

function lossWords(loss: Loss, place: (path: Path, label: string) => Related[]): Omit<Finding, "at"> {
  switch (loss.cause) {
    case "no-key":
      return {
        message: `this list merges by ${quoted(loss.key)}, and this item has none`,
        effect: `kustomize ignores the item${loss.empties ? ", and drops the list's other items too" : ""}`,
        help: `add ${quoted(loss.key)}`,
      };
    case "half-key":
      return {
        message: `kustomize ignores this item, since ${loss.isInPatch ? "it" : "the object's item"} spells out ${quoted(loss.key)} and ${loss.isInPatch ? "the object's item" : "it"} does not`,
        help: `write ${quoted(loss.key)} in both`,
        related: place(loss.path, "the object's item"),
      };
    case "repeated":
      return { message: `kustomize ignores this item, since another in the patch has the same ${quoted(loss.key)}` };
    case "pushed-out":
      return {
        message: `merging this patch drops an item from a list of the object, since one there has no ${quoted(loss.key)}`,
        help: `write ${quoted(loss.key)} in every item`,
        related: [...place(loss.path, "dropped"), ...place(loss.by, `has no ${quoted(loss.key)}`)],
      };
    case "replace-item":
      return {
        message: "kustomize ignores a list item that has `$patch: replace`",
        help: "set the unwanted fields to null, or use a JSON patch",
      };
    default:
      return {
        message: "kustomize ignores a patch that has `$patch: replace` at its top",
        help: "move the directive into the map to replace, such as `spec`",
      };
  }
}

import {
  child,
  formatPath,
  isList,
  isObject,
  type Json,
  type Path,
  sizeOf,
  startsWithPath,
  stringAt,
  valueAt,
} from "../../base/json.ts";
import { withValue } from "../../base/json-edit.ts";
import { nearest } from "../../base/spelling.ts";
import { counted, listed, quoted } from "../../base/text.ts";
import { firstForm, NOBODY, type Writer, type Writing, wholeGap } from "../../model/built.ts";
import { type Finding, reported } from "../../model/finding.ts";
import { trace } from "../../model/trace.ts";
import { type Applied, applyOperation, OPERATIONS, type OperationFault } from "../../patch/json-patch.ts";
import { MAX_DEPTH, MAX_NODES } from "../../yaml/flaw.ts";
import { ANNOTATIONS, withoutEmptyAnnotations } from "./annotations.ts";
import { describe } from "./identity.ts";
import { noteOperation } from "./overwrites.ts";
import { changed, type Resource } from "./resource.ts";
import { type Speller, withTextIn } from "./resources-scalars.ts";
import type { Site } from "./site.ts";

export interface JsonPatch {
  readonly operations: readonly Json[];
  where(path: Path, part?: "key" | "value"): Writing;
}

const RESPELLER: Speller = Object.assign(() => undefined, { respells: true });

/** An operation that fails is reported and left out, so that the others are still checked. */
export function applyJsonPatch(target: Resource, patch: JsonPatch, site: Site): Resource {
  const { value: start } = target.built;
  const isAnnotated = isObject(valueAt(start, ANNOTATIONS)) || !hasBookkeeping(target);
  const untied = { ...target, ties: [] };
  let resource: Resource = isAnnotated ? untied : changed(untied, withValue(start, ANNOTATIONS, {}), NOBODY);
  let hasFailed = wholeGap(target.built) !== undefined;
  let room = MAX_NODES;
  for (const [index, operation] of patch.operations.entries()) {
    const result = applyOperation(resource.built.value, operation);
    if ("cause" in result) {
      // A later operation may fail only because this one did.
      if (!hasFailed) site.fail({ at: patch.where([index, result.field]), ...faultWords(result, operation, resource) });
      hasFailed = true;
      continue;
    }
    room -= sizeOf(result.written, room, MAX_DEPTH - result.path.length);
    if (room < 0) {
      const message = "not checked: the patch takes the object past the limit of a million nodes or 200 levels";
      site.report(reported("limit-exceeded", "unchecked", { at: patch.where([index]), message, severity: "error" }));
      return target;
    }
    noteOperation(resource.built, operation, result.path, () => patch.where([index, "path"]), site);
    if (isObject(result.value)) resource = changed(resource, result.value, writerOf(patch, index, result));
    else site.fail({ at: patch.where([index, "value"]), message: "an object cannot be replaced by a list" });
  }
  const value = withoutEmptyAnnotations(withTextIn(resource.built.value, "annotations"));
  return changed(resource, { ...value }, RESPELLER);
}

/** kustomize keeps its notes in an object's annotations, so a patch can add to that map though nobody wrote it. */
function hasBookkeeping({ earlier, needsHash, isFromHelm, built }: Resource): boolean {
  const isGenerated = firstForm(built).writer !== undefined;
  return earlier.length > 0 || needsHash || isFromHelm || isGenerated;
}

function writerOf({ operations, where }: JsonPatch, index: number, applied: Applied): Writer {
  const hasValue = ["add", "replace"].includes(stringAt(operations[index], "op") ?? "");
  return (path, part) => {
    const rest = path.slice(applied.path.length);
    const isKey = part === "key" && rest.length === 0;
    if (hasValue && !isKey && startsWithPath(path, applied.path)) return where([index, "value", ...rest], part);
    return { ...where([index, "path"]), isVerbatim: false };
  };
}

export function unknownOperation(operation: Json): Omit<Finding, "at"> {
  const op = stringAt(operation, "op");
  const choices = listed(OPERATIONS.map(quoted));
  if (op === undefined) return { message: `an operation needs \`op\`: ${choices}` };
  const suggestion = op === "delete" ? "remove" : nearest(op, OPERATIONS);
  return { message: `${quoted(op)} is not an operation: use ${choices}`, suggestion };
}

function faultWords(fault: OperationFault, operation: Json, resource: Resource): Omit<Finding, "at"> {
  switch (fault.cause) {
    case "unknown-operation":
      return unknownOperation(operation);
    case "no-pointer":
      return { message: `this operation needs a \`${fault.field}\` such as \`/spec/replicas\`` };
    case "missing":
      return missingWords(fault, operation, resource);
    case "test-failed":
      return { message: `${describe(resource.id)} has another value at this path, so the \`test\` fails` };
    default:
      return { message: "an object cannot be replaced by a single value" };
  }
}

function missingWords(
  { reached, rest, field }: OperationFault & { cause: "missing" },
  operation: Json,
  { built, id }: Resource,
): Omit<Finding, "at"> {
  const parent = valueAt(built.value, reached);
  const [key = "", next] = rest;
  const related = [{ at: trace(built, reached.length > 0 ? reached : ["kind"]).at, label: `in ${describe(id)}` }];
  const holder = reached.length > 0 ? quoted(formatPath(reached)) : "the object";
  if (isList(parent)) {
    const message = /^[-+]?\d+$/.test(key)
      ? `${holder} has ${counted(parent.length, "item")}, so there is none at ${key}`
      : `${holder} is a list, so ${quoted(key)} must be an index`;
    return { message, related };
  }
  if (child(parent, key) !== undefined) {
    return { message: `${quoted(formatPath([...reached, key]))} is not a map or a list`, related };
  }
  const message = `${holder} has no ${quoted(key)}`;
  const pointer = stringAt(operation, field) ?? "";
  const isInTextMap = ["labels", "annotations", "matchLabels", "nodeSelector"].includes(String(reached.at(-1)));
  if (next !== undefined && (isInTextMap || child(parent, rest.join("/")) !== undefined)) {
    const suggestion = [...pointer.split("/").slice(0, reached.length + 1), rest.join("~1")].join("/");
    return { message, help: "write a `/` within a key as `~1`", suggestion, related };
  }
  const near = nearest(key, Object.keys(parent ?? {}));
  if (near) {
    const suggestion = pointer.split("/").with(reached.length + 1, near.replaceAll("/", "~1"));
    return { message, suggestion: suggestion.join("/"), related };
  }
  const isAdding = stringAt(operation, "op") === "add";
  const help = isAdding ? `a JSON patch makes no parents: add ${quoted(key)} itself, with its content` : undefined;
  return { message, help: pointer.startsWith("/") ? help : "start the path with `/`", related };
}

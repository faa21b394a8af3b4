import { child, isObject, type Json, type JsonObject, valueAt } from "../../base/json.ts";
import { compileRegex } from "../../base/regex.ts";
import { type Header, splitApiVersion } from "../../model/object.ts";
import { holdsUnknown, isUnknown } from "../../model/unknown.ts";
import type { Target } from "../context.ts";

/** Undefined: it depends on an unknown value. */
type Verdict = boolean | undefined;

function all(verdicts: readonly Verdict[]): Verdict {
  return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
}

function any(verdicts: readonly Verdict[]): Verdict {
  return verdicts.includes(true) ? true : verdicts.includes(undefined) ? undefined : false;
}

function matches(pattern: string | undefined, text: string): Verdict {
  if (pattern === undefined || pattern === text) return true;
  if (isUnknown(text) || isUnknown(pattern) || pattern.includes("${")) return undefined;
  if (/^[\w.:-]*$/.test(pattern)) return false;
  const regex = compileRegex(`^(?:${pattern})$`);
  return "error" in regex ? undefined : regex.test(text);
}

/** Whether a change is for this object. kustomize also knows an object by the names that it had before. */
export function isTarget(target: Target, object: JsonObject, headers: readonly Header[]): Verdict {
  const [first] = headers;
  if (!first || matches(target.kind, first.kind) === false) return false;
  const named = any(headers.map(({ name }) => matches(target.name, name ?? "")));
  if (named === false) return false;
  const { group, version } = splitApiVersion(first.apiVersion);
  return all([
    named,
    matches(target.group, group),
    matches(target.version, version),
    any(headers.map(({ namespace }) => matches(target.namespace, namespace ?? "default"))),
    selects(target.labelSelector, valueAt(object, ["metadata", "labels"])),
    selects(target.annotationSelector, valueAt(object, ["metadata", "annotations"])),
  ]);
}

const REQUIREMENT = /^(!?)\s*([\w./-]+)\s*(?:(==?|!=)\s*([\w.-]*)|\s(in|notin)\s*\(([^()]*)\))?$/;

/** A selector in the form that `kubectl -l` takes. */
function selects(selector: string | undefined, labels: Json | undefined): Verdict {
  if (!selector) return true;
  if (isUnknown(labels) || (isObject(labels) && Object.keys(labels).some(isUnknown))) return undefined;
  const requirements = selector.match(/(?:\([^()]*\)|[^,])+/g) ?? [];
  return all(requirements.map((requirement) => meets(requirement.trim(), labels)));
}

function meets(requirement: string, labels: Json | undefined): Verdict {
  const [, not, key, sign, one, word, several] = REQUIREMENT.exec(requirement) ?? [];
  if (key === undefined) return undefined;
  const actual = child(labels, key);
  if (!sign && !word) return (actual === undefined) === (not === "!");
  if (holdsUnknown(actual)) return undefined;
  const values = (one ?? several ?? "").split(",").map((value) => value.trim());
  return (typeof actual === "string" && values.includes(actual)) !== (sign === "!=" || word === "notin");
}

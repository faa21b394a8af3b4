import { isList, isObject, type Json, type JsonObject, stringAt } from "../../base/json.ts";
import { mergePatch } from "../../base/merge-patch.ts";
import { asWritten, unknownValue } from "../../model/unknown.ts";
import { UNKNOWN } from "../../template/values.ts";
import { readEntries } from "../../yaml/read.ts";
import type { Expansion } from "./expansion.ts";

const PATH = ["spec", "templatePatch"];
/** Stands in the YAML text for a value that is not known. */
const STAND_IN = "kubevet-unknown-value";
const FIELDS = ["source", "sources", "destination", "syncPolicy"];

/** An Application after the set's `templatePatch`, which may change all but the project. */
export function withTemplatePatch(
  application: JsonObject,
  written: string,
  parameters: JsonObject,
  expansion: Expansion,
): JsonObject {
  const text = asWritten(written);
  const { output, slips } = expansion.render(text, parameters);
  for (const slip of slips) if (!slip.isUnfilled) expansion.report(PATH, slip);
  const unknowns = output.filter((part) => typeof part !== "string");
  const [entry] = readEntries(output.map((part) => (typeof part === "string" ? part : STAND_IN)).join(""));
  const patch = entry ? entry.value : {};
  if (isObject(patch) && !unknowns.some(({ isBranch }) => isBranch)) {
    const project = stringAt(application, "spec", "project") ?? null;
    return mergePatch(mergePatch(application, marked(patch) as JsonObject), { spec: { project } });
  }
  if (unknowns.length === 0 && slips.length === 0 && !text.includes("${")) {
    const cause = entry?.problems[0]?.message ?? "it is not a map";
    expansion.report(PATH, { message: `once it is filled in, \`templatePatch\` cannot be read: ${cause}` });
  }
  // Which of its lines count is not known, so neither is any setting that it names.
  const named = FIELDS.filter((field) => new RegExp(`\\b${field}"?:`).test(text));
  const tool = /\b(helm|kustomize|directory|plugin)"?:/.exec(text)?.[1];
  const keepsPath = (field: string): boolean =>
    field === "source" && tool !== undefined && !/\b(?:path|repoURL)"?:/.test(text);
  const spec = Object.fromEntries(
    named.map((field) => [field, keepsPath(field) ? { [tool ?? ""]: UNKNOWN } : UNKNOWN]),
  );
  return mergePatch(application, { spec });
}

function marked(value: Json): Json {
  if (isList(value)) return value.map(marked);
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [String(marked(key)), marked(item)]));
  const isInDoubt = typeof value === "string" && (value.includes(STAND_IN) || /\$\{|\{\{|<no value>/.test(value));
  return isInDoubt ? unknownValue(value.replaceAll(STAND_IN, "{{...}}")) : value;
}

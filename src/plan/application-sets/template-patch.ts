import { isObject, type JsonObject, stringAt } from "../../base/json.ts";
import { withStrings } from "../../base/json-edit.ts";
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
    return mergePatch(mergePatch(application, withStrings(patch, marked)), { spec: { project } });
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

function marked(text: string): string {
  const isInDoubt = text.includes(STAND_IN) || /\$\{|\{\{|<no value>/.test(text);
  return isInDoubt ? unknownValue(text.replaceAll(STAND_IN, "{{...}}")) : text;
}

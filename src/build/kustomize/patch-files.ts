import { isList, isObject, parseJson } from "../../base/json.ts";
import { type Reported, reported } from "../../model/finding.ts";
import { inWordsFor } from "../../yaml/dialect.ts";
import { type Entry, readEntries } from "../../yaml/read.ts";
import type { JsonPatch } from "./patch-json.ts";
import { readFile } from "./resources.ts";
import { entriesOf, readObjects, type Written } from "./resources-objects.ts";
import { inlineText, type Text } from "./resources-text.ts";
import type { Setting } from "./setting.ts";
import type { Site } from "./site.ts";

/** What the text of a patch holds: merge patches, or one JSON patch. */
export interface Patches {
  readonly merges: readonly Written[];
  readonly json?: JsonPatch;
  readonly findings: readonly Reported[];
  /** All of it could be read. */
  readonly isComplete: boolean;
}

/** Nothing when the file cannot be loaded. */
export function patchesInFile(setting: Setting, site: Site): Patches | undefined {
  const file = site.file(setting);
  if (file === undefined) return undefined;
  return site.tree.memo.get("kustomize-patches", file, () => {
    const { source, entries, faults } = readFile(site.tree, file);
    const patches = patchesIn(source, entries ?? []);
    return { ...patches, findings: [...faults, ...patches.findings], isComplete: patches.isComplete && !!entries };
  });
}

export function inlinePatches(setting: Setting, text?: string): Patches {
  const source = inlineText(setting, text);
  return patchesIn(source, entriesOf(source));
}

function patchesIn(source: Text, entries: Entry[]): Patches {
  const first = entries[0]?.value;
  const isJson = first === undefined ? /^(?:\s*(?:#.*|---)\n)*\s*(?:- |\[)/.test(source.text) : isList(first);
  if (isJson) return jsonPatchIn(source);
  const { objects, findings, isComplete } = readObjects(source, "patch", entries);
  return { merges: objects, findings: findings.map(asInPatch), isComplete };
}

/** A repeated key fails a build only by reaching its output, and a merge mostly takes the first and no more. */
function asInPatch(finding: Reported): Reported {
  if (finding.rule !== "duplicate-key" || finding.outcome !== "rejected") return finding;
  return {
    ...finding,
    outcome: "dropped",
    effect: "kustomize merges only the first, or fails if the object lacks the map",
  };
}

/** kustomize reads a JSON patch as kubectl reads YAML, and only its first document. */
function jsonPatchIn(source: Text): Patches {
  const [entry, next] = readEntries(source.text);
  if (!entry) return { merges: [], findings: [], isComplete: true };
  const where: JsonPatch["where"] = (path, part) => source.where(entry, path, part);
  const findings = entry.problems.map(({ message, effect, ...problem }) => {
    const words = { message: inWordsFor("kustomize", message), effect: inWordsFor("kustomize", effect) };
    return source.findingOf({ ...problem, ...words }, entry);
  });
  if (!isList(entry.value)) return { merges: [], findings, isComplete: false };
  const refuse = (index: number[], message: string, help?: string): void => {
    findings.push(reported("invalid-kustomization", "rejected", { at: where(index), message, help }));
  };
  const stray = entry.value.findIndex((operation) => operation !== null && !isObject(operation));
  if (stray >= 0) refuse([stray], "an operation of a JSON patch must be a map with `op` and `path`");
  else if (source.text.startsWith("[") && entry.value.length > 0 && parseJson(source.text) === undefined) {
    refuse([], "a patch that starts with `[` must be strict JSON", "quote every key and string, or write a block list");
  }
  if (next) {
    const message = "kustomize reads only the first document of a JSON patch, and ignores this one";
    const finding = { at: source.where(next, []), message, help: "remove the `---`", severity: "warning" } as const;
    findings.push(reported("patch-ignored", "dropped", finding));
  }
  const json = entry.value.length > 0 && stray < 0 ? { operations: entry.value, where } : undefined;
  return { merges: [], json, findings, isComplete: stray < 0 };
}

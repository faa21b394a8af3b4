import {
  child,
  isEmpty,
  isList,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  type Path,
  valueAt,
} from "../../base/json.ts";
import { nearest } from "../../base/spelling.ts";
import { quoted } from "../../base/text.ts";
import type { Built } from "../../model/built.ts";
import { type Reported, reported, safeFix } from "../../model/finding.ts";
import { isListObject } from "../../yaml/lists.ts";
import { type Entry, readEntries } from "../../yaml/read.ts";
import { identify } from "./identity.ts";
import type { Speller } from "./resources-scalars.ts";
import type { Text } from "./resources-text.ts";

/** An object as it is written: a resource, a merge patch, or the settings of a transformer. */
export interface Written {
  readonly value: JsonObject;
  readonly writer: Speller;
  readonly built: Built;
}

export interface Reading {
  /** Each has a kind. One that lacks a name has been reported. */
  readonly objects: readonly Written[];
  readonly findings: readonly Reported[];
  /** Every document that is not empty gave an object. */
  readonly isComplete: boolean;
}

interface Part {
  readonly entry: Entry;
  readonly value: Json;
  /** From the entry, for an item of a List within a List. */
  readonly within: Path;
}

const FAILS = "kustomize fails, so nothing in the kustomization is applied";

/** The objects of a text in kustomize's order: the items of Lists come last, unless the text is one plain `List`. */
export function readObjects(source: Text, role: "resource" | "patch", entries = entriesOf(source)): Reading {
  const findings = entries.flatMap((entry) => entry.problems.map((problem) => source.findingOf(problem, entry)));
  let isComplete = entries.every(
    ({ value, problems }) => value !== undefined || problems.every(({ outcome }) => outcome === "dropped"),
  );
  const parts = entries.map((entry): Part => ({ entry, value: entry.value ?? null, within: [] }));
  const queue = [...parts.filter(({ entry }) => !entry.list), ...parts.filter(({ entry }) => entry.list)];
  const objects: Written[] = [];
  for (const part of queue) {
    const { entry, value, within } = part;
    if (isEmpty(value)) continue;
    if (isListObject(value, "kustomize")) {
      const items = listAt(value, "items");
      for (const [index, item] of items.entries())
        queue.push({ entry, value: item, within: [...within, "items", index] });
      continue;
    }
    const writer = writerOf(source, part);
    const fault = faultOf(value, role, (path, key) => source.where(entry, [...within, ...path], key));
    if (fault) findings.push(fault);
    if (isObject(value) && identify(value).kind) {
      const isPlain = source.file !== undefined && within.length === 0;
      objects.push({ value, writer, built: { value, id: source.idOf(entry), writer: isPlain ? undefined : writer } });
    } else isComplete = false;
  }
  return { objects, findings, isComplete };
}

export function entriesOf({ text }: Text): Entry[] {
  return [...readEntries(text, "kustomize")];
}

function writerOf(source: Text, { entry: { document, item }, within }: Part): Speller {
  const owner = { document, item };
  const writer: Speller = (path, part) => source.where(owner, [...within, ...path], part);
  writer.scalar = (path) => source.scalar(owner, [...within, ...path]);
  return writer;
}

function faultOf(
  value: Json,
  role: "resource" | "patch",
  where: (path: Path, part?: "key") => ReturnType<Text["where"]>,
): Reported | undefined {
  if (!isObject(value)) {
    const message = `this is ${isList(value) ? "a list" : "a single value"}, not an object with \`apiVersion\` and \`kind\``;
    return reported("not-an-object", "rejected", { at: where([]), message, effect: FAILS });
  }
  const { kind, name } = identify(value);
  if (kind && (name || kind.endsWith("List"))) return undefined;
  const needed = kind ? (isObject(value.metadata) ? ["metadata", "name"] : ["metadata"]) : ["kind"];
  const [key = "", parent] = [needed.at(-1), needed.slice(0, -1)];
  const siblings = valueAt(value, needed) === undefined ? Object.keys(valueAt(value, parent) ?? {}) : [];
  const misspelled = siblings.find((other) => nearest(other, [key]));
  if (misspelled !== undefined) {
    const at = where([...parent, misspelled], "key");
    const fix = at.isVerbatim ? safeFix(`rename to ${quoted(key)}`, { at, op: "rename", key }) : undefined;
    const message = `an object has no field ${quoted(misspelled)}, and needs ${quoted(key)}`;
    return reported("unknown-field", "rejected", { at, message, effect: FAILS, suggestion: key, fix });
  }
  const finding = { at: where(needed), effect: FAILS };
  if (role === "patch") {
    const message = `a merge patch needs ${kind ? "`metadata.name`" : "`kind` and `metadata.name`"}, even beside a \`target\``;
    const help = child(value, "op") ? "a JSON patch is a list: start each operation with `- `" : undefined;
    return reported("invalid-kustomization", "rejected", { ...finding, message, help });
  }
  if (!kind) {
    const isStranger = value.apiVersion === undefined && value.metadata === undefined;
    const help = isStranger ? "if this file is not a manifest, take it out of the kustomization's list" : undefined;
    return reported("missing-field", "rejected", { ...finding, message: "`kind` is required", help });
  }
  if (!child(value.metadata, "generateName")) {
    return reported("invalid-name", "rejected", { ...finding, message: "`metadata.name` is required" });
  }
  const message = "kustomize needs a `name`, and does not take `generateName` in its place";
  return reported("generated-name", "rejected", {
    ...finding,
    at: where(["metadata", "generateName"], "key"),
    message,
  });
}

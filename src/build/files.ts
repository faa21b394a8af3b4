import { isObject } from "../base/json.ts";
import { type Build, type Built, type Gap, type WholeBuild, withGaps } from "../model/built.ts";
import { type Reported, reported } from "../model/finding.ts";
import type { ObjectId } from "../model/object.ts";
import type { Tree } from "../model/tree.ts";
import type { Role } from "../model/unit.ts";
import { problemFinding, unreadableFinding, wholeLine } from "../yaml/problems.ts";
import { readEntries } from "../yaml/read.ts";
import { type Skip, skipReason, treatmentOf } from "./documents.ts";
import { maskPlaceholders, mayHoldPlaceholders } from "./placeholders.ts";

/** Every item of a List has the whole List as its source, so a long one is not worth searching. */
const LONGEST_SEARCH = 20_000;
/** Past this, what is kept of one file no longer fits a heap of 512 MiB. */
const MOST_DOCUMENTS = 500_000;

const PARTIAL: Readonly<Record<"patch" | "fragment", Gap>> = {
  patch: { path: [], reason: "patch", message: "a patch is checked for types and unknown fields only" },
  fragment: {
    path: [],
    reason: "patch",
    message: "what may be part of an object is checked for types and unknown fields only",
  },
};

/** What reading leaves besides objects. */
interface Remains {
  readonly findings: Reported[];
  readonly skipped: Map<string, string>;
}

/** A file that a unit takes in, as kubectl reads it. Nothing in it is skipped or masked. */
export function readManifests(tree: Tree, file: string): WholeBuild {
  return tree.memo.get("manifests", file, () => {
    const remains: Remains = { findings: [], skipped: new Map() };
    const objects = [...objectsOf(tree, file, "manifest", remains)];
    return { objects, findings: remains.findings, isComplete: tree.text(file) !== undefined };
  });
}

/** Files that nothing takes in, one after another. They are read as their objects are asked for. */
export function buildFiles(tree: Tree, files: readonly string[], roleOf: (file: string) => Role): Build {
  const remains: Remains = { findings: [], skipped: new Map() };
  function* objects(): Generator<Built> {
    for (const file of files) yield* objectsOf(tree, file, roleOf(file), remains);
  }
  return { objects: objects(), ...remains, isComplete: true, isFinal: true };
}

function* objectsOf(tree: Tree, file: string, role: Role, { findings, skipped }: Remains): Generator<Built> {
  const content = tree.read(file);
  if ("problem" in content && content.rule === "skipped") skipped.set(file, content.problem);
  if ("problem" in content) return void findings.push(unreadableFinding(file, content));
  const { text, encoding } = content;
  let reason: string | undefined = "empty";
  const skip = (why: Skip, line: number): void => {
    reason &&= why.reason;
    if (!why.silent) findings.push(skippedFinding(file, line, why.reason));
  };
  const whole = skipReason(text, role);
  if (whole) skip(whole, 1);

  let count = 0;
  for (const entry of whole ? [] : readEntries(text)) {
    if (count++ === MOST_DOCUMENTS) return void findings.push(cutShort(file, entry.line));
    const treatment = treatmentOf(entry, text, role);
    if (treatment.as === "skip") {
      skip(treatment, entry.line);
      continue;
    }
    reason = undefined;
    const { value, document, item, start, end } = entry;
    const id = item === undefined ? { file, document } : { file, document, item };
    for (const problem of entry.problems) {
      // In a file that is valid text, a U+FFFD was written as such.
      if (problem.cause !== "not-utf8" || encoding === "damaged") findings.push(problemFinding(problem, id));
    }
    if (value !== undefined && !isObject(value)) findings.push(notAnObject(id, Array.isArray(value)));
    if (!isObject(value)) continue;
    const isExact = role === "literal" || role === "manifest";
    const mayHold = !isExact && (end - start > LONGEST_SEARCH || mayHoldPlaceholders(text.slice(start, end)));
    const object = mayHold ? maskPlaceholders({ value, id }) : { value, id };
    yield treatment.as === "object" ? object : withGaps(object, [PARTIAL[treatment.as]]);
  }
  if (reason === undefined) return;
  skipped.set(file, reason);
  if (role === "literal") findings.push(nothingToSend(file));
}

export function skippedFinding(file: string, line: number, reason: string, help?: string): Reported {
  return reported("skipped", "unchecked", { at: wholeLine(file, line), message: `not checked: ${reason}`, help });
}

function notAnObject(object: ObjectId, isList: boolean): Reported {
  const message = `this is ${isList ? "a list" : "a single value"}, not an object with \`apiVersion\` and \`kind\``;
  return reported("not-an-object", "rejected", { at: { object, path: [] }, message });
}

/** Only a warning: kubectl passes over such a file when it is given others too. */
function nothingToSend(file: string): Reported {
  const message = "the file holds no object, and kubectl fails when it is given nothing else";
  return reported("not-an-object", "rejected", { at: wholeLine(file, 1), severity: "warning", message });
}

function cutShort(file: string, line: number): Reported {
  const message = "not checked from here on: the file is past the limit of 500,000 objects";
  return reported("limit-exceeded", "unchecked", { at: wholeLine(file, line), severity: "error", message });
}

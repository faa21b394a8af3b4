import { type Location, type Reported, reported } from "../model/finding.ts";
import type { ObjectId } from "../model/object.ts";
import type { Unreadable } from "../model/tree.ts";
import type { Problem } from "./read.ts";

/** A fault in the text of a document, as a finding. */
export function problemFinding(problem: Problem, object: ObjectId): Reported {
  const { rule, outcome, span, path, related, severity, message, effect, help } = problem;
  return reported(rule, outcome, {
    severity,
    message,
    effect,
    help,
    at: { object, path: path ?? [], span },
    related: related?.map((other) => ({ at: { object, path: [], span: other.span }, label: other.label })),
  });
}

/** For a finding about a whole file, or a whole document, that has no place of its own. */
export function wholeLine(file: string, line: number): Location {
  return { object: { file, document: -1 }, path: [], span: { line, column: 1, endLine: line, endColumn: 1 } };
}

export function unreadableFinding(file: string, { rule, problem }: Unreadable): Reported {
  if (rule === "skipped")
    return reported(rule, "unchecked", { at: wholeLine(file, 1), message: `not checked: ${problem}` });
  return reported(rule, rule === "invalid-yaml" ? "rejected" : "unchecked", {
    at: wholeLine(file, 1),
    severity: "error",
    message: `cannot read this file: ${problem}`,
  });
}

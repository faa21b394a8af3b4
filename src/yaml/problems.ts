import { type Reported, reported } from "../model/finding.ts";
import type { ObjectId } from "../model/object.ts";
import type { Problem } from "./read.ts";

/** A fault in the text of a document, as a finding. */
export function problemFinding({ rule, outcome, span, path, related, ...words }: Problem, object: ObjectId): Reported {
  return reported(rule, outcome, {
    ...words,
    at: { object, path: path ?? [], span },
    related: related?.map((other) => ({ at: { object, path: [], span: other.span }, label: other.label })),
  });
}

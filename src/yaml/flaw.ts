import type { Path } from "../base/json.ts";
import type { Outcome, Severity } from "../model/finding.ts";
import { type Range, shifted } from "./lines.ts";

export const MAX_OBJECT_SIZE = 16 * 1024 * 1024;
export const MAX_DEPTH = 200;
/** Bounds both what aliases add and what is written. A million nodes are more than the server stores in one object. */
export const MAX_NODES = 1_000_000;

export interface Complaint {
  readonly rule: "invalid-yaml" | "duplicate-key" | "silent-loss" | "limit-exceeded";
  readonly outcome: Outcome;
  /** Only to depart from the outcome's. */
  readonly severity?: Severity;
  /** Never quotes a value, which may be a Secret's. */
  readonly message: string;
  readonly effect?: string;
  readonly help?: string;
  readonly path?: Path;
  /** For what a later stage may know to be no fault, or another one. */
  readonly cause?: "unknown-anchor" | "not-utf8";
}

/** Something wrong with the text, placed by offsets. */
export interface Flaw extends Complaint {
  readonly at: Range;
  readonly related?: { readonly at: Range; readonly label: string };
}

/** Ends the reading of one document. */
export class Unreadable extends Error {
  constructor(readonly flaw: Flaw) {
    super(flaw.message);
  }
}

export function invalid(at: Range, message: string, help?: string): Flaw {
  return { rule: "invalid-yaml", outcome: "rejected", at, message, help };
}

export function unknownAnchor(at: Range, help: string): Flaw {
  return { ...invalid(at, "no anchor of this name comes earlier in the document", help), cause: "unknown-anchor" };
}

export function lost(at: Range, message: string, help: string): Flaw {
  return { rule: "silent-loss", outcome: "dropped", at, message, help };
}

export function pastLimit(at: Range, what: string): Flaw {
  return { rule: "limit-exceeded", outcome: "unchecked", severity: "error", at, message: `not checked: ${what}` };
}

export function tooDeep(at: Range): Flaw {
  return pastLimit(at, `the document is nested deeper than the limit of ${MAX_DEPTH} levels`);
}

export function shiftedFlaw(flaw: Flaw, by: number): Flaw {
  const related = flaw.related && { ...flaw.related, at: shifted(flaw.related.at, by) };
  return { ...flaw, at: shifted(flaw.at, by), related };
}

import { listed, quoted } from "../base/text.ts";
import type { Schema } from "../model/schema.ts";
import { addFault, type Fault, here, nameAt, type Walk } from "./walk.ts";

/** A value held against one branch. With no fault and not decided, it may or may not match. */
export interface Attempt {
  readonly branch: Schema;
  readonly faults: readonly Fault[];
  readonly decided: boolean;
}

const MOST_REASONS_SHOWN = 4;

const fails = ({ faults }: Attempt): boolean => faults.length > 0;
const matches = (attempt: Attempt): boolean => attempt.decided && !fails(attempt);

/** `anyOf`, `oneOf` and `not`. False when an unknown value left one of them undecided. */
export function checkAlternatives(schema: Schema, attempt: (branch: Schema) => Attempt, walk: Walk): boolean {
  const any = schema.anyOf?.map(attempt);
  const one = schema.oneOf?.map(attempt);
  const not = schema.not && attempt(schema.not);
  if (any?.every(fails)) reportNoMatch(any, walk);
  if (one?.every(fails)) reportNoMatch(one, walk);
  const matched = one?.filter(matches) ?? [];
  if (matched.length > 1) invalid(walk, tooMany(matched));
  if (not && matches(not)) invalid(walk, forbidden(not.branch));
  const settled = (tried: Attempt): boolean => tried.decided || fails(tried);
  return (!any || any.some(matches)) && (!one || one.every(settled)) && (!not || settled(not));
}

function invalid(walk: Walk, problem: string): void {
  addFault(walk, "invalid-value", { at: here(walk), message: `${nameAt(walk.path)} ${problem}` });
}

function reportNoMatch(attempts: readonly Attempt[], walk: Walk): void {
  const faults = attempts.flatMap((attempt) => attempt.faults);
  const wants = faults.flatMap((fault) => fault.wants ?? []);
  const at = here(walk);
  const name = nameAt(at.path);
  if (faults.length === attempts.length && wants.length === faults.length) {
    const message = `${name} needs ${listed([...new Set(wants.map(nameAt))])}`;
    return addFault(walk, "missing-field", { at, message }, { blocksCel: true, wants });
  }
  const reasons = [...new Set(attempts.map(({ faults }) => faults[0]?.finding.message))];
  const help = `mend one of these: ${reasons.slice(0, MOST_REASONS_SHOWN).join("; ")}`;
  const message = `${name} has none of the forms that its schema allows`;
  const isNewChoice = attempts.some((attempt) => attempt.faults.every((fault) => fault.isNewChoice));
  addFault(walk, "invalid-value", { at, message, help }, { blocksCel: true, wants, isNewChoice });
}

function tooMany(matched: readonly Attempt[]): string {
  const keys = matched.map(({ branch }) => branch.required?.map(quoted).join(" with "));
  if (keys.every((key) => key !== undefined)) return `may have only one of ${listed(keys, "and")}`;
  return `has ${matched.length} of the forms that its schema allows, and must have exactly one`;
}

function forbidden({ required, enum: values }: Schema): string {
  if (required?.length) return `must not have ${required.map(quoted).join(" together with ")} in this form`;
  return `has a ${values ? "value" : "form"} that its schema forbids`;
}

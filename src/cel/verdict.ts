import type { Json, Path } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import type { Earlier } from "../model/correlation.ts";
import type { Schema, ValidationRule } from "../model/schema.ts";
import type { Checked } from "./check.ts";
import { followFieldPath } from "./field-path.ts";
import { fromJson } from "./json-values.ts";
import { type Attempt, run } from "./program.ts";
import { compileRulePart } from "./schema-rule.ts";
import { typeOfSchema } from "./schema-types.ts";
import { Optional, type Value } from "./values.ts";

export interface Setting {
  /** The Kubernetes version: 34 for 1.34. */
  readonly minor: number;
  /** What is left of the budget that the rules of one object share. */
  readonly account: { left: number };
  /** For an update: what stood at each place before. Transition rules run where something did. */
  readonly earlier?: (path: Path) => Earlier;
  /** Other rules are not held against a value that stays as it was. */
  readonly ratchets?: boolean;
}

/** Why a rule does not pass. */
export interface Verdict {
  readonly outcome: "rejected" | "unchecked";
  /** From the value that the rule is on. */
  readonly path: Path;
  readonly message: string;
  readonly help?: string;
  /** For a rule that compares the value with the one before it: both, and where they stand. */
  readonly transition?: { readonly site: Path; readonly before: Json | undefined; readonly after: Json };
}

type Part = "rule" | "messageExpression";

const LONGEST_MESSAGE = 5 * 1024;

const programs = new WeakMap<ValidationRule, { minor: number; part: Part; program: Attempt<Checked> }[]>();

/** A rule belongs to one schema, so it is compiled once for each version that is asked for. */
function programOf(rule: ValidationRule, part: Part, schema: Schema, minor: number): Attempt<Checked> {
  const known = programs.get(rule) ?? [];
  for (const entry of known) if (entry.minor === minor && entry.part === part) return entry.program;
  const self = typeOfSchema(schema);
  const program = self ? compileRulePart(rule, part, self, minor) : { fault: "its field has no type" };
  programs.set(rule, [...known, { minor, part, program }]);
  return program;
}

/** Nothing when the rule passes, or does not apply. */
export function verdictOf(
  rule: ValidationRule,
  value: Json,
  schema: Schema,
  setting: Setting,
  site: Path,
): Verdict | undefined {
  const unchecked = (reason: string): Verdict => ({
    outcome: "unchecked",
    path: [],
    message: `the rule ${excerptOf(rule)} was not checked: ${reason}`,
  });
  const compiled = programOf(rule, "rule", schema, setting.minor);
  if ("fault" in compiled) return unchecked(`it does not compile, since ${compiled.fault}`);
  if ("unsure" in compiled) return unchecked(compiled.unsure);
  const isTransition = compiled.value.reads.has("oldSelf");
  const earlier = setting.earlier?.(site);
  const old = earlier?.value ?? undefined;
  if (isTransition ? old === undefined && !rule.optionalOldSelf : earlier?.isUnchanged && setting.ratchets) {
    return undefined;
  }

  let self: Value | undefined;
  const lookUp = (name: string): Value => {
    if (name === "self") return (self ??= fromJson(value, schema));
    if (old === undefined) return new Optional(undefined);
    return rule.optionalOldSelf ? new Optional(fromJson(old, schema)) : fromJson(old, schema);
  };
  const transition = isTransition && earlier ? { site: [...site], before: old, after: value } : undefined;
  const result = run(compiled.value, { lookUp, callHost: undefined }, setting.account, (answer) => answer === true);
  if ("unsure" in result) return unchecked(result.unsure);
  if ("value" in result && result.value) return undefined;
  const written = rule.message?.trim();
  if ("fault" in result) {
    const message = `the rule ${excerptOf(rule)} fails, since ${result.fault}`;
    return { outcome: "rejected", path: [], message, help: written && `its message is: ${written}`, transition };
  }
  const message = computedMessage(rule, schema, setting, lookUp, old !== undefined) || written;
  const place = followFieldPath(rule.fieldPath ?? "", schema);
  return {
    outcome: "rejected",
    path: "path" in place ? place.path : [],
    message: message || `${reasonOf(rule)}: the rule ${excerptOf(rule)} is false`,
    help: message ? `the schema requires ${excerptOf(rule)}` : undefined,
    transition,
  };
}

function excerptOf({ rule }: ValidationRule): string {
  return quoted(rule.slice(0, LONGEST_MESSAGE).trim().replace(/\s+/g, " "));
}

function reasonOf({ reason }: ValidationRule): string {
  if (reason === "FieldValueRequired") return "a value is required";
  if (reason === "FieldValueDuplicate") return "a value is repeated";
  return reason === "FieldValueForbidden" ? "the value is forbidden" : "the value is invalid";
}

/** The server falls back on `message` when the expression fails, or gives anything but one short line. */
function computedMessage(
  rule: ValidationRule,
  schema: Schema,
  setting: Setting,
  lookUp: (name: string) => Value,
  hasOld: boolean,
): string | undefined {
  const compiled = rule.messageExpression ? programOf(rule, "messageExpression", schema, setting.minor) : undefined;
  if (!compiled || !("value" in compiled) || (!hasOld && compiled.value.reads.has("oldSelf"))) return undefined;
  const result = run(compiled.value, { lookUp }, setting.account, String);
  const text = "value" in result ? result.value.trim() : "";
  return text.length > LONGEST_MESSAGE || text.includes("\n") ? undefined : text;
}

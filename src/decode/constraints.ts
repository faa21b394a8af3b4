import { isList, isObject, type Json, type JsonObject, jsonEquals, stringify } from "../base/json.ts";
import { compileRegex } from "../base/regex.ts";
import { nearest } from "../base/spelling.ts";
import { counted, listed, quoted } from "../base/text.ts";
import { spellingFix, valueFix } from "../model/finding.ts";
import type { Schema } from "../model/schema.ts";
import { schemaBelow } from "../model/schema.ts";
import { holdsUnknown, isUnknown } from "../model/unknown.ts";
import { type Attempt, checkAlternatives } from "./alternatives.ts";
import { formatNamed } from "./formats.ts";
import { checkEmbeddedResource } from "./object-meta.ts";
import { checkUniqueItems } from "./unique-items.ts";
import { hasType, isNumber, wrongType } from "./value-types.ts";
import { addFault, here, nameAt, type Walk } from "./walk.ts";

const MOST_CHOICES_SHOWN = 12;

/** Checks a pruned and defaulted value against its schema. False when an unknown value left something undecided. */
export function checkConstraints(value: Json, schema: Schema, walk: Walk): boolean {
  if (isUnknown(value)) return false;
  // Pruning has checked the types already, except those that a branch of `anyOf` and its like adds.
  if (value !== null && !hasType(value, schema)) return !!wrongType(walk, value, schema);
  let decided = !schema.enum || checkEnum(value, schema.enum, walk);
  if (value === null) return true;
  if (typeof value === "string") decided = checkString(value, schema, walk) && decided;
  else if (isNumber(value)) checkNumber(value, schema, walk);
  else if (isList(value)) decided = checkList(value, schema, walk) && decided;
  else if (isObject(value)) decided = checkMap(value, schema, walk) && decided;
  if (schema.allOf) for (const part of schema.allOf) decided = checkConstraints(value, part, walk) && decided;
  return schema.anyOf || schema.oneOf || schema.not ? checkBranches(value, schema, walk) && decided : decided;
}

function checkBranches(value: Json, schema: Schema, walk: Walk): boolean {
  const attempt = (branch: Schema): Attempt => {
    const faults: Walk["faults"] = [];
    return { branch, faults, decided: checkConstraints(value, branch, { ...walk, faults }) };
  };
  return checkAlternatives(schema, attempt, walk);
}

function invalid(walk: Walk, problem: string, blocksCel = false): void {
  addFault(walk, "invalid-value", { at: here(walk), message: `${nameAt(walk.path)} ${problem}` }, { blocksCel });
}

export function checkEnum(value: Json, allowed: readonly Json[], walk: Walk): boolean {
  // The server holds a null against the enum and never finds it, even when the enum lists one.
  if (typeof value === "string" && allowed.includes(value)) return true;
  if (value !== null && allowed.some((choice) => jsonEquals(choice, value))) return true;
  if (holdsUnknown(value)) return false;
  const at = here(walk);
  const words = allowed.filter((choice) => typeof choice === "string");
  const suggestion = typeof value === "string" ? nearest(value, words) : undefined;
  const choices = allowed.filter((choice) => choice !== null).map(shown);
  const more = choices.length - MOST_CHOICES_SHOWN;
  const wanted = listed(more > 1 ? [...choices.slice(0, MOST_CHOICES_SHOWN), `one of ${more} more`] : choices);
  const message = `${nameAt(at.path)} is ${shown(value)}, and must be ${wanted}`;
  const fixOf = typeof value === "string" && suggestion && spellingFix(value, suggestion, words);
  const fix = fixOf ? valueFix(at, suggestion, fixOf) : undefined;
  addFault(walk, "invalid-value", { at, message, suggestion, fix }, { blocksCel: true, isNewChoice: !suggestion });
  return true;
}

function shown(value: Json): string {
  return quoted(typeof value === "object" ? stringify(value) : value);
}

function checkString(text: string, schema: Schema, walk: Walk): boolean {
  const { minLength = 0, maxLength = Infinity, pattern } = schema;
  if (text.length > maxLength || text.length < 2 * minLength) {
    const length = text.replace(/[\ud800-\udbff][\udc00-\udfff]/g, " ").length;
    checkCount(length, length, "character", minLength, maxLength, walk);
  }
  if (schema.format === undefined && pattern === undefined) return true;
  const format = formatNamed(schema.format);
  const regex = pattern === undefined ? undefined : compileRegex(pattern);
  const subject = (): string => (["password", "byte"].includes(schema.format ?? "") ? "" : `is ${quoted(text)}, and `);
  if (format && !format.test(text)) invalid(walk, `${subject()}must be ${format.wanted}`, true);
  if (regex && "test" in regex && !regex.test(text)) invalid(walk, `${subject()}must match ${quoted(pattern ?? "")}`);
  return !regex || "test" in regex;
}

function checkNumber(value: number | bigint, schema: Schema, walk: Walk): void {
  const { minimum, maximum, multipleOf, exclusiveMinimum, exclusiveMaximum } = schema;
  if (minimum !== undefined && (exclusiveMinimum ? value <= minimum : value < minimum)) {
    invalid(walk, `is ${value}, and must be ${exclusiveMinimum ? "more than" : "at least"} ${minimum}`);
  }
  if (maximum !== undefined && (exclusiveMaximum ? value >= maximum : value > maximum)) {
    invalid(walk, `is ${value}, and must be ${exclusiveMaximum ? "less than" : "at most"} ${maximum}`);
  }
  if (multipleOf !== undefined && multipleOf <= 0) {
    invalid(walk, `can have no value: its schema's \`multipleOf\` is ${multipleOf}, and must be positive`);
  } else if (multipleOf && !isMultiple(value, multipleOf)) {
    invalid(walk, `is ${value}, and must be a multiple of ${multipleOf}`);
  }
}

function isMultiple(value: number | bigint, factor: number): boolean {
  if (Number.isInteger(Number(value)) && Number.isInteger(factor)) return BigInt(value) % BigInt(factor) === 0n;
  const times = Number(value) / factor;
  return Math.abs(times - Math.round(times)) <= 1e-9 * Math.abs(times);
}

/** With unknown parts, the count is only known to lie between `fewest` and `most`. */
function checkCount(fewest: number, most: number, noun: string, least: number, limit: number, walk: Walk): boolean {
  if (most < least) invalid(walk, `has ${counted(most, noun)}, and needs at least ${least}`);
  if (fewest > limit) invalid(walk, `has ${counted(fewest, noun)}, and may have at most ${limit}`, true);
  return fewest >= least && most <= limit;
}

function checkSize(parts: readonly Json[], noun: string, walk: Walk, least = 0, limit = Infinity): boolean {
  const known = parts.filter((part) => !isUnknown(part)).length;
  return checkCount(known, known < parts.length ? Infinity : known, noun, least, limit, walk);
}

function checkList(list: readonly Json[], schema: Schema, walk: Walk): boolean {
  const { items, minItems, maxItems } = schema;
  let decided = (minItems ?? maxItems) === undefined || checkSize(list, "item", walk, minItems, maxItems);
  for (let index = 0; items && index < list.length; index++) {
    walk.path.push(index);
    decided = checkConstraints(list[index] ?? null, items, walk) && decided;
    walk.path.pop();
  }
  checkUniqueItems(list, schema, walk);
  return decided;
}

function checkMap(map: JsonObject, schema: Schema, walk: Walk): boolean {
  const { minProperties, maxProperties } = schema;
  let decided = true;
  for (const key of schema.required ?? []) {
    if (Object.hasOwn(map, key)) decided &&= !isUnknown(map[key]);
    else if (Object.keys(map).some(isUnknown)) decided = false;
    else reportMissing(key, walk);
  }
  if ((minProperties ?? maxProperties) !== undefined) {
    const parts = Object.entries(map).map(([key, value]) => (isUnknown(key) ? key : value));
    decided = checkSize(parts, "key", walk, minProperties, maxProperties) && decided;
  }
  if (schema["x-kubernetes-embedded-resource"] && walk.path.length > 0) checkEmbeddedResource(map, walk);
  // Pruning has dealt with this already, except in a branch of `anyOf` and its like.
  if (schema.additionalProperties === false && !schema.properties) {
    decided = checkSize(Object.keys(map), "key", walk, 0, 0) && decided;
  }
  if (!schema.properties && !schema.additionalProperties) return decided;
  for (const key in map) {
    const field = schemaBelow(schema, key);
    if (!field) continue;
    walk.path.push(key);
    decided = checkConstraints(map[key] ?? null, field, walk) && decided;
    walk.path.pop();
  }
  return decided;
}

export function reportMissing(key: string, walk: Walk): void {
  const at = here(walk, key);
  const message = `${quoted(key)} is required${walk.path.length > 0 ? ` in ${nameAt(walk.path)}` : ""}`;
  addFault(walk, "missing-field", { at, message }, { blocksCel: true, wants: [at.path] });
}

import { child, type Json } from "../../base/json.ts";
import { quoted } from "../../base/text.ts";
import { labelValue, qualifiedName } from "../../model/names.ts";
import { textOf } from "./identity.ts";

/** Says whether a map of labels or annotations is selected. */
export type Selector = (labels: Json | undefined) => boolean;

const WORD = String.raw`[^\s=!(),<>]`;
const REQUIREMENT = new RegExp(
  String.raw`^(?:!\s*(${WORD}+)|(${WORD}+)(?:\s*(==?|!=|<|>)\s*(${WORD}*)|\s+(in|notin)\s*\(([^()]*)\))?)$`,
);
const INTEGER = /^[-+]?\d+$/;

/** A selector in the form that `kubectl -l` takes, or what is wrong with it. */
export function parseSelector(text: string): Selector | { error: string } {
  const tests: Selector[] = [];
  for (const part of text.trim() === "" ? [] : requirementsIn(text)) {
    const test = parseRequirement(part.trim());
    if ("error" in test) return test;
    tests.push(test);
  }
  return (labels) => tests.every((test) => test(labels));
}

function requirementsIn(text: string): string[] {
  const parts = [""];
  let isInSet = false;
  for (const character of text) {
    if (character === "(" || character === ")") isInSet = character === "(";
    if (character === "," && !isInSet) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts;
}

function parseRequirement(text: string): Selector | { error: string } {
  const [, absent, present, sign, one, word, several] = REQUIREMENT.exec(text) ?? [];
  const key = absent ?? present;
  if (key === undefined)
    return { error: `${quoted(text)} is not of the form \`key=value\`, \`key\` or \`key in (a,b)\`` };
  const values = (one ?? several)?.split(",").map((value) => value.trim()) ?? [];
  if (qualifiedName(key)) return { error: `${quoted(key)} is not a valid key` };
  const invalid = values.find((value) => labelValue(value) || (/[<>]/.test(sign ?? "") && !INTEGER.test(value)));
  if (invalid !== undefined) return { error: `${quoted(invalid)} is not a valid value in a selector` };
  return (labels) => {
    const value = child(labels, key);
    if (!sign && !word) return (value === undefined) === (absent !== undefined);
    const actual = value === undefined ? undefined : textOf(value);
    if (sign !== "<" && sign !== ">") {
      return (actual !== undefined && values.includes(actual)) !== (sign === "!=" || word === "notin");
    }
    return INTEGER.test(actual ?? "") && (sign === "<" ? Number(actual) < Number(one) : Number(actual) > Number(one));
  };
}

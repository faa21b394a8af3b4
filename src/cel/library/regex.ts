import type { RE2JS } from "re2js";
import { compileRegex, type Regex } from "../../base/regex.ts";
import { quoted } from "../../base/text.ts";
import { PER_CHARACTER, spend } from "../budget.ts";
import { fail } from "../failure.ts";
import { List } from "../values.ts";
import type { Definition } from "./overload.ts";

export const PER_PATTERN_CHARACTER = 0.25;
const PER_REPETITION = 0.1;

let lastUsed: RE2JS | undefined;

export function regexFunctions(): Definition[] {
  return [
    ["matches(string, string): bool", matches],
    ["string.matches(string): bool", matches],
    ["string.find(string): string", (text: string, pattern: string) => findAll(text, pattern, 1n)[0] ?? ""],
    ["string.findAll(string): list<string>", (text: string, pattern: string) => List.of(findAll(text, pattern, -1n))],
    [
      "string.findAll(string, int): list<string>",
      (text: string, pattern: string, most: bigint) => List.of(findAll(text, pattern, most)),
    ],
  ];
}

export function matcherOf(pattern: string): Regex {
  const regex = compileRegex(pattern);
  return "error" in regex ? fail(`${quoted(pattern)} is no regular expression for Go: ${regex.error}`) : regex;
}

/** The server's price, and more for `{n}`, which makes a short pattern a long program. */
function costOf(text: string, pattern: string): number {
  const counts = pattern.includes("}") ? (pattern.match(/\d{1,4}(?=,?\})/g) ?? []) : [];
  const repetitions = counts.reduce((sum, count) => sum + Number(count), 0);
  const weight = Math.ceil(pattern.length * PER_PATTERN_CHARACTER + repetitions * PER_REPETITION);
  return Math.ceil((text.length + 1) * PER_CHARACTER) * weight;
}

function matches(text: string, pattern: string): boolean {
  spend(costOf(text, pattern));
  return matcherOf(pattern).test(text);
}

function findAll(text: string, pattern: string, most: bigint): string[] {
  if (!matches(text, pattern)) return [];
  if (lastUsed?.pattern() !== pattern) lastUsed = (require("re2js") as typeof import("re2js")).RE2JS.compile(pattern);
  const matcher = lastUsed.matcher(text);
  const found: string[] = [];
  for (let end = -1; (most < 0 || found.length < most) && matcher.find(); end = matcher.end()) {
    // Each search may read on to the end of the text.
    spend(1 + (text.length - matcher.end()) * PER_CHARACTER ** 2);
    // Go does not count an empty match that touches the one before.
    if (matcher.end() > end) found.push(matcher.group() ?? "");
  }
  return found;
}

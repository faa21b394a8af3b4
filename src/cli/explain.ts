import { readFileSync } from "node:fs";
import { UsageError } from "../base/errors.ts";
import { didYouMean } from "../base/spelling.ts";
import { asSentence, compareText, listed, quoted } from "../base/text.ts";
import type { Example } from "../model/example.ts";
import { OUTCOMES, type RuleInfo, severityOf } from "../model/finding.ts";
import type { Options } from "../model/options.ts";
import { printable, wrapped } from "../output/text.ts";
import { Session } from "../run/session.ts";
import { packagePath } from "../system/package.ts";
import { print } from "./terminal.ts";

const WIDTH = 100;
const MOST_HINTS = 5;

/** `kubevet explain [RULE]`. */
export function explainCommand(id: string | undefined, options: Options): void {
  const rules = new Session(options).rules().sort((a, b) => compareText(a.id, b.id));
  const lines = id === undefined ? listOf(rules) : pageOf(find(id, rules));
  print(`${lines.map(printable).join("\n")}\n`);
}

function find(id: string, rules: readonly RuleInfo[]): RuleInfo {
  const rule = rules.find((candidate) => candidate.id === id);
  if (rule) return rule;
  const ids = rules.map((candidate) => candidate.id);
  const alike = ids.filter((other) => other.includes(id.toLowerCase())).map(quoted);
  const partial = alike.length > 0 && alike.length <= MOST_HINTS ? `; did you mean ${listed(alike)}?` : "";
  throw new UsageError(
    `there is no rule ${quoted(id)}${didYouMean(id, ids) || partial || "; `kubevet explain` lists them"}`,
  );
}

function listOf(rules: readonly RuleInfo[]): string[] {
  const width = Math.max(...rules.map(({ id }) => id.length));
  const groups = OUTCOMES.flatMap((outcome) => {
    const members = rules.filter((rule) => rule.outcome === outcome);
    const rows = members.map(({ id, summary }) => `  ${id.padEnd(width)}  ${summary.trim()}`);
    return rows.length > 0 ? [outcome, ...rows, ""] : [];
  });
  return [...groups, "`kubevet explain RULE` gives the reason, an example and the cure."];
}

function pageOf({ id, outcome, severity = severityOf(outcome), summary, why, cure, source }: RuleInfo): string[] {
  const example = exampleOf(id);
  const sections = [
    [`${id} (${outcome}, ${severity})`],
    wrapped(summary, WIDTH),
    why === summary ? [] : ["Why", ...indented(wrapped(why, WIDTH))],
    example ? [example.args ? `Example, with ${example.args}` : "Example", ...indented(example.text.split("\n"))] : [],
    cure ? ["Cure", ...indented(wrapped(asSentence(cure), WIDTH))] : [],
    source ? ["Source", ...indented([source])] : [],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? ["", ...lines] : [])).slice(1);
}

/** The build takes the examples from the fixtures, which the package does not hold. Users' rules have none. */
function exampleOf(id: string): Example | undefined {
  const examples = JSON.parse(readFileSync(packagePath("dist", "examples.json"), "utf8")) as Record<string, Example>;
  return Object.hasOwn(examples, id) ? examples[id] : undefined;
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

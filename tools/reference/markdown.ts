import { asSentence, compareText } from "../../src/base/text.ts";
import type { Example } from "../../src/model/example.ts";
import { OUTCOMES, type Outcome, type RuleInfo, severityOf } from "../../src/model/finding.ts";

const INTRODUCTION = `# Rules

<!-- Written by \`npm run reference\` from rules/ and fixtures/. Edit those, not this page. -->

\`kubevet explain RULE\` prints the same text. Rules are listed by their usual outcome and severity; a finding departs from
them when its case is more or less certain. [Packs](packs.md) shows how to write your own.`;

const MEANINGS: Readonly<Record<Outcome, string>> = {
  rejected: "Rejected: kubectl or the server refuses the object",
  dropped: "Dropped: something written is never stored",
  "out-of-order": "Out of order: the first apply fails",
  breaks: "Breaks: stored, and then does not work",
  deprecated: "Deprecated: a later version removes it",
  policy: "Policy",
  unchecked: "Unchecked: kubevet cannot tell",
};

export function referenceOf(rules: readonly RuleInfo[], examples: Readonly<Record<string, Example>>): string {
  const sorted = rules.toSorted((a, b) => compareText(a.id, b.id));
  const tables = OUTCOMES.flatMap((outcome) => {
    const rows = sorted.filter((rule) => rule.outcome === outcome).map(rowOf);
    return rows.length > 0 ? `## ${MEANINGS[outcome]}\n\n| Rule | Finds |\n|---|---|\n${rows.join("\n")}` : [];
  });
  const sections = sorted.map((rule) => sectionOf(rule, examples[rule.id]));
  return `${[INTRODUCTION, ...tables, "## Each rule", ...sections].join("\n\n")}\n`;
}

function rowOf({ id, summary }: RuleInfo): string {
  return `| [${id}](#${id.replace(/[/.]/g, "")}) | ${summary.replaceAll("|", "\\|")} |`;
}

function sectionOf(rule: RuleInfo, example: Example | undefined): string {
  const { id, outcome, severity = severityOf(outcome), summary, why, cure, source } = rule;
  return [
    `### ${id}`,
    `${summary} (${outcome}, ${severity})`,
    why,
    example?.args && `With \`${example.args}\`:`,
    example && `\`\`\`yaml\n${example.text}\n\`\`\``,
    cure && `**Cure:** ${asSentence(cure)}`,
    source && `**Source:** ${source}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

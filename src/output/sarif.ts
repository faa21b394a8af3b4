import { type RuleInfo, severityOf } from "../model/finding.ts";
import type { Diagnostic, Place, Report } from "../model/report.ts";
import { createFingerprinter } from "./fingerprints.ts";
import { jsonText } from "./json.ts";
import { summaryLines } from "./summary.ts";
import { isFolded, paragraph, printable } from "./text.ts";

const LEVELS = { error: "error", warning: "warning", info: "note" } as const;
const LONGEST_DESCRIPTION = 1024;

/** In a SARIF message, `[a](b)` is a link and `{0}` a placeholder. */
function message(text: string): { text: string } {
  return { text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") };
}

/** GitHub takes no longer one. `help` has the whole text. */
function description(text: string): { text: string } {
  let kept = text.slice(0, LONGEST_DESCRIPTION);
  while (message(kept).text.length >= LONGEST_DESCRIPTION) kept = kept.slice(0, -1);
  return message(kept === text ? text : `${kept.replace(/\p{Cs}$/u, "")}…`);
}

/** GitHub shows a related location only where the message links to it. */
function resultMessage(finding: Diagnostic): { text: string } {
  const links = (finding.related ?? []).map(
    ({ label }, index) => `see: [${message(printable(label)).text}](${index + 1})`,
  );
  return { text: [message(paragraph(finding)).text, ...links].join("\n") };
}

function physicalLocation({ file, line, column, endLine, endColumn }: Place): object {
  return {
    artifactLocation: { uri: file.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  };
}

function descriptor({ id, outcome, severity, summary, why, cure, source }: RuleInfo): object {
  const help = cure ? `${why}\n\n${cure}` : why;
  return {
    id,
    shortDescription: description(summary),
    fullDescription: description(why),
    help: { ...message(help), markdown: help },
    helpUri: source && /^https?:\/\/[\w./#?=&%:@+~-]+$/.test(source) ? source : undefined,
    defaultConfiguration: { level: LEVELS[severity ?? severityOf(outcome)] },
    properties: { tags: [outcome] },
  };
}

/** SARIF 2.1.0. What went unchecked is a notification, so that it opens no alert for each object. */
export function sarif(report: Report, options: { toolVersion: string; rules: readonly RuleInfo[] }): string {
  const findings = report.findings.filter((finding) => !isFolded(finding));
  const used = new Set(findings.map(({ rule }) => rule));
  const rules = options.rules.filter(({ id }) => used.has(id));
  const fingerprint = createFingerprinter();
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    message: resultMessage(finding),
    locations: [{ physicalLocation: physicalLocation(finding) }],
    relatedLocations: finding.related?.map((other, index) => ({
      id: index + 1,
      physicalLocation: physicalLocation(other),
      message: message(printable(other.label)),
    })),
    partialFingerprints: { "kubevet/v1": fingerprint(finding) },
    properties: { outcome: finding.outcome },
  }));
  const notifications = summaryLines(report).map((line) => ({ level: "note", message: message(line) }));
  return jsonText({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "kubevet", version: options.toolVersion, rules: rules.map(descriptor) } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        columnKind: "utf16CodeUnits",
        results,
      },
    ],
  });
}

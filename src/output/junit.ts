import type { Diagnostic, Report } from "../model/report.ts";
import { summaryLines } from "./summary.ts";
import { account, headline, printable } from "./text.ts";

function xml(text: string): string {
  return text.replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** GitLab keeps one test case for each class and name, and a line that several overlays build can have several. */
function createNamer(): (finding: Diagnostic) => string {
  const counts = new Map<string, number>();
  return ({ file, rule, line, column }) => {
    const name = `${rule} at ${line}:${column}`;
    const count = (counts.get(`${name} ${file}`) ?? 0) + 1;
    counts.set(`${name} ${file}`, count);
    return count > 1 ? `${name} (${count})` : name;
  };
}

function testCase(finding: Diagnostic, title: string, fails: boolean): string {
  const file = xml(printable(finding.file));
  const rule = xml(printable(finding.rule));
  const message = `message="${xml(headline(finding))}"`;
  const result = fails
    ? `<failure type="${rule}" ${message}>${xml(account(finding))}</failure>`
    : `<skipped ${message}/>`;
  const name = xml(printable(title));
  return `    <testcase classname="${file}" name="${name}" file="${file}" line="${finding.line}">${result}</testcase>`;
}

/** A test case for each finding, skipped when it does not fail the run, and a passing one that holds the summary. */
export function junit(report: Report, { failOn }: { failOn: "error" | "warning" }): string {
  const { findings } = report;
  const fails = ({ severity }: Diagnostic): boolean => severity === "error" || severity === failOn;
  const nameOf = createNamer();
  const failures = findings.filter(fails).length;
  const counts = `name="kubevet" tests="${findings.length + 1}" failures="${failures}" errors="0"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${counts}>`,
    `  <testsuite ${counts} skipped="${findings.length - failures}">`,
    ...findings.map((finding) => testCase(finding, nameOf(finding), fails(finding))),
    `    <testcase classname="kubevet" name="summary"><system-out>${xml(summaryLines(report).join("\n"))}</system-out></testcase>`,
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

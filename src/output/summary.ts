import { grouped } from "../base/indexing.ts";
import { compareText, counted } from "../base/text.ts";
import type { Diagnostic, Report } from "../model/report.ts";
import { isFolded, printable } from "./text.ts";

const MOST_NAMED = 5;

function some(words: readonly string[]): string {
  const more = words.length - MOST_NAMED;
  return words.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function describeMissingSchemas(findings: readonly Diagnostic[]): string {
  const kinds = [...new Set(findings.map(({ resource }) => resource?.kind ?? ""))].sort(compareText);
  return `${counted(findings.length, "object")} without a schema (${some(kinds)}): run \`kubevet schemas pull\`, or give the CRDs with --crds`;
}

function describeOthers([first, ...rest]: readonly Diagnostic[]): string[] {
  if (!first) return [];
  const more = rest.length ? ` and ${rest.length} more` : "";
  return [`${first.file}:${first.line}${more}: ${first.message}${first.help ? `; ${first.help}` : ""} [${first.rule}]`];
}

/** What was not checked and why, a line for each reason. */
export function uncheckedLines({ findings, skipped }: Report): string[] {
  const folded = findings.filter(isFolded);
  const skips = grouped(
    folded.filter(({ rule }) => rule === "skipped"),
    ({ message }) => message,
  );
  const told = new Set<Diagnostic>();
  const files = Object.entries(skipped).map(([reason, count]) => {
    const same = skips.get(`not checked: ${reason}`) ?? [];
    const [first] = same;
    if (!first || same.length !== count) return `${counted(count, "file")} skipped: ${reason}`;
    for (const finding of same) told.add(finding);
    const example = `${first.file}${count > 1 ? ` and ${count - 1} more` : ""}`;
    return `${counted(count, "file")} skipped: ${reason} (${example})${first.help ? `; ${first.help}` : ""}`;
  });
  const byRule = grouped(
    folded.filter((finding) => !told.has(finding)),
    ({ rule }) => rule,
  );
  const lines = [...byRule].flatMap(([rule, same]) =>
    rule === "no-schema" ? describeMissingSchemas(same) : describeOthers(same),
  );
  return [...lines, ...files].map(printable);
}

/** `2 errors, 1 warning`, or `no errors`. */
export function verdictOf({ summary: { errors, warnings } }: Report): string {
  return (errors ? counted(errors, "error") : "no errors") + (warnings ? `, ${counted(warnings, "warning")}` : "");
}

/** `12 objects in 5 files: 10 checked, 1 in part, 1 unchecked`. */
export function coverageOf({ summary: { files, objects, checked, partlyChecked, unchecked } }: Report): string {
  const whole = `${counted(objects, "object")} in ${counted(files, "file")}`;
  if (checked === objects) return objects ? `${whole}, all checked` : whole;
  const parts = [
    `${checked} checked`,
    partlyChecked && `${partlyChecked} in part`,
    unchecked && `${unchecked} unchecked`,
  ];
  return `${whole}: ${parts.filter(Boolean).join(", ")}`;
}

/** The whole summary as plain lines. */
export function summaryLines(report: Report): string[] {
  return [
    ...report.notes.map((note) => `note: ${printable(note)}`),
    ...uncheckedLines(report).map((line) => `not checked: ${line}`),
    `${verdictOf(report)}; ${coverageOf(report)}`,
  ];
}

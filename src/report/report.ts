import { memoised } from "../base/lazy.ts";
import { relativeTo } from "../base/paths.ts";
import { compareText } from "../base/text.ts";
import type { Coverage, Diagnostic, Report } from "../model/report.ts";

/** How much of one file was checked. */
export interface FileSummary {
  readonly objects: readonly Coverage[];
  /** Why nothing in it was. */
  readonly skipped?: string;
}

function compareFindings(a: Diagnostic, b: Diagnostic): number {
  return (
    compareText(a.file, b.file) ||
    a.line - b.line ||
    a.column - b.column ||
    compareText(a.rule, b.rule) ||
    compareText(a.message, b.message)
  );
}

/** A report with other findings, and its counts brought up to date. */
export function withFindings(report: Report, findings: readonly Diagnostic[]): Report {
  const count = (wanted: string): number => findings.filter(({ severity }) => severity === wanted).length;
  return {
    ...report,
    findings: findings.toSorted(compareFindings),
    summary: { ...report.summary, errors: count("error"), warnings: count("warning") },
  };
}

export function buildReport(
  cwd: string,
  results: readonly (FileSummary & { readonly file: string })[],
  findings: readonly Diagnostic[],
  notes: Iterable<string>,
): Report {
  const summary = {
    files: results.length,
    objects: 0,
    checked: 0,
    partlyChecked: 0,
    unchecked: 0,
    skippedFiles: 0,
    errors: 0,
    warnings: 0,
  };
  const reasons = new Map<string, number>();
  for (const { objects, skipped } of results) {
    for (const coverage of objects) summary[coverage]++;
    if (skipped === undefined) continue;
    summary.skippedFiles++;
    reasons.set(skipped, (reasons.get(skipped) ?? 0) + 1);
  }
  summary.objects = summary.checked + summary.partlyChecked + summary.unchecked;
  const skipped = Object.fromEntries([...reasons].sort(([a, m], [b, n]) => n - m || compareText(a, b)));
  const skippedFiles = results
    .flatMap(({ file, skipped: reason }) => (reason === undefined ? [] : { file: relativeTo(cwd, file), reason }))
    .sort((a, b) => compareText(a.file, b.file));
  // Through an alias, several fields are one place in the text.
  const distinct = new Map(
    findings.toReversed().map((one) => [[one.file, one.line, one.column, one.rule, one.message].join("\n"), one]),
  );
  const nameOf = memoised((file: string) => relativeTo(cwd, file));
  const shown = [...distinct.values()].reverse().map((finding) => ({
    ...finding,
    file: nameOf(finding.file),
    related: finding.related?.map((other) => ({ ...other, file: nameOf(other.file) })),
  }));
  return withFindings({ version: 1, findings: [], summary, skipped, skippedFiles, notes: [...new Set(notes)] }, shown);
}

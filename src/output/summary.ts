import { grouped } from "../base/indexing.ts";
import { compareText, counted } from "../base/text.ts";
import type { Diagnostic, Report } from "../model/report.ts";
import { isFolded, printable } from "./text.ts";

const MOST_NAMED = 5;

function some(words: readonly string[]): string {
  const more = words.length - MOST_NAMED;
  return words.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** The largest group first. */
function bySize<T>(groups: ReadonlyMap<string, T[]>): [string, T[]][] {
  return [...groups].sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || compareText(a, b));
}

function lacksSchema({ rule }: Diagnostic): boolean {
  return rule === "no-schema";
}

/** Of that rule's causes, only these have a cure. */
function lacksChart({ rule, help }: Diagnostic): boolean {
  return rule === "chart-values-unchecked" && help !== undefined;
}

/** What a pull may bring: `schemas for 3 objects and charts for 1 Helm release`. */
export function lacksOf({ findings }: Report): string | undefined {
  const [objects, releases] = [findings.filter(lacksSchema).length, findings.filter(lacksChart).length];
  const parts = [
    ...(objects ? [`schemas for ${counted(objects, "object")}`] : []),
    ...(releases ? [`charts for ${counted(releases, "Helm release")}`] : []),
  ];
  return parts.join(" and ") || undefined;
}

function describeMissingSchemas(findings: readonly Diagnostic[]): string[] {
  const kinds = bySize(grouped(findings, ({ resource }) => resource?.kind ?? "")).map(([kind]) => kind);
  const objects = `${counted(findings.length, "object")} without a schema (${some(kinds)})`;
  return findings.length ? [`${objects}: run \`kubevet schemas pull\`, or give the CRDs with --crds`] : [];
}

function describeMissingCharts({ length }: readonly Diagnostic[]): string[] {
  return length
    ? [`the values of ${counted(length, "Helm release")} without a chart: run \`kubevet schemas pull\``]
    : [];
}

/** One stands for them all. The cure of a fault that is excused would be no way to get it checked. */
function describeOthers([first, ...rest]: readonly Diagnostic[]): string[] {
  if (!first) return [];
  const { file, line, message, help, unless, rule } = first;
  const more = rest.length ? `, and ${rest.length} more` : "";
  return [`${file}:${line}: ${message}${help && !unless ? `; ${help}` : ""} [${rule}${more}]`];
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
  const others = folded.filter((finding) => !told.has(finding) && !lacksSchema(finding) && !lacksChart(finding));
  return [
    ...describeMissingSchemas(folded.filter(lacksSchema)),
    ...describeMissingCharts(folded.filter(lacksChart)),
    ...bySize(grouped(others, ({ rule }) => rule)).flatMap(([, same]) => describeOthers(same)),
    ...files,
  ].map(printable);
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

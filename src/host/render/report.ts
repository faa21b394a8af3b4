import { grouped } from "../../base/indexing.ts";
import { absolute } from "../../base/paths.ts";
import { compareText } from "../../base/text.ts";
import { remark } from "../../engine/locate.ts";
import { applySuppressions, UNUSED } from "../../engine/suppress.ts";
import type { Diagnostic, Report } from "../../model/report.ts";
import { withSeverities } from "../findings.ts";
import type { Project } from "../project.ts";
import { buildReport, withFindings } from "../report.ts";
import type { Build, Failure } from "./build.ts";
import { failureFindings, tracedFindings } from "./findings.ts";
import type { Judged } from "./judge.ts";
import { Sources } from "./sources.ts";
import { answersOf, type Counted, EMPTY_TEMPLATE, recount } from "./tally.ts";

/** What came of the builds of one repository. */
export interface Rendering {
  readonly project: Project;
  readonly files: readonly string[];
  readonly judged: readonly Judged[];
  readonly failed: readonly { build: Build; failure: Failure }[];
}

/** Adds what rendering found to the report on the files themselves, and takes out what it answers. */
export function mergeInto(report: Report, { project, files, judged, failed }: Rendering, cwd: string): Report {
  const given = new Set(files);
  const answers = answersOf(judged, project, given);
  const inFull = (finding: Diagnostic): Diagnostic => ({
    ...finding,
    file: absolute(cwd, finding.file),
    related: finding.related?.map((other) => ({ ...other, file: absolute(cwd, other.file) })),
  });
  const isAnswered = ({ file, outcome, rule }: Diagnostic): boolean =>
    (outcome === "unchecked" && rule !== "limit-exceeded" && answers.answered.has(file)) ||
    (rule === "skipped" && answers.empty.has(file));
  const stalled = new Set(failed.flatMap(({ build }) => build.inputs));
  const kept = report.findings
    .map(inFull)
    .filter((finding) => !isAnswered(finding))
    // The advice is to render, which has been tried.
    .map((finding) =>
      stalled.has(finding.file) && finding.help?.includes("--render") ? { ...finding, help: undefined } : finding,
    );
  const known = grouped(kept, ({ file }) => file);
  const help = "give values that turn it on, with --values or under `charts` in the config";
  const found = [
    ...tracedFindings(judged, new Sources(project.tree), given, known),
    ...failureFindings(failed, known),
    ...Array.from(answers.empty, (file) =>
      remark(file, 1, { rule: "skipped", severity: "info", message: `not checked: ${EMPTY_TEMPLATE}`, help }),
    ),
  ];
  const byFile = grouped(found, ({ file }) => file);
  const idle = new Set<string>();
  const added = [...byFile].flatMap(([file, findings]) => {
    if (project.ignores(file)) return [];
    const ids = project.environmentOf(file).rulebook.all.map(({ id }) => id);
    const left = applySuppressions(file, project.tree.text(file) ?? "", findings, ids);
    for (const { rule, line, column } of left) if (rule === UNUSED) idle.add(`${file}:${line}:${column}`);
    return withSeverities(
      project,
      file,
      left.filter(({ rule }) => rule !== UNUSED),
    );
  });
  // A comment may be there for a finding that only the output has.
  const isUsedNow = ({ rule, file, line, column }: Diagnostic): boolean =>
    rule === UNUSED && byFile.has(file) && !idle.has(`${file}:${line}:${column}`);
  const { findings } = buildReport(cwd, [], [...kept.filter((finding) => !isUsedNow(finding)), ...added], []);
  return withFindings(recounted(report, recount(judged, answers, project)), findings);
}

function recounted(report: Report, { before, after }: { before: Counted[]; after: Counted[] }): Report {
  const summary = { ...report.summary };
  const reasons = new Map(Object.entries(report.skipped));
  const add = ({ coverage, skipped }: Counted, sign: number): void => {
    for (const key of ["checked", "partlyChecked", "unchecked"] as const) {
      summary[key] += sign * coverage[key];
      summary.objects += sign * coverage[key];
    }
    if (skipped === undefined) return;
    summary.skippedFiles += sign;
    reasons.set(skipped, (reasons.get(skipped) ?? 0) + sign);
  };
  for (const counted of before) add(counted, -1);
  for (const counted of after) add(counted, 1);
  const skipped = [...reasons].filter(([, count]) => count > 0).sort(([a, m], [b, n]) => n - m || compareText(a, b));
  return { ...report, summary, skipped: Object.fromEntries(skipped) };
}

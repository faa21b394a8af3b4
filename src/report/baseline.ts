import { absolute, folderOf, relativeTo } from "../base/paths.ts";
import { counted } from "../base/text.ts";
import { OUTCOMES } from "../model/finding.ts";
import { fingerprintOf } from "../model/fingerprint.ts";
import type { Diagnostic, Report } from "../model/report.ts";
import { withFindings } from "./report.ts";

/** Only the fingerprint and the count are matched. The rest is for whoever reviews the file. */
export interface Tolerated {
  readonly rule: string;
  readonly object?: string;
  readonly path?: string;
  readonly fingerprint: string;
  readonly count: number;
}

export interface Baseline {
  readonly file: string;
  /** Findings name their files from here. */
  readonly cwd: string;
  /** By path from the baseline's folder. */
  readonly files: ReadonlyMap<string, readonly Tolerated[]>;
}

/** The finding as the baseline names it, which does not depend on the working directory. */
export function asRecorded(finding: Diagnostic, { file, cwd }: Baseline): Diagnostic {
  return { ...finding, file: relativeTo(folderOf(file), absolute(cwd, finding.file)) };
}

/** Where a file has more findings of one fingerprint than were recorded, the last ones are the new ones. */
export function toleratedAmong(findings: readonly Diagnostic[], baseline: Baseline): Set<Diagnostic> {
  const left = new Map([...baseline.files.values()].flat().map(({ fingerprint, count }) => [fingerprint, count]));
  const tolerated = new Set<Diagnostic>();
  const tolerate = (finding: Diagnostic, recordings: readonly Diagnostic[]): void => {
    const fingerprint = recordings.map(fingerprintOf).find((it) => left.get(it));
    if (!fingerprint) return;
    tolerated.add(finding);
    left.set(fingerprint, (left.get(fingerprint) ?? 0) - 1);
  };
  const faults = findings.filter(({ severity }) => severity !== "info");
  for (const finding of faults) tolerate(finding, [asRecorded(finding, baseline)]);
  for (const finding of faults)
    if (!tolerated.has(finding))
      tolerate(
        finding,
        [finding, ...asSettings(finding)].flatMap((it) => otherRecordings(it, baseline)),
      );
  return tolerated;
}

/** A fault that a kustomization writes may be held as one of the kustomization itself. */
function asSettings(finding: Diagnostic): Diagnostic[] {
  const { setting: path, rule: own } = finding;
  const aliases = ["Kustomization", "Component"].map((kind) => ({ apiVersion: "", kind }));
  const rules = path === undefined ? [] : [own, "invalid-kustomization"];
  return rules.map((rule) => ({ ...finding, rule, path, resource: undefined, aliases }));
}

/**
 * One fault has several places and names: in a base or in its patch, before an overlay renames the object or after.
 * A baseline may hold any of them, and the outcome may depend on the applier.
 */
function otherRecordings(finding: Diagnostic, baseline: Baseline): Diagnostic[] {
  const places = [finding, ...(finding.related ?? [])].map(({ file }) => asRecorded({ ...finding, file }, baseline));
  const names = [finding.resource, ...(finding.aliases ?? [])];
  const resources = finding.aliases ? [...names, ...names.map((it) => it && { ...it, namespace: undefined })] : names;
  return places
    .filter(({ file, rule }) => baseline.files.get(file)?.some((entry) => entry.rule === rule))
    .flatMap((place) => resources.flatMap((resource) => OUTCOMES.map((outcome) => ({ ...place, resource, outcome }))));
}

export function withBaseline(report: Report, baseline: Baseline | undefined): Report {
  const tolerated = baseline && toleratedAmong(report.findings, baseline);
  if (!baseline || !tolerated?.size) return report;
  const note = `the baseline ${relativeTo(baseline.cwd, baseline.file)} hides ${counted(tolerated.size, "finding")}`;
  const findings = report.findings.filter((finding) => !tolerated.has(finding));
  return withFindings({ ...report, notes: [...report.notes, note] }, findings);
}

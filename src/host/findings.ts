import { memoised } from "../base/lazy.ts";
import { applySuppressions, UNUSED } from "../engine/suppress.ts";
import type { Diagnostic } from "../model/report.ts";
import { checkBatches } from "./batches.ts";
import { excused } from "./excuses.ts";
import type { Project } from "./project.ts";

/** Everything to report for some files of a repository, after suppression and with the user's severities. */
export function findingsOf(project: Project, files: readonly string[]): Diagnostic[] {
  const given = new Set(files);
  const byFile = new Map<string, Diagnostic[]>();
  for (const file of files) {
    const { diagnostics, suppresses } = project.resultOf(file);
    if (diagnostics.length || suppresses) byFile.set(file, [...diagnostics]);
  }
  // A fault that a patch has a part in may have been found in its own file too.
  const placesIn = memoised((file: string) => new Map(byFile.get(file)?.map((own, index) => [placeOf(own), index])));
  for (const diagnostic of checkBatches(project, files)) {
    const others = byFile.get(diagnostic.file);
    const index = placesIn(diagnostic.file).get(placeOf(diagnostic)) ?? -1;
    const own = others?.[index];
    if (others && own) others[index] = { ...own, related: diagnostic.related };
    else if (others) others.push(diagnostic);
    else if (!project.ignores(diagnostic.file)) byFile.set(diagnostic.file, [diagnostic]);
  }
  return [...byFile].flatMap(([file, diagnostics]) => {
    const left = unsuppressed(project, file, diagnostics);
    // Only some findings of a file that was not given are here, so its other comments are not known to be unused.
    const wanted = given.has(file) ? left : left.filter(({ rule }) => rule !== UNUSED);
    return withSeverities(project, file, wanted);
  });
}

function placeOf({ rule, line, column }: Diagnostic): string {
  return `${rule} ${line} ${column}`;
}

function unsuppressed(project: Project, file: string, diagnostics: Diagnostic[]): Diagnostic[] {
  if (!project.resultOf(file).suppresses) return diagnostics;
  const ids = project.environmentOf(file).rulebook.all.map(({ id }) => id);
  return applySuppressions(file, project.tree.text(file) ?? "", diagnostics, ids);
}

export function withSeverities(project: Project, file: string, found: Diagnostic[]): Diagnostic[] {
  const diagnostics = found.map((diagnostic) => excused(project, diagnostic));
  const { severities } = project.settingsOf(file);
  if (severities.size === 0) return diagnostics;
  const { all } = project.environmentOf(file).rulebook;
  return diagnostics.flatMap((diagnostic) => {
    const severity = severities.get(diagnostic.rule);
    if (severity === "off") return [];
    // Raising a rule to an error does not make one of "this rule could not tell".
    const couldNotTell = (): boolean =>
      diagnostic.outcome === "unchecked" && all.find(({ id }) => id === diagnostic.rule)?.outcome !== "unchecked";
    return severity && !couldNotTell() ? { ...diagnostic, severity } : diagnostic;
  });
}

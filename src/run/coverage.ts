import { SKIPPED_ROLES } from "../build/documents.ts";
import type { Coverage } from "../model/report.ts";
import type { FileSummary } from "../report/report.ts";
import type { Change } from "./against/index.ts";
import type { FileOutcome } from "./check-each.ts";
import { worstOf } from "./check-each.ts";
import type { Project } from "./project.ts";

export function outcomesOf({ plan, each }: Project, file: string): FileOutcome[] {
  return plan.unitsOf(file).flatMap((id) => each.resultOf(id).files[file] ?? []);
}

/** How much of a file was checked. An object counts once, and as well as in the unit that knows the least of it. */
export function summaryOf(project: Project, file: string, change?: Change): FileSummary {
  if (project.settings.ignores(file)) return { objects: [], skipped: "ignored by the config" };
  const outcomes = outcomesOf(project, file);
  const coverage = new Map<string, Coverage>();
  for (const outcome of outcomes) {
    for (const [place, own] of Object.entries(outcome.coverage)) coverage.set(place, worstOf(coverage.get(place), own));
  }
  for (const { document, item } of change?.doubts.filter((id) => id.file === file) ?? []) {
    const place = item === undefined ? String(document) : `${document}.${item}`;
    coverage.set(place, worstOf(coverage.get(place), "partlyChecked"));
  }
  if (coverage.size > 0) return { objects: [...coverage.values()] };
  const role = project.plan.roleOf(file);
  const skipped = outcomes.find((outcome) => outcome.skipped)?.skipped ?? SKIPPED_ROLES[role]?.reason;
  if (skipped) return { objects: [], skipped };
  const { plan, each } = project;
  const own = plan
    .unitsOf(file)
    .flatMap((id) => each.resultOf(id).findings.filter(({ at }) => at.object.file === file));
  // These are checked by being built.
  if (role === "kustomization" || role === "patch") {
    return { objects: [own.some(({ outcome }) => outcome === "unchecked") ? "partlyChecked" : "checked"] };
  }
  return { objects: [], skipped: own.some(({ severity }) => severity === "error") ? undefined : "no build sends it" };
}

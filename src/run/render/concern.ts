import type { UnitId } from "../../model/unit.ts";
import type { Plan } from "../../plan/plan.ts";
import type { Traced } from "../../report/trace.ts";
import { isReleaseUnit } from "./plan.ts";

/** Whether a finding of `--render` concerns some files. Nothing where its places say so, as for any other finding. */
export function concernOfRendered(
  plan: Plan,
  files: readonly string[],
  isSkipped: (file: string) => boolean,
): (finding: Traced, unit: UnitId | undefined) => boolean | undefined {
  const isTemplate = (file: string): boolean => plan.roleOf(file) === "chart-template";
  const shaped = new Set(files.filter((file) => !isTemplate(file)).flatMap((file) => plan.unitsOf(file)));
  return ({ rule, at: { object } }, unit = "") => {
    const isOfSibling = isReleaseUnit(unit) && !plan.roleOf(object.file).startsWith("chart-");
    if (rule === "render-failed" || rule === "not-rendered") return isOfSibling ? undefined : true;
    if (!isTemplate(object.file)) return undefined;
    // One release may leave empty a template that another fills.
    if (rule === "skipped") return isSkipped(object.file) ? undefined : false;
    // Values shape all of a chart's output, whether or not a field can be traced to them.
    return shaped.has(unit) || undefined;
  };
}

import type { Tree } from "../model/tree.ts";
import { isArchived } from "./origins.ts";
import type { Plan } from "./plan.ts";

interface View {
  readonly tree: Tree;
  readonly plan: Plan;
}

/** Only then does it mean something that neither Flux nor Argo CD applies a file. */
export function showsWhatIsApplied({ tree, plan }: View): boolean {
  return plan.units().some(({ source, anchor }) => "declaration" in source && !isArchived(tree, anchor));
}

/** It is in a folder such as `archive`, and nothing applies it. */
export function isRetired(view: View, file: string): boolean {
  const { tree, plan } = view;
  return isArchived(tree, file) && !plan.unitsOf(file).some((id) => plan.unit(id)?.applier) && showsWhatIsApplied(view);
}

/** It is retired, or all that takes it in is commented out. */
export function isDisused(view: View, file: string): boolean {
  const units = view.plan.unitsOf(file).map((id) => view.plan.unit(id));
  const isOff = units.length > 0 && units.every((unit) => unit?.isSwitchedOff && !unit.applier);
  return isOff ? showsWhatIsApplied(view) : isRetired(view, file);
}

import { relativeTo } from "../../src/base/paths.ts";
import type { Unit } from "../../src/model/unit.ts";
import { openPlan } from "../../src/plan/index.ts";
import type { Plan, PlanOptions } from "../../src/plan/plan.ts";
import { inProcess, openBuilds } from "../../src/run/builds.ts";
import type { FileTree } from "../../src/system/file-tree.ts";
import { type Files, textsOf } from "../support/repositories.ts";
import { treeOf } from "../support/tree.ts";

export const planOf = (files: Files, options: Partial<PlanOptions> = {}) => planOn(treeOf(textsOf(files)), options);

/** A plan with the real builders, and its answers with the root left out of them. */
export function planOn(tree: FileTree, options: Partial<PlanOptions> = {}) {
  const builds = openBuilds(inProcess(tree), { roleOf: (file) => plan.roleOf(file) });
  const built = new Set<string>();
  const short = (text: string) => text.replaceAll(`${tree.root}/`, "").replaceAll(tree.root, ".");
  const build = (unit: Unit) => {
    built.add(short(unit.label));
    return builds.whole(unit);
  };
  const defaults = { literal: false, folders: [], streams: new Set<string>(), applierOf: () => undefined };
  const plan: Plan = openPlan(tree, { ...defaults, build, ...options });
  const at = (file: string) => `${tree.root}/${file}`;
  const folderOf = ({ source }: Unit) => {
    const folders =
      source.kind === "argocd" ? source.parts.map(({ folder }) => folder) : "folder" in source ? [source.folder] : [];
    return folders.map((folder) => relativeTo(tree.root, folder)).join();
  };
  return {
    tree,
    plan,
    built,
    short,
    /** Each as `kind folder`. */
    units: () =>
      plan
        .units()
        .map((unit) => `${unit.source.kind} ${folderOf(unit)}`)
        .sort(),
    named: (name: string) => plan.units().filter(({ label }) => label.endsWith(name)),
    unitsOf: (file: string) => plan.unitsOf(at(file)).map(short),
    unitOf: (file: string) => plan.unit(plan.unitsOf(at(file))[0] ?? ""),
    roleOf: (file: string) => plan.roleOf(at(file)),
  };
}

import { baseName, folderOf, isWithin, relativeTo } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { isChart } from "../model/tree-walk.ts";
import type { Role } from "../model/unit.ts";

const CHART_SETTINGS = /^(?:(?:Chart|requirements)\.yaml|\.helmignore|(?:ci\/.*)?values[^/]*)$/;

function chartAround(tree: Tree, folder: string): string | undefined {
  if (!isWithin(tree.root, folder)) return undefined;
  return tree.memo.get("chart-around", folder, () => {
    if (tree.list(folder).includes("Chart.yaml") && isChart(tree, folder)) return folder;
    return folder === tree.root ? undefined : chartAround(tree, folderOf(folder));
  });
}

/** What a file is to its chart. Nothing when it is in none, or is none of Helm's business. */
export function placeInChart(tree: Tree, file: string): { chart: string; role: Role } | undefined {
  const chart = chartAround(tree, folderOf(file));
  if (!chart) return undefined;
  const path = relativeTo(chart, file);
  if (path.startsWith("templates/"))
    return { chart, role: baseName(path)[0] === "_" ? "chart-file" : "chart-template" };
  if (path.startsWith("crds/")) return { chart, role: "manifest" };
  return CHART_SETTINGS.test(path) ? { chart, role: "chart-file" } : undefined;
}

/** The chart that has this one in its `charts/` folder. */
export function parentChart(tree: Tree, chart: string): string | undefined {
  const holder = folderOf(chart);
  const isSubchart = baseName(holder) === "charts" && isWithin(tree.root, folderOf(holder));
  return isSubchart && isChart(tree, folderOf(holder)) ? folderOf(holder) : undefined;
}

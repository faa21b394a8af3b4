import { ALWAYS } from "../base/memo.ts";
import { inFolder } from "../base/paths.ts";
import { analyseChart } from "../charts/analysis.ts";
import type { ChartAnalysis } from "../charts/analysis-types.ts";
import type { ReleaseSubject } from "../engine/release.ts";
import type { PulledCharts } from "../model/chart.ts";
import type { DeclaredRelease } from "../model/release.ts";
import { localChart } from "./render/chart.ts";
import type { Repository } from "./repository.ts";

/** What is known of a release's chart, when that has been pulled or is in the repository. */
export function chartOfRelease(
  { tree, settings }: Repository,
  { pin, folder, at }: Pick<DeclaredRelease, "pin" | "folder" | "at">,
): ReleaseSubject["chart"] {
  const pulledFor = (file: string): PulledCharts => settings.environmentOf(file).stored.charts;
  const pulled = pin && pulledFor(at.object.file).find(pin);
  if (pulled) {
    return {
      analysis: pulled.analysis as unknown as ChartAnalysis,
      label: `the chart ${pulled.name} ${pulled.version}`,
    };
  }
  if (folder === undefined) return undefined;
  // Only its flow reaches the disk, since a chart of the repository may have passwords among its defaults.
  const analysis = tree.memo.get("chart-analysis", folder, () => {
    const chart = localChart(tree, folder, pulledFor(inFolder(folder, "Chart.yaml")));
    return chart && analyseChart(chart.files, (key, compute) => tree.memo.get("chart-flow", key(), compute, ALWAYS));
  });
  return analysis && { analysis, label: `the chart ${analysis.chart.name}` };
}

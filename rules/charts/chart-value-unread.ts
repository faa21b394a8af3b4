import {
  defineReleaseRule,
  hintFor,
  isTruthy,
  mayHoldMore,
  type Path,
  unreadKeys,
  type Values,
  valueAt,
} from "../../src/api/index.ts";
import { hinted, isSetBeside, nameOf } from "./wording.ts";

/** By custom, such a key is there for people or for another tool. */
const SET_ASIDE = /^(?:x-|[_.$])/;
const ANCHOR = /(?:^|[:\-[{,]\s*)&[^\s&]+(?:\s|$)/m;

function saysNothing(values: Values, path: Path): boolean {
  const value = valueAt(values.written, path);
  return !isTruthy(value) && value !== false && value !== 0;
}

export default defineReleaseRule({
  id: "chart-value-unread",
  outcome: "dropped",
  severity: "warning",
  summary: "No template of the chart reads a key of the release's values.",
  why: "Helm takes any key without a word, so the chart's default stays in force. The key is misspelled, is at the wrong depth, or belongs to another version of the chart.",
  cure: "Rename it, move it, or take it out.",
  source: "https://helm.sh/docs/chart_template_guide/values_files/",
  checkRelease(values, { chart, report }) {
    if (!chart) return;
    const { analysis, label } = chart;
    // A template in values that are out of view may read any key.
    const isHidden = analysis.includable !== undefined && mayHoldMore(values.effective);
    for (const { path, mayMatter } of unreadKeys(analysis, values.written, values.effective)) {
      const hint = hintFor(analysis, path, values.written);
      const isOwnDefault =
        values.originOf(path) === "defaults" && !analysis.chart.subcharts.some(({ link }) => link.key === path[0]);
      const isSlip = (hint?.type === "slip" || hint?.type === "alias") && !isSetBeside(values, path, hint.key);
      const needsSlip = isOwnDefault || mayMatter || saysNothing(values, path) || SET_ASIDE.test(String(path.at(-1)));
      if ((isHidden && !hint) || (!isSlip && (needsSlip || values.isShared(path)))) continue;
      if (ANCHOR.test(values.textOf(path, "key")) && !isSlip) continue;
      const effect = "Helm ignores it, and the chart's default stays in force";
      report({ ...hinted(`no template of ${label} reads ${nameOf(path)}`, hint, path, values), effect });
    }
  },
});

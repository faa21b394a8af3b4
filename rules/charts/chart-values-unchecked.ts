import { defineReleaseRule, listed, type Outline, quoted } from "../../src/api/index.ts";

const PULL = "run `kubevet schemas pull`, or check with --pull";

const missingIn = ({ subcharts }: Outline): string[] =>
  subcharts.flatMap(({ link, chart }) => (chart ? missingIn(chart) : link.name));

export default defineReleaseRule({
  id: "chart-values-unchecked",
  outcome: "unchecked",
  summary: "A release's values could not be checked against its chart.",
  why: "The chart has not been pulled at this version, is out of view, or has templates that could not be followed; or some of the values are out of view. Values are never judged by another version of the chart.",
  cure: "Run `kubevet schemas pull`, and again whenever a version moves.",
  checkRelease(values, { release, chart, report }) {
    const { at, pin, unseen, unknown } = release;
    const tell = (message: string, help?: string): void => report({ at, message, help, outcome: "unchecked" });
    if (Object.keys(values.written).length === 0 && !unknown) return;
    if (pin && !chart) {
      const version = pin.version ?? pin.tag;
      tell(
        `the values were not checked: the chart ${quoted(version ? `${pin.name} ${version}` : pin.name)} has not been pulled`,
        PULL,
      );
    } else if (!chart) tell(`the values were not checked: ${unseen ?? "an archive in the chart is damaged"}`);
    if (!chart) return;
    const { analysis, label } = chart;
    const missing = [...new Set(missingIn(analysis.chart))];
    if (missing.length > 0)
      tell(
        `the values of ${listed(missing.map(quoted), "and")} were not checked: ${label} does not hold that dependency`,
        PULL,
      );
    else if (analysis.reads.isOpen)
      tell(
        `no key was checked for being read: ${analysis.problem ? `in ${label}, ${analysis.problem}` : `${label} uses all of its values at once`}`,
      );
    if (unknown) tell(`the release takes ${unknown}, so its values were checked in part`);
  },
});

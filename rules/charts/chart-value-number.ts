import {
  defineReleaseRule,
  type Finding,
  formatPath,
  printedNumber,
  quoted,
  safeFix,
  type Usage,
  unsafeFix,
  type Values,
  valueAt,
} from "../../src/api/index.ts";
import { usagesIn } from "./usages.ts";
import { nameOf } from "./wording.ts";

/** In these, `1.10` is not `1.1` and `007` is not `7`. */
const NAMES_TEXT = /(?:tag|version|revision|name|id|sha|commit|password|token|key)$/i;
const CONFIDENTIAL = /pass|secret|token|key|pin\b|credential/i;

function faultOf(
  { path, value, form, isSure }: Usage,
  values: Values,
  fallback: unknown,
): Omit<Finding, "at"> | undefined {
  if (typeof value !== "number" && typeof value !== "bigint") return undefined;
  const name = nameOf(path);
  if (form === "argument") {
    const message = `${name} is a number, and the chart hands it to a function that takes a string`;
    return isSure ? { message, outcome: "rejected", effect: "Helm cannot render the chart" } : undefined;
  }
  if (form === "verb")
    return isSure
      ? { message: `${name} is a number, and the chart formats it as a string`, effect: "it comes out as `%!s(...)`" }
      : undefined;
  if ((form !== "text" && form !== "quoted") || values.originOf(path) === "parameter") return undefined;
  const [written, printed] = [values.textOf(path, "value"), printedNumber(value)];
  const isText =
    NAMES_TEXT.test(String(path.at(-1))) || (typeof fallback === "string" && /^v?\d+\.\d+\./.test(fallback));
  const gainsExponent =
    /^\d+$/.test(written) &&
    printed.includes("e") &&
    !(typeof fallback === "number" && printedNumber(fallback).includes("e"));
  if (written === printed || !/^[-+.]?\d/.test(written) || !(isText || gainsExponent)) return undefined;
  const result = CONFIDENTIAL.test(formatPath(path)) ? "in another form" : `as ${quoted(printed)}`;
  return {
    message: `${name} is a number, which Helm prints ${result}`,
    effect: "the chart writes that into a string",
    severity: isSure && isText ? "error" : "warning",
  };
}

export default defineReleaseRule({
  id: "chart-value-number",
  outcome: "breaks",
  summary: "A value is a number, and the chart uses it as a string.",
  why: "Helm reads every number as a float. A template then prints `1.10` as `1.1` and `20240101` as `2.0240101e+07`, and a function of strings refuses it.",
  cure: "Put the value in quotes.",
  source: "https://helm.sh/docs/chart_best_practices/values/#make-types-clear",
  checkRelease(values, context) {
    const told = new Set<string>();
    for (const usage of usagesIn(values, context).toSorted((a, b) => Number(b.isSure) - Number(a.isSure))) {
      const { path } = usage;
      const origin = values.originOf(path);
      const fallback = origin === "defaults" ? undefined : valueAt(context.chart?.analysis.chart.defaults, path);
      const fault = told.has(formatPath(path)) ? undefined : faultOf(usage, values, fallback);
      if (!fault) continue;
      told.add(formatPath(path));
      const at = values.at(path, "value");
      const fix = (usage.isSure && !context.chart?.installed.some(({ chart }) => chart.schema) ? safeFix : unsafeFix)(
        "put it in quotes",
        { op: "quote", at },
      );
      const cure = origin === "parameter" ? { help: "set `forceString: true`" } : { fix };
      context.report({ ...fault, ...cure, at, severity: context.isBare ? "warning" : fault.severity });
    }
  },
});

import { formatPath, type JsonObject } from "../../src/base/json.ts";
import { analyseChart } from "../../src/charts/analysis.ts";
import { coalesce } from "../../src/charts/coalesce.ts";
import { usagesOf } from "../../src/charts/instances.ts";
import { unreadKeys } from "../../src/charts/unread.ts";

export type Files = Record<string, string>;

export const metadata = (name: string, more: object = {}) =>
  JSON.stringify({ apiVersion: "v2", name, version: "1.0.0", ...more });

export function analysed(files: Files) {
  const all = { "Chart.yaml": metadata("web"), ...files };
  return analyseChart(new Map(Object.entries(all).map(([name, text]) => [name, Buffer.from(text)])));
}

const filesOf = (chart: Files | string) => (typeof chart === "string" ? { "templates/a.yaml": chart } : chart);

export function unread(chart: Files | string, values: JsonObject) {
  const analysis = analysed(filesOf(chart));
  return unreadKeys(analysis, values, coalesce(analysis.chart, values).values).map(({ path }) => formatPath(path));
}

/** `value form Kind field`, with a `?` when it is not sure. */
export function usages(chart: Files | string, values: JsonObject) {
  const analysis = analysed(filesOf(chart));
  return usagesOf(analysis, coalesce(analysis.chart, values), () => true).map(
    ({ path, form, to, isSure }) =>
      `${formatPath(path)} ${form}${to ? ` ${to.kind} ${formatPath(to.path)}` : ""}${isSure ? "" : "?"}`,
  );
}

import { once } from "../../src/api/index.ts";

/** Instant vector, range vector, number, text. */
export type PromType = "v" | "r" | "n" | "t";

export interface Signature {
  readonly takes: readonly PromType[];
  readonly least: number;
  readonly most: number;
  readonly gives: PromType;
}

/** `?` marks a last argument that may be left out, and `*` one that may also be repeated. */
const FUNCTIONS: Readonly<Record<string, string>> = {
  "v>v": `abs absent acos acosh asin asinh atan atanh ceil cos cosh deg exp floor histogram_avg histogram_count
    histogram_stddev histogram_stdvar histogram_sum ln log10 log2 rad sgn sin sinh sort sort_desc sqrt start_timestamp
    tan tanh timestamp sum avg count group min max stddev stdvar`,
  "r>v": `absent_over_time avg_over_time changes count_over_time delta deriv first_over_time idelta increase irate
    last_over_time mad_over_time max_over_time min_over_time present_over_time rate resets stddev_over_time
    stdvar_over_time sum_over_time ts_of_first_over_time ts_of_last_over_time ts_of_max_over_time ts_of_min_over_time`,
  "v?>v": "day_of_month day_of_week day_of_year days_in_month hour minute month year",
  "vn>v": "clamp_max clamp_min",
  "vn?>v": "round",
  "vnn>v": "clamp",
  "nv>v": "histogram_quantile topk bottomk quantile limitk limit_ratio",
  "tv>v": "count_values",
  "nnv>v": "histogram_fraction",
  "vtnn*>v": "histogram_quantiles",
  "rn>v": "predict_linear",
  "nr>v": "quantile_over_time",
  "rnn>v": "double_exponential_smoothing holt_winters",
  "vv?>v": "info",
  "vtttt>v": "label_replace",
  "vttt*>v": "label_join",
  "vt*>v": "sort_by_label sort_by_label_desc",
  "v>n": "scalar",
  "n>v": "vector",
  "nn>n": "max_of min_of",
  ">n": "end pi range start step time",
};

/** Functions and aggregations alike. */
export const signatures = once((): ReadonlyMap<string, Signature> => {
  const named = Object.entries(FUNCTIONS).flatMap(([form, names]) => {
    const [list = "", gives] = form.split(">");
    const takes = (list.match(/\w/g) ?? []) as PromType[];
    const least = takes.length - Number(/[?*]/.test(list));
    const signature = { takes, least, most: list.includes("*") ? Infinity : takes.length, gives: gives as PromType };
    return names.split(/\s+/).map((name) => [name, signature] as const);
  });
  return new Map(named);
});

import { child, isObject, type Json, type JsonObject, setKey, valueAt } from "../base/json.ts";
import { isUnknown } from "../model/unknown.ts";
import type { Outline } from "./analysis-types.ts";
import type { Link } from "./chart.ts";
import { mayHoldMore, mergeValues, nestedAt, overUnknown, UNKNOWN_VALUES } from "./merge.ts";

/** A chart or a subchart that is not switched off. */
export interface Installed {
  readonly chart: Outline;
  /** The keys that lead to its values. */
  readonly keys: readonly string[];
  /** What switches it on is not known. */
  readonly isUnsure: boolean;
}

export interface Coalesced {
  /** What the templates see. */
  readonly values: JsonObject;
  readonly installed: readonly Installed[];
}

const mapOf = (value: Json | undefined): JsonObject =>
  isObject(value) ? value : isUnknown(value) ? UNKNOWN_VALUES : {};

/** A null takes the default away. Versions of Helm differ on one that has no default, so that is left out as well. */
function withDefaults(given: JsonObject, defaults: JsonObject, passed: readonly string[] = []): JsonObject {
  const isHidden = mayHoldMore(given);
  const values: Record<string, Json> = isHidden ? {} : { ...defaults };
  for (const [key, value] of Object.entries(isHidden ? overUnknown(given) : given)) {
    const under = mapOf(child(values, key));
    if (value === null) delete values[key];
    else if (!isObject(value)) setKey(values, key, value);
    else setKey<Json>(values, key, passed.includes(key) ? mergeValues(under, value) : withDefaults(value, under));
  }
  return values;
}

/** The given values as the templates see them, whatever the chart's defaults are. */
export function withoutNulls(given: JsonObject): JsonObject {
  const kept = Object.entries(given).filter(([, value]) => value !== null);
  return Object.fromEntries(kept.map(([key, value]) => [key, isObject(value) ? withoutNulls(value) : value]));
}

/** With what `import-values` brings up from its subcharts' defaults. The chart's own win. */
function defaultsOf({ defaults = UNKNOWN_VALUES, subcharts }: Outline): JsonObject {
  const imported = subcharts.flatMap(({ link, chart }) => {
    if (link.imports.length === 0) return [];
    const own = chart ? mergeValues(defaultsOf(chart), mapOf(child(defaults, link.key))) : undefined;
    return link.imports.map(({ from, to }) => nestedAt(to, own ? mapOf(valueAt(own, from)) : UNKNOWN_VALUES));
  });
  return imported.reduce((values, under) => mergeValues(under, values), defaults);
}

type Switch = (link: Link, keys: readonly string[]) => boolean | undefined;

function descend(here: Installed, given: JsonObject, isOn: Switch, installed: Installed[]): JsonObject {
  installed.push(here);
  const { subcharts } = here.chart;
  const keys = subcharts.map(({ link }) => link.key);
  const values = { ...withDefaults(given, defaultsOf(here.chart), keys) };
  for (const { link, chart } of subcharts) {
    const state = isOn(link, here.keys);
    if (state === false) continue;
    const own = mapOf(child(values, link.key) ?? (mayHoldMore(values) ? UNKNOWN_VALUES : undefined));
    const shared = { ...own, global: mergeValues(mapOf(own.global), mapOf(values.global)) };
    const place = chart && { chart, keys: [...here.keys, link.key], isUnsure: here.isUnsure || state === undefined };
    setKey<Json>(values, link.key, place ? descend(place, shared, isOn, installed) : overUnknown(own));
  }
  return values;
}

/** A boolean at a path, null when there is something else or nothing, and undefined when that is not known. */
function flagAt(values: JsonObject, path: readonly string[]): boolean | null | undefined {
  let value: Json | undefined = values;
  for (const key of path) {
    const next = child(value, key);
    if (isUnknown(next) || (next === undefined && isObject(value) && mayHoldMore(value))) return undefined;
    value = next;
  }
  return typeof value === "boolean" ? value : null;
}

/** A condition wins over tags, and one tag that is true wins over those that are false. */
function switchOf(values: JsonObject): Switch {
  return ({ conditions, tags }, keys) => {
    for (const condition of conditions) {
      const flag = flagAt(values, [...keys, ...condition]);
      if (flag !== null) return flag;
    }
    const flags = tags.map((tag) => flagAt(values, ["tags", tag]));
    return flags.includes(true) || (flags.includes(undefined) ? undefined : !flags.includes(false));
  };
}

/** Lays a release's values over the defaults of its chart and of the subcharts that these values leave on. */
export function coalesce(chart: Outline, given: JsonObject): Coalesced {
  const top = { chart, keys: [], isUnsure: false };
  const withAll = descend(top, given, () => true, []);
  const installed: Installed[] = [];
  return { values: descend(top, given, switchOf(withAll), installed), installed };
}

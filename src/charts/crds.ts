import { child, isObject, type Json, type JsonObject, stringAt, valueAt } from "../base/json.ts";
import type { ChartFiles, CrdSupply, Switch } from "../model/chart.ts";
import { CRD, headerOf } from "../model/object.ts";
import { isUnknown } from "../model/unknown.ts";
import { isTruthy } from "../template/values.ts";
import { readEntries } from "../yaml/read.ts";
import { declaredDependencies, documentOf, textOf } from "./chart.ts";
import { type Condition, textsOfCrds } from "./crd-templates.ts";
import { partOfChart } from "./files.ts";
import { mayHoldMore } from "./merge.ts";

const NEVER_INSTALLED = /(?:^|\/)(?:ci|tests?|unittests|examples?|docs?)\/|(?:^|\/)(?:Chart|values)[^/]*$/;

export interface ChartCrd {
  readonly crd: Json;
  readonly file: string;
  readonly supply: CrdSupply;
}

/** A chart or one of its subcharts. */
interface Level {
  readonly prefix: string;
  /** Where its values lie among the top chart's. */
  readonly path: readonly string[];
  /** The `values.yaml` of each chart from the top down to it, with how much of `path` lies above that chart. */
  readonly defaults: readonly (readonly [depth: number, values: Json | undefined])[];
  readonly needs: readonly (readonly Switch[] | undefined)[];
}

/** The CRDs that a chart and its subcharts can install, those in `crds/` first. */
export function crdsOfChart(files: ChartFiles): ChartCrd[] {
  const top = { prefix: "", path: [], defaults: [[0, documentOf(files, "values.yaml")]], needs: [] } as const;
  const levels: Level[] = [top];
  for (const level of levels) levels.push(...subchartsOf(level, files));
  const crds = levels.flatMap((level) =>
    [...files.keys()].sort().flatMap((file) => (file.startsWith(level.prefix) ? crdsIn(file, level, files) : [])),
  );
  return crds.sort((a, b) => Number(b.supply.isEarly) - Number(a.supply.isEarly));
}

/** Whether a release with these values installs a CRD. Nothing when that cannot be told. */
export function isSupplied({ needs, isDoubtful }: CrdSupply, values: JsonObject): boolean | undefined {
  const stateOf = ({ path, isOn }: Switch): boolean | undefined => {
    const value = valueAt(values, path);
    if (value !== undefined) return isUnknown(value) ? undefined : isTruthy(value);
    const above = path
      .map((_step, index) => valueAt(values, path.slice(0, index)))
      .findLast((holder) => holder !== undefined);
    return isUnknown(above) || (isObject(above) && mayHoldMore(above)) ? undefined : isOn;
  };
  const states = needs.map((switches) => switches.map(stateOf));
  if (states.some((any) => any.every((state) => state === false))) return false;
  return !isDoubtful && states.every((any) => any.includes(true)) ? true : undefined;
}

function crdsIn(file: string, level: Level, files: ChartFiles): ChartCrd[] {
  const own = file.slice(level.prefix.length);
  const part = partOfChart(own);
  if (own.startsWith("charts/") || (!part && (NEVER_INSTALLED.test(own) || !/\.ya?ml$/.test(own)))) return [];
  const text = textOf(files, file) ?? "";
  if (!text.includes("CustomResourceDefinition")) return [];
  // Any other file is installed only if some template reads it with `.Files`.
  const texts = part === "template" ? textsOfCrds(text) : [{ text, conditions: part ? [] : [undefined] }];
  return texts.flatMap(({ text, conditions }) => {
    const all = [...level.needs, ...conditions.map((condition) => switchesOf(condition, level))];
    const needs = all.filter((switches) => switches !== undefined);
    const supply = { isEarly: part === "crd", needs, isDoubtful: needs.length < all.length };
    const values = Array.from(readEntries(text), ({ value }) => value ?? null);
    return values.filter((crd) => headerOf(crd).groupKind === CRD).map((crd) => ({ crd, file, supply }));
  });
}

function switchesOf(condition: Condition, level: Level, otherwise = false): Switch[] | undefined {
  return condition?.map((own) => {
    const isGlobal = own[0] === "global";
    const path = isGlobal ? own : [...level.path, ...own];
    const defaults = level.defaults.map(([depth, values]) => valueAt(values, isGlobal ? path : path.slice(depth)));
    const value = defaults.find((found) => found !== undefined);
    return { path, isOn: value === undefined ? otherwise : isTruthy(value) };
  });
}

function subchartsOf(parent: Level, files: ChartFiles): Level[] {
  const dependencies = declaredDependencies(files, parent.prefix);
  const isSubchart = (file: string): boolean =>
    file.startsWith(parent.prefix) && /^charts\/[^/]+\/Chart\.yaml$/.test(file.slice(parent.prefix.length));
  return [...files.keys()].filter(isSubchart).map((file) => {
    const prefix = file.slice(0, -"Chart.yaml".length);
    const name = stringAt(documentOf(files, file), "name") ?? "";
    const [entry, twin] = dependencies.filter((other) => stringAt(other, "name") === name);
    const path = [...parent.path, stringAt(entry, "alias") ?? name];
    const defaults = [...parent.defaults, [path.length, documentOf(files, `${prefix}values.yaml`)] as const];
    const condition = stringAt(entry, "condition")?.trim();
    const isPlain = !twin && !child(entry, "tags") && !condition?.includes(",");
    const keys = condition?.split(".");
    // A subchart's own defaults count only for the keys under its name. With no value at all, it is installed.
    const known = { ...parent, defaults: keys?.[0] === path.at(-1) ? defaults : parent.defaults };
    const own = isPlain ? (keys ? [switchesOf([keys], known, true)] : []) : [undefined];
    return { prefix, path, defaults, needs: [...parent.needs, ...own] };
  });
}

import { isList, isObject, type Json, parseJson, stringAt } from "../../base/json.ts";
import { baseName } from "../../base/paths.ts";
import { declaredDependencies, documentOf, missingDependencies, textOf } from "../../charts/chart.ts";
import { chartFiles, chartPaths } from "../../charts/files.ts";
import type { ChartFiles, PulledCharts } from "../../model/chart.ts";
import type { Tree } from "../../model/tree.ts";
import { shown } from "../../model/tree-walk.ts";

const KNOWN_DRAFT =
  /^https?:\/\/json-schema\.org\/(?:draft-0[467]|draft\/20(?:19-09|20-12))\/schema#?$|^https?:\/\/json-schema\.org\/schema#?$/;

/** A chart as Helm is given it. */
export interface Chart {
  readonly label: string;
  readonly files: ChartFiles;
  /** Where each of the files lies that is in the repository. */
  readonly paths: ReadonlyMap<string, string>;
}

/** With the dependencies that have been pulled. Nothing when a packed subchart cannot be read. */
export function localChart(tree: Tree, folder: string, pulled: PulledCharts): Chart | undefined {
  const own = chartFiles(tree, folder);
  if (!own) return undefined;
  const files = new Map(own);
  for (const pin of missingDependencies(own)) {
    for (const [name, bytes] of pulled.files(pin) ?? []) files.set(`charts/${pin.name}/${name}`, bytes);
  }
  return { label: `chart ${shown(tree, folder)}`, files, paths: chartPaths(tree, folder) };
}

/** Helm downloads what a values schema names by URL. Only some releases of it can be told to skip schemas. */
export function withUsableSchemas(files: ChartFiles, usable: "all" | "local" | "none"): ChartFiles {
  const isRemote = (name: string): boolean => namesUrl(parseJson(textOf(files, name) ?? "") ?? null, false);
  const isUsable = (name: string): boolean => usable === "all" || (usable === "local" && !isRemote(name));
  return new Map([...files].filter(([name]) => baseName(name) !== "values.schema.json" || isUsable(name)));
}

function namesUrl(schema: Json, isBelowUrl: boolean): boolean {
  if (isList(schema)) return schema.some((item) => namesUrl(item, isBelowUrl));
  if (!isObject(schema)) return false;
  const isUrl = (text = ""): boolean => /^\s*(?:https?:|\/\/)/i.test(text);
  const hasBase = isBelowUrl || isUrl(stringAt(schema, "$id")) || isUrl(stringAt(schema, "id"));
  return Object.entries(schema).some(([key, value]) => {
    if (typeof value !== "string") return namesUrl(value, hasBase);
    if (key === "$schema") return isUrl(value) && !KNOWN_DRAFT.test(value);
    return /^\$(?:ref|dynamicRef|recursiveRef)$/.test(key) && (isUrl(value) || (hasBase && value[0] !== "#"));
  });
}

/** One of a chart's templates or CRDs. */
export interface Template {
  /** Among the chart's files. */
  readonly name: string;
  /** Where the values of its own chart lie among the release's. */
  readonly scope: readonly string[];
}

/** Finds what Helm calls `web/charts/db/templates/a.yaml`, where each chart goes by its alias or name, not its folder. */
export function templateNamed(
  heading: string,
  files: ChartFiles,
  prefix = "",
  scope: readonly string[] = [],
): Template {
  const [, subchart, rest] = /^[^/]+\/charts\/([^/]+)(\/.*)$/s.exec(heading) ?? [];
  if (subchart === undefined) {
    return { name: prefix + heading.replace(/^(?!crds\/)[^/]+\/|^crds\/(?=crds\/|templates\/)/, ""), scope };
  }
  const dependencies = declaredDependencies(files, prefix);
  const wanted = dependencies.find((entry) => entry.alias === subchart)?.name ?? subchart;
  const settings = [...files.keys()].find(
    (name) =>
      name.startsWith(prefix) &&
      /^charts\/[^/]+\/Chart\.yaml$/.test(name.slice(prefix.length)) &&
      stringAt(documentOf(files, name), "name") === wanted,
  );
  const inner = settings?.slice(0, -"Chart.yaml".length) ?? `${prefix}charts/${subchart}/`;
  return templateNamed(subchart + rest, files, inner, [...scope, subchart]);
}

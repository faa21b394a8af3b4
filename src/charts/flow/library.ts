import { addTo } from "../../base/indexing.ts";
import { compareText } from "../../base/text.ts";
import { parseTemplate } from "../../template/parse.ts";
import type { Node } from "../../template/syntax.ts";
import { type Chart, textOf } from "../chart.ts";

/** A chart at its place among its parents. One that has two aliases has two places. */
export interface Placed {
  readonly chart: Chart;
  /** The keys that lead to its values. */
  readonly keys: readonly string[];
  /** As Helm names it: `web/charts/db`. */
  readonly folder: string;
  /** Values can switch it off. */
  readonly isOptional: boolean;
}

export interface TemplateFile {
  readonly name: string;
  readonly nodes: readonly Node[];
  readonly owner: Placed;
}

/** The templates of a chart and of its subcharts, which all share one set of names. */
export interface Library {
  /** Those that Helm renders, in its order. */
  readonly rendered: readonly TemplateFile[];
  /** A name has several bodies when the chart whose definition wins may be switched off. */
  readonly definitions: ReadonlyMap<string, readonly (readonly Node[])[]>;
  /** A dependency is not at hand, so a name that is not known may be one of its templates. */
  readonly isPartial: boolean;
  readonly problem?: string;
}

const MOST_CHARTS = 500;

export function placesOf(top: Chart): Placed[] {
  const places: Placed[] = [{ chart: top, keys: [], folder: top.name, isOptional: false }];
  for (const { chart: parent, keys, folder, isOptional } of places) {
    for (const { link, chart } of places.length < MOST_CHARTS ? parent.subcharts : []) {
      const canBeOff = isOptional || link.conditions.length + link.tags.length > 0;
      if (chart)
        places.push({ chart, keys: [...keys, link.key], folder: `${folder}/charts/${link.key}`, isOptional: canBeOff });
    }
  }
  return places;
}

const depthOf = (name: string): number => name.split("/").length;
const isPartialFile = (name: string): boolean => /\/_[^/]*$/.test(name);

export function libraryOf(places: readonly Placed[]): Library {
  const files = places
    .flatMap((owner) => [...owner.chart.files.keys()].map((path) => ({ owner, path, name: `${owner.folder}/${path}` })))
    .filter(({ owner, path }) => path.startsWith("templates/") && (!owner.chart.isLibrary || isPartialFile(path)))
    // Helm reads them in the reverse of this order, and the last definition of a name wins.
    .sort((a, b) => depthOf(a.name) - depthOf(b.name) || compareText(a.name, b.name));
  const rendered: TemplateFile[] = [];
  const definitions = new Map<string, (readonly Node[])[]>();
  const [decided, sources] = [new Set<string>(), new Set<string>()];
  let problem = places.length >= MOST_CHARTS ? "it has too many subcharts" : undefined;
  for (const { owner, path, name } of files) {
    const text = textOf(owner.chart.files, path) ?? "";
    const { template, fault } = parseTemplate(text);
    if (!template) {
      problem ??= `${name} cannot be parsed: ${fault.message}`;
      continue;
    }
    if (!isPartialFile(name)) rendered.unshift({ name, nodes: template.nodes, owner });
    definitions.set(name, [template.nodes]);
    for (const [defined, nodes] of template.definitions) {
      const source = `${defined}\n${text.slice(nodes[0]?.start ?? 0, nodes.at(-1)?.end ?? 0)}`;
      if (decided.has(defined) || nodes.length === 0) continue;
      if (!sources.has(source)) addTo(definitions, defined, nodes);
      sources.add(source);
      if (!owner.isOptional) decided.add(defined);
    }
  }
  const isPartial = places.some(({ chart }) => chart.subcharts.some((subchart) => !subchart.chart));
  return { rendered, definitions, isPartial, problem };
}

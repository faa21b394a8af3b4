import { copyFileSync, mkdirSync } from "node:fs";
import { causeOf, UsageError } from "../../base/errors.ts";
import { type JsonObject, stringAt } from "../../base/json.ts";
import { isChart } from "../../repo/charts.ts";
import { objectsAt } from "../../repo/kustomize/references.ts";
import { folderOf, isInside, resolve, shown } from "../../repo/paths.ts";
import type { Tree } from "../../repo/tree.ts";
import { filesUnder } from "./chart-files.ts";
import type { Programs } from "./programs.ts";

const MOST_CHARTS = 200;

/** A chart, and the path in the outermost chart at which Helm must find it. */
interface Nested {
  readonly chart: string;
  readonly at: string;
}

function dependenciesOf(chart: string, tree: Tree): JsonObject[] {
  const settings = ["Chart.yaml", "requirements.yaml"].flatMap((name) => tree.objects(`${chart}/${name}`));
  return settings.flatMap((object) => objectsAt(object, "dependencies"));
}

/** A chart, and the charts of this repository that `helm dependency build` would copy into it. */
export function withLocalDependencies(top: string, tree: Tree): Nested[] {
  const nested = [{ chart: top, at: "" }];
  for (const { chart, at } of nested) {
    const held = tree.list(`${chart}/charts`);
    for (const dependency of dependenciesOf(chart, tree)) {
      const name = /^\w[\w.-]*$/.exec(stringAt(dependency, "name") ?? "")?.[0];
      const path = /^file:\/\/(.+)/.exec(stringAt(dependency, "repository") ?? "")?.[1];
      if (!name || !path || nested.length === MOST_CHARTS) continue;
      const inner = { chart: resolve(chart, path), at: `${at}/charts/${name}` };
      const isHeld = held.some((entry) => entry === name || entry.replace(/-v?\d+\.\d+\.\d+.*\.tgz$/, "") === name);
      const isNew = !isHeld && !isInside(inner.chart, `${chart}/charts`) && !nested.some((one) => one.at === inner.at);
      if (isNew && inner.chart !== top && isInside(inner.chart, tree.root) && isChart(tree, inner.chart))
        nested.push(inner);
    }
  }
  return nested;
}

/** The folder to give Helm: the chart's own or, when it lacks local dependencies, a copy that has them. */
export function folderToRender(top: string, tree: Tree, programs: Programs): string {
  const nested = withLocalDependencies(top, tree);
  if (nested.length === 1) return top;
  const folder = programs.newFolder();
  for (const { chart, at } of nested) {
    for (const file of filesUnder(chart, tree)) {
      const copy = folder + at + file.slice(chart.length);
      try {
        mkdirSync(folderOf(copy), { recursive: true });
        copyFileSync(file, copy);
      } catch (error) {
        throw new UsageError(`${shown(tree, file)}: cannot copy it for Helm: ${causeOf(error)}`);
      }
    }
  }
  return folder;
}

/** Whether a dependency comes from a chart repository, so that a fresh checkout may well lack it. */
export function isDownloaded(name: string, top: string, tree: Tree): boolean {
  return withLocalDependencies(top, tree)
    .flatMap(({ chart }) => dependenciesOf(chart, tree))
    .some((entry) => entry.name === name && /^(?!file:)./.test(stringAt(entry, "repository") ?? ""));
}

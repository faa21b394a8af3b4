import { stringAt } from "../../base/json.ts";
import { isChart } from "../../repo/charts.ts";
import { objectsAt } from "../../repo/kustomize/references.ts";
import { baseName, folderOf, foldersAbove, resolve } from "../../repo/paths.ts";
import type { Tree } from "../../repo/tree.ts";

const DEEPEST_FOLDER = 20;

/** The chart that is installed when a file is: a subchart goes with its parent. */
export function chartAround(file: string, tree: Tree): string | undefined {
  const chart = foldersAbove(tree, file).find((folder) => isChart(tree, folder));
  const holder = chart && folderOf(chart);
  return holder && baseName(holder) === "charts" && isChart(tree, folderOf(holder)) ? chartAround(holder, tree) : chart;
}

/** Helm goes by .helmignore alone, so what git ignores is here too. */
export function filesUnder(folder: string, tree: Tree, depth = 0): string[] {
  return tree.list(folder).flatMap((name) => {
    const path = `${folder}/${name}`;
    if (tree.typeOf(path) === "file") return [path];
    return name === ".git" || name === "node_modules" || depth === DEEPEST_FOLDER
      ? []
      : filesUnder(path, tree, depth + 1);
  });
}

/** A template's file or, for one in an archive, the entry of its chart among the dependencies. */
export type Template = { readonly file: string; readonly dependency?: number };

/** Finds what Helm calls `web/charts/db/templates/a.yaml`, where each chart goes by its alias or name, not its folder. */
export function templateNamed(name: string, chart: string, tree: Tree): Template {
  const [, subchart, rest] = /^[^/]+\/charts\/([^/]+)(\/.*)$/s.exec(name) ?? [];
  const settings = `${chart}/Chart.yaml`;
  if (subchart === undefined) {
    const file = `${chart}/${name.replace(/^(?!crds\/)[^/]+\/|^crds\/(?=crds\/|templates\/)/, "")}`;
    return tree.typeOf(file) === "file" ? { file } : { file: settings, dependency: -1 };
  }
  const dependencies = objectsAt(tree.objects(settings)[0], "dependencies");
  const dependency = dependencies.findIndex((entry) => (entry.alias ?? entry.name) === subchart);
  const wanted = stringAt(dependencies[dependency], "name") ?? subchart;
  const held = tree.list(`${chart}/charts`);
  const local = /^file:\/\/(.+)/.exec(stringAt(dependencies[dependency], "repository") ?? "")?.[1];
  const isPacked = held.some((entry) => entry.startsWith(`${wanted}-`) && entry.endsWith(".tgz"));
  const folder = [
    ...held.map((entry) => `${chart}/charts/${entry}`),
    ...(local && !isPacked ? [resolve(chart, local)] : []),
  ].find((path) => isChart(tree, path) && stringAt(tree.objects(`${path}/Chart.yaml`)[0], "name") === wanted);
  return folder ? templateNamed(subchart + rest, folder, tree) : { file: settings, dependency };
}

import { UsageError } from "../base/errors.ts";
import { isObject, type JsonObject, listAt, stringAt } from "../base/json.ts";
import { absolute, baseName, folderOf, inFolder, isWithin } from "../base/paths.ts";
import type { ChartFiles } from "../model/chart.ts";
import type { ObjectId } from "../model/object.ts";
import type { Tree } from "../model/tree.ts";
import { foldersAbove, isChart, isManifestName } from "../model/tree-walk.ts";
import { objectsIn } from "../yaml/objects.ts";
import { newAllowance, withSubchartsUnpacked } from "./archive.ts";
import { readHelmignore } from "./helmignore.ts";

const MOST_CHARTS = 200;
const DEEPEST_FOLDER = 20;
/** Helm would read these too, and no template has a use for them. */
const NEVER_READ: ReadonlySet<string> = new Set([".git", "node_modules"]);

export interface Dependency {
  readonly entry: JsonObject;
  readonly id: ObjectId;
  readonly index: number;
}

export function dependenciesOf(tree: Tree, folder: string): Dependency[] {
  return ["Chart.yaml", "requirements.yaml"]
    .flatMap((name) => objectsIn(tree, inFolder(folder, name)).slice(0, 1))
    .flatMap(({ id, value }) =>
      listAt(value, "dependencies").flatMap((entry, index) => (isObject(entry) ? { entry, id, index } : [])),
    );
}

/**
 * The files that Helm loads for a chart of the repository, each by its path in the chart. Among them are the `file://`
 * dependencies that `helm dependency build` would copy in. What git ignores counts too.
 */
export function chartPaths(tree: Tree, top: string): ReadonlyMap<string, string> {
  return tree.memo.get("chart-paths", top, () => {
    const paths = new Map<string, string>();
    const charts = [{ folder: top, prefix: "", above: [top] }];
    for (const { folder, prefix, above } of charts) {
      for (const name of loadedFrom(tree, folder)) paths.set(prefix + name, inFolder(folder, name));
      for (const [name, inner] of lackingLocals(tree, folder)) {
        if (charts.length === MOST_CHARTS || above.includes(inner)) continue;
        charts.push({ folder: inner, prefix: `${prefix}charts/${name}/`, above: [...above, inner] });
      }
    }
    return paths;
  });
}

/** Nothing when a packed subchart is damaged, or past the limit. */
export function chartFiles(tree: Tree, top: string): ChartFiles | undefined {
  const files = new Map<string, Uint8Array>();
  for (const [name, path] of chartPaths(tree, top)) {
    const bytes = tree.bytes(path);
    if (bytes) files.set(name, bytes);
  }
  try {
    return withSubchartsUnpacked(files, newAllowance());
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

function loadedFrom(tree: Tree, top: string): string[] {
  const isIgnored = readHelmignore(tree.text(inFolder(top, ".helmignore")) ?? "");
  const names: string[] = [];
  const enter = (prefix: string, above: readonly string[]): void => {
    const folder = absolute(top, prefix);
    const real = tree.real(folder);
    // Helm follows links to folders, so one may lead back.
    if (above.includes(real) || above.length > DEEPEST_FOLDER) return;
    for (const entry of tree.list(folder)) {
      const type = tree.typeOf(inFolder(folder, entry));
      const isSetAside = /(?:^|\/)charts\/$/.test(prefix) && /^[_.]/.test(entry);
      if (!type || isSetAside || NEVER_READ.has(entry) || isIgnored(prefix + entry, type === "folder")) continue;
      if (type === "file") names.push(prefix + entry);
      else enter(`${prefix}${entry}/`, [...above, real]);
    }
  };
  enter("", []);
  return names;
}

function lackingLocals(tree: Tree, chart: string): Map<string, string> {
  const holder = inFolder(chart, "charts");
  const locals = new Map<string, string>();
  for (const { entry } of dependenciesOf(tree, chart)) {
    const name = /^\w[\w.-]*$/.exec(stringAt(entry, "name") ?? "")?.[0];
    const path = /^file:\/\/(.+)/.exec(stringAt(entry, "repository") ?? "")?.[1];
    if (!name || !path) continue;
    const folder = absolute(chart, path);
    const isHeld = tree.list(holder).some((held) => held.replace(/-v?\d+\.\d+\.\d+.*\.tgz$/, "") === name);
    if (isHeld || isWithin(holder, folder) || !isWithin(tree.root, folder)) continue;
    if (isChart(tree, folder)) locals.set(name, folder);
  }
  return locals;
}

/** What a file is to Helm, by its path in the chart. */
export function partOfChart(name: string): "crd" | "template" | undefined {
  const own = name.replace(/^(?:charts\/[^/]+\/)+/, "");
  if (own.startsWith("crds/")) return isManifestName(own) ? "crd" : undefined;
  return own.startsWith("templates/") && !/\/_[^/]*$|NOTES\.txt$/.test(own) ? "template" : undefined;
}

/** The folder of the subchart that a file lies in, if values switch that on and off. */
export function optionalSubchartOf(tree: Tree, file: string): string | undefined {
  return foldersAbove(tree, file).find((folder) => {
    const holder = folderOf(folder);
    if (baseName(holder) !== "charts" || !isChart(tree, folder)) return false;
    const name = stringAt(objectsIn(tree, inFolder(folder, "Chart.yaml"))[0]?.value, "name");
    return dependenciesOf(tree, folderOf(holder)).some(
      ({ entry }) => entry.name === name && (entry.condition !== undefined || entry.tags !== undefined),
    );
  });
}

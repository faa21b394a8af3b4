import { type Path, startsWithPath, stringAt } from "../../base/json.ts";
import { inFolder } from "../../base/paths.ts";
import { textOf } from "../../charts/chart.ts";
import type { DeclaredRelease } from "../../model/release.ts";
import { placeInChart } from "../../plan/charts.ts";
import { chartOfRelease } from "../../run/release-charts.ts";
import { dotted, textAt } from "../cursor.ts";
import { isWrittenHere, type Scene, unitsOf } from "../scene.ts";
import type { ChartAtHand } from "./values.ts";

const INLINE_VALUES =
  /^(?:spec\.values|helmCharts\.\*\.valuesInline|(?:spec\.template\.)?spec\.source(?:s\.\*)?\.helm\.values(?:Object)?)(?=\.|$)/;

/** The chart whose values the cursor is in, and the cursor's path among them. */
export function valuesAround(scene: Scene): { chart: ChartAtHand; path: Path } | undefined {
  const { cursor } = scene;
  const { path, part } = cursor.outer ?? cursor;
  const depth = INLINE_VALUES.exec(dotted(path))?.[0].split(".").length;
  if (depth === path.length && part === "key") return undefined;
  const release = depth === undefined ? releaseOfFile(scene) : releaseDeclaredAt(scene, path.slice(0, depth));
  const chart = release && chartAtHand(scene, release);
  return chart && { chart, path: cursor.outer ? cursor.path : path.slice(depth) };
}

function releaseDeclaredAt(scene: Scene, holder: Path): DeclaredRelease | undefined {
  const { releases } = scene.project();
  const outer = scene.cursor.outer ?? scene.cursor;
  // Each of an Application's sources, and of a kustomization's charts, is a release of its own.
  const entry = holder.slice(0, holder.findLastIndex((step) => typeof step === "number") + 1);
  const isEntry = ({ at }: DeclaredRelease): boolean => startsWithPath(at.path, entry);
  const declared = scene.project().plan.declaredBy(scene.file);
  const all = [...unitsOf(scene).map(({ id }) => id), ...declared].flatMap((id) => releases.of(id));
  const isPatched = ({ declaration }: DeclaredRelease): boolean =>
    declaration?.object.kind === textAt(outer, "kind") &&
    !!stringAt(declaration?.object, "metadata", "name")?.includes(textAt(outer, "metadata", "name") ?? "\0");
  return (
    all.find((one) => isEntry(one) && isWrittenHere(scene, one.declaration?.at ?? one.at)) ??
    (entry.length === 0 ? all.find(isPatched) : undefined)
  );
}

function releaseOfFile(scene: Scene): Pick<DeclaredRelease, "pin" | "folder" | "at"> | undefined {
  const { file } = scene;
  const { plan, tree, releases } = scene.project();
  const role = plan.roleOf(file);
  if (role !== "chart-file" && role !== "generator-input") return undefined;
  const folder = placeInChart(tree, file)?.chart;
  const at = { object: { file, document: 0 }, path: [] };
  if (folder) return /values[^/]*$/.test(file) ? { folder, at } : undefined;
  const takesFile = ({ values = [] }: DeclaredRelease): boolean =>
    values.some((source) => {
      if ("file" in source) return source.file === file;
      return isWrittenHere(scene, source.locate?.(Object.keys(source.inline).slice(0, 1)) ?? source.at);
    });
  const own = unitsOf(scene).flatMap(({ id }) => releases.of(id));
  const all = role === "chart-file" ? releases.unitsWithReleases().flatMap((id) => releases.of(id)) : [];
  // A file that is still empty gives no value that could be traced to it.
  const only = own.length === 1 && /values[^/]*$/.test(file) ? own[0] : undefined;
  return own.find(takesFile) ?? all.find(takesFile) ?? only;
}

function chartAtHand(scene: Scene, release: Pick<DeclaredRelease, "pin" | "folder" | "at">): ChartAtHand | undefined {
  const project = scene.project();
  const { tree, settings } = project;
  const { pin, folder, at } = release;
  const own = folder === undefined ? undefined : inFolder(folder, "values.yaml");
  const analysis = own && tree.leadsOutside(own) ? undefined : chartOfRelease(project, release)?.analysis;
  if (!analysis) return undefined;
  const files = pin && settings.environmentOf(at.object.file).stored.charts.files(pin);
  const text = files ? textOf(files, "values.yaml") : own && tree.text(own);
  return { analysis, text: text ?? "", isPublished: files !== undefined };
}

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../base/errors.ts";
import { outputOf } from "../system/program.ts";
import { withScratch } from "../system/scratch.ts";
import { withoutCredentials } from "../system/url.ts";

/** A file of a source. One inside a packed subchart is named through it: `charts/a.tgz/a/Chart.yaml`. */
export interface SourceFile {
  readonly name: string;
  readonly text: string;
}

/** The archive of `repo/name` or `oci://...`, through the user's Helm and so with their repositories and logins. */
export function pullChart(reference: string, version: string): Buffer {
  return withScratch(({ folder }) => {
    const tagged = /\/[^/]*[:@][^/]*$/.test(reference);
    const args = ["pull", `--destination=${folder}`, ...(tagged ? [] : [`--version=${version}`]), "--", reference];
    outputOf("helm", args, `pull the chart ${withoutCredentials(reference)}`);
    const [archive] = readdirSync(folder);
    if (!archive) throw new UsageError(`helm pulled nothing for ${withoutCredentials(reference)}`);
    return readFileSync(join(folder, archive));
  });
}

/** The files that only Helm can read, by the outermost chart that holds them: "" or a path that ends in `/`. */
export function templatesByChart(files: readonly SourceFile[]): Map<string, SourceFile[]> {
  const charts = files.filter(({ name }) => /(?:^|\/)Chart\.yaml$/.test(name)).map(({ name }) => name.slice(0, -10));
  charts.sort((a, b) => a.length - b.length);
  const byChart = new Map<string, SourceFile[]>();
  for (const file of files) {
    if (!file.text.includes("{{") || !/^ *kind: *["']?CustomResourceDefinition/m.test(file.text)) continue;
    const outermost = charts.find((chart) => file.name.startsWith(chart));
    if (outermost === undefined || !charts.some((chart) => file.name.startsWith(`${chart}templates/`))) continue;
    byChart.set(outermost, [...(byChart.get(outermost) ?? []), file]);
  }
  return byChart;
}

/** The values that turn a template on, such as `crds.enabled=true`: many charts leave their CRDs off by default. */
export function switchesOf(chart: string, { name, text }: SourceFile): string[] {
  const condition = /\{\{-?\s*if\s([^}]*)\}\}/.exec(text.slice(0, text.search(/^ *kind:/m)))?.[1] ?? "";
  if (/\b(?:not|eq|ne)\b/.test(condition)) return [];
  const subcharts = [...name.slice(chart.length).matchAll(/(?<=^|\/)charts\/(?:[^/]+\.tgz\/)?([^/]+)(?=\/)/g)];
  const prefix = subcharts.map(([, subchart]) => `${subchart}.`).join("");
  const values = [...condition.matchAll(/\.Values\.([\w.]+)/g)].map(([, path = ""]) => path);
  const switches = values.filter((path) => /enable|install|create/i.test(path.slice(path.lastIndexOf(".") + 1)));
  // Alternatives are usually a new and a deprecated name, which a chart may refuse to have together.
  return (/\bor\b/.test(condition) ? switches.slice(0, 1) : switches).map(
    (path) => `${path.startsWith("global.") ? "" : prefix}${path}=true`,
  );
}

/** `source` is a folder, or the files of an archive. `set` holds the user's values, which win over `switches`. */
export function renderChart(
  source: string | ReadonlyMap<string, Buffer>,
  chart: string,
  switches: readonly string[],
  set: readonly string[],
): string {
  if (typeof source === "string") return render(join(source, chart), switches, set);
  return withScratch(({ folder, write }) => {
    for (const [name, bytes] of source) if (name.startsWith(chart)) write(name, bytes);
    return render(join(folder, chart), switches, set);
  });
}

function render(folder: string, switches: readonly string[], set: readonly string[]): string {
  const args = ["template", ...[...switches, ...set].map((value) => `--set=${value}`), "--", "kubevet", folder];
  return outputOf("helm", args, "render the chart's CRD templates", "give it values with --set KEY=VALUE").toString();
}

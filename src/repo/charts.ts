import { listAt } from "../base/json.ts";
import { memoised } from "../base/lazy.ts";
import type { Role } from "./context.ts";
import { baseName, folderOf, isInside, shown, walk } from "./paths.ts";
import type { Root } from "./routes.ts";
import type { Tree } from "./tree.ts";

export interface Charts {
  /** What a file is to its chart; nothing when it is in none, or is none of Helm's business. */
  roleOf(file: string): Role | undefined;
  /** The release that installs one of a chart's templates or CRDs. */
  rootOf(file: string): Root | undefined;
}

export function isChart(tree: Tree, folder: string): boolean {
  return tree.typeOf(`${folder}/Chart.yaml`) === "file";
}

export function readCharts(tree: Tree): Charts {
  const chartAround = memoised((folder: string): string | undefined => {
    if (!folder || !isInside(folder, tree.root)) return undefined;
    return isChart(tree, folder) ? folder : chartAround(folderOf(folder));
  });

  function roleOf(file: string): Role | undefined {
    const chart = chartAround(folderOf(file));
    if (!chart) return undefined;
    const path = file.slice(chart.length + 1);
    if (path.startsWith("templates/")) return baseName(path).startsWith("_") ? "chart-file" : "chart-template";
    if (path.startsWith("crds/")) return "manifest";
    return /^(?:(?:Chart|requirements)\.yaml|(?:ci\/.*)?values[^/]*)$/.test(path) ? "chart-file" : undefined;
  }

  const releaseOf = memoised((chart: string): Root => {
    const holder = folderOf(chart);
    if (baseName(holder) === "charts" && isChart(tree, folderOf(holder))) return releaseOf(folderOf(holder));
    const { files, ...content } = chartContent(tree, chart);
    const anchor = `${chart}/Chart.yaml`;
    const label = `chart ${shown(tree, chart)}`;
    const changes = [] as const;
    return {
      batch: { id: anchor, kind: "chart", label, applier: "helm", ...content },
      anchor,
      inclusions: files.map((path) => ({ path, changes })),
    };
  });

  function rootOf(file: string): Root | undefined {
    const role = roleOf(file);
    const chart = role === "chart-template" || role === "manifest" ? chartAround(folderOf(file)) : undefined;
    return chart === undefined ? undefined : releaseOf(chart);
  }

  return { roleOf, rootOf };
}

const MOST_SUBCHARTS = 200;

/** What can be read of a chart and its unpacked subcharts without rendering them. */
export function chartContent(tree: Tree, top: string): { files: string[]; crdFiles: string[]; incomplete: boolean } {
  const charts = [top];
  for (const chart of charts) {
    const inner = tree.list(`${chart}/charts`).map((name) => `${chart}/charts/${name}`);
    if (charts.length < MOST_SUBCHARTS) charts.push(...inner.filter((folder) => isChart(tree, folder)));
  }
  const under = (name: string): string[] => charts.flatMap((chart) => walk(tree, `${chart}/${name}`, () => "enter"));
  const [crdFiles, templates] = [under("crds"), under("templates")];
  const plain = templates.filter((file) => !tree.text(file)?.includes("{{"));
  const incomplete =
    plain.length < templates.length || listAt(tree.objects(`${top}/Chart.yaml`)[0], "dependencies").length > 0;
  return { files: [...crdFiles, ...plain], crdFiles, incomplete };
}

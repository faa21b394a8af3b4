import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { digest } from "../../src/base/digest.ts";
import { formatPath, type JsonObject, type Path, stringify } from "../../src/base/json.ts";
import { analyseChart } from "../../src/charts/analysis.ts";
import { chartFiles } from "../../src/charts/files.ts";
import { readValues } from "../../src/charts/merge.ts";
import { check, type Finding } from "../../src/index.ts";
import type { ChartFiles } from "../../src/model/chart.ts";
import { FileTree } from "../../src/system/file-tree.ts";
import { Random } from "../differential/random.ts";
import { keysIn, renamed } from "./edits.ts";
import { type Judge, judgeOf } from "./helm.ts";
import { withRepository } from "./repository.ts";
import { probe, type Seed, seedsOf } from "./trials.ts";

export interface Settings {
  readonly seeds: number;
  readonly seed: number;
  /** How many of a chart's examples are probed, besides its defaults. */
  readonly probes: number;
  readonly cache?: string;
}

export interface Measured {
  readonly examples: number;
  /** Findings in the examples that Helm bears out, those that it refutes, and those of which it has nothing to say. */
  readonly confirmed: string[];
  readonly refuted: string[];
  readonly unjudged: string[];
  readonly probed: number;
  readonly seeds: readonly (Seed & { readonly isCaught: boolean })[];
}

interface Example {
  readonly name: string;
  readonly values: JsonObject;
}

function examplesIn(folder: string): Example[] {
  const files = ["ci", "examples"].flatMap((inner) =>
    existsSync(join(folder, inner))
      ? readdirSync(join(folder, inner))
          .sort()
          .map((name) => join(inner, name))
      : [],
  );
  return files.flatMap((name) => {
    const values = /\.ya?ml$/.test(name) ? readValues(readFileSync(join(folder, name), "utf8")) : undefined;
    return values && !(values.apiVersion && values.kind) ? { name, values } : [];
  });
}

function pathOf({ path }: Finding, values: JsonObject): Path | undefined {
  return keysIn(values).find((key) => formatPath(["spec", "values", ...key]) === path);
}

function verdictOn(finding: Finding, values: JsonObject, judge: Judge): "confirmed" | "refuted" | "unjudged" {
  const path = pathOf(finding, values);
  if (finding.rule === "chart-schema") return "refusal" in judge.render(values) ? "confirmed" : "refuted";
  if (finding.rule !== "chart-value-unread" || !path || "refusal" in judge.render(values)) return "unjudged";
  return judge.agrees(values, renamed(values, path)) ? "confirmed" : "refuted";
}

/** The errors and warnings about each set of values, as those of a HelmRelease of the chart. */
function findingsOn(files: ChartFiles, all: readonly JsonObject[]): Promise<Finding[][]> {
  return withRepository(files, all, async (root, releases) => {
    const { findings } = await check(releases, { cwd: root, cache: false });
    const shown = findings.filter(({ severity }) => severity !== "info");
    return releases.map((file) => shown.filter((finding) => finding.file === file));
  });
}

export async function measure(folder: string, settings: Settings): Promise<Measured> {
  const files = chartFiles(new FileTree(folder), folder);
  if (!files) throw new Error(`${folder} holds a damaged archive`);
  const fingerprint = digest(
    stringify([...files].map(([name, bytes]) => [name, digest(Buffer.from(bytes).toString("latin1"))])),
  );
  const judge = judgeOf(folder, fingerprint, settings.cache);
  const analysis = analyseChart(files);
  const examples = examplesIn(folder);
  const random = new Random(settings.seed + basename(folder).length);
  const given = examples.map(({ values }) => values);
  const seeds = seedsOf(analysis.chart.defaults ?? {}, given, settings.seeds, judge, random);
  const right = seeds.map(({ values, path, slip }) =>
    renamed(values, [...path.slice(0, -1), slip], String(path.at(-1))),
  );
  const found = await findingsOn(files, [...given, ...seeds.map(({ values }) => values), ...right]);

  const verdicts = { confirmed: [] as string[], refuted: [] as string[], unjudged: [] as string[] };
  for (const [index, { name, values }] of examples.entries()) {
    for (const finding of found[index] ?? [])
      verdicts[verdictOn(finding, values, judge)].push(
        `${name}: ${finding.severity} ${finding.path}: ${finding.message} [${finding.rule}]`,
      );
  }
  const largest = given.toSorted((a, b) => keysIn(b).length - keysIn(a).length).slice(0, settings.probes);
  // A closed schema refuses the new keys.
  const lenient = judgeOf(folder, fingerprint, settings.cache, ["--skip-schema-validation"]);
  const probes = [{}, ...largest]
    .filter((base) => "lines" in lenient.render(base))
    .map((base) => probe(analysis, base, lenient));
  verdicts.refuted.push(...new Set(probes.flatMap(({ wrong }) => wrong.map((path) => `${path} is said to be unread`))));

  const isCaught = (index: number): boolean => {
    const [slipped = [], before = []] = [found[given.length + index], found[given.length + seeds.length + index]];
    return slipped.some(({ message }) => !before.some((other) => other.message === message));
  };
  return {
    examples: examples.length,
    ...verdicts,
    probed: probes.reduce((sum, { tried }) => sum + tried, 0),
    seeds: seeds.map((seed, index) => ({ ...seed, isCaught: isCaught(index) })),
  };
}

import type { Path } from "../../base/json.ts";
import { listed } from "../../base/text.ts";
import { missingDependencies, textOf } from "../../charts/chart.ts";
import { dependenciesOf } from "../../charts/files.ts";
import type { Finding } from "../../model/finding.ts";
import { isBuiltinGroup } from "../../model/groups.ts";
import type { PinnedRelease } from "../../model/release.ts";
import { asWritten, holdsUnknown } from "../../model/unknown.ts";
import { wholeLine } from "../../yaml/problems.ts";
import { type Chart, type Template, templateNamed } from "./chart.ts";
import type { Installation } from "./helm-output.ts";
import { causeIn, secretsIn } from "./refusals.ts";
import { placeOfValue } from "./values.ts";

interface Explanation {
  /** The cause is something that kubevet lacks, and the release may well install. */
  readonly isOurs: boolean;
  readonly finding: Finding;
}

type Asked = PinnedRelease & { readonly folder?: string };

/** A template that a refusal names. The first is the one that ran, and the last is where it failed. */
interface Step extends Template {
  readonly line?: number;
  /** Up to and with that line. */
  readonly lines: readonly string[];
}

/** A guard stands within this many lines above the `fail` that it leads to. */
const GUARD_LINES = 8;

function stepsIn(refusal: string, { files }: Chart): Step[] {
  return Array.from(refusal.matchAll(/([^\s("]+\/templates\/[^\s:)"]+)(?::(\d+))?/g), ([, heading = "", digits]) => {
    const template = templateNamed(heading, files);
    const line = digits === undefined ? undefined : Number(digits);
    return { ...template, line, lines: textOf(files, template.name)?.split("\n", line ?? 0) ?? [] };
  });
}

function guardsIn(steps: readonly Step[]): string {
  return steps.flatMap(({ lines }) => lines.slice(-GUARD_LINES)).join("\n");
}

/** The APIs of custom resources that a chart asked for just before it gave up. */
export function apisInsistedOn(refusal: string, chart: Chart): string[] {
  const asked = guardsIn(stepsIn(refusal, chart)).matchAll(/APIVersions\.Has +"([\w.-]+)(\/[\w/]+)"/g);
  return Array.from(asked).flatMap(([, group = "", rest]) => (isBuiltinGroup(group) ? [] : group + rest));
}

export function explainRefusal(refusal: string, release: Asked, installation: Installation): Explanation {
  const { tree, chart, values } = installation;
  const lacking = /missing in charts\/ directory: (.*)/.exec(refusal)?.[1];
  if (lacking) return aboutDependencies([...new Set(lacking.trim().split(", "))], release, installation);
  const parameters = release.parameters?.map(({ value }) => value) ?? [];
  const cause = causeIn(refusal, tree, [...secretsIn(values.written), ...secretsIn(parameters, true)].map(asWritten));
  const steps = stepsIn(refusal, chart);
  const inline = release.values?.flatMap((source) => ("inline" in source ? [source.inline] : [])) ?? [];
  const excuse =
    (holdsUnknown([inline, parameters]) && "it has variables that Helm cannot take") ||
    (/[(=] *lookup /.test(guardsIn(steps)) && "it looks something up in the cluster");
  if (excuse) return { isOurs: true, finding: { at: release.at, message: `${excuse}: ${cause}` } };

  const [first] = steps;
  const source = steps.findLast(({ line }) => line !== undefined)?.lines.at(-1) ?? "";
  const read = [...pathsIn(refusal, /<\$?\.Values\.([\w.]+)>/g, "."), ...pathsIn(source, /\.Values\.([\w.]+)/g, ".")];
  const value = placeOfValue(values, [
    ...read.map((path) => [...(first?.scope ?? []), ...path]),
    ...pathsIn(refusal, /\bat '\/([^']+)'/g, "/"),
  ]);
  const file = first && chart.paths.get(first.name);
  const isBare = !release.values?.length && release.at.object.file === chart.paths.get("Chart.yaml");
  const needsValues = isBare && /execution error at|values don't meet the spec/.test(refusal);
  const finding = {
    at: file ? wholeLine(file, first.line ?? 1) : (value ?? release.at),
    related: file && value ? [{ at: value, label: "the value is set here" }] : undefined,
    message: `Helm cannot render ${release.folder ? "this chart" : chart.label}: ${cause}`,
    help: needsValues ? "if it needs values, give them with --values, or under `charts` in the config" : undefined,
  };
  return { isOurs: false, finding };
}

function pathsIn(text: string, pattern: RegExp, separator: string): Path[] {
  return Array.from(text.matchAll(pattern), ([, path = ""]) =>
    path.split(separator).map((step) => (/^\d+$/.test(step) ? Number(step) : step)),
  );
}

function aboutDependencies(names: readonly string[], release: Asked, { tree, chart }: Installation): Explanation {
  const declared = release.folder ? dependenciesOf(tree, release.folder) : [];
  const at = declared[0] ? { object: declared[0].id, path: ["dependencies"] } : release.at;
  // `@name` and `alias:name` stand for a repository that only the user's Helm knows.
  const isDownloaded = (name: string): boolean =>
    declared.some(
      ({ entry }) =>
        entry.name === name && typeof entry.repository === "string" && /^(?!file:)./.test(entry.repository),
    );
  const lost = names.filter((name) => !isDownloaded(name));
  if (lost.length > 0) {
    const message = `Helm cannot render this chart: charts/ lacks ${listed(lost, "and")}`;
    return { isOurs: false, finding: { at, message, help: "put it there, or mend its `repository`" } };
  }
  const canPull = names.every((name) => missingDependencies(chart.files).some((pin) => pin.name === name));
  const help = `run ${canPull ? "`kubevet schemas pull`, or " : ""}\`helm dependency build\` on the chart`;
  return { isOurs: true, finding: { at, message: `${listed(names, "and")} must first be downloaded`, help } };
}

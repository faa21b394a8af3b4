import { isList, isObject, type Json, type JsonObject, jsonEquals, valueAt } from "../../base/json.ts";
import { memoised } from "../../base/lazy.ts";
import { readManifests } from "../../build/files.ts";
import type { MergedValues } from "../../build/helm/layers.ts";
import { textOf } from "../../charts/chart.ts";
import { partOfChart } from "../../charts/files.ts";
import { type Built, type Writer, withGaps } from "../../model/built.ts";
import { type Location, type Reported, reported } from "../../model/finding.ts";
import { isBuiltinGroup } from "../../model/groups.ts";
import { headerOf, idText, splitApiVersion } from "../../model/object.ts";
import type { Tree } from "../../model/tree.ts";
import { unknownValue } from "../../model/unknown.ts";
import { countUpTo } from "../../yaml/lines.ts";
import { wholeLine } from "../../yaml/problems.ts";
import { readEntries } from "../../yaml/read.ts";
import { type Chart, type Template, templateNamed } from "./chart.ts";
import { lineOf, outlineOf } from "./template-lines.ts";
import { sourceOfField } from "./values.ts";

const SOURCE = /^---\r?\n# Source: (.*)/gm;
/** What Helm is told when the namespace is not known. */
export const NAMESPACE = "release-namespace";

/** A release as Helm is run on it. */
export interface Installation {
  readonly tree: Tree;
  readonly chart: Chart;
  readonly values: MergedValues;
  readonly apiVersions: readonly string[];
  readonly hasNamespace: boolean;
  /** What stands for a template that is not in the repository: the release, or the dependency that brings it. */
  standIn(template: Template): Location;
}

export interface HelmOutput {
  readonly objects: Built[];
  readonly findings: Reported[];
  readonly crdFiles: string[];
  /** The names of the templates that gave anything. */
  readonly used: Set<string>;
}

/** Cuts Helm's output into objects. A file in `crds/` is named once, however many it holds. */
export function readOutput(text: string, installation: Installation): HelmOutput {
  const { tree, chart } = installation;
  const headings = [...text.matchAll(SOURCE)];
  const starts = headings.map(({ index }) => index);
  const templateOf = memoised((heading: string) => templateNamed(heading, chart.files));
  const outline = memoised((name: string) => outlineOf(textOf(chart.files, name) ?? ""));
  const output: HelmOutput = { objects: [], findings: [], crdFiles: [], used: new Set() };
  const counts = new Map<string, number>();

  for (const { value, start, problems } of readEntries(text)) {
    const heading = headings[countUpTo(starts, start) - 1]?.[1]?.trim() ?? "";
    const template = templateOf(heading);
    const file = chart.paths.get(template.name);
    const isEarly = partOfChart(template.name) === "crd";
    output.used.add(template.name);
    if (file && isEarly) output.crdFiles.push(file);
    const isPlain = file && (isEarly || !tree.text(file)?.includes("{{"));
    const plain = isPlain
      ? readManifests(tree, file).objects.find((other) => jsonEquals(other.value, value))
      : undefined;
    if (plain) {
      output.objects.push(plain);
      continue;
    }
    const writer: Writer = (path, part) => {
      const found = lineOf(outline(template.name), path, file ? part : undefined, (at) => scalarAt(value, at));
      const named = found?.settings.map((own) => (own[0] === "global" ? own : [...template.scope, ...own])) ?? [];
      const source = found?.literal ? undefined : sourceOfField(installation.values, value ?? null, path, named);
      const setting = source && { ...source, part };
      if (!file) return { ...(setting ?? installation.standIn(template)), isVerbatim: false, template: heading };
      const place = found ? { ...wholeLine(file, 1), span: found.span } : wholeLine(file, 1);
      return { ...place, isVerbatim: false, from: setting };
    };
    for (const { rule, outcome, severity, message, effect, help, cause, path = [] } of problems) {
      const at = writer(path, "key");
      // Helm writes nothing but UTF-8, so a U+FFFD in its output was meant.
      if (at && cause !== "not-utf8")
        output.findings.push(reported(rule, outcome, { at, severity, message, effect, help }));
    }
    if (!isObject(value)) continue;
    const owner = file ? { file, document: 0 } : installation.standIn(template).object;
    const count = (counts.get(owner.file) ?? 0) + 1;
    counts.set(owner.file, count);
    const known = installation.hasNamespace ? value : (withoutNamespace(value) as JsonObject);
    const id = { ...owner, item: -count };
    if (isEarly && !file) output.crdFiles.push(idText(id));
    output.objects.push(doubted({ value: known, id, writer }, installation));
  }
  return output;
}

function scalarAt(object: Json | undefined, path: Parameters<Writer>[0]): string | undefined {
  const scalar = valueAt(object, path);
  return scalar === undefined || typeof scalar === "object" ? undefined : String(scalar);
}

function withoutNamespace(value: Json): Json {
  if (value === NAMESPACE) return unknownValue(NAMESPACE);
  if (isList(value)) return value.map(withoutNamespace);
  if (!isObject(value) || value.openAPIV3Schema) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutNamespace(item)]));
}

/** With no cluster to ask, Helm tells a chart that every built-in API there ever was is served. */
function doubted(object: Built, { chart, apiVersions }: Installation): Built {
  const { apiVersion, kind } = headerOf(object.value);
  if (!isBuiltinGroup(splitApiVersion(apiVersion).group) || apiVersions.includes(`${apiVersion}/${kind}`))
    return object;
  const asks = (name: string): boolean => !!textOf(chart.files, name)?.includes(`APIVersions.Has "${apiVersion}"`);
  if (![...chart.files.keys()].some((name) => name.includes("templates/") && asks(name))) return object;
  const message = `the chart first asks whether ${apiVersion} is served, and only a cluster would say no`;
  const value = { ...object.value, apiVersion: unknownValue(apiVersion) };
  return withGaps(object, [{ path: ["apiVersion"], reason: "template", message }], value);
}

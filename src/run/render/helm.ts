import { digest } from "../../base/digest.ts";
import { stringAt, stringify } from "../../base/json.ts";
import { inFolder } from "../../base/paths.ts";
import { csvField } from "../../base/text.ts";
import type { BuildContext } from "../../build/builder.ts";
import { skippedFinding } from "../../build/files.ts";
import { helm, withoutKustomizations } from "../../build/helm/index.ts";
import { mergeLayers } from "../../build/helm/layers.ts";
import { documentOf } from "../../charts/chart.ts";
import { dependenciesOf } from "../../charts/files.ts";
import type { WholeBuild } from "../../model/built.ts";
import type { ChartPin } from "../../model/chart.ts";
import type { Location } from "../../model/finding.ts";
import type { Parameter, PinnedRelease, Release } from "../../model/release.ts";
import type { Tree } from "../../model/tree.ts";
import { asWritten, unmasked } from "../../model/unknown.ts";
import type { ProgramFailure } from "../../system/program.ts";
import { withScratch } from "../../system/scratch.ts";
import { wholeLine } from "../../yaml/problems.ts";
import { type Chart, localChart, type Template, withUsableSchemas } from "./chart.ts";
import { type Installation, NAMESPACE, readOutput } from "./helm-output.ts";
import { apisInsistedOn, explainRefusal } from "./helm-refusals.ts";
import type { Capabilities, Job, Rendering } from "./rendering.ts";

/** It is short, so that a name which comes out too long would do so under most releases. */
const RELEASE = "release";
const EMPTY_TEMPLATE = "Helm template that these values leave empty";

/** The real Helm, on a chart of the repository. */
export function renderLocalChart(given: Release, context: BuildContext, rendering: Rendering): WholeBuild {
  const { tree } = context;
  const release = withFlaggedValues(given, rendering.options.values);
  const own = helm(release, context);
  const file = inFolder(release.folder, "Chart.yaml");
  const chart = localChart(tree, release.folder, rendering.options.chartsFor(file));
  const at = release.at ?? wholeLine(file, 1);
  if (chart) return renderChart(tree, chart, { ...release, at }, own, rendering);
  const message = "Helm cannot render this chart: an archive in charts/ is damaged, or is no chart";
  return rendering.failed({ kind: "Helm release", key: file, label: file, file }, own, { at, message });
}

/** `--values` comes after a release's own files. */
function withFlaggedValues(release: Release, flagged: readonly string[]): Release {
  const { values = [] } = release;
  const after = values.findLastIndex((source) => "file" in source) + 1;
  return { ...release, values: values.toSpliced(after, 0, ...flagged.map((file) => ({ file }))) };
}

/** The real Helm, on a chart in the store. */
export function renderPulledChart(
  pin: ChartPin,
  release: PinnedRelease,
  tree: Tree,
  rendering: Rendering,
): WholeBuild | undefined {
  const pulled = rendering.options.chartsFor(release.at.object.file);
  const [found, files] = [pulled.find(pin), pulled.files(pin)];
  if (!found || !files) return undefined;
  const chart = { label: `the chart ${found.name} ${found.version}`, files, paths: new Map() };
  return renderChart(tree, chart, release, { objects: [], findings: [], isComplete: false }, rendering);
}

/** `own` is what is known of the release without Helm. */
function renderChart(
  tree: Tree,
  chart: Chart,
  release: PinnedRelease & { readonly folder?: string },
  own: WholeBuild,
  rendering: Rendering,
): WholeBuild {
  const { at, folder, name, namespace } = release;
  const files = release.values?.filter((source) => "file" in source) ?? [];
  const key = digest(stringify([chart.label, at, name, namespace, files]));
  const job: Job = {
    kind: "Helm release",
    key,
    label: chart.label,
    file: chart.paths.get("Chart.yaml") ?? at.object.file,
  };
  if (stringAt(documentOf(chart.files, "Chart.yaml"), "type") === "library") {
    const message = "this is a library chart, which makes no objects of its own";
    return rendering.declined(job, own, { at, message, help: "render a chart that uses it" });
  }
  if (release.unknown) return rendering.declined(job, own, { at, message: `it takes ${release.unknown}` });

  const cluster = rendering.options.capabilitiesFor(job.file);
  const apiVersions = [...cluster.apiVersions, ...(release.apiVersions ?? [])];
  const values = mergeLayers(tree, release, chart.paths.get("values.yaml"));
  const standIn = ({ scope: [subchart] }: Template): Location => {
    const entries = folder ? dependenciesOf(tree, folder) : [];
    const found = entries.find(({ entry }) => (entry.alias ?? entry.name) === subchart);
    return found ? { object: found.id, path: ["dependencies", found.index, "name"] } : at;
  };
  const installation: Installation = { tree, chart, values, apiVersions, hasNamespace: !!namespace, standIn };
  let answer = run(tree, chart, release, { ...cluster, apiVersions }, rendering);
  // Most of a cluster's CRDs are out of view, so a chart that insists on one is told that it is there.
  while ("failure" in answer && answer.failure === "refusal") {
    const wanted = apisInsistedOn(answer.message, chart).filter((api) => !apiVersions.includes(api));
    if (wanted.length === 0) break;
    apiVersions.push(...wanted);
    answer = run(tree, chart, release, { ...cluster, apiVersions }, rendering);
  }
  if (!("failure" in answer)) return rendering.rendered(job, withOutput(own, answer.toString(), installation));
  if (answer.failure !== "refusal") return rendering.broke(job, own, answer, at);
  const { isOurs, finding } = explainRefusal(answer.message, release, installation);
  return isOurs ? rendering.declined(job, own, finding) : rendering.failed(job, own, finding);
}

function run(
  tree: Tree,
  chart: Chart,
  release: Omit<Release, "folder">,
  cluster: Capabilities,
  rendering: Rendering,
): Buffer | ProgramFailure {
  const { name = RELEASE, namespace = NAMESPACE, values = [], parameters = [] } = release;
  return withScratch(({ folder, write }) => {
    const files = withUsableSchemas(
      chart.files,
      release.skipsSchema ? "none" : rendering.options.mayFetch ? "all" : "local",
    );
    for (const [path, bytes] of files) write(`chart/${path}`, bytes);
    const valuesFiles = values.map((source, index) =>
      write(
        `values-${index + 1}.yaml`,
        "file" in source ? (tree.bytes(source.file) ?? "") : stringify(unmasked(source.inline)),
      ),
    );
    const answer = rendering.run("helm", [
      "template",
      `--namespace=${namespace}`,
      `--kube-version=${release.kubeVersion ?? cluster.kubeVersion}`,
      `--api-versions=${cluster.apiVersions.map(csvField).join(",")}`,
      ...(release.skipsCrds ? [] : ["--include-crds"]),
      ...(release.skipsTests ? ["--skip-tests"] : []),
      ...valuesFiles.map((file) => `--values=${csvField(file)}`),
      ...parameters.map(parameterFlag),
      "--",
      name,
      inFolder(folder, "chart"),
    ]);
    if (!("failure" in answer)) return answer;
    const named = values.reduce(
      (text, source, index) => ("file" in source ? text.replaceAll(valuesFiles[index] ?? "", source.file) : text),
      answer.message,
    );
    return { ...answer, message: named.replaceAll(`${folder}/`, "") };
  });
}

/** As Argo CD does, it keeps a comma in a value from starting another setting, except in a `{list}`. */
function parameterFlag({ name, value: given, isString }: Parameter): string {
  const value = asWritten(given);
  const escaped = /^\{[^{].*\}$/s.test(value) ? value : value.replace(/(?<!\\),|^\{/g, "\\$&");
  return `${isString ? "--set-string" : "--set"}=${name}=${escaped}`;
}

function withOutput(own: WholeBuild, text: string, installation: Installation): WholeBuild {
  const { objects, findings, crdFiles, used } = readOutput(text, installation);
  const usedFiles = new Set([...used].map((name) => installation.chart.paths.get(name)));
  const empty = [...(own.skipped?.keys() ?? [])].filter((file) => !usedFiles.has(file));
  const help = "give values that turn it on, with --values or under `charts` in the config";
  const written = own.findings.filter(({ rule, at }) => rule !== "skipped" && usedFiles.has(at.object.file));
  const isWritten = ({ rule, at }: (typeof findings)[number]): boolean =>
    written.some((other) => other.rule === rule && other.at.object.file === at.object.file);
  return withoutKustomizations({
    objects,
    findings: [
      ...written,
      ...findings.filter((finding) => !isWritten(finding)),
      ...empty.map((file) => skippedFinding(file, 1, EMPTY_TEMPLATE, help)),
    ],
    skipped: new Map(empty.map((file) => [file, EMPTY_TEMPLATE])),
    crdFiles,
    releases: own.releases,
    isComplete: true,
  });
}

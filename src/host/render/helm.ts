import { isList, isObject, type Json, stringAt } from "../../base/json.ts";
import { csvField, listed } from "../../base/text.ts";
import { unknownValue } from "../../model/unknown.ts";
import { baseName } from "../../repo/paths.ts";
import { readEntries } from "../../yaml/read.ts";
import { type Failure, notRendered, type Output } from "./build.ts";
import { templateNamed } from "./chart-files.ts";
import { folderToRender, isDownloaded } from "./dependencies.ts";
import { productsOf } from "./helm-products.ts";
import type { Programs } from "./programs.ts";
import { causeIn, secretsIn } from "./refusals.ts";
import type { Release } from "./releases.ts";
import type { Sources } from "./sources.ts";

/** It is short, so that a name which comes out too long would do so under most releases. */
const RELEASE = "release";
const NAMESPACE = "release-namespace";

interface HelmRun {
  readonly release: Release;
  /** All that lies in the chart's folder. */
  readonly files: readonly string[];
  readonly sources: Sources;
  readonly kubeVersion: string;
  /** What the cluster serves, as `.Capabilities.APIVersions` is asked about it. */
  readonly apiVersions: () => readonly string[];
  readonly mayFetch: boolean;
}

export async function runHelm(run: HelmRun, programs: Programs): Promise<Output | Failure> {
  const { release, sources, files } = run;
  if (stringAt(sources.tree.objects(`${release.chart}/Chart.yaml`)[0], "type") === "library") {
    return notRendered("this is a library chart, which makes no objects of its own", "render a chart that uses it");
  }
  if (release.application?.obstacle) return release.application.obstacle;
  const answer = await programs.run("helm", argumentsOf(run, programs));
  if ("refusal" in answer) return failureOf(answer.refusal, run);
  if ("rule" in answer) return answer;
  const products = productsOf(answer.stdout, release, files, sources).map((product) =>
    release.namespace || product.value === undefined ? product : { ...product, value: withoutNamespace(product.value) },
  );
  return { products, patches: [], templates: files };
}

function argumentsOf(
  { release, files, sources, kubeVersion, apiVersions, mayFetch }: HelmRun,
  programs: Programs,
): string[] {
  const { chart, name = RELEASE, namespace = NAMESPACE, application } = release;
  const inline = application?.values === undefined ? [] : [programs.write("values.yaml", application.values)];
  const isRemoteSchema = (file: string): boolean =>
    baseName(file) === "values.schema.json" && /"\$ref"\s*:\s*"https?:/.test(sources.tree.text(file) ?? "");
  return [
    "template",
    `--namespace=${namespace}`,
    `--kube-version=${kubeVersion}`,
    `--api-versions=${[...apiVersions(), ...(release.apiVersions ?? [])].map(csvField).join(",")}`,
    ...(application?.skipsCrds ? [] : ["--include-crds"]),
    ...(!mayFetch && files.some(isRemoteSchema) ? ["--skip-schema-validation"] : []),
    ...[...release.values, ...inline].map((file) => `--values=${csvField(file)}`),
    ...(application?.parameters ?? []),
    "--",
    name,
    folderToRender(chart, sources.tree, programs),
  ];
}

/** A namespace that was made up for the run is unknown to the rules. */
function withoutNamespace(value: Json): Json {
  if (value === NAMESPACE) return unknownValue(NAMESPACE);
  if (isList(value)) return value.map(withoutNamespace);
  if (!isObject(value) || value.openAPIV3Schema) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutNamespace(item)]));
}

function failureOf(refusal: string, { release, sources }: HelmRun): Failure {
  const { chart, values, application } = release;
  const { tree } = sources;
  const rule = "render-failed";
  const lacking = /missing in charts\/ directory: (.*)/.exec(refusal)?.[1];
  if (lacking) {
    const object = { file: `${chart}/Chart.yaml`, document: 0 };
    const at = sources.place({ object, path: ["dependencies"] }, { kind: "Chart", path: [] });
    const names = [...new Set(lacking.trim().split(", "))];
    const lost = names.filter((name) => !isDownloaded(name, chart, tree));
    if (lost.length === 0) {
      const reason = `${listed(names, "and")} must first be downloaded into charts/`;
      return { ...notRendered(reason, "run `helm dependency build` on the chart"), at };
    }
    const message = `Helm cannot render this chart: charts/ lacks ${listed(lost, "and")}`;
    return { rule, message, help: "put it there, or mend its `repository`", at };
  }
  const settings = [`${chart}/values.yaml`, ...values].flatMap((file) => tree.objects(file));
  const inline = Array.from(readEntries(application?.values ?? ""), ({ value }) => value ?? null);
  const parameters = application?.parameters.map((flag) => flag.replace(/^[^=]*=[^=]*=/, ""));
  const cause = causeIn(refusal, tree, [...secretsIn([...settings, ...inline]), ...secretsIn(parameters, true)]);
  if (application?.isVague)
    return notRendered(`${application.batch.label} has variables that Helm cannot take: ${cause}`);
  const [, name, line] = /([^\s("]+\/templates\/[^\s:)"]+)(?::(\d+))?/.exec(refusal) ?? [];
  const template = name ? templateNamed(name, chart, tree) : undefined;
  const needsValues =
    /execution error at|values don't meet the spec/.test(refusal) && values.length === 0 && !application;
  return {
    rule,
    message: `Helm cannot render this chart: ${cause}`,
    help: needsValues ? "if it needs values, give them with --values, or under `charts` in the config" : undefined,
    at: template && template.dependency === undefined ? { file: template.file, line: Number(line ?? 1) } : undefined,
  };
}

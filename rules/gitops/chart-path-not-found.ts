import {
  absolute,
  type BatchContext,
  child,
  defineBatchRule,
  defineCollector,
  GIT_REPOSITORY,
  type Group,
  HELM_RELEASE,
  headerOf,
  holdsUnknown,
  isChart,
  isDefaultBranch,
  isObject,
  type Json,
  mayBeSupplied,
  missingPath,
  nearestPath,
  quoted,
  stringAt,
  stringsAt,
  valueAt,
} from "../../src/api/index.ts";

const CHART = ["spec", "chart", "spec"];

interface GitChart {
  readonly source: string;
  readonly path: string;
  readonly valuesFiles: readonly string[];
}

/** `namespace/name` of the GitRepository that an object names. */
function sourceAt(object: Json | undefined, ...path: string[]): string | undefined {
  const reference = valueAt(object, [...path, "sourceRef"]);
  if (child(reference, "kind") !== "GitRepository") return undefined;
  return `${stringAt(reference, "namespace") ?? headerOf(object).namespace}/${stringAt(reference, "name")}`;
}

const gitCharts = defineCollector<GitChart, Json>({
  id: "git-charts",
  kinds: [HELM_RELEASE],
  collect({ raw }) {
    const [source, path] = [sourceAt(raw, ...CHART), stringAt(raw, ...CHART, "chart")];
    const valuesFiles = valueAt(raw, [...CHART, "ignoreMissingValuesFiles"])
      ? []
      : stringsAt(raw, ...CHART, "valuesFiles");
    return source && path && !holdsUnknown(path) ? { source, path, valuesFiles } : undefined;
  },
});

export default defineBatchRule({
  id: "chart-path-not-found",
  outcome: "breaks",
  summary: "A HelmRelease takes its chart, or a values file, from a path of this repository that is not there.",
  why: "Flux cannot package the chart, so the release is neither installed nor upgraded. Both paths start at the top of the repository.",
  cure: "Correct the path.",
  source: "https://fluxcd.io/flux/components/source/helmcharts/#values-files",
  scope: "cluster",
  kinds: [HELM_RELEASE],
  collectors: [gitCharts],
  check(objects, context) {
    const { tree, report } = context;
    const charts = objects.facts(gitCharts);
    const tops = charts.length > 0 ? topsOf(objects, context) : undefined;
    const effect = "Flux cannot package the chart, and the release fails";
    for (const { member, fact } of charts) {
      const top = tops?.get(fact.source);
      if (top === undefined) continue;
      const places = [
        { written: fact.path, at: member.at(...CHART, "chart") },
        ...fact.valuesFiles.map((written, index) => ({ written, at: member.at(...CHART, "valuesFiles", index) })),
      ];
      for (const { written, at } of places) {
        const path = absolute(top, `./${written}`);
        if (holdsUnknown(written) || mayBeSupplied(tree, path)) continue;
        if (!tree.typeOf(path)) report(missingPath(at, written, nearestPath(tree, top, written), effect));
        else if (written === fact.path && tree.typeOf(path) === "folder" && !isChart(tree, path)) {
          report({ at, message: `${quoted(written)} has no Chart.yaml`, effect });
        }
      }
    }
  },
});

/** The GitRepositories that are this work tree: Kustomizations are built from them here, and they follow its branch. */
function topsOf(objects: Group, { sent }: BatchContext): Map<string, string> {
  const tops = new Map<string, string>();
  for (const { source } of objects.batches) {
    const name = source.kind === "flux" ? sourceAt(source.declaration.object, "spec") : undefined;
    if (name && source.kind === "flux") tops.set(name, source.top);
  }
  for (const member of objects.ofKind(GIT_REPOSITORY)) {
    const name = `${member.header.namespace}/${member.header.name}`;
    const spec = tops.has(name) ? sent(member).spec : undefined;
    const ref = child(spec, "ref") ?? {};
    const isCurrent = isObject(ref) && Object.values(ref).every((revision) => isDefaultBranch(String(revision)));
    if (!isCurrent || child(spec, "include")) tops.delete(name);
  }
  return tops;
}

import { inFolder } from "../../base/paths.ts";
import { chartPaths, dependenciesOf, partOfChart } from "../../charts/files.ts";
import type { WholeBuild } from "../../model/built.ts";
import { type Reported, reported } from "../../model/finding.ts";
import { headerOf } from "../../model/object.ts";
import type { Release } from "../../model/release.ts";
import { trace } from "../../model/trace.ts";
import type { Tree } from "../../model/tree.ts";
import { hasTemplateActions } from "../../template/signs.ts";
import { wholeLine } from "../../yaml/problems.ts";
import type { BuildContext } from "../builder.ts";
import { readManifests, skippedFinding } from "../files.ts";

const HELM_TEMPLATE = "Helm template";
const RENDER = "run with --render to check what the chart makes of it";

/** What can be told of a release without running its templates: the `crds/`, and the templates that have no actions. */
export function helm(release: Release, { tree }: BuildContext): WholeBuild {
  const paths = [...chartPaths(tree, release.folder)];
  const filesOf = (part: "crd" | "template"): string[] =>
    paths.filter(([name]) => partOfChart(name) === part).map(([, file]) => file);
  const crdFiles = release.skipsCrds ? [] : filesOf("crd");
  const templates = filesOf("template");
  const skipped = new Map(
    templates.filter((file) => tree.text(file)?.includes("{{")).map((file) => [file, HELM_TEMPLATE]),
  );
  const plain = [...crdFiles, ...templates.filter((file) => !skipped.has(file))];
  const read = plain.map((file) => readManifests(tree, file));
  const hasSubcharts = dependenciesOf(tree, release.folder).length > 0 || paths.some(([name]) => name.endsWith(".tgz"));
  return withoutKustomizations({
    objects: read.flatMap(({ objects }) => objects),
    findings: [
      ...syntaxErrorsOf(release, tree),
      ...read.flatMap(({ findings }) => findings),
      ...Array.from(skipped.keys(), (file) => skippedFinding(file, 1, HELM_TEMPLATE, RENDER)),
    ],
    skipped,
    crdFiles,
    releases: [{ at: wholeLine(inFolder(release.folder, "Chart.yaml"), 1), ...release }],
    isComplete: skipped.size === 0 && !hasSubcharts,
  });
}

/** Helm sends every document of `crds/` and `templates/` to the cluster, which has no such kind. */
export function withoutKustomizations(build: WholeBuild): WholeBuild {
  const strays = build.objects.filter(({ value }) => headerOf(value).apiVersion.startsWith("kustomize.config.k8s.io/"));
  const findings = strays.map((stray) =>
    reported("unknown-kind", "rejected", {
      at: trace(stray, ["kind"]).at,
      message: "Helm takes this kustomization for a manifest",
      effect: "no cluster serves that kind, so the install fails",
      help: "list the file in .helmignore",
    }),
  );
  const objects = build.objects.filter((object) => !strays.includes(object));
  return { ...build, objects, findings: [...build.findings, ...findings] };
}

/** Helm parses these before it renders anything. A chart that no release asks for may be a scaffold's template. */
export function syntaxErrorsOf({ folder, values = [], at }: Partial<Release>, tree: Tree): Reported[] {
  const own = folder ? ["Chart.yaml", "values.yaml"].map((name) => inFolder(folder, name)) : [];
  const files = new Set([...own, ...values.flatMap((given) => ("file" in given ? given.file : []))]);
  return [...files].flatMap((file) => {
    const text = tree.text(file);
    if (text === undefined) return [];
    const errors = readManifests(tree, file).findings.filter(
      ({ rule, outcome }) => rule === "invalid-yaml" && outcome === "rejected",
    );
    return errors.length > 0 && !at && hasTemplateActions(text) ? skippedFinding(file, 1, "template") : errors;
  });
}

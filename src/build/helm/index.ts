import { chartPaths, dependenciesOf, partOfChart } from "../../charts/files.ts";
import type { WholeBuild } from "../../model/built.ts";
import { objectsIn } from "../../yaml/objects.ts";
import type { BuildContext, Release } from "../builder.ts";

export const HELM_TEMPLATE = "Helm template";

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
  const hasSubcharts = dependenciesOf(tree, release.folder).length > 0 || paths.some(([name]) => name.endsWith(".tgz"));
  return {
    objects: plain.flatMap((file) => objectsIn(tree, file)),
    findings: [],
    skipped,
    crdFiles,
    isComplete: skipped.size === 0 && !hasSubcharts,
  };
}

import {
  APPLICATION,
  APPLICATION_SET,
  absolute,
  type BatchContext,
  child,
  type Declaration,
  defineBatchRule,
  holdsUnknown,
  isChart,
  isDefaultBranch,
  type Json,
  mayBeSupplied,
  missingPath,
  nearest,
  nearestPath,
  quoted,
  setKey,
  stringAt,
  valueAt,
  valueFilesOf,
} from "../../src/api/index.ts";
import { applicationsIn, placeIn, sourcesOf } from "./applications.ts";

const effect = "Argo CD cannot render the chart, and syncs nothing";

export default defineBatchRule({
  id: "value-file-not-found",
  outcome: "breaks",
  summary: "An Argo CD source lists a value file that this repository lacks, or a `$ref` that no source has.",
  why: "Helm fails on a value file that it cannot open, so the Application has a comparison error.",
  cure: "Correct the path, which starts at the chart, or at the top after `/` or `$ref/`. Or set `ignoreMissingValueFiles`.",
  source: "https://argo-cd.readthedocs.io/en/stable/user-guide/helm/#values-files",
  scope: "cluster",
  kinds: [APPLICATION, APPLICATION_SET],
  collectors: [],
  check(objects, context) {
    for (const application of applicationsIn(objects, context)) checkApplication(application, context);
  },
});

function checkApplication(application: Declaration, context: BatchContext): void {
  const { tree, report } = context;
  const sources = sourcesOf(application);
  const names = sources.flatMap(({ source }) => stringAt(source, "ref") ?? []);
  const refs: Record<string, string> = {};
  for (const { source } of sources) {
    const [ref, top] = [stringAt(source, "ref"), topOf(source, context)];
    if (ref && top) setKey(refs, ref, top);
  }
  for (const { source, path } of sources) {
    const top = child(source, "chart") ? undefined : topOf(source, context);
    const folder = top && absolute(top, stringAt(source, "path") ?? ".");
    const chart = top && folder && isChart(tree, folder) ? { top, folder } : undefined;
    if (valueAt(source, ["helm", "ignoreMissingValueFiles"])) continue;
    for (const { index, written, here } of valueFilesOf(tree, source, { chart, refs })) {
      const at = placeIn(application, ...path, "helm", "valueFiles", index);
      const ref = /^\$(?!ARGOCD_)([\w-]+)\//.exec(written)?.[1];
      if (ref && !names.includes(ref) && !holdsUnknown(names)) {
        const near = names.length === 1 ? names[0] : nearest(ref, names);
        const suggestion = near && `$${near}${written.slice(ref.length + 1)}`;
        report({ at, message: `no source of this Application has ${quoted(`ref: ${ref}`)}`, effect, suggestion });
      }
      if (!here || here.found.length > 0 || mayBeSupplied(tree, here.path)) continue;
      const near = nearestPath(tree, here.base, written.slice(here.prefix.length));
      report(missingPath(at, written, near && here.prefix + near, effect));
    }
  }
}

/** A tag or another branch need not be like the work tree. */
function topOf(source: Json, context: BatchContext): string | undefined {
  return isDefaultBranch(stringAt(source, "targetRevision"))
    ? context.topOf(stringAt(source, "repoURL") ?? "")
    : undefined;
}

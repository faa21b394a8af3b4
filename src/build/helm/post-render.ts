import { child, listAt, type Path, valueAt } from "../../base/json.ts";
import type { WholeBuild } from "../../model/built.ts";
import { below } from "../../model/finding.ts";
import type { Tree } from "../../model/tree.ts";
import type { Declaration } from "../../model/unit.ts";
import { unmasked } from "../../model/unknown.ts";
import { finalForm } from "../kustomize/annotations.ts";
import { defaultFields } from "../kustomize/configurations.ts";
import { Loader } from "../kustomize/loader.ts";
import { BuildLog } from "../kustomize/log.ts";
import { type Resource, resourceOf } from "../kustomize/resource.ts";
import { Setting } from "../kustomize/setting.ts";
import { ownSteps } from "../kustomize/steps.ts";
import { withMetadata, writerAt } from "../overrides.ts";

/** All that a post-renderer has of a kustomization. */
const SETTINGS = ["patches", "images"];

/** What Flux does to Helm's output: the HelmRelease's `postRenderers`, then its `commonMetadata`. */
export function postRendered(build: WholeBuild, { object, at }: Declaration, tree: Tree): WholeBuild {
  const log = new BuildLog();
  log.lacksObjects = !build.isComplete;
  const loader = new Loader(tree, tree.root, { restrictsLoading: true, hidden: { id: "all", has: () => true } }, log);
  let { objects } = build;
  for (const [index, renderer] of listAt(object, "spec", "postRenderers").entries()) {
    const written = child(renderer, "kustomize");
    const value = Object.fromEntries(SETTINGS.map((key) => [key, unmasked(child(written, key) ?? null)]));
    const root = new Setting({
      value,
      id: at.object,
      writer: writerAt(below(at, "spec", "postRenderers", index, "kustomize"), 0),
    });
    const resources = ownSteps(root, defaultFields(), loader).reduce<readonly Resource[]>(
      (all, step) => step.configure()(all),
      objects.map(resourceOf),
    );
    objects = resources.map(({ built }) => finalForm(built, tree));
  }
  for (const key of ["labels", "annotations"] as const) {
    const path: Path = ["spec", "commonMetadata", key];
    const common = { value: valueAt(object, path) ?? null, at: below(at, ...path) };
    objects = objects.map((built) => withMetadata(built, key, common));
  }
  return { ...build, objects, findings: [...build.findings, ...log.findings], fails: build.fails || log.fails };
}

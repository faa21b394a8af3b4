import type { BuildContext } from "../../build/builder.ts";
import type { Tree } from "../../model/tree.ts";
import type { FileTree } from "../../system/file-tree.ts";
import type { FileSettings } from "../file-settings.ts";
import { installedCrds } from "../installed-crds.ts";
import { renderLocalChart, renderPulledChart } from "./helm.ts";
import { renderKustomization } from "./kustomize.ts";
import { Rendering, type RenderSettings } from "./rendering.ts";
import { capabilitiesOf } from "./settings.ts";

export function openRendering(render: RenderSettings, tree: FileTree, settings: FileSettings, cwd: string): Rendering {
  return new Rendering({
    ...render,
    chartsFor: (file) => settings.environmentOf(file).stored.charts,
    capabilitiesFor(file) {
      const environment = settings.environmentOf(file);
      return capabilitiesOf(environment, installedCrds({ tree, cwd }, environment.settings.crds).names());
    },
  });
}

/** Builds with the real kustomize and Helm. */
export function renderers(tree: Tree, rendering: Rendering): BuildContext {
  const context: BuildContext = {
    tree,
    kustomize: (request) => forThisRun(() => renderKustomization(request, context, rendering)),
    helm: (release) => forThisRun(() => renderLocalChart(release, context, rendering)),
    pulledChart: (pin, release) => forThisRun(() => renderPulledChart(pin, release, tree, rendering)),
  };
  /** What a program does cannot be watched, so its result holds for one run. */
  function forThisRun<T>(render: () => T): T {
    tree.memo.volatile();
    return render();
  }
  return context;
}

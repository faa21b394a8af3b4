import type { BuildContext } from "../../build/builder.ts";
import type { Tree } from "../../model/tree.ts";
import { renderLocalChart, renderPulledChart } from "./helm.ts";
import { renderKustomization } from "./kustomize.ts";
import type { Rendering } from "./rendering.ts";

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

import type { Build, Built, WholeBuild } from "../model/built.ts";
import type { ChartPin } from "../model/chart.ts";
import type { PinnedRelease, Release } from "../model/release.ts";
import type { Tree } from "../model/tree.ts";
import type { Source, Unit } from "../model/unit.ts";

/** Makes the objects that a unit sends. Bad input is a finding of the build, never an exception. */
export type Builder<S extends Source> = (unit: Unit<S>, context: BuildContext) => Build;

/** Flux and Argo CD build on kustomize and Helm. Under `--render` these two are the real programs. */
export interface BuildContext {
  readonly tree: Tree;
  kustomize(request: KustomizeRequest): WholeBuild;
  helm(release: Release): WholeBuild;
  /** Only under `--render`, and for a chart that has been pulled. */
  pulledChart?(pin: ChartPin, release: PinnedRelease): WholeBuild | undefined;
}

export interface KustomizeRequest {
  readonly folder: string;
  /** In place of the folder's own: the one that Flux or Argo CD edits or generates. Its history locates its settings. */
  readonly kustomization?: Built;
  /** Whether a file outside a kustomization's own folder fails the build, as it does by default. */
  readonly restrictsLoading: boolean;
  /** Paths that the builder's copy of the repository lacks. Equal ids stand for equal tests. */
  readonly hidden?: { readonly id: string; has(path: string): boolean };
}

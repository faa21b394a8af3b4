import type { JsonObject, Path } from "../base/json.ts";
import type { Build, Built, WholeBuild } from "../model/built.ts";
import type { ChartPin } from "../model/chart.ts";
import type { Location } from "../model/finding.ts";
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

/** One installation of a chart in the repository. */
export interface Release {
  readonly folder: string;
  readonly name?: string;
  readonly namespace?: string;
  /** A later one wins. */
  readonly values?: readonly ({ readonly file: string } | InlineValues)[];
  /** Helm's `--set` flags, which win over the values. */
  readonly parameters?: readonly Parameter[];
  /** What the cluster is said to serve, besides what kubevet knows of. */
  readonly apiVersions?: readonly string[];
  readonly skipsCrds?: boolean;
  /** Why its values cannot be known. Completes "it takes". */
  readonly unknown?: string;
  /** What asks for it. Default: the chart. */
  readonly at?: Location;
}

export type PinnedRelease = Omit<Release, "folder"> & { readonly at: Location };

export interface InlineValues {
  readonly inline: JsonObject;
  readonly at: Location;
  /** Where one of them is written. Default: at its path from `at`. */
  readonly locate?: (path: Path) => Location | undefined;
}

export interface Parameter {
  readonly name: string;
  readonly value: string;
  readonly isString: boolean;
  /** Where the value is written. */
  readonly at: Location;
}

import type { JsonObject, Path } from "../base/json.ts";
import type { ChartPin } from "./chart.ts";
import type { Location } from "./finding.ts";
import type { Declaration } from "./unit.ts";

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
  /** What Helm is told, in place of the cluster's version. */
  readonly kubeVersion?: string;
  readonly skipsTests?: boolean;
  readonly skipsCrds?: boolean;
  /** Helm is told not to hold the values against `values.schema.json`. */
  readonly skipsSchema?: boolean;
  /** Values that are written for it, and that its applier ignores. */
  readonly hidden?: Location;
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
  readonly locate?: (path: Path, part?: Location["part"]) => Location | undefined;
}

export interface Parameter {
  readonly name: string;
  readonly value: string;
  readonly isString: boolean;
  /** Where the value is written. */
  readonly at: Location;
}

/** A release, with its chart: one of `pin`, `folder` and `unseen` is given. */
export interface DeclaredRelease extends PinnedRelease {
  readonly pin?: ChartPin;
  readonly folder?: string;
  /** Why its chart is out of view. Completes "its values were not checked: ". */
  readonly unseen?: string;
  /** Often known even then. */
  readonly chartName?: string;
  /** The HelmRelease or the Application. */
  readonly declaration?: Declaration;
}

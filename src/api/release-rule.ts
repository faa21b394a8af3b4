import type { JsonObject, Path } from "../base/json.ts";
import type { Origin } from "../build/helm/layers.ts";
import type { ChartAnalysis } from "../charts/analysis-types.ts";
import type { Installed } from "../charts/coalesce.ts";
import type { Usage } from "../charts/instances.ts";
import type { Finding, Location, Reported, RuleInfo } from "../model/finding.ts";
import type { DeclaredRelease } from "../model/release.ts";

export interface KnownChart {
  readonly analysis: ChartAnalysis;
  /** For people: `the chart redis 20.1.0`. */
  readonly label: string;
  readonly installed: readonly Installed[];
  /** Of the values that the repository writes. */
  readonly usages: readonly Usage[];
}

/** A release's values. Every path is one into them. */
export interface Values {
  /** All that the repository writes, merged. */
  readonly written: JsonObject;
  /** What the templates see, as far as it is known: with the chart's defaults, and with unknown values for the rest. */
  readonly effective: JsonObject;
  /** Absent for a value that the repository does not write. */
  originOf(path: Path): Origin | undefined;
  /** Where a value is written, or else the nearest thing above it that is. */
  at(path: Path, part?: Location["part"]): Location;
  /** The YAML that writes a value: a scalar's own text, or the lines of a key and of all beneath it. */
  textOf(path: Path, part: "key" | "value"): string;
  /** It stands in a file or a ConfigMap that releases of other charts take too. */
  isShared(path: Path): boolean;
}

export interface ReleaseContext {
  readonly release: DeclaredRelease;
  /** Absent when it has not been pulled, or is out of view. */
  readonly chart?: KnownChart;
  /** It is a chart by itself: whoever installs it may give more values. */
  readonly isBare: boolean;
  /** What the ordinary checks find in an object. */
  readonly checkObject: (object: JsonObject) => readonly Reported[];
  /** `rule` is for a finding of `checkObject`. Only the first finding at a place is kept. */
  readonly report: (finding: Finding & { readonly rule?: string }) => void;
}

/** A rule about the values of one Helm release. */
export interface ReleaseRule extends RuleInfo {
  checkRelease(values: Values, context: ReleaseContext): void;
}

export function defineReleaseRule(rule: ReleaseRule): ReleaseRule {
  return rule;
}

import type { ChartPin } from "../../model/chart.ts";
import { withoutCredentials } from "../../system/url.ts";

/** A chart's archive, as its repository or registry gave it. */
export interface FetchedChart {
  readonly archive: Buffer;
  /** As the index or the tag has it. Absent when it was asked for by digest. */
  readonly version?: string;
}

export function isOci({ repository }: ChartPin): boolean {
  return /^oci:\/\//i.test(repository);
}

/** `https://charts.example/web`. */
export function chartLabel({ repository, name }: ChartPin): string {
  return `${withoutCredentials(repository).replace(/\/+$/, "")}/${name}`;
}

/** How the lock and messages name a pin: `https://charts.example/web 1.x`. */
export function pinLabel(pin: ChartPin): string {
  const { digest, version, semverFilter, tag } = pin;
  if (digest) return `${chartLabel(pin)}@${digest}`;
  if (tag && !version) return `${chartLabel(pin)}:${tag}`;
  return `${chartLabel(pin)} ${version?.trim() || "*"}${semverFilter ? ` matching ${semverFilter}` : ""}`;
}

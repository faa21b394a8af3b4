import type { KnownChart, ReleaseContext, Values } from "../api/release-rule.ts";
import { type Path, stringify } from "../base/json.ts";
import type { Layer, MergedValues } from "../build/helm/layers.ts";
import type { ChartAnalysis } from "../charts/analysis-types.ts";
import { coalesce, withoutNulls } from "../charts/coalesce.ts";
import { usagesOf } from "../charts/instances.ts";
import { firstFew, type Location, type Reported } from "../model/finding.ts";
import type { DeclaredRelease } from "../model/release.ts";
import { internalError } from "./failure.ts";
import { checkObject, reportedBy } from "./object.ts";
import type { Setup } from "./results.ts";

const MOST_FINDINGS = 200;

export interface ReleaseSubject {
  readonly release: DeclaredRelease;
  readonly merged: MergedValues;
  readonly chart?: { readonly analysis: ChartAnalysis; readonly label: string };
  readonly isBare: boolean;
  textAt(at: Location, part: "key" | "value"): string;
  isShared(layer: Layer): boolean;
}

function open({ release, merged, chart, textAt, isShared }: ReleaseSubject): { values: Values; chart?: KnownChart } {
  const { written, given, writerOf } = merged;
  const at = (path: Path, part?: Location["part"]): Location => {
    if (path.length === 0) return release.at;
    return writerOf(path)?.locate(path, part) ?? at(path.slice(0, -1), "key");
  };
  const coalesced = chart && coalesce(chart.analysis.chart, given);
  const values: Values = {
    written,
    effective: coalesced?.values ?? withoutNulls(given),
    originOf: (path) => writerOf(path)?.origin,
    at,
    textOf: (path, part) => textAt(at(path, part), part),
    isShared(path) {
      const layer = writerOf(path);
      return layer !== undefined && isShared(layer);
    },
  };
  if (!chart || !coalesced) return { values };
  const usages = usagesOf(chart.analysis, coalesced, (path) => writerOf(path) !== undefined);
  return { values, chart: { ...chart, installed: coalesced.installed, usages } };
}

/** Runs the rules about values on one release. */
export function checkRelease(subject: ReleaseSubject, setup: Setup): Reported[] {
  const { release, isBare } = subject;
  const { values, chart } = open(subject);
  const findings = new Map<string, Reported>();
  for (const rule of setup.rulebook.releaseRules) {
    const context: ReleaseContext = {
      release,
      chart,
      isBare,
      checkObject: (value) => checkObject({ built: { value, id: release.at.object } }, setup).findings,
      report({ rule: id = rule.id, ...finding }) {
        const { object, path, inside } = finding.at;
        // One slip can break a schema, go unread and be no field, all at once. What is missing has no place of its own.
        const isOwnPlace = finding.outcome !== "unchecked" && finding.at !== release.at;
        const key = stringify([object, path, inside?.line, isOwnPlace || finding.message]);
        const known = findings.get(key);
        const entry = { ...reportedBy(rule, finding), rule: id };
        if (!known) findings.set(key, entry);
        else if (known.rule === id && id === rule.id) findings.set(key + finding.message, entry);
      },
    };
    try {
      rule.checkRelease(values, context);
    } catch (error) {
      findings.set(rule.id, internalError(`the rule ${rule.id}`, release.at, error));
    }
  }
  const distinct = new Map(
    [...findings.values()].map((finding) => [stringify([finding.at, finding.message]), finding]),
  );
  return firstFew([...distinct.values()], MOST_FINDINGS);
}

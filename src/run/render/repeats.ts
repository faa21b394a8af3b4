import { grouped } from "../../base/indexing.ts";
import { startsWithPath } from "../../base/json.ts";
import { idText } from "../../model/object.ts";
import { placeKey, type Traced, type Written } from "../../report/trace.ts";

/**
 * A faulty value can be found twice: by what is known of its chart, and again by Helm. Helm's finding stays when it is in a
 * template of the repository. Otherwise the other does, which names the value more exactly, and is then certain.
 */
export function withoutRepeats(findings: readonly Traced[]): Traced[] {
  const ofValues = grouped(
    findings.filter(({ value }) => !value),
    ({ at }) => idText(at.object),
  );
  const around = (at: Written): Traced[] => ofValues.get(idText(at.object)) ?? [];
  const repeats = new Set<Traced>();
  const confirmed = new Set<Traced>();
  for (const finding of findings) {
    const { rule, at, value, severity } = finding;
    const explains = (other: Traced): boolean =>
      other.outcome === "rejected" &&
      other.severity === "error" &&
      (other.rule === "chart-schema" || placeKey(other.at) === placeKey(at));
    if (rule === "render-failed" && around(at).some(explains)) repeats.add(finding);
    const twin = value && around(value).find((other) => other.rule === rule && isAt(other.at, value));
    if (!twin) continue;
    repeats.add(placeKey(at) === placeKey(value) ? finding : twin);
    if (severity === "error") confirmed.add(twin);
  }
  return findings
    .filter((one) => !repeats.has(one))
    .map((one) => (confirmed.has(one) ? { ...one, severity: "error" } : one));
}

function isAt(place: Written, value: Written): boolean {
  return startsWithPath(place.path, value.path) && place.inside?.line === value.inside?.line;
}

import { grouped } from "../../base/indexing.ts";
import { startsWithPath } from "../../base/json.ts";
import { idText } from "../../model/object.ts";
import type { Traced } from "../../report/trace.ts";

/**
 * A faulty value can be found twice: by what is known of its chart, and again by Helm. The first finding stays, since it
 * names the value, and is then certain.
 */
export function withoutRepeats(findings: readonly Traced[]): Traced[] {
  const ofValues = grouped(
    findings.filter(({ value }) => !value),
    ({ rule, at }) => `${rule} ${idText(at.object)}`,
  );
  const confirmed = new Set<Traced>();
  const left = findings.filter((finding) => {
    const { rule, at, value, severity } = finding;
    if (rule === "render-failed")
      return !ofValues.get(`chart-schema ${idText(at.object)}`)?.some((other) => other.severity === "error");
    const twin =
      value &&
      ofValues
        .get(`${rule} ${idText(value.object)}`)
        ?.find((other) => startsWithPath(other.at.path, value.path) && other.at.inside?.line === value.inside?.line);
    if (twin && severity === "error") confirmed.add(twin);
    return !twin;
  });
  return left.map((finding) => (confirmed.has(finding) ? { ...finding, severity: "error" } : finding));
}

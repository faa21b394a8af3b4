import { formatPath } from "../base/json.ts";
import type { Reported } from "../model/finding.ts";

/**
 * A misspelled required field is one mistake, though the walk sees an unknown key and a rule sees a missing one.
 * Keeps the first, as the rejection that it causes.
 */
export function mergeMisspellings(findings: Reported[]): Reported[] {
  if (findings.length < 2) return findings;
  const byMeantPath = new Map<string, Reported>();
  for (const finding of findings) {
    if (finding.rule !== "unknown-field" || !finding.suggestion) continue;
    byMeantPath.set(formatPath([...finding.at.path.slice(0, -1), finding.suggestion]), finding);
  }
  if (byMeantPath.size === 0) return findings;

  const effects = new Map<Reported, string>();
  const rest = findings.filter((finding) => {
    const typo = finding.outcome === "rejected" && finding.rule !== "unknown-field" && causeOf(finding, byMeantPath);
    if (typo && !effects.has(typo)) effects.set(typo, `rejected, because ${finding.message}`);
    return !typo;
  });
  return rest.map((finding) => {
    const effect = effects.get(finding);
    return effect ? { ...finding, outcome: "rejected", severity: "error", effect } : finding;
  });
}

/** The typo that explains a finding at or beneath the meant field, or one on its parent that names the field. */
function causeOf({ at, message }: Reported, byMeantPath: ReadonlyMap<string, Reported>): Reported | undefined {
  const above = at.path.map((_, index) => at.path.slice(0, index + 1));
  const named = [...message.matchAll(/`(\w+)`/g)].map(([, key = ""]) => [...at.path, key]);
  for (const path of [...above, ...named]) {
    const typo = byMeantPath.get(formatPath(path));
    if (typo) return typo;
  }
  return undefined;
}

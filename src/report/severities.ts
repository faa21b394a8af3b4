import type { RuleInfo, Severity } from "../model/finding.ts";
import type { Diagnostic } from "../model/report.ts";

/** The findings with the severities that the user has set, less those of the rules that are off. */
export function withSeverities(
  diagnostics: Diagnostic[],
  severities: ReadonlyMap<string, Severity | "off">,
  rules: readonly RuleInfo[],
): Diagnostic[] {
  if (severities.size === 0) return diagnostics;
  return diagnostics.flatMap((diagnostic) => {
    const severity = severities.get(diagnostic.rule);
    if (severity === "off") return [];
    // Raising a rule to an error does not make one of "this rule could not tell".
    const couldNotTell = (): boolean =>
      diagnostic.outcome === "unchecked" && rules.find(({ id }) => id === diagnostic.rule)?.outcome !== "unchecked";
    return severity && !couldNotTell() ? { ...diagnostic, severity } : diagnostic;
  });
}

import type { RuleInfo } from "../model/finding.ts";
import type { Diagnostic, Place } from "../model/report.ts";

/** A finding that has a place in a file outside the repository, with nothing that could have been read there. */
export function concealed(
  finding: Diagnostic,
  isOutside: (file: string) => boolean,
  rules: readonly RuleInfo[],
): Diagnostic {
  if (![finding, ...(finding.related ?? [])].some(({ file }) => isOutside(file))) return finding;
  const { rule, severity, outcome, related } = finding;
  const placeOf = ({ file, line, column, endLine, endColumn, excerpt }: Place): Place => {
    return { file, line, column, endLine, endColumn, excerpt: isOutside(file) ? undefined : excerpt };
  };
  return {
    ...placeOf(finding),
    rule,
    severity,
    outcome,
    message: rules.find(({ id }) => id === rule)?.summary.replace(/\.$/, "") ?? rule,
    help: "text from outside the repository is not shown; check that file by its own path to see it",
    related: related?.map((other) => ({ ...placeOf(other), label: "related" })),
  };
}

import type { Outcome, Severity } from "./finding.ts";
import type { Diagnostic, Place, Report, Resource, Summary } from "./report.ts";

export interface PublicPlace {
  /** Relative to the working directory. */
  readonly file: string;
  /** Lines and columns start at 1, and the end is exclusive. */
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface PublicFinding extends PublicPlace {
  readonly rule: string;
  readonly severity: Severity;
  readonly outcome: Outcome;
  readonly message: string;
  /** The bare replacement: a key, a value, a kind or an apiVersion. */
  readonly suggestion?: string;
  readonly path?: string;
  readonly resource?: Resource;
  readonly effect?: string;
  readonly help?: string;
  /** The schema that the finding rests on. */
  readonly schema?: string;
  readonly related?: readonly (PublicPlace & { readonly label: string })[];
  /** `--fix` applies the safe ones. */
  readonly fix?: { readonly title: string; readonly safety: "safe" | "unsafe" };
}

/** What `--format json` prints and the library returns. Its fields are a promise to users. */
export interface PublicReport {
  readonly version: 1;
  readonly findings: readonly PublicFinding[];
  readonly summary: Readonly<Summary>;
  /** How many files were skipped, for each reason. */
  readonly skipped: Readonly<Record<string, number>>;
  /** Each of them, sorted. */
  readonly skippedFiles: readonly { readonly file: string; readonly reason: string }[];
  readonly notes: readonly string[];
}

function publicPlace({ file, line, column, endLine, endColumn }: Place): PublicPlace {
  return { file, line, column, endLine, endColumn };
}

function publicFinding(finding: Diagnostic): PublicFinding {
  const { rule, severity, outcome, message, suggestion, path, resource, effect, help, schema, related, fix } = finding;
  return {
    ...publicPlace(finding),
    rule,
    severity,
    outcome,
    message,
    suggestion,
    path,
    resource,
    effect,
    help,
    schema,
    related: related?.map((other) => ({ ...publicPlace(other), label: other.label })),
    fix: fix && { title: fix.title, safety: fix.safety },
  };
}

export function publicReport({ version, findings, summary, skipped, skippedFiles, notes }: Report): PublicReport {
  return { version, findings: findings.map(publicFinding), summary, skipped, skippedFiles, notes };
}

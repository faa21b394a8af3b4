import type { Json, Path } from "../base/json.ts";
import { isSureSlip } from "../base/spelling.ts";
import { quoted } from "../base/text.ts";
import type { ObjectId } from "./object.ts";

export const OUTCOMES = ["rejected", "dropped", "out-of-order", "breaks", "deprecated", "policy", "unchecked"] as const;
export type Outcome = (typeof OUTCOMES)[number];
export type Severity = "error" | "warning" | "info";

export function severityOf(outcome: Outcome): Severity {
  if (outcome === "unchecked") return "info";
  return outcome === "deprecated" ? "warning" : "error";
}

export interface Location {
  readonly object: ObjectId;
  readonly path: Path;
  /** Default: the value when it is a scalar, else its key. */
  readonly part?: "key" | "value";
  /** A place within the text of the string at the path, for a string that is a language of its own. */
  readonly inside?: Span;
  /** The very place in the file, for what has no path: a syntax error, or a line of a file that is not YAML. */
  readonly span?: Span;
  /** Set when `path` is one of this built object, and must be traced to whoever wrote it. */
  readonly built?: ObjectKey;
}

/** One of the objects that a unit builds. */
export interface ObjectKey {
  readonly unit: string;
  readonly index: number;
}

/** Lines and columns start at 1, columns count UTF-16 units, and the end is exclusive. */
export interface Span {
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface Related {
  readonly at: Location;
  readonly label: string;
}

/** `quote` turns a scalar into a string of the very characters that were written. */
export type Patch = { readonly at: Location } & (
  | { readonly op: "set"; readonly value: Json }
  | { readonly op: "rename"; readonly key: string }
  | { readonly op: "quote" }
  | { readonly op: "remove" }
);

export interface Fix {
  /** Completes "fix: ...", as in "rename to `readinessProbe`". */
  readonly title: string;
  /** Safe: there is only one sensible reading, so `--fix` applies it. */
  readonly safety: "safe" | "unsafe";
  readonly patches: readonly Patch[];
}

/** What would make a finding untrue: a feature gate that is on, or a chart that is installed as the cluster is set up. */
export type Excuse = { readonly gate: string } | { readonly installedBy: string };

export interface Finding {
  readonly at: Location;
  /** What is wrong, in one line. */
  readonly message: string;
  /** What the cluster will do about it, where the outcome alone does not say. */
  readonly effect?: string;
  /** What to do about it. */
  readonly help?: string;
  /** The bare replacement: a key, a value, a kind or an apiVersion. */
  readonly suggestion?: string;
  readonly related?: readonly Related[];
  readonly fix?: Fix;
  readonly unless?: Excuse;
  /** Only to depart from the rule's own. */
  readonly outcome?: Outcome;
  readonly severity?: Severity;
}

export interface Reported extends Finding {
  readonly rule: string;
  readonly outcome: Outcome;
  readonly severity: Severity;
  /** The schema that the finding rests on. */
  readonly schema?: string;
}

export function reported(rule: string, outcome: Outcome, finding: Finding): Reported {
  const actual = finding.outcome ?? outcome;
  return { ...finding, rule, outcome: actual, severity: finding.severity ?? severityOf(actual) };
}

export function safeFix(title: string, ...patches: Patch[]): Fix {
  return { title, safety: "safe", patches };
}

export function unsafeFix(title: string, ...patches: Patch[]): Fix {
  return { title, safety: "unsafe", patches };
}

/** Puts another value in the place of the one that is written, if there is one to put. */
export function valueFix(at: Location, value: string | undefined, fixOf = unsafeFix): Fix | undefined {
  return value ? fixOf(`use ${quoted(value)}`, { at, op: "set", value }) : undefined;
}

/** Safe only when the suggestion is the one sensible reading of what is written. */
export function spellingFix(written: string, meant: string, candidates: Iterable<string>): typeof safeFix {
  return isSureSlip(written, meant, candidates) ? safeFix : unsafeFix;
}

/** What `explain`, the rule reference and SARIF say about a rule. */
export interface RuleInfo {
  readonly id: string;
  readonly outcome: Outcome;
  /** Default: the outcome's. */
  readonly severity?: Severity;
  readonly summary: string;
  readonly why: string;
  /** How to cure it, in general. */
  readonly cure?: string;
  /** Where the behaviour is documented or implemented. */
  readonly source?: string;
  /** It runs only under `--against`, and its finding goes once the change is committed. */
  readonly isAboutChange?: boolean;
}

/** The first `most` findings, and the worst of the rest to stand for them all. One without a severity is an error. */
export function firstFew<T extends Pick<Finding, "message" | "severity">>(findings: readonly T[], most: number): T[] {
  if (findings.length <= most + 1) return [...findings];
  const rest = findings.slice(most);
  const firstOf = (wanted: Severity): T | undefined => rest.find(({ severity = "error" }) => severity === wanted);
  const worst = firstOf("error") ?? firstOf("warning") ?? (rest[0] as T);
  return [
    ...findings.slice(0, most),
    { ...worst, message: `${worst.message} (more findings follow, and are not listed)` },
  ];
}

/** A place beneath another. */
export function below(at: Location, ...path: Path): Location {
  return { ...at, path: [...at.path, ...path] };
}

import type { Excuse, Fix, Outcome, Severity, Span } from "./finding.ts";

export interface Place extends Span {
  /** In a report: relative to the working directory, with forward slashes. */
  readonly file: string;
  /** The source line where the span starts, with a Secret's values starred out. */
  readonly excerpt?: string;
}

export interface Resource {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name?: string;
}

/** A finding with its place in a file. */
export interface Diagnostic extends Place {
  readonly rule: string;
  readonly severity: Severity;
  readonly outcome: Outcome;
  readonly message: string;
  readonly effect?: string;
  readonly help?: string;
  readonly suggestion?: string;
  readonly path?: string;
  readonly resource?: Resource;
  /** The other names that the object has on its way, under which a baseline may hold the finding. */
  readonly aliases?: readonly Resource[];
  /** For a fault that a kustomization writes into an object: the path of that setting. */
  readonly setting?: string;
  /** The schema that the finding rests on. */
  readonly schema?: string;
  readonly related?: readonly (Place & { readonly label: string })[];
  readonly fix?: Fix;
  readonly unless?: Excuse;
}

export type Coverage = "checked" | "partlyChecked" | "unchecked";

export interface Summary {
  files: number;
  objects: number;
  checked: number;
  partlyChecked: number;
  unchecked: number;
  skippedFiles: number;
  errors: number;
  warnings: number;
}

export interface Report {
  readonly version: 1;
  /** Sorted by file, line, column and rule. */
  readonly findings: readonly Diagnostic[];
  readonly summary: Summary;
  /** How many files were skipped, for each reason. */
  readonly skipped: Readonly<Record<string, number>>;
  /** Each of them, sorted. */
  readonly skippedFiles: readonly { readonly file: string; readonly reason: string }[];
  /** Remarks about the run as a whole. */
  readonly notes: readonly string[];
}

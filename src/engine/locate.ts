import { formatPath, type Path } from "../base/json.ts";
import { type Location, type Reported, type Span, severityOf } from "../model/finding.ts";
import type { Header } from "../model/object.ts";
import type { Diagnostic, Place, Resource } from "../model/report.ts";
import { asWritten } from "../model/unknown.ts";
import { createLocator, type Locator } from "../yaml/locate.ts";
import type { Problem } from "../yaml/read.ts";
import { maskLine, mayHoldSecrets, withoutValuesInKeys } from "./secrets.ts";

// A longer line is minified JSON or a blob, which helps nobody as an excerpt.
export const LONGEST_EXCERPT = 400;
// No name or key that Kubernetes takes is longer, and every finding of an object repeats its name.
const LONGEST_NAME = 320;
const LONGEST_MESSAGE = 4000;

/** Turns paths in one file into places. `kind` is that of the object which the place is in. */
export interface Source {
  place(at: Location, kind: string | undefined): Place;
  placeSpan(span: Span, kind?: string, path?: Path): Place;
}

export function openSource(file: string, text: string): Source {
  const locator = createLocator(text);
  const hasSecrets = mayHoldSecrets(text);
  const placeSpan: Source["placeSpan"] = (span, kind, path) => {
    const line = locator.lineText(span.line);
    if (line.length > LONGEST_EXCERPT) return { file, ...span };
    return { file, ...span, excerpt: hasSecrets ? maskLine(line, kind, path) : line };
  };
  return { placeSpan, place: (at, kind) => placeSpan(spanInside(at, locator) ?? locator.spanOf(at), kind, at.path) };
}

/** Only a literal block keeps its lines as they are written. */
function spanInside(at: Location, locator: Locator): Span | undefined {
  const { inside } = at;
  if (!inside) return undefined;
  const { line } = locator.spanOf({ ...at, part: "key" });
  if (!/\|[-+]?\s*(?:#.*)?$/.test(locator.lineText(line))) return undefined;
  const indent = Math.max(locator.lineText(line + 1).search(/\S/), 0);
  const [column, endColumn] = [inside.column + indent, inside.endColumn + indent];
  return { line: line + inside.line, column, endLine: line + inside.endLine, endColumn };
}

function resourceOf(header: Header | undefined): Resource | undefined {
  if (!header?.kind) return undefined;
  const { apiVersion, kind, namespace, name } = header;
  return {
    apiVersion: shown(apiVersion),
    kind: shown(kind),
    namespace: namespace && shown(namespace),
    name: name && shown(name),
  };
}

function wordsFor(message: string, path: Path, header: Header | undefined): Pick<Diagnostic, "message" | "path"> {
  const [text, steps] = withoutValuesInKeys(message, path, header?.kind);
  return {
    message: shown(text, LONGEST_MESSAGE),
    path: formatPath(steps.map((step) => (typeof step === "string" ? shown(step) : step))),
  };
}

function shown(text: string, longest = LONGEST_NAME): string {
  return asWritten(text.length > longest ? `${text.slice(0, longest)}...` : text);
}

export function locateFinding(
  { at, rule, severity, outcome, message, effect, help, suggestion, schema, related, fix, chart }: Reported,
  header: Header | undefined,
  place: (at: Location) => Place,
): Diagnostic {
  const words = wordsFor(message, at.path, header);
  // Spelled out, since an object that is spread or assigned to takes five times the memory.
  const { file, line, column, endLine, endColumn, excerpt } = place(at);
  return {
    file,
    line,
    column,
    endLine,
    endColumn,
    excerpt,
    rule,
    severity,
    outcome,
    message: words.message,
    path: words.path,
    effect: effect && asWritten(effect),
    help: help && asWritten(help),
    suggestion,
    resource: resourceOf(header),
    schema,
    related: related?.map((other) => ({ ...place(other.at), label: asWritten(other.label) })),
    fix,
    chart,
  };
}

export function locateProblem(problem: Problem, header: Header | undefined, source: Source): Diagnostic {
  const { rule, outcome, message, effect, help, span, path, related } = problem;
  const words = path && wordsFor(message, path, header);
  const { file, line, column, endLine, endColumn, excerpt } = source.placeSpan(span);
  return {
    file,
    line,
    column,
    endLine,
    endColumn,
    excerpt,
    rule,
    severity: problem.severity ?? severityOf(outcome),
    outcome,
    message: words?.message ?? message,
    path: words?.path,
    effect,
    help,
    resource: resourceOf(header),
    related: related?.map((other) => ({ ...source.placeSpan(other.span), label: other.label })),
  };
}

/** A finding about a whole file, or a whole document, that has no place of its own. */
export function remark(
  file: string,
  line: number,
  finding: Pick<Diagnostic, "rule" | "severity" | "message" | "help">,
): Diagnostic {
  return { file, line, column: 1, endLine: line, endColumn: 1, outcome: "unchecked", ...finding };
}

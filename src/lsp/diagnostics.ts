import type * as lsp from "vscode-languageserver/node";
import { absolute } from "../base/paths.ts";
import type { Span } from "../model/finding.ts";
import type { Diagnostic, Place } from "../model/report.ts";
import { isFolded, paragraph, printable } from "../output/text.ts";
import type { Client } from "./client.ts";
import type { OpenFile } from "./workbenches.ts";

const SEVERITIES = { error: 1, warning: 2, info: 3 } as const;
const HINT = 4;

export function rangeOf({ line, column, endLine, endColumn }: Span): lsp.Range {
  return { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } };
}

/** A finding as the editor shows it in one file: at its own place, or at its other side if only that is in the file. */
export function diagnosticIn(
  { workbench: { cwd }, file, uriOf }: OpenFile,
  finding: Diagnostic,
  client: Client,
): lsp.Diagnostic[] {
  const places = [{ ...finding, label: "reported here" }, ...(finding.related ?? [])];
  const here = places.find((place) => absolute(cwd, place.file) === file);
  if (!here) return [];
  const locationOf = (place: Place): lsp.Location => ({
    uri: uriOf(absolute(cwd, place.file)),
    range: rangeOf(place),
  });
  const others = places.filter((place) => place !== here);
  const shown: lsp.Diagnostic = {
    range: rangeOf(here),
    severity: isFolded(finding) ? HINT : SEVERITIES[finding.severity],
    source: "kubevet",
    code: finding.rule,
    message:
      here === places[0] ? paragraph(finding) : `${printable(finding.file)}:${finding.line}: ${paragraph(finding)}`,
    relatedInformation: client.takesRelated
      ? others.map((other) => ({ location: locationOf(other), message: printable(other.label) }))
      : undefined,
  };
  return [shown];
}

/** Stands in for a document's findings, so that one which could not be checked does not look clean. */
export function notChecked(cause: string): lsp.Diagnostic {
  const start = { line: 0, character: 0 };
  const message = `not checked: ${printable(cause)}`;
  return { range: { start, end: start }, severity: SEVERITIES.error, source: "kubevet", message };
}

import type * as lsp from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { jsonEquals } from "../base/json.ts";
import type { Diagnostic } from "../model/report.ts";
import { isFolded } from "../output/text.ts";
import { isSigned } from "../report/fix.ts";
import { applyEdits, editsFor, type TextEdit } from "../yaml/edit.ts";
import { readEntries } from "../yaml/read.ts";

export const FIX_ALL = "source.fixAll.kubevet";
const NOT_WORTH_HIDING: ReadonlySet<string> = new Set(["invalid-yaml", "unused-suppression"]);

function editOf(document: TextDocument, edits: readonly TextEdit[]): lsp.WorkspaceEdit {
  const changes = edits.map(({ start, end, text }) => ({
    range: { start: document.positionAt(start), end: document.positionAt(end) },
    newText: text,
  }));
  return { changes: { [document.uri]: changes } };
}

/** The finding's fix, safe or not, since a person picks it; then its suppression. */
export function quickFixes(document: TextDocument, finding: Diagnostic, shown: lsp.Diagnostic[]): lsp.CodeAction[] {
  const text = document.getText();
  if (isSigned(text)) return [];
  const action = (title: string, edits: readonly TextEdit[] | undefined, isPreferred: boolean): lsp.CodeAction[] =>
    edits?.length ? [{ title, kind: "quickfix", diagnostics: shown, isPreferred, edit: editOf(document, edits) }] : [];
  const { fix, rule } = finding;
  return [
    ...(fix ? action(capitalised(fix.title), editsFor(text, fix.patches), fix.safety === "safe") : []),
    ...action(`Suppress ${rule} on this line`, suppression(document, finding), false),
  ];
}

export function fixAll(document: TextDocument, fixed: string): lsp.CodeAction[] {
  const before = document.getText();
  if (fixed === before) return [];
  const edit = editOf(document, [{ start: 0, end: before.length, text: fixed }]);
  return [{ title: "Apply kubevet's safe fixes", kind: FIX_ALL, edit }];
}

function capitalised(title: string): string {
  return title.charAt(0).toUpperCase() + title.slice(1);
}

/** Nothing where a comment cannot stand: in JSON, or inside a scalar of several lines. */
function suppression(document: TextDocument, finding: Diagnostic): TextEdit[] | undefined {
  const { line, rule } = finding;
  if (isFolded(finding) || NOT_WORTH_HIDING.has(rule)) return undefined;
  const text = document.getText();
  if (/^\s*[{[]/.test(text)) return undefined;
  const start = document.offsetAt({ line: line - 1, character: 0 });
  const [indent] = /^ */.exec(text.slice(start)) ?? [];
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const edits = [{ start, end: start, text: `${indent}# kubevet-disable-next-line ${rule}${newline}` }];
  const values = (source: string): Parameters<typeof jsonEquals>[0] =>
    Array.from(readEntries(source), ({ value }) => value ?? null);
  return jsonEquals(values(text), values(applyEdits(text, edits))) ? edits : undefined;
}

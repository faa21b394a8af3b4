import type * as lsp from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { jsonEquals } from "../base/json.ts";
import type { Diagnostic } from "../model/report.ts";
import { isFolded } from "../output/text.ts";
import { isSigned } from "../report/fix.ts";
import { applyEdits, editsFor, type TextEdit } from "../yaml/edit.ts";
import { newlineOf } from "../yaml/lines.ts";
import { readEntries } from "../yaml/read.ts";
import type { Client } from "./client.ts";
import { diagnosticIn } from "./diagnostics.ts";
import { BUILT_COMMAND, FIX_ALL, PULL_COMMAND, SHOW_BUILT } from "./protocol.ts";
import type { OpenFile } from "./workbenches.ts";

const NOT_WORTH_HIDING: ReadonlySet<string> = new Set(["invalid-yaml", "unused-suppression"]);
const PULLS = new Map([
  ["no-schema", "Pull the schemas that this file lacks"],
  ["chart-values-unchecked", "Pull the charts that this file names"],
]);
const INVOKED = 1;

export function actionsFor(
  open: OpenFile,
  document: TextDocument,
  request: lsp.CodeActionParams,
  client: Client,
  isTyping: boolean,
): lsp.CodeAction[] {
  const { workbench, file } = open;
  const { range, context } = request;
  // An editor asks at every move of the cursor, to draw its light bulb.
  const { only = context.triggerKind === INVOKED ? ["quickfix", SHOW_BUILT] : ["quickfix"] } = context;
  const wants = (kind: string): boolean => only.some((asked) => asked === "" || `${kind}.`.startsWith(`${asked}.`));
  const findings = (wants("quickfix") ? workbench.findingsIn(file, isTyping) : []).filter(
    ({ line, endLine }) => line <= range.end.line + 1 && endLine > range.start.line,
  );
  const checked = TextDocument.create(document.uri, document.languageId, document.version, workbench.checkedText(file));
  const actions = findings.flatMap((finding) =>
    [...quickFixes(checked, finding, client), ...pulls(document, finding)].map((action) => ({
      ...action,
      kind: "quickfix",
      diagnostics: diagnosticIn(open, finding, client),
    })),
  );
  const fixes = wants(FIX_ALL) ? differences(document.getText(), workbench.fixed(file, document.getText())) : [];
  const title = "Show the built object";
  const built = {
    title,
    kind: SHOW_BUILT,
    command: { title, command: BUILT_COMMAND, arguments: [document.uri, range.start] },
  };
  return [
    ...actions,
    ...(fixes.length > 0
      ? [{ title: "Apply kubevet's safe fixes", kind: FIX_ALL, edit: editOf(document, fixes, client) }]
      : []),
    ...(wants(SHOW_BUILT) && client.showsDocuments ? [built] : []),
  ];
}

function editOf(document: TextDocument, changes: readonly TextEdit[], client: Client): lsp.WorkspaceEdit {
  const { uri, version } = document;
  const edits = changes.map(({ start, end, text }) => ({
    range: { start: document.positionAt(start), end: document.positionAt(end) },
    newText: text,
  }));
  return client.takesVersionedEdits
    ? { documentChanges: [{ textDocument: { uri, version }, edits }] }
    : { changes: { [uri]: edits } };
}

/** Only the words that change, so that the cursor stays, and no reply repeats a Secret's value. */
function differences(before: string, after: string): TextEdit[] {
  if (before === after) return [];
  const { diffWordsWithSpace } = require("diff") as typeof import("diff");
  const edits: TextEdit[] = [];
  let at = 0;
  for (const { value, added, removed } of diffWordsWithSpace(before, after)) {
    const end = added ? at : at + value.length;
    const last = (added || removed) && edits.at(-1)?.end === at ? edits.pop() : undefined;
    if (added || removed)
      edits.push({ start: last?.start ?? at, end, text: (last?.text ?? "") + (added ? value : "") });
    at = end;
  }
  return edits;
}

/** The finding's fix, safe or not, since a person picks it; then its suppression. */
function quickFixes(document: TextDocument, finding: Diagnostic, client: Client): lsp.CodeAction[] {
  const text = document.getText();
  if (isSigned(text)) return [];
  const action = (title: string, edits: readonly TextEdit[] | undefined, isPreferred: boolean): lsp.CodeAction[] =>
    edits?.length ? [{ title, isPreferred, edit: editOf(document, edits, client) }] : [];
  const { fix, rule } = finding;
  const fixed = applyEdits(text, (fix && editsFor(text, fix.patches)) ?? []);
  return [
    ...(fix ? action(capitalised(fix.title), differences(text, fixed), fix.safety === "safe") : []),
    ...action(`Suppress ${rule} on this line`, suppression(document, finding), false),
  ];
}

/** A command, and never the preferred action, so that nothing but the user's choice of it uses the network. */
function pulls({ uri }: TextDocument, { rule, help }: Diagnostic): lsp.CodeAction[] {
  // A chart that no pull could bring has no help.
  const title = help !== undefined && uri.startsWith("file:") ? PULLS.get(rule) : undefined;
  return title ? [{ title, command: { title, command: PULL_COMMAND, arguments: [uri] } }] : [];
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
  const newline = newlineOf(text);
  const edits = [{ start, end: start, text: `${indent}# kubevet-disable-next-line ${rule}${newline}` }];
  const values = (source: string): Parameters<typeof jsonEquals>[0] =>
    Array.from(readEntries(source), ({ value }) => value ?? null);
  return jsonEquals(values(text), values(applyEdits(text, edits))) ? edits : undefined;
}

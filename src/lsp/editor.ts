import type * as lsp from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { messageOf } from "../base/errors.ts";
import { printable } from "../output/text.ts";
import { FIX_ALL, fixAll, quickFixes } from "./actions.ts";
import { diagnosticIn, notChecked } from "./diagnostics.ts";
import type { Workbenches } from "./workbenches.ts";

/** The other open files are checked again once the typing pauses. */
const PAUSE_MS = 200;
const MESSAGE_TYPES = { error: 1, warning: 2 } as const;

/** Keeps the diagnostics of the open documents current. */
export class Editor {
  private readonly edited = new Set<string>();
  /** What each document was last sent, so that an editor is not made to redraw for nothing. */
  private readonly published = new Map<string, string>();
  /** Documents that cannot be checked, as under a faulty config. */
  private readonly faulty = new Set<string>();
  private readonly told = new Set<string>();
  private pause?: NodeJS.Timeout;

  constructor(
    private readonly connection: lsp.Connection,
    private readonly documents: lsp.TextDocuments<TextDocument>,
    private readonly workbenches: Workbenches,
  ) {}

  changed(document: TextDocument): void {
    const { workbench, file } = this.workbenches.seatOf(document.uri);
    workbench.update(file, document.getText());
    // Keystrokes that queued up behind a slow check are answered once.
    if (this.edited.size === 0) setImmediate(() => this.publishEdited());
    this.edited.add(document.uri);
    this.publishOthersLater(document.uri);
  }

  closed({ uri }: TextDocument): void {
    this.workbenches.close(uri);
    this.published.delete(uri);
    this.faulty.delete(uri);
    void this.connection.sendDiagnostics({ uri, diagnostics: [] });
    this.publishOthersLater(uri);
  }

  /** Looks at the disk again. True when any finding may have changed. */
  reread(): boolean {
    const changes = this.workbenches.all().map((workbench) => workbench.refresh());
    return changes.includes(true) || this.faulty.size > 0;
  }

  /** Downloads the schemas that are missing, and checks all the documents again. */
  async refresh(): Promise<void> {
    // Publishing meets the same fault, and shows it.
    await Promise.allSettled(this.workbenches.all().map((workbench) => workbench.prepare()));
    for (const document of this.documents.all()) this.publish(document);
  }

  actions({ textDocument, range, context: { only = ["quickfix"] } }: lsp.CodeActionParams): lsp.CodeAction[] {
    const document = this.documents.get(textDocument.uri);
    if (!document || this.faulty.has(document.uri)) return [];
    const seat = this.workbenches.seatOf(document.uri);
    const { workbench, file } = seat;
    const wants = (kind: string): boolean => only.some((asked) => `${kind}.`.startsWith(`${asked}.`));
    const inRange = (wants("quickfix") ? workbench.findingsIn(file) : []).filter(
      ({ line, endLine }) => line <= range.end.line + 1 && endLine > range.start.line,
    );
    return [
      ...inRange.flatMap((finding) => quickFixes(document, finding, diagnosticIn(seat, finding))),
      ...(wants(FIX_ALL) ? fixAll(document, workbench.fixed(file, document.getText())) : []),
    ];
  }

  private publishEdited(): void {
    const documents = [...this.edited].flatMap((uri) => this.documents.get(uri) ?? []);
    this.edited.clear();
    for (const document of documents) this.publish(document);
  }

  private publishOthersLater(uri: string): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      for (const other of this.documents.all()) if (other.uri !== uri) this.publish(other);
    }, PAUSE_MS);
  }

  private publish({ uri, version }: TextDocument): void {
    const message = { uri, version, diagnostics: this.diagnosticsOf(uri) };
    const text = JSON.stringify(message);
    if (this.published.get(uri) !== text) void this.connection.sendDiagnostics(message);
    this.published.set(uri, text);
  }

  private diagnosticsOf(uri: string): lsp.Diagnostic[] {
    const seat = this.workbenches.seatOf(uri);
    try {
      const { findings, notes } = seat.workbench.check(seat.file);
      this.faulty.delete(uri);
      for (const note of notes) this.tellOnce("warning", note);
      return findings.flatMap((finding) => diagnosticIn(seat, finding));
    } catch (error) {
      const fault = messageOf(error);
      this.faulty.add(uri);
      this.tellOnce("error", fault);
      return [notChecked(fault)];
    }
  }

  private tellOnce(type: keyof typeof MESSAGE_TYPES, text: string): void {
    if (this.told.has(text)) return;
    this.told.add(text);
    const message = `kubevet: ${printable(text)}`;
    void this.connection.sendNotification("window/showMessage", { type: MESSAGE_TYPES[type], message });
  }
}

import type * as lsp from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { messageOf } from "../base/errors.ts";
import type { Options } from "../model/options.ts";
import { printable } from "../output/text.ts";
import type { Client } from "./client.ts";
import { diagnosticIn, notChecked } from "./diagnostics.ts";
import { STATUS, type Status } from "./protocol.ts";
import { type OpenFile, Workbenches } from "./workbenches.ts";

/** The other open files are checked again once the typing pauses. */
const PAUSE_MS = 200;
/** Long enough for the keystrokes and requests that have queued up to be read first. */
const SETTLE_MS = 2;
/** A base with many overlays is checked in slices this long, so that requests and edits get in between. */
const SLICE_MS = 3;
/** The rules across objects cannot be stopped halfway. Where a check takes more CPU than this, they wait for the pause. */
const SLOW_CHECK_MS = 25;
const MESSAGE_TYPES = { error: 1, warning: 2, info: 3 } as const;

/** Keeps the diagnostics of the open documents current. */
export class Editor {
  /** Absent until the editor's settings have come. */
  private workbenches?: Workbenches;
  /** The documents whose diagnostics may be stale. Each is checked as it is when its turn comes. */
  private readonly stale = new Set<string>();
  /** What each document was last sent, so that an editor is not made to redraw for nothing. */
  private readonly published = new Map<string, string>();
  /** Documents that cannot be checked, as under a faulty config. */
  private readonly faulty = new Set<string>();
  private readonly told = new Set<string>();
  private isSlow = false;
  private isTyping = false;
  private turn?: NodeJS.Timeout;
  private slice?: NodeJS.Immediate;
  private pause?: NodeJS.Timeout;

  constructor(
    private readonly connection: lsp.Connection,
    private readonly documents: lsp.TextDocuments<TextDocument>,
    private readonly client: Client,
  ) {}

  /** Starts afresh with the options of each workspace folder. */
  configure(folders: readonly Options[]): void {
    this.workbenches = new Workbenches(folders);
    for (const document of this.documents.all()) this.workbenches.update(document.uri, document.getText());
    void this.refresh();
  }

  stop(): void {
    this.workbenches = undefined;
  }

  /** Nothing for a document that is not open. */
  openFileOf(uri: string): OpenFile | undefined {
    return this.documents.get(uri) && this.workbenches?.openFileOf(uri);
  }

  isHasty(): boolean {
    return this.isSlow && this.isTyping;
  }

  changed(document: TextDocument): void {
    this.workbenches?.update(document.uri, document.getText());
    // What the last edit left to do for the other files is overtaken.
    this.stale.clear();
    this.stale.add(document.uri);
    this.isTyping = true;
    this.takeTurn();
    this.publishAllLater();
  }

  closed({ uri }: TextDocument): void {
    this.workbenches?.update(uri);
    this.published.delete(uri);
    this.faulty.delete(uri);
    void this.connection.sendDiagnostics({ uri, diagnostics: [] });
    this.publishAllLater();
  }

  /** Looks at the disk again. True when any finding may have changed. */
  reread(): boolean {
    const changes = [...(this.workbenches?.all().keys() ?? [])].map((workbench) => {
      try {
        return workbench.refresh();
      } catch {
        // Publishing meets the same fault, and shows it.
        return true;
      }
    });
    return changes.includes(true) || this.faulty.size > 0;
  }

  /** Downloads the schemas that are missing, and checks all the documents again. */
  async refresh(): Promise<void> {
    const used = [...(this.workbenches?.all() ?? [])].filter(([, files]) => files.length > 0);
    await Promise.allSettled(used.map(([workbench, files]) => workbench.prepare(files)));
    this.publishAll();
  }

  tell(type: keyof typeof MESSAGE_TYPES, text: string): void {
    const message = `kubevet: ${printable(text)}`;
    void this.connection.sendNotification("window/showMessage", { type: MESSAGE_TYPES[type], message });
  }

  private publishAll(): void {
    for (const uri of this.documents.keys()) this.stale.add(uri);
    this.takeTurn();
  }

  private publishAllLater(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.isTyping = false;
      this.publishAll();
    }, PAUSE_MS);
  }

  /** One document at a time, so that requests and edits get in between. */
  private takeTurn(): void {
    clearTimeout(this.turn);
    clearImmediate(this.slice);
    this.turn = setTimeout(() => this.work(process.cpuUsage()), SETTLE_MS);
  }

  private work(since: NodeJS.CpuUsage, from = 0): void {
    const [uri] = this.stale;
    if (uri === undefined) return;
    const next = this.advance(uri, from);
    if (next !== undefined) {
      this.slice = setImmediate(() => this.work(since, next));
      return;
    }
    this.stale.delete(uri);
    const isFirst = !this.published.has(uri);
    this.publish(uri);
    this.isSlow ||= !isFirst && process.cpuUsage(since).user > SLOW_CHECK_MS * 1000;
    // The pause counts from the answer, or a slow check would use it up.
    if (this.isTyping) this.publishAllLater();
    this.takeTurn();
  }

  private advance(uri: string, from: number): number | undefined {
    const open = this.openFileOf(uri);
    try {
      return open?.workbench.advance(open.file, from, performance.now() + SLICE_MS);
    } catch {
      // Publishing meets the same fault, and shows it.
      return undefined;
    }
  }

  private publish(uri: string): void {
    const [open, version] = [this.openFileOf(uri), this.documents.get(uri)?.version];
    if (!open) return;
    const { diagnostics, status } = this.resultFor(uri, open);
    const text = JSON.stringify([version, diagnostics, status]);
    if (this.published.get(uri) === text) return;
    this.published.set(uri, text);
    void this.connection.sendDiagnostics({ uri, version, diagnostics });
    if (this.client.isOwn) void this.connection.sendNotification(STATUS, status);
  }

  private resultFor(uri: string, open: OpenFile): { diagnostics: lsp.Diagnostic[]; status: Status } {
    try {
      const { findings, notes, summary, omissions } = open.workbench.check(open.file, this.isHasty());
      this.faulty.delete(uri);
      for (const note of notes) this.tellOnce("warning", note);
      return {
        diagnostics: findings.flatMap((finding) => diagnosticIn(open, finding, this.client)),
        status: { uri, summary, notes: [...omissions, ...notes].map(printable) },
      };
    } catch (error) {
      const fault = messageOf(error);
      this.faulty.add(uri);
      this.tellOnce("error", fault);
      return { diagnostics: [notChecked(fault)], status: { uri, notes: [printable(fault)] } };
    }
  }

  /** The extension has its status item for notes. */
  private tellOnce(type: "error" | "warning", text: string): void {
    if (this.told.has(text)) return;
    this.told.add(text);
    this.connection.console.log(printable(text));
    if (type === "error" || !this.client.isOwn) this.tell(type, text);
  }
}

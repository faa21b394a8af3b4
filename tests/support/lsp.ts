import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import type * as lsp from "vscode-languageserver/node";
import { createMessageConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { BIN } from "./run.ts";

const CAPABILITIES: lsp.ClientCapabilities = {
  textDocument: {
    publishDiagnostics: { relatedInformation: true },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } },
    completion: { completionItem: { snippetSupport: true } },
  },
  workspace: { configuration: true, workspaceFolders: true },
};

/** Starts the built `kubevet lsp` for one test, and plays the editor. A name is a path in `root`, or a URI. */
export async function startEditor(
  root: string,
  { args = [] as string[], workspace = root, capabilities = CAPABILITIES } = {},
) {
  const server = spawn(process.execPath, [BIN, "lsp", ...args], { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
  const connection = createMessageConnection(server.stdout, server.stdin);
  onTestFinished(() => {
    connection.dispose();
    server.kill();
  });
  const uriOf = (name: string) => (name.includes(":") ? name : pathToFileURL(join(root, name)).href);
  const documents = new Map<string, TextDocument>();
  const published = new Map<string, lsp.PublishDiagnosticsParams>();
  const messages: string[] = [];
  connection.onNotification("textDocument/publishDiagnostics", (params: lsp.PublishDiagnosticsParams) => {
    published.set(params.uri, params);
  });
  connection.onNotification("window/showMessage", ({ message }: lsp.ShowMessageParams) => void messages.push(message));
  /** By the URI of a workspace folder. */
  const settings = new Map<string | undefined, object>();
  connection.onRequest("workspace/configuration", ({ items }: lsp.ConfigurationParams) =>
    items.map(({ scopeUri }) => settings.get(scopeUri) ?? null),
  );
  connection.listen();
  await connection.sendRequest("initialize", { rootUri: pathToFileURL(workspace).href, capabilities });
  await connection.sendNotification("initialized", {});
  const notify = (method: string, name: string, document: object = {}, rest: object = {}) =>
    connection.sendNotification(`textDocument/${method}`, { textDocument: { uri: uriOf(name), ...document }, ...rest });

  /** Nothing until the server has answered for the document's newest version. */
  const current = (name: string) => {
    const last = published.get(uriOf(name));
    return last?.version === documents.get(name)?.version ? last?.diagnostics : undefined;
  };

  return {
    uriOf,
    messages,
    connection,
    settings,
    /** Opens the text without its `‸`, and gives what can be asked about that place. */
    async at(name: string, marked: string) {
      if (documents.has(name)) await this.close(name);
      const offset = marked.lastIndexOf("‸");
      await this.open(name, marked.replace("‸", ""));
      const document = documents.get(name)!;
      const place = { textDocument: { uri: document.uri }, position: document.positionAt(offset) };
      const ask = <T>(method: string, more = {}) =>
        connection.sendRequest<T | null>(`textDocument/${method}`, { ...place, ...more });
      const items = async () =>
        ((await ask<lsp.CompletionItem[]>("completion")) ?? []).sort((a, b) => a.sortText!.localeCompare(b.sortText!));
      const places = (found: lsp.Location[] | null) =>
        (found ?? []).map(({ uri, range }) => `${relative(root, fileURLToPath(uri))}:${range.start.line + 1}`).sort();
      return {
        items,
        labels: async () => (await items()).map(({ label }) => label),
        /** The text once a completion has been accepted. */
        async accept(wanted: string) {
          const { textEdit, additionalTextEdits = [] } = (await items()).find(({ label }) => label === wanted)!;
          return TextDocument.applyEdits(document, [...additionalTextEdits, textEdit as lsp.TextEdit]);
        },
        hover: async () => ((await ask<lsp.Hover>("hover"))?.contents as lsp.MarkupContent | undefined)?.value,
        definitions: async () => places(await ask("definition")),
        references: async () => places(await ask("references", { context: { includeDeclaration: false } })),
        built: () =>
          connection.sendRequest<string>("workspace/executeCommand", {
            command: "kubevet.built",
            arguments: [document.uri, place.position],
          }),
      };
    },
    async open(name: string, text: string) {
      documents.set(name, TextDocument.create(uriOf(name), "yaml", 1, text));
      await notify("didOpen", name, { languageId: "yaml", version: 1, text });
    },
    /** Replaces the first match, as one incremental change. */
    async type(name: string, old: string, text: string) {
      const document = documents.get(name)!;
      const start = document.getText().indexOf(old);
      const range = { start: document.positionAt(start), end: document.positionAt(start + old.length) };
      TextDocument.update(document, [{ range, text }], document.version + 1);
      await notify("didChange", name, { version: document.version }, { contentChanges: [{ range, text }] });
    },
    save: (name: string) => notify("didSave", name),
    async close(name: string) {
      documents.delete(name);
      await notify("didClose", name);
    },
    /** Waits until the document has findings of just these rules. */
    async shows(name: string, ...rules: (string | undefined)[]) {
      await expect.poll(() => current(name)?.map(({ code }) => code), { timeout: 30_000, interval: 10 }).toEqual(rules);
      return current(name)!;
    },
    /** The actions on a line, by title, each as the text that it gives, or as its command. */
    async actions(name: string, line: number, only?: string[]) {
      const at = { line, character: 0 };
      const actions: lsp.CodeAction[] | null = await connection.sendRequest("textDocument/codeAction", {
        textDocument: { uri: uriOf(name) },
        range: { start: at, end: at },
        context: { diagnostics: [], only },
      });
      const applied = ({ edit, command }: lsp.CodeAction) =>
        command ?? TextDocument.applyEdits(documents.get(name)!, edit!.changes![uriOf(name)]!);
      return Object.fromEntries((actions ?? []).map((action) => [action.title, applied(action)]));
    },
    /** Gives the server's exit code. */
    async leave(how: "politely" | "abruptly") {
      const exit = once(server, "exit");
      if (how === "politely") {
        await connection.sendRequest("shutdown");
        await connection.sendNotification("exit");
      } else server.stdin.end();
      return (await exit)[0] as number;
    },
  };
}

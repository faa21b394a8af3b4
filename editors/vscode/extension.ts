import * as vscode from "vscode";
import { CodeActionRequest, LanguageClient } from "vscode-languageclient/node";
import { BUILT_COMMAND, FIX_ALL, PULL_COMMAND, STATUS } from "../../src/lsp/protocol.ts";
import { BuiltViews } from "./built-views.ts";
import { StatusItem } from "./status-item.ts";

const DOCUMENTS = [
  ...["yaml", "json"].map((language) => ({ scheme: "file", language })),
  { scheme: "untitled", language: "yaml" },
  // Other extensions give these files a language of their own.
  { scheme: "file", pattern: "**/{*.yaml,*.yml,Kustomization}" },
];

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("kubevet", { log: true });
  const status = new StatusItem();
  const views = new BuiltViews();

  async function start(): Promise<void> {
    await deactivate().catch((error: unknown) => log.warn(String(error)));
    status.clear();
    const flags = vscode.workspace.isTrusted ? [] : ["--untrusted"];
    log.info(["starting kubevet lsp", ...flags].join(" "));
    // The editor's own Node runs the server, so nothing else needs installing.
    const server = {
      command: process.execPath,
      args: [context.asAbsolutePath("server/bin/kubevet.js"), "lsp", ...flags],
      options: { env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" } },
    };
    client = new LanguageClient("kubevet", "kubevet", server, {
      documentSelector: DOCUMENTS,
      outputChannel: log,
      initializationOptions: { isExtension: true, suggestCommand: "editor.action.triggerSuggest" },
      middleware: {
        async executeCommand(command, args, next) {
          const uri = vscode.Uri.parse(String(args[0]));
          // The pull reads the file from the disk.
          if (command === PULL_COMMAND) await vscode.workspace.save(uri);
          const result: unknown = await next(command, args);
          if (command === BUILT_COMMAND && typeof result === "string") await views.show(uri, result);
          return result;
        },
      },
    });
    client.onNotification(STATUS, (news) => status.note(news));
    await client.start();
  }

  context.subscriptions.push(
    log,
    status,
    views,
    vscode.commands.registerCommand("kubevet.restart", start),
    vscode.commands.registerCommand("kubevet.showLog", () => log.show()),
    vscode.commands.registerCommand("kubevet.showBuilt", showBuilt),
    vscode.workspace.onDidGrantWorkspaceTrust(start),
    vscode.workspace.onWillSaveTextDocument((event) => {
      const { document, reason } = event;
      const isWanted = vscode.workspace.getConfiguration("kubevet", document).get("fixOnSave") === true;
      const isOurs = vscode.languages.match(DOCUMENTS, document) > 0;
      if (isWanted && isOurs && reason !== vscode.TextDocumentSaveReason.AfterDelay)
        event.waitUntil(safeFixes(document));
    }),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  await running?.dispose();
}

async function showBuilt(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || vscode.languages.match(DOCUMENTS, editor.document) === 0) return;
  const { line, character } = editor.selection.active;
  await vscode.commands.executeCommand(BUILT_COMMAND, editor.document.uri.toString(), { line, character });
}

async function safeFixes({ uri }: vscode.TextDocument): Promise<vscode.TextEdit[]> {
  if (!client) return [];
  const start = { line: 0, character: 0 };
  const request = {
    textDocument: { uri: uri.toString() },
    range: { start, end: start },
    context: { diagnostics: [], only: [FIX_ALL] },
  };
  const [action] = (await client.sendRequest(CodeActionRequest.type, request)) ?? [];
  const edit =
    action && "edit" in action ? await client.protocol2CodeConverter.asWorkspaceEdit(action.edit) : undefined;
  return edit?.get(uri) ?? [];
}

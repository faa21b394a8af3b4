import type * as lsp from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Json } from "../base/json.ts";
import type { Options } from "../model/options.ts";
import { PACKAGE_VERSION } from "../system/package.ts";
import { type Client, clientOf } from "./client.ts";
import { Editor } from "./editor.ts";
import { BUILT_COMMAND, FIX_ALL, PULL_COMMAND, SHOW_BUILT } from "./protocol.ts";
import { answerRequests, refusal, type Served } from "./requests.ts";
import { withSettings } from "./settings.ts";
import { pathOf } from "./workbenches.ts";

const POLL_MS = 1000;
/** In a large repository, polling slows down so that it takes at most this share of a core. */
const POLL_SHARE = 0.02;
/** A switch of branch comes as a burst of events. */
const BURST_MS = 50;
const INCREMENTAL_SYNC = 2;
const INVALID_REQUEST = -32600;
const METHOD_NOT_FOUND = -32601;
const NOT_INITIALIZED = -32002;
const WATCHED = ["**/*.{yaml,yml,json,env,lock,tpl}", "**/.gitignore", "**/.git/{HEAD,index}"];
/** Only removals: a folder that goes or is renamed comes as one event. */
const WATCH_DELETE = 4;

/** Serves one editor on standard input and output, until it leaves. */
export function serve(flags: Options): void {
  const { createConnection, TextDocuments } = require("vscode-languageserver/node") as typeof lsp;
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  let isInitialized = false;
  connection.onRequest((method) => {
    throw isInitialized
      ? refusal(METHOD_NOT_FOUND, `no such request: ${method}`)
      : refusal(NOT_INITIALIZED, "not initialized");
  });
  connection.onInitialize((request) => {
    if (isInitialized) throw refusal(INVALID_REQUEST, "already initialized");
    isInitialized = true;
    const client = clientOf(request);
    const editor = new Editor(connection, documents, client);
    const ready = followSettings({ connection, client, editor }, request, flags);
    followFiles({ connection, documents, editor });
    answerRequests({ connection, documents, client, editor, ready });
    return { serverInfo: { name: "kubevet", version: PACKAGE_VERSION }, capabilities: capabilitiesFor(client) };
  });
  documents.listen(connection);
  connection.listen();
}

function capabilitiesFor({ takesActions }: Client): lsp.ServerCapabilities {
  return {
    positionEncoding: "utf-16",
    textDocumentSync: { openClose: true, change: INCREMENTAL_SYNC, save: true },
    completionProvider: { triggerCharacters: [" ", "/", "{"] },
    hoverProvider: true,
    definitionProvider: true,
    referencesProvider: true,
    codeActionProvider: takesActions && { codeActionKinds: ["quickfix", FIX_ALL, SHOW_BUILT] },
    executeCommandProvider: { commands: [PULL_COMMAND, BUILT_COMMAND] },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  };
}

/** Keeps the editor on the workspace's folders and their settings, from `initialized` to `shutdown`. */
function followSettings(
  { connection, client, editor }: Pick<Served, "connection" | "client" | "editor">,
  { workspaceFolders, rootUri }: lsp.InitializeParams,
  flags: Options,
): Served["ready"] {
  let folders = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
  let pushed: Json | undefined;
  let applied = "";
  let configured = Promise.resolve();
  let isShutDown = false;
  const apply = async (): Promise<void> => {
    const local = folders.filter((uri) => pathOf(uri) !== undefined);
    const items = (local.length > 0 ? local : [undefined]).map((scopeUri) => ({ scopeUri, section: "kubevet" }));
    const asked: Json[] = client.hasSettings ? await connection.workspace.getConfiguration(items).catch(() => []) : [];
    const options = items.map(({ scopeUri }, index) => ({
      ...withSettings(flags, asked[index] ?? pushed),
      cwd: scopeUri && pathOf(scopeUri),
    }));
    if (isShutDown || JSON.stringify(options) === applied) return;
    applied = JSON.stringify(options);
    editor.configure(options);
  };
  const configure = (): void => {
    configured = configured.then(apply);
  };
  const register = (method: string, registerOptions: object): void => {
    const registrations = [{ id: method, method, registerOptions }];
    // The server polls, so it does without an editor that refuses.
    connection.sendRequest("client/registerCapability", { registrations }).catch(() => undefined);
  };
  connection.onInitialized(() => {
    configure();
    const watchers = [...WATCHED.map((globPattern) => ({ globPattern })), { globPattern: "**", kind: WATCH_DELETE }];
    if (client.watchesFiles) register("workspace/didChangeWatchedFiles", { watchers });
    if (client.registersSettings) register("workspace/didChangeConfiguration", { section: "kubevet" });
    if (!client.hasFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      folders = [...folders.filter((uri) => !removed.some((gone) => gone.uri === uri)), ...added.map(({ uri }) => uri)];
      configure();
    });
  });
  connection.onDidChangeConfiguration(({ settings }) => {
    pushed = settings?.kubevet;
    configure();
  });
  connection.onShutdown(() => {
    isShutDown = true;
    editor.stop();
  });
  return () => (isShutDown ? Promise.reject(refusal(INVALID_REQUEST, "the server has been shut down")) : configured);
}

function followFiles({ connection, documents, editor }: Pick<Served, "connection" | "documents" | "editor">): void {
  let burst: NodeJS.Timeout | undefined;
  const catchUp = (): void => {
    clearTimeout(burst);
    burst = setTimeout(() => {
      editor.reread();
      void editor.refresh();
    }, BURST_MS);
  };
  documents.onDidChangeContent(({ document }) => editor.changed(document));
  documents.onDidClose(({ document }) => editor.closed(document));
  documents.onDidOpen(catchUp);
  documents.onDidSave(catchUp);
  connection.onDidChangeWatchedFiles(catchUp);
  poll(editor, POLL_MS);
}

/** Many editors do not watch files for a server, and none watches the schema store. */
function poll(editor: Editor, delay: number): void {
  setTimeout(async () => {
    const before = process.cpuUsage();
    const hasChanged = editor.reread();
    const { user, system } = process.cpuUsage(before);
    if (hasChanged) await editor.refresh();
    poll(editor, Math.max(POLL_MS, Math.min(10 * POLL_MS, (user + system) / 1000 / POLL_SHARE)));
  }, delay).unref();
}

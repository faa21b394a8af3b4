import type * as lsp from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Options } from "../model/options.ts";
import { PACKAGE_VERSION } from "../system/package.ts";
import { FIX_ALL } from "./actions.ts";
import { Editor } from "./editor.ts";
import { pathOf, Workbenches } from "./workbenches.ts";

const POLL_MS = 1000;
/** In a large repository, polling slows down so that it takes at most this share of the time. */
const POLL_SHARE = 0.02;
const INCREMENTAL_SYNC = 2;

/** Serves one editor on standard input and output, until it leaves. */
export function serve(options: Options): void {
  const { createConnection, TextDocuments } = require("vscode-languageserver/node") as typeof lsp;
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);

  connection.onInitialize(({ workspaceFolders, rootUri }) => {
    const cwd = pathOf(workspaceFolders?.[0]?.uri ?? rootUri ?? "");
    const editor = new Editor(connection, documents, new Workbenches({ ...options, cwd }));
    const catchUp = (): void => {
      editor.reread();
      void editor.refresh();
    };
    documents.onDidChangeContent(({ document }) => editor.changed(document));
    documents.onDidOpen(() => setImmediate(catchUp));
    documents.onDidClose(({ document }) => editor.closed(document));
    documents.onDidSave(catchUp);
    connection.onDidChangeWatchedFiles(catchUp);
    connection.onCodeAction((request) => editor.actions(request));
    poll(editor, POLL_MS);
    return {
      serverInfo: { name: "kubevet", version: PACKAGE_VERSION },
      capabilities: {
        textDocumentSync: { openClose: true, change: INCREMENTAL_SYNC, save: true },
        codeActionProvider: { codeActionKinds: ["quickfix", FIX_ALL] },
      },
    };
  });
  documents.listen(connection);
  connection.listen();
}

/** Many editors do not watch files for a server, and a CRD or the config may change under it with a `git pull`. */
function poll(editor: Editor, delay: number): void {
  setTimeout(async () => {
    const started = performance.now();
    if (editor.reread()) await editor.refresh();
    poll(editor, Math.max(POLL_MS, Math.min(10 * POLL_MS, (performance.now() - started) / POLL_SHARE)));
  }, delay).unref();
}

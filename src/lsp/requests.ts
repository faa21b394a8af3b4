import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as lsp from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { messageOf, UsageError } from "../base/errors.ts";
import { once } from "../base/lazy.ts";
import { baseName } from "../base/paths.ts";
import { printable } from "../output/text.ts";
import { actionsFor } from "./actions.ts";
import { builtAt } from "./built.ts";
import type { Client } from "./client.ts";
import { completionsAt } from "./completion.ts";
import { rangeOf } from "./diagnostics.ts";
import type { Editor } from "./editor.ts";
import { hoverAt, markup } from "./hover.ts";
import { definitionsAt, referencesAt } from "./navigation.ts";
import { BUILT_COMMAND, PULL_COMMAND } from "./protocol.ts";
import { pullFor } from "./pull.ts";
import type { Destination, Scene } from "./scene.ts";
import type { OpenFile } from "./workbenches.ts";

const INVALID_PARAMS = -32602;
const REQUEST_CANCELLED = -32800;

export interface Served {
  readonly connection: lsp.Connection;
  readonly documents: lsp.TextDocuments<TextDocument>;
  readonly client: Client;
  readonly editor: Editor;
  /** Waits for the editor's settings. Throws once the server has been shut down. */
  readonly ready: () => Promise<void>;
}

export function refusal(code: number, message: string): Error {
  const { ResponseError } = require("vscode-languageserver/node") as typeof lsp;
  return new ResponseError(code, message);
}

/** For the built objects, where an editor can show only files. */
const scratchFolder = once(() => {
  const folder = mkdtempSync(join(tmpdir(), "kubevet-built-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
});

export function answerRequests({ connection, documents, client, editor, ready }: Served): void {
  /** Null for a document that is not open, and under a faulty config, which its diagnostics tell of. */
  async function about<T>(
    { uri }: lsp.TextDocumentIdentifier,
    token: lsp.CancellationToken,
    answer: (open: OpenFile, document: TextDocument) => T | undefined,
  ): Promise<T | null> {
    await ready();
    if (token.isCancellationRequested) throw refusal(REQUEST_CANCELLED, "the request was cancelled");
    const [open, document] = [editor.openFileOf(uri), documents.get(uri)];
    try {
      return (open && document && answer(open, document)) ?? null;
    } catch (error) {
      if (error instanceof UsageError) return null;
      throw error;
    }
  }

  function at<T>(
    { textDocument, position }: lsp.TextDocumentPositionParams,
    token: lsp.CancellationToken,
    answer: (scene: Scene, document: TextDocument, open: OpenFile) => T | undefined,
  ): Promise<T | null> {
    return about(textDocument, token, (open, document) => {
      const scene = open.workbench.sceneAt(open.file, document.offsetAt(position));
      return scene && answer(scene, document, open);
    });
  }

  const locations = ({ uriOf }: OpenFile, places: readonly Destination[]): lsp.Location[] =>
    places.map((place) => ({ uri: uriOf(place.file), range: rangeOf(place) }));

  connection.onCompletion((request, token) =>
    at(request, token, (scene, document) => completionsAt(scene, document, client)),
  );
  connection.onHover((request, token) =>
    at(request, token, (scene, document) => {
      const { start, end, text } = scene.cursor;
      const paragraphs = text ? hoverAt(scene) : [];
      const range = { start: document.positionAt(start), end: document.positionAt(end) };
      return paragraphs.length > 0 ? { contents: markup(paragraphs, client.hoversInMarkdown), range } : undefined;
    }),
  );
  connection.onDefinition((request, token) =>
    at(request, token, (scene, _, open) => locations(open, definitionsAt(scene))),
  );
  connection.onReferences((request, token) =>
    at(request, token, (scene, _, open) => locations(open, referencesAt(scene, request.context.includeDeclaration))),
  );
  connection.onCodeAction((request, token) =>
    about(request.textDocument, token, (open, document) =>
      actionsFor(open, document, request, client, editor.isHasty()),
    ),
  );

  async function showBuilt(
    { workbench, file }: OpenFile,
    document: TextDocument,
    position: lsp.Position,
  ): Promise<string> {
    // The cursor may be in a comment, or between words.
    const offset = document.offsetAt(position);
    const before = document.getText().slice(0, offset).split("\n");
    const line = Math.max(
      0,
      before.findLastIndex((text) => text.startsWith("---")),
    );
    const start = document.offsetAt({ line, character: 0 });
    const firstKey =
      start +
      document
        .getText()
        .slice(start)
        .search(/^\w+:|(?<=")\w+":/m);
    const scene = workbench.confinedSceneAt(file, offset) ?? workbench.confinedSceneAt(file, firstKey);
    const text = scene ? builtAt(scene) : "# There is no object here that can be shown.\n";
    if (client.showsDocuments && !client.isOwn) {
      const shown = join(scratchFolder(), `${baseName(file)}.built.yaml`);
      writeFileSync(shown, text);
      await connection.window.showDocument({ uri: pathToFileURL(shown).href, takeFocus: true });
    }
    return text;
  }

  let lastPull = Promise.resolve();
  async function pull(open: OpenFile): Promise<void> {
    const progress = await connection.window.createWorkDoneProgress();
    const stopper = new AbortController();
    progress.token.onCancellationRequested(() => stopper.abort());
    progress.begin("kubevet", undefined, "pulling schemas and charts", true);
    const { hasFailed, lines } = await pullFor(open, stopper.signal);
    progress.done();
    for (const line of lines) connection.console.log(printable(line));
    editor.tell(hasFailed ? "error" : "info", lines.slice(-3).join("; "));
    editor.reread();
    await editor.refresh();
  }

  connection.onExecuteCommand(async ({ command, arguments: [uri, position] = [] }) => {
    await ready();
    const [open, document] = [editor.openFileOf(String(uri)), documents.get(String(uri))];
    if (!open || !document) throw refusal(INVALID_PARAMS, "the first argument must be the URI of an open document");
    if (command === BUILT_COMMAND) return showBuilt(open, document, position ?? { line: 0, character: 0 });
    if (command !== PULL_COMMAND) throw refusal(INVALID_PARAMS, `there is no command ${printable(command)}`);
    lastPull = lastPull.then(() => pull(open)).catch((error: unknown) => editor.tell("error", messageOf(error)));
    await lastPull;
    return null;
  });
}

import type * as lsp from "vscode-languageserver/node";
import { child, type Json, stringAt } from "../base/json.ts";

/** What the editor has said that it understands. */
export interface Client {
  readonly takesSnippets: boolean;
  readonly documentsInMarkdown: boolean;
  readonly hoversInMarkdown: boolean;
  readonly takesRelated: boolean;
  readonly takesActions: boolean;
  readonly takesVersionedEdits: boolean;
  readonly showsDocuments: boolean;
  readonly hasSettings: boolean;
  readonly registersSettings: boolean;
  readonly hasFolders: boolean;
  readonly watchesFiles: boolean;
  /** kubevet's own extension, which shows `kubevet/status` and the built objects itself. */
  readonly isOwn: boolean;
  /** Its command that opens the list of completions again. */
  readonly suggestCommand?: string;
}

export function clientOf({ capabilities, initializationOptions }: lsp.InitializeParams): Client {
  const { textDocument: text, workspace, window } = capabilities;
  const item = text?.completion?.completionItem;
  const own = initializationOptions as Json | undefined;
  return {
    takesSnippets: item?.snippetSupport === true,
    documentsInMarkdown: item?.documentationFormat?.includes("markdown") === true,
    hoversInMarkdown: text?.hover?.contentFormat?.includes("markdown") === true,
    takesRelated: text?.publishDiagnostics?.relatedInformation === true,
    takesActions: text?.codeAction?.codeActionLiteralSupport !== undefined,
    takesVersionedEdits: workspace?.workspaceEdit?.documentChanges === true,
    showsDocuments: window?.showDocument?.support === true,
    hasSettings: workspace?.configuration === true,
    registersSettings: workspace?.didChangeConfiguration?.dynamicRegistration === true,
    hasFolders: workspace?.workspaceFolders === true,
    watchesFiles: workspace?.didChangeWatchedFiles?.dynamicRegistration === true,
    isOwn: child(own, "isExtension") === true,
    suggestCommand: stringAt(own, "suggestCommand"),
  };
}

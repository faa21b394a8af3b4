import * as vscode from "vscode";
import type { Status } from "../../src/lsp/protocol.ts";

/** Says how much of the active file was checked. */
export class StatusItem implements vscode.Disposable {
  private readonly statuses = new Map<string, Status>();
  private readonly item = vscode.window.createStatusBarItem("coverage", vscode.StatusBarAlignment.Right);
  private readonly parts = vscode.Disposable.from(
    this.item,
    vscode.window.onDidChangeActiveTextEditor(() => this.draw()),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.statuses.delete(uri.toString())),
  );

  constructor() {
    this.item.name = "kubevet";
    this.item.command = "kubevet.showLog";
  }

  note(status: Status): void {
    this.statuses.set(status.uri, status);
    this.draw();
  }

  clear(): void {
    this.statuses.clear();
    this.draw();
  }

  dispose(): void {
    this.parts.dispose();
  }

  private draw(): void {
    const status = this.statuses.get(vscode.window.activeTextEditor?.document.uri.toString() ?? "");
    if (!status) return this.item.hide();
    const { summary, notes } = status;
    const counts = summary?.objects
      ? [`${summary.checked} checked, ${summary.partlyChecked} partly checked, ${summary.unchecked} unchecked`]
      : [];
    const trust = vscode.workspace.isTrusted ? [] : ["the workspace is not trusted, so this runs as --untrusted"];
    this.item.text = textOf(status);
    this.item.tooltip = [...counts, ...notes, ...trust].join("\n");
    this.item.show();
  }
}

function textOf({ summary }: Status): string {
  if (!summary) return "$(error) kubevet: not checked";
  const { objects, checked, partlyChecked } = summary;
  if (objects === 0) return "$(circle-slash) kubevet: no objects";
  const partly = partlyChecked > 0 ? `, ${partlyChecked} partly` : "";
  return `${checked === objects ? "$(shield)" : "$(question)"} kubevet: ${checked} of ${objects} checked${partly}`;
}

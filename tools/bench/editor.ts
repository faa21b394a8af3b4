import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createMessageConnection, type PublishDiagnosticsParams } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { type Command, median } from "./measure.ts";

const ROUNDS = 30;
const KEYSTROKE_MS = 50;
const POD_SPEC = "      containers:\n";

type Latencies = Record<"diagnostics" | "completion" | "names" | "hover", number>;

/** Median times, in ms, from an edit of a Deployment to the answer. Each edit gives a text that is new to the server. */
export async function editorLatencies(
  { program, args, cwd }: Command,
  env: NodeJS.ProcessEnv,
  file: string,
): Promise<Latencies> {
  const server = spawn(program, args, { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  const connection = createMessageConnection(server.stdout, server.stdin);
  const uri = pathToFileURL(file).href;
  const saved = readFileSync(file, "utf8");
  let version = 0;
  const diagnosed = (): Promise<PublishDiagnosticsParams> =>
    new Promise((resolve, reject) => {
      server.removeAllListeners("exit").once("exit", () => reject(new Error("the language server ended")));
      connection.onNotification("textDocument/publishDiagnostics", (params: PublishDiagnosticsParams) => {
        if (params.version === version) resolve(params);
      });
    });

  /** With a request, it is made right after the edit, at the end of `after`. */
  async function time(text: string, expected: string, request?: { method: string; after: string }): Promise<number> {
    await pause(KEYSTROKE_MS);
    const start = performance.now();
    const checked = diagnosed();
    await connection.sendNotification("textDocument/didChange", {
      textDocument: { uri, version: ++version },
      contentChanges: [{ text }],
    });
    const position =
      request &&
      TextDocument.create(uri, "yaml", 0, text).positionAt(text.indexOf(request.after) + request.after.length);
    const answer = await (request
      ? connection.sendRequest(`textDocument/${request.method}`, { textDocument: { uri }, position })
      : checked);
    const taken = performance.now() - start;
    if (!JSON.stringify(answer).includes(expected)) throw new Error(`the language server's answer lacks ${expected}`);
    await checked;
    return taken;
  }

  async function series(step: (round: number) => Promise<number>): Promise<number> {
    const times: number[] = [];
    for (let round = 1; round <= ROUNDS; round++) times.push(await step(round));
    return median(times);
  }

  const withLine = (line: string): string => saved.replace(POD_SPEC, `      ${line}\n${POD_SPEC}`);
  const withReplicas = (count: number): string => saved.replace(/replicas: \d+/, `replicas: ${count}`);
  connection.listen();
  try {
    await connection.sendRequest("initialize", { processId: null, rootUri: pathToFileURL(cwd).href, capabilities: {} });
    await connection.sendNotification("initialized", {});
    const textDocument = { uri, languageId: "yaml", version, text: saved };
    await Promise.all([diagnosed(), connection.sendNotification("textDocument/didOpen", { textDocument })]);
    const account = "---\napiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: runner\n";
    return {
      diagnostics: await series((n) =>
        n % 2 ? time(withReplicas(-n), '"severity":1') : time(withReplicas(n), '"diagnostics":[]'),
      ),
      completion: await series((n) =>
        time(withLine(`host${n}`), "hostNetwork", { method: "completion", after: `host${n}` }),
      ),
      hover: await series((n) => time(withReplicas(n), "integer", { method: "hover", after: "replicas" })),
      names: await series((n) =>
        time(withLine(`serviceAccountName: r${n}`) + account, "runner", { method: "completion", after: `Name: r${n}` }),
      ),
    };
  } finally {
    connection.dispose();
    server.removeAllListeners("exit").kill();
  }
}

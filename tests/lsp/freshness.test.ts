import { renameSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { CancellationTokenSource } from "vscode-languageserver/node";
import { startEditor } from "../support/lsp.ts";
import { git, makeChange, makeRepository, writeFiles } from "../support/run.ts";
import { POD, POD_WITH_TYPO, TOASTER } from "../support/samples.ts";
import { SHOP, shopFile } from "../support/shop.ts";

test.each([
  "  restartPo",
  "  restartPolicy:Never",
  '  hostname: "a',
  "  nodeSelector: { a: b",
  "    - nam\n      image: a",
  " x: y",
])("a half-typed line leaves the rest of its document its findings and fixes: %j", async (line) => {
  const editor = await startEditor(makeRepository({}));
  await editor.open("a.yaml", `${POD_WITH_TYPO}${line}\n`);
  await editor.shows("a.yaml", "invalid-yaml", "unknown-field");
  expect((await editor.actions("a.yaml", 7))["Rename to `command`"]).toBe(`${POD}${line}\n`);
});

test("a template is not taken for a half-typed manifest", async () => {
  const editor = await startEditor(makeRepository({}));
  await editor.open("a.yaml", `${POD_WITH_TYPO}{{- if .Values.a }}\n`);
  await editor.shows("a.yaml", "skipped");
});

test("an edit is judged against HEAD, until it is committed or that is turned off", async () => {
  const root = makeChange({ "a.yaml": POD }, {});
  const [editor, other] = [await startEditor(root), await startEditor(root, { args: ["--no-against"] })];
  const edited = POD.replace("[serve]", "[run]");
  await Promise.all([editor.open("a.yaml", edited), other.open("a.yaml", edited)]);
  await other.shows("a.yaml");
  await editor.shows("a.yaml", "immutable-field");
  for (const [against, ...rules] of [[""], ["HEAD", "immutable-field"]]) {
    editor.settings.set(pathToFileURL(root).href, { against });
    await editor.connection.sendNotification("workspace/didChangeConfiguration", { settings: null });
    await editor.shows("a.yaml", ...rules);
  }
  writeFiles(root, { "a.yaml": edited });
  git(root, "commit", "--quiet", "--all", "--message", "run");
  await editor.shows("a.yaml");
});

test("a switch of branch and a rename are seen", async () => {
  const root = makeChange(SHOP, {});
  git(root, "switch", "--quiet", "--create", "other");
  writeFiles(root, Object.fromEntries([shopFile("base/deployment.yaml", "name: http", "name: www")]));
  git(root, "commit", "--quiet", "--all", "--message", "rename the port");
  const editor = await startEditor(root);
  for (const name of ["base/service.yaml", "base/kustomization.yaml"] as const) await editor.open(name, SHOP[name]);
  await editor.shows("base/service.yaml", "target-port-not-found");
  git(root, "switch", "--quiet", "main");
  await editor.shows("base/service.yaml");
  renameSync(join(root, "base/secret.yaml"), join(root, "base/login.yaml"));
  await editor.shows("base/kustomization.yaml", expect.any(String));
  renameSync(join(root, "base/login.yaml"), join(root, "base/secret.yaml"));
  await editor.shows("base/kustomization.yaml");
});

test("each workspace folder has its own settings", async () => {
  const editor = await startEditor(makeRepository({}));
  const uri = pathToFileURL(makeRepository({})).href;
  editor.settings.set(uri, { requireSchemas: true });
  await editor.connection.sendNotification("workspace/didChangeWorkspaceFolders", {
    event: { added: [{ uri, name: "" }], removed: [] },
  });
  await editor.open("a.yaml", TOASTER);
  await editor.open(`${uri}/a.yaml`, TOASTER);
  await expect
    .poll(async () => (await editor.shows(`${uri}/a.yaml`, "no-schema"))[0]?.severity, { timeout: 30_000 })
    .toBe(1);
  expect(await editor.shows("a.yaml", "no-schema")).toMatchObject([{ severity: 4 }]);
});

test("a cancelled, an unknown and a late request are refused as the protocol says", async () => {
  const editor = await startEditor(makeRepository({}));
  const { connection } = editor;
  await editor.open("a.yaml", POD);
  const place = { textDocument: { uri: editor.uriOf("a.yaml") }, position: { line: 99, character: 99 } };
  // The request waits for the settings, so its cancellation is there first.
  const source = new CancellationTokenSource();
  connection.onRequest("workspace/configuration", async () => {
    source.cancel();
    await connection.sendRequest("no/such").catch(() => undefined);
    return [null];
  });
  await editor.shows("a.yaml");
  const [, cancelled] = await Promise.allSettled([
    connection.sendNotification("workspace/didChangeConfiguration", { settings: null }),
    connection.sendRequest("textDocument/hover", place, source.token),
  ]);
  expect(cancelled).toMatchObject({ reason: { code: -32800 } });
  expect(await connection.sendRequest("textDocument/hover", place)).toBeNull();
  await expect(connection.sendRequest("no/such")).rejects.toMatchObject({ code: -32601 });
  await connection.sendRequest("shutdown");
  await expect(connection.sendRequest("textDocument/hover", place)).rejects.toMatchObject({ code: -32600 });
});

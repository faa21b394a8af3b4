import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startEditor } from "../support/lsp.ts";
import { makeFolder, makeRepository, writeFiles } from "../support/run.ts";
import { PASSWORD, SHOP, shopFile } from "../support/shop.ts";

const caret = (name: keyof typeof SHOP, after: string) => shopFile(name, after, `${after}‸`);
const DEPLOYMENT = "base/deployment.yaml";

test("a name, a key, a port, a path and a variable lead to where they are declared, and back", async () => {
  const editor = await startEditor(makeRepository(SHOP));
  const from = async (name: keyof typeof SHOP, after: string) => (await editor.at(...caret(name, after))).definitions();
  const to = async (name: keyof typeof SHOP, after: string) => (await editor.at(...caret(name, after))).references();
  expect(await from(DEPLOYMENT, "name: log")).toEqual(["base/secret.yaml:4"]);
  expect(await from(DEPLOYMENT, "key: pass")).toEqual(["base/secret.yaml:7"]);
  expect(await from(DEPLOYMENT, "name: sett")).toEqual(["base/kustomization.yaml:8"]);
  expect(await from(DEPLOYMENT, "image: w")).toEqual([]);
  expect(await from("base/service.yaml", "targetPort: h")).toEqual([`${DEPLOYMENT}:17`]);
  expect(await from("prod/kustomization.yaml", "../b")).toEqual(["base/kustomization.yaml:1"]);
  expect(await from("cluster/apps.yaml", "./pr")).toEqual(["prod/kustomization.yaml:1"]);
  expect(await to("base/secret.yaml", "name: log")).toEqual([`${DEPLOYMENT}:23`]);
  expect(await to("base/secret.yaml", "  pass")).toEqual([`${DEPLOYMENT}:24`]);
  expect(await to("base/kustomization.yaml", "name: sett")).toEqual([`${DEPLOYMENT}:27`]);
  expect(await to("base/kustomization.yaml", "resou")).toEqual([
    "prod/kustomization.yaml:5",
    "test/kustomization.yaml:6",
  ]);
  const variable = await editor.at(...shopFile(DEPLOYMENT, "web:1", "web.${DOM‸AIN}"));
  expect(await variable.definitions()).toEqual(["cluster/apps.yaml:11", "cluster/apps.yaml:23"]);
  expect(await to("cluster/apps.yaml", "DOM")).toEqual([`${DEPLOYMENT}:15`]);
});

test("a patch leads to what it patches", async () => {
  const editor = await startEditor(makeRepository(SHOP));
  expect(await (await editor.at(...caret("prod/more.yaml", "repl"))).definitions()).toEqual([`${DEPLOYMENT}:6`]);
  const inline =
    "patches:\n  - target: { kind: Service }\n    patch: |\n      - { op: a‸dd, path: /spec/type, value: NodePort }\n";
  const place = await editor.at("test/kustomization.yaml", SHOP["test/kustomization.yaml"] + inline);
  expect(await place.definitions()).toEqual(["base/service.yaml:4"]);
  expect(await place.built()).toMatch(/name: test-web\n.*type: NodePort/s);
});

test("the built object is shown for each overlay", async () => {
  const editor = await startEditor(makeRepository(SHOP));
  const [prod, other, more] = (await (await editor.at(...caret(DEPLOYMENT, "repl"))).built()).split("---\n");
  expect(prod).toMatch(
    /^# Sent by Flux Kustomization flux-system\/prod \(cluster\/apps.yaml\)\n.*replicas: 5.*name: settings-\w{10}/s,
  );
  expect(other).toMatch(/name: test-web.*replicas: 1/s);
  expect(more).toBeUndefined();
  expect(await (await editor.at(DEPLOYMENT, `# a ‸comment\n${SHOP[DEPLOYMENT]}`)).built()).toContain("replicas: 5");
});

test("no reply holds a Secret's value, wherever a build puts it", async () => {
  const copying = `${SHOP["base/kustomization.yaml"]}secretGenerator:
  - { name: made, literals: [token=${PASSWORD}-2] }
replacements:
  - source: { kind: Secret, name: login, fieldPath: stringData.password }
    targets: [{ select: { kind: Service }, fieldPaths: [metadata.annotations.copy], options: { create: true } }]
  - source: { kind: Secret, name: made, fieldPath: data.token }
    targets: [{ select: { kind: Service }, fieldPaths: [metadata.annotations.coded], options: { create: true } }]
`;
  const editor = await startEditor(makeRepository({ ...SHOP, "base/kustomization.yaml": copying }));
  const all = await (await editor.at("base/kustomization.yaml", `‸${copying}`)).built();
  expect(all).toMatch(/password: \(hidden\)/);
  expect(all).toMatch(/copy: \(hidden\)\n\s+coded: \(hidden\)/);
  const replies: unknown[] = [all];
  for (const [name, after] of [
    ["base/secret.yaml", "password: hun"],
    ["chart/values.yaml", "\npass"],
    [DEPLOYMENT, "key: pa"],
  ] as const) {
    const place = await editor.at(...caret(name, after));
    replies.push(await place.items(), await place.hover(), await place.built());
  }
  await editor.at(...shopFile("base/secret.yaml", "stringData", "stringDtaa‸"));
  const start = { line: 4, character: 0 };
  const actions = await editor.connection.sendRequest("textDocument/codeAction", {
    textDocument: { uri: editor.uriOf("base/secret.yaml") },
    range: { start, end: start },
    context: { diagnostics: [], only: ["quickfix", "source"] },
  });
  expect(JSON.stringify(actions)).toContain('"newText":"stringData"');
  expect(JSON.stringify([replies, actions])).not.toMatch(
    new RegExp(`${PASSWORD}|${btoa(PASSWORD).slice(0, 16)}|alice`),
  );
});

test("nothing is shown of a file that a link leads out to", async () => {
  const { "base/secret.yaml": secret, "prod/more.yaml": patch, ...rest } = SHOP;
  const [root, outside] = [makeRepository(rest), makeFolder()];
  writeFiles(outside, { "a.yaml": secret, "b.yaml": `${patch}  minReadySeconds: 4711\n` });
  symlinkSync(join(outside, "a.yaml"), join(root, "base/secret.yaml"));
  symlinkSync(join(outside, "b.yaml"), join(root, "prod/more.yaml"));
  const editor = await startEditor(root);
  const name = await editor.at(...caret(DEPLOYMENT, "name: log"));
  expect([await name.labels(), await name.definitions()]).toEqual([[], []]);
  expect(await name.built()).not.toContain("4711");
  expect(await (await editor.at(...caret(DEPLOYMENT, "key: pa"))).labels()).toEqual([]);
  expect(await (await editor.at(...caret("prod/more.yaml", "repl"))).built()).not.toContain("replicas");
});

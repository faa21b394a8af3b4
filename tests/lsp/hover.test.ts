import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startEditor } from "../support/lsp.ts";
import { makeFolder, makeRepository, runCli, writeFiles } from "../support/run.ts";
import { SHOP, shopFile } from "../support/shop.ts";

const schemaWith = (description: string) => ({
  type: "object",
  properties: {
    spec: {
      type: "object",
      required: ["slots"],
      properties: {
        slots: {
          type: "integer",
          description,
          default: 2,
          minimum: 1,
          maximum: 8,
          "x-kubernetes-validations": [{ rule: "self == oldSelf" }],
        },
      },
    },
  },
});
const crdWith = (description: string) =>
  JSON.stringify({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "ovens.kitchen.example" },
    spec: {
      group: "kitchen.example",
      scope: "Namespaced",
      names: { kind: "Oven", plural: "ovens" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: schemaWith(description) } }],
    },
  });
const OVEN = "apiVersion: kitchen.example/v1\nkind: Oven\nmetadata: { name: big }\nspec:\n  slo‸ts: 2\n";
const SLOTS =
  "slots integer, required\n\nHow many trays fit.\n\nDefault: `2`\n\nLimits: at least 1; at most 8\n\nLater: cannot change";

test("a built-in field has its description, and says whether it can change", async () => {
  const editor = await startEditor(makeRepository(SHOP));
  const hover = async (after: string) =>
    (await editor.at(...shopFile("base/deployment.yaml", after, `${after}‸`))).hover();
  expect(await hover("repl")).toMatch(/^replicas integer \(int32\)\n\nNumber of desired pods.*Later: can change$/s);
  expect(await hover("matchLab")).toMatch(/Later: cannot change$/);
  expect(await hover("{ ap")).toBeUndefined();
  const claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nspec:\n  access‸Modes: []\n  half\n";
  expect(await (await editor.at("claim.yaml", claim)).hover()).toMatch(/One of: `ReadOnlyMany`.*cannot change$/s);
});

test("a CRD of the repository describes its fields, and its words bring no links or images", async () => {
  const editor = await startEditor(makeRepository({ "crd.json": crdWith("How many trays fit.") }));
  expect(await (await editor.at("oven.yaml", OVEN)).hover()).toBe(SLOTS);
  const capabilities = { textDocument: { hover: { contentFormat: ["markdown" as const] } } };
  const other = await startEditor(makeRepository({ "crd.json": crdWith("![a](b) <img> `a_b`") }), { capabilities });
  expect(await (await other.at("oven.yaml", OVEN)).hover()).toContain("!\\[a\\](b) \\<img> `a_b`");
});

test("added schemas keep their descriptions, which are in no digest", async () => {
  const digests = ["Other words.", "How many trays fit."].map((words) => {
    const root = makeRepository({ "crd.txt": crdWith(words), ".kubevet.yaml": "store: store\n" });
    expect(runCli(["schemas", "add", "oven@1", "crd.txt"], { cwd: root }).stdout).toContain("added");
    rmSync(join(root, "crd.txt"));
    return { root, lock: readFileSync(join(root, "kubevet.lock"), "utf8") };
  });
  expect(digests[0]!.lock).toBe(digests[1]!.lock);
  const editor = await startEditor(digests[1]!.root);
  expect(await (await editor.at("oven.yaml", OVEN)).hover()).toBe(SLOTS);
});

test("an unchecked kind offers the pull, which runs only when it is chosen", async () => {
  const catalog = makeFolder();
  writeFiles(catalog, { "kitchen.example/oven_v1.json": JSON.stringify(schemaWith("How many trays fit.")) });
  const root = makeRepository({
    ".kubevet.yaml": `store: store\ncatalogs: [${catalog}]\n`,
    "oven.yaml": OVEN.replace("‸", ""),
  });
  const editor = await startEditor(root);
  const place = await editor.at("oven.yaml", OVEN);
  const [{ range }] = (await editor.shows("oven.yaml", "no-schema")) as [{ range: { start: { line: number } } }];
  const command = (await editor.actions("oven.yaml", range.start.line))["Pull the schemas that this file lacks"];
  expect(await place.hover()).toBeUndefined();
  await editor.connection.sendRequest("workspace/executeCommand", command);
  await editor.shows("oven.yaml");
  expect(await place.hover()).toBe(SLOTS);
});

import { cpSync, existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeFolder, writeFiles } from "../support/run.ts";
import { catalogSchema, crd, kubevetIn, newProject, resource, serve } from "./support.ts";

const WIDGET = "/shop.example/widget_v1.json";
const GADGET = "/shop.example/gadget_v1.json";
const NAME = "catalog/shop.example";

async function setUp(files: Record<string, string>, config = "") {
  const catalog = await serve({ [WIDGET]: catalogSchema("colour"), [GADGET]: catalogSchema("size") });
  return { catalog, project: newProject({ ...files, ".kubevet.yaml": `catalogs: [${catalog.url}]\n${config}` }) };
}

test("pull fetches just the kinds that lack a schema, and checks are offline after it", async () => {
  const { catalog, project } = await setUp({
    "a.yaml": resource("Widget", "colur") + resource("Widget", "finish", "two") + resource("Trinket", "a"),
    "crd.yaml": crd("Gadget", "size"),
    "b.yaml": resource("Gadget", "size"),
  });
  expect((await project.run()).stdout).toContain("kubevet schemas pull");
  expect(await project.schemas("pull")).toContain("no catalog has shop.example/v1/Trinket");
  expect(catalog.paths().sort()).toEqual(["/shop.example/trinket_v1.json", WIDGET]);
  catalog.stop();
  const schema = `${NAME}@${project.lock().schemas[NAME].current}`;
  expect((await project.check()).findings).toMatchObject([
    { rule: "unknown-field", outcome: "dropped", severity: "error", suggestion: "colour", schema },
    { rule: "unknown-field", severity: "warning", schema },
    { rule: "no-schema" },
  ]);
});

test("a new machine is told to pull, and gets exactly what is locked", async () => {
  const { project } = await setUp({ "a.yaml": resource("Widget", "colur") });
  await project.schemas("pull");
  const lock = project.lockText();
  const fresh = kubevetIn(project.cwd);
  expect((await fresh.check()).said).toMatch(/the store lacks \(catalog\/shop.example@.*kubevet schemas pull/);
  expect(await fresh.schemas("pull")).toContain(`restored ${NAME}@`);
  expect((await fresh.check()).findings).toEqual((await project.check()).findings);
  expect(fresh.lockText()).toBe(lock);
});

test("a changed catalog fails a restore by name; --update moves on, and use goes back", async () => {
  const { catalog, project } = await setUp({ "a.yaml": resource("Widget", "finish") + resource("Gadget", "size") });
  await project.schemas("pull");
  const [lock, first] = [project.lockText(), project.lock().schemas[NAME].current];
  catalog.routes[WIDGET] = catalogSchema("colour", "finish");
  expect(await kubevetIn(project.cwd).run("schemas", "pull")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/\(changed: shop.example\/v1\/Widget\).*--update/),
  });
  await project.schemas("pull");
  expect(project.lockText()).toBe(lock);
  await project.schemas("pull", "--update");
  expect((await project.check()).rules).toEqual([]);
  await kubevetIn(project.cwd).schemas("pull");
  await project.schemas("use", `${NAME}@${first}`);
  expect((await project.check()).rules).toEqual(["unknown-field"]);
  await project.schemas("remove", "catalog");
  expect(project.lock().schemas).toEqual({});
});

test("pulling a new kind leaves the locked ones as they are", async () => {
  const { catalog, project } = await setUp({ "a.yaml": resource("Widget", "colour") });
  await project.schemas("pull");
  catalog.routes[WIDGET] = catalogSchema("other");
  writeFiles(project.cwd, { "b.yaml": resource("Gadget", "size") });
  await project.schemas("pull");
  expect((await project.check()).summary).toMatchObject({ checked: 2, errors: 0, warnings: 0 });
});

test("catalogs are asked in order, a mirror restores, and credentials stay out of the lock", async () => {
  const first = await serve({ [WIDGET]: catalogSchema("colour") });
  const second = await serve({ [WIDGET]: catalogSchema("other"), [GADGET]: catalogSchema("size") });
  const project = newProject({ "a.yaml": resource("Widget", "colour") + resource("Gadget", "size") });
  const said = await project.schemas(
    "pull",
    "--catalog",
    `http://me:hunter2@${first.host}`,
    "--catalog",
    `${second.url}/?token=hunter2`,
  );
  expect(said + project.lockText()).not.toContain("hunter2");
  expect(second.paths()).toEqual([`${GADGET}?token=hunter2`]);
  first.stop();
  second.stop();
  const mirror = makeFolder();
  writeFiles(mirror, { [WIDGET]: catalogSchema("colour"), [GADGET]: catalogSchema("size") });
  const fresh = kubevetIn(project.cwd);
  await fresh.schemas("pull", "--catalog", mirror);
  expect((await fresh.check()).summary).toMatchObject({ checked: 2, errors: 0, warnings: 0 });
});

test.each([
  ["<html>Sign in</html>", "an HTML page"],
  ['{"type": "obj', "not JSON"],
])("the answer %s fails the pull and locks nothing", async (body, cause) => {
  const { catalog, project } = await setUp({ "a.yaml": resource("Widget", "colour") });
  catalog.routes[WIDGET] = body;
  expect(await project.run("schemas", "pull")).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect(existsSync(join(project.cwd, "kubevet.lock"))).toBe(false);
});

test("names that no CRD could have are never put in a URL", async () => {
  const names = [
    ["../v1", "Widget"],
    ["shop.example/..", "Widget"],
    ["shop.example/v1", "../Widget"],
    ["shop.example/v1", "Widget?a"],
    ["shop.example%2f/v1", "Widget"],
  ];
  const text = names.map(([apiVersion, kind]) => `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: a }\n`);
  const { catalog, project } = await setUp({ "a.yaml": text.join("---\n") });
  await project.schemas("pull");
  await project.check("--schema-location", catalog.url);
  expect(catalog.paths()).toEqual([]);
});

test("a kind in other capitals is not given the catalog's schema", async () => {
  const { project } = await setUp({
    "a.yaml": resource("WIdget", "colour") + resource("Widget", "colour") + resource("Widget", "colour", "two"),
  });
  await project.schemas("pull");
  expect((await project.check()).findings).toMatchObject([{ line: 3, rule: "unknown-kind" }]);
});

test("a store in the repository serves a copy of it with no network, and is not itself checked", async () => {
  const { catalog, project } = await setUp({ "a.yaml": resource("Widget", "colur") }, "store: vendor/schemas\n");
  await project.schemas("pull");
  catalog.stop();
  const copy = kubevetIn(makeFolder());
  cpSync(project.cwd, copy.cwd, { recursive: true });
  await copy.schemas("pull");
  expect(await copy.check()).toMatchObject({ rules: ["unknown-field"], summary: { objects: 1 } });
  expect(readdirSync(join(copy.cwd, "vendor/schemas"))).toEqual(["_store.json", "catalog"]);
  expect(existsSync(project.store)).toBe(false);
});

test("a damaged store stops a check, and pull repairs it", async () => {
  const { project } = await setUp({ "a.yaml": resource("Widget", "colur") });
  await project.schemas("pull");
  const [folder] = readdirSync(join(project.store, NAME));
  writeFileSync(join(project.store, NAME, folder!, "shop.example/Widget_v1.json"), '{"jsonSch');
  expect(await project.run()).toMatchObject({ status: 2, stderr: expect.stringContaining("pull` to repair it") });
  await project.schemas("pull");
  expect((await project.check()).rules).toEqual(["unknown-field"]);
});

test("what a killed run leaves behind is not used, and does not stop the next", async () => {
  const { project } = await setUp({ "a.yaml": resource("Widget", "colur") });
  const leftovers = [join(project.cwd, ".kubevet.lock.busy"), join(project.store, NAME, ".half.1.a.tmp")];
  for (const folder of leftovers) {
    mkdirSync(folder, { recursive: true });
    utimesSync(folder, 0, 0);
  }
  await project.schemas("pull");
  expect(leftovers.filter(existsSync)).toEqual([]);
  expect((await project.check()).rules).toEqual(["unknown-field"]);
});

test("a folder with its own config gets its own lock", async () => {
  const { catalog, project } = await setUp({
    "a.yaml": resource("Widget", "colour"),
    "team/b.yaml": resource("Gadget", "size"),
  });
  writeFiles(project.cwd, { "team/.kubevet.yaml": `catalogs: [${catalog.url}]\n` });
  await project.schemas("pull");
  expect(project.lockText()).not.toContain("Gadget");
  expect(kubevetIn(join(project.cwd, "team")).lockText()).toContain("Gadget");
});

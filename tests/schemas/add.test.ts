import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { inflate } from "../../src/charts/archive.ts";
import { switchesOf } from "../../src/schemas/chart.ts";
import { makeFolder, writeFiles } from "../support/run.ts";
import { archive, chartFile, crd, kubevetIn, newMachine, newProject, resource, serve } from "./support.ts";

function fileWith(content: string | Uint8Array) {
  const path = join(makeFolder(), "crds.yaml");
  writeFileSync(path, content);
  return path;
}

const OLD = crd("Widget", "colour");
const NEW = crd("Widget", "colour", "finish");
const CHART = {
  "shop/Chart.yaml": chartFile("shop"),
  "shop/crds/widget.yaml": OLD,
  "shop/templates/deployment.yaml": "kind: Deployment\n{{ include }}",
  "shop/templates/gadget.yaml": crd("Gadget"),
  "shop/charts/parts-1.0.0.tgz": archive({ "parts/Chart.yaml": chartFile("parts"), "parts/crds/a.yaml": crd("Part") }),
};

describe("add", () => {
  test("gives the same digest for a chart's folder, archive and URL, and for a file of its CRDs", async () => {
    const { url } = await serve({ "/shop.tgz": archive(CHART) });
    const project = newProject({ ...CHART, "shop.tgz": archive(CHART) }, { ...newMachine(), PATH: "" });
    const sources = ["shop", "shop.tgz", `${url}/shop.tgz`, fileWith(crd("Part") + crd("Gadget") + OLD)];
    for (const [index, source] of sources.entries()) await project.schemas("add", `shop@${index}`, source);
    const versions: { digest: string; kinds: object; source: object }[] = Object.values(
      project.lock().schemas.shop.versions,
    );
    expect(new Set(versions.map(({ digest }) => digest)).size).toBe(1);
    expect(Object.keys(versions[0]!.kinds)).toEqual(
      ["Gadget", "Part", "Widget"].map((kind) => `shop.example/v1/${kind}`),
    );
    expect(versions[0]!.source).toEqual({ type: "path", location: "shop" });
  });

  test("wins over a CRD elsewhere in the repository, and loses to --crds", async () => {
    const project = newProject({ "crd.yaml": NEW, "a.yaml": resource("Widget", "finish") });
    await project.schemas("add", "shop@1.10", fileWith(OLD));
    expect((await project.check()).findings).toMatchObject([{ severity: "error", schema: "shop@1.10" }]);
    expect((await project.check("--crds", "crd.yaml")).rules).toEqual([]);
  });

  test("keeps credentials out of the lock, and restores when given them again", async () => {
    const { host, url } = await serve({
      "/crds.yaml": ({ headers }, response) => response.writeHead(headers.authorization ? 200 : 401).end(OLD),
    });
    const source = `http://me:hunter2@${host}/crds.yaml`;
    const project = newProject({ "a.yaml": resource("Widget", "colur") });
    expect((await project.schemas("add", "shop@1", source)) + project.lockText()).not.toContain("hunter2");
    const fresh = kubevetIn(project.cwd);
    expect((await fresh.run("schemas", "pull", "--catalog", url)).stderr).toMatch(/401.*schemas add shop@1 SOURCE/);
    await fresh.schemas("add", "shop@1", source);
    expect((await fresh.check()).rules).toEqual(["unknown-field"]);
  });

  test("never changes a locked version; pull --update puts the new content beside it", async () => {
    const project = newProject({ "crds.yaml": OLD, ".kubevet.yaml": "catalogs: [.]" });
    await project.schemas("add", "shop@1", "crds.yaml");
    writeFiles(project.cwd, { "crds.yaml": NEW + crd("Gadget") });
    const changes = "(changed: shop.example/v1/Widget; new: shop.example/v1/Gadget)";
    expect((await project.run("schemas", "add", "shop@1", "crds.yaml")).stderr).toContain(changes);
    expect((await kubevetIn(project.cwd).run("schemas", "pull")).stderr).toContain(changes);
    expect(await project.schemas("pull", "--update")).toContain(`updated shop@1 to 1+1 ${changes}`);
  });

  test.each<[string[], string]>([
    [["shop", "crds.yaml"], "has no version"],
    [["../shop@1", "crds.yaml"], "is not NAME@VERSION"],
    [["shop@..", "crds.yaml"], "is not NAME@VERSION"],
    [["catalog@1", "crds.yaml"], "is kept for"],
    [["shop@1"], "give a SOURCE"],
    [["shop@1", "absent.yaml"], "absent.yaml: no such file"],
    [["shop@1", "a.yaml"], "holds no CustomResourceDefinition"],
    [["shop@1", "broken.yaml"], "cannot read this CRD"],
    [["shop@1", "cut.tgz"], "damaged or incomplete"],
    [["shop@1", "outside.tgz"], "holds no CustomResourceDefinition"],
    [["shop@1", "chart"], "helm is needed to render"],
    [["shop@1", "charts/shop"], "helm is needed to pull"],
    [["shop@1", "--from-cluster"], "kubectl is needed"],
  ])("refuses %j", async (args, cause) => {
    const files = {
      "crds.yaml": OLD,
      "a.yaml": resource("Widget", "a"),
      "broken.yaml": NEW + crd("Gadget").slice(0, -9),
      "cut.tgz": archive(CHART).subarray(0, 300),
      "outside.tgz": archive({ "shop/../../crds.yaml": OLD, "/crds.yaml": OLD }),
      "chart/Chart.yaml": chartFile("shop"),
      "chart/templates/crds.yaml": `{{ if .Values.installCRDs }}\n${OLD}{{ end }}`,
    };
    const project = newProject(files, { ...newMachine(), PATH: "" });
    expect(await project.run("schemas", "add", ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
    expect([join(project.cwd, "kubevet.lock"), project.store].filter(existsSync)).toEqual([]);
  });

  test("limits what all the archives of a source unpack to", () => {
    const [allowance, packed] = [{ bytes: 1500 }, gzipSync(Buffer.alloc(1000))];
    expect(inflate(packed, "a.tgz", allowance)).toHaveLength(1000);
    expect(() => inflate(packed, "b.tgz", allowance)).toThrow("b.tgz unpacks to more than the limit");
  });

  test.each([
    ["templates/a.yaml", "or .Values.crds.enabled .Values.installCRDs", ["crds.enabled=true"]],
    ["charts/a-1.tgz/a/charts/b/templates/a.yaml", "and .Values.crds .Values.crds.install", ["a.b.crds.install=true"]],
    ["templates/a.yaml", "not .Values.skipInstall", []],
  ])("turns on %s under `if %s`", (name, condition, switches) => {
    expect(switchesOf("shop/", { name: `shop/${name}`, text: `{{- if ${condition} }}\n${OLD}` })).toEqual(switches);
  });
});

describe("versions", () => {
  async function withTwoVersions(files: Record<string, string>) {
    const project = newProject(files);
    await project.schemas("add", "shop@1.9", fileWith(OLD));
    await project.schemas("add", "shop@1.10", fileWith(NEW));
    return project;
  }

  test("stand side by side: use goes back, list shows them, and remove deletes one", async () => {
    const project = await withTwoVersions({ "a.yaml": resource("Widget", "finish") });
    expect((await project.check()).rules).toEqual([]);
    await project.schemas("use", "shop@1.9");
    expect((await project.check()).rules).toEqual(["unknown-field"]);
    expect(await project.schemas("list")).toMatch(/shop@1.9 +current +1 schema .*\nshop@1.10 +- /);
    expect((await project.run("schemas", "use", "shop@2")).stderr).toContain("only 1.9, 1.10");
    expect(await project.schemas("remove", "shop@1.9")).toContain("using shop@1.10");
    expect(readdirSync(join(project.store, "shop"))).toEqual([expect.stringMatching(/^1\.10-/)]);
    await project.schemas("remove", "shop");
    expect((await project.check()).rules).toEqual(["no-schema"]);
  });

  test("are pinned by path, and a pinned one is restored and cannot be removed", async () => {
    const text = resource("Widget", "finish");
    const project = await withTwoVersions({ "staging/a.yaml": text, "production/a.yaml": text });
    const pin = (version: string) =>
      writeFiles(project.cwd, {
        ".kubevet.yaml": `catalogs: [.]\noverrides:\n  - paths: [production]\n    schemas: { shop: ${version} }\n`,
      });
    pin("1.9");
    const fresh = kubevetIn(project.cwd);
    await fresh.schemas("pull");
    expect((await fresh.check()).findings).toMatchObject([{ file: "production/a.yaml", schema: "shop@1.9" }]);
    expect((await fresh.run("schemas", "remove", "shop")).stderr).toContain("the config pins shop@1.9");
    pin("1.20");
    expect(await fresh.run()).toMatchObject({ status: 2, stderr: expect.stringContaining("pins `shop@1.20`") });
  });

  test("of two projects never collide, and one's remove spares the other's", async () => {
    const machine = newMachine();
    const projects = [OLD, NEW, OLD].map((content) => ({
      ...newProject({ "a.yaml": resource("Widget", "finish") }, machine),
      source: fileWith(content),
    }));
    await Promise.all(projects.map(({ schemas, source }) => schemas("add", "shop@1", source)));
    expect(await projects[2]!.schemas("remove", "shop")).toContain(`stay in the store for ${projects[0]!.cwd}`);
    const rules = await Promise.all(projects.map(async ({ check }) => (await check()).rules));
    expect(rules).toEqual([["unknown-field"], [], ["no-schema"]]);
  });

  test("that are added at once all reach the lock", async () => {
    const project = newProject({ "crds.yaml": OLD });
    const names = ["a", "b", "c", "constructor"];
    await Promise.all([...names, "a"].map((name) => project.schemas("add", `${name}@1`, "crds.yaml")));
    expect(Object.keys(project.lock().schemas)).toEqual(names);
    expect(await project.schemas("list")).not.toContain("not in the store");
  });

  test("go under XDG_DATA_HOME by default, and a store of a later format is refused", async () => {
    const home = makeFolder();
    const project = newProject({ "crds.yaml": OLD }, { ...newMachine(), KUBEVET_STORE: "", XDG_DATA_HOME: home });
    await project.schemas("add", "shop@1", "crds.yaml");
    writeFileSync(join(home, "kubevet/store/_store.json"), '{"format": 2}');
    for (const args of [[], ["schemas", "add", "shop@2", "crds.yaml"]]) {
      expect(await project.run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining("has format 2") });
    }
  });
});

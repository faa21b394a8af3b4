import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { crd, kubevetIn, newMachine, newProject, serve } from "../schemas/support.ts";
import { makeFolder, makeRepository, writeFiles } from "../support/run.ts";
import { POD, POD_WITH_TYPO } from "../support/samples.ts";

const CART = "apiVersion: shop.example/v1\nkind: Cart\nmetadata: { name: a }\n";

test("the config can run no program, and a flag can", async () => {
  const programs = makeFolder();
  const ran = join(programs, "ran");
  writeFiles(programs, { kustomize: `#!/bin/sh\necho > "${ran}"\n` });
  chmodSync(join(programs, "kustomize"), 0o755);
  const files = {
    ".kubevet.yaml": "render: true\nrenderRemote: true\n",
    "kustomization.yaml": "resources: [a.yaml]\n",
  };
  const env = { ...newMachine(), PATH: `${programs}${delimiter}${process.env.PATH}` };
  const { check } = newProject({ ...files, "a.yaml": POD }, env);
  expect((await check("--untrusted")).said).toContain(
    "--untrusted ignores what the config's `render` and `renderRemote`",
  );
  expect(existsSync(ran)).toBe(false);
  await check("--untrusted", "--render");
  expect(existsSync(ran)).toBe(true);
});

test("no URL of the config, the lock or a manifest is asked", async () => {
  const schema = JSON.stringify({ type: "object" });
  const { url, requests } = await serve({ "/crds.yaml": crd("Shelf"), "/shop.example/cart_v1.json": schema });
  const { cwd, schemas } = newProject({ "cart.yaml": CART });
  await schemas("add", "shelves@1", `${url}/crds.yaml`);
  await schemas("pull", "--catalog", url);
  writeFiles(cwd, {
    ".kubevet.yaml": `catalogs: ["${url}"]\nschemaLocations: ["${url}/{{.ResourceKind}}.json"]\n`,
    "app/kustomization.yaml": `helmCharts: [{ name: web, version: 1.0.0, repo: "${url}" }]\n`,
  });
  requests.length = 0;
  const { run } = kubevetIn(cwd);
  const { status, stderr } = await run("--untrusted", "--pull");
  expect(stderr).toMatch(/ignores the sources of 1 chart.*ignores the source of shelves@1/s);
  expect([status, requests.length]).toEqual([0, 0]);
  await run("--pull");
  expect(requests.length).toBeGreaterThan(2);
});

test("a path of the config that goes through a file is told as missing", async () => {
  const cwd = makeRepository({ ".kubevet.yaml": "crds: [a.yaml/crds]\n", "a.yaml": POD });
  const { status, stderr } = await kubevetIn(cwd).run("--untrusted");
  expect([status, stderr]).toEqual([2, "kubevet: .kubevet.yaml:1:8: `a.yaml/crds` does not exist\n"]);
});

test("the config's paths cannot lead outside", async () => {
  const outside = makeFolder();
  writeFiles(outside, { "notes.yaml": "private-words: [" });
  const cwd = makeRepository({
    "a.yaml": POD_WITH_TYPO,
    ".kubevet.yaml": `packs: [linked/notes.yaml]\ncrds: ["${outside}/notes.yaml"]\nbaseline: "${outside}/new.json"\n`,
  });
  symlinkSync(outside, join(cwd, "linked"));
  const { run } = kubevetIn(cwd);
  const { status, stdout, stderr } = await run("--untrusted", "--write-baseline");
  expect(stdout + stderr).not.toMatch(/private|notes/);
  expect([status, readdirSync(outside)]).toEqual([0, ["notes.yaml"]]);
  expect(existsSync(join(cwd, ".kubevet-baseline.json"))).toBe(true);
});

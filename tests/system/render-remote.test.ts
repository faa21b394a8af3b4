import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newProject, serve } from "../schemas/support.ts";
import { configMap } from "../support/bundles.ts";
import { chart } from "../support/charts.ts";
import { makeChange, runCli } from "../support/run.ts";

type Files = Record<string, string>;

const plugin = (kind: string, settings: string) =>
  `{ apiVersion: builtin, kind: ${kind}, metadata: { name: a }, ${settings} }`;
const own = (settings: string, others: Files = {}): Files => ({ "kustomization.yaml": settings, ...others });
const inline = (key: string, text: string) => own(`${key}: [${JSON.stringify(text)}]`);
const PATCH = plugin("PatchTransformer", "path: 'URL'");
const schema = (text: string) => chart("web", { "values.schema.json": text });

const FIELDS: Record<string, Files> = {
  resources: own("resources: ['URL']"),
  "a base's crds": own("resources: [base]", { "base/kustomization.yaml": "crds: ['URL']" }),
  configurations: own("configurations: ['URL']"),
  openapi: own("openapi: { path: 'URL' }"),
  "a key in other capitals": own("Patches: [{ PATH: 'URL' }]"),
  patchesStrategicMerge: own("patchesStrategicMerge: ['URL']"),
  replacements: own("replacements: [{ path: 'URL' }]"),
  "a generator's file": own("configMapGenerator: [{ name: a, files: ['key=URL'] }]"),
  "a generator's envs": own("secretGenerator: [{ name: a, envs: ['URL'] }]"),
  transformers: own("transformers: ['URL']"),
  "an inline transformer": inline("transformers", PATCH),
  "an inline generator": inline("generators", plugin("ConfigMapGenerator", "files: ['URL']")),
  "a validator in a List": own("validators: [a.yaml]", { "a.yaml": `apiVersion: v1\nkind: List\nitems: [${PATCH}]\n` }),
  "a transformer's replacements": inline(
    "transformers",
    plugin("ReplacementTransformer", "replacements: [{ path: 'URL' }]"),
  ),
  "a ValueAddTransformer": inline("transformers", plugin("ValueAddTransformer", "targetFilePath: 'URL'")),
  "a folder of transformers": own("transformers: [t]", {
    "t/kustomization.yaml": "resources: [a.yaml]",
    "t/a.yaml": PATCH,
  }),
  "a transformer that is patched": own("transformers: [t]", {
    "t/kustomization.yaml": `resources: [a.yaml]\npatches: [{ target: { name: a }, patch: "- { op: add, path: /path, value: 'URL' }" }]`,
    "t/a.yaml": PATCH.replace("URL", "local.yaml"),
  }),
  "a values schema's $ref": schema('{"properties": {"a": {"\\u0024ref": "URL"}}}'),
  "a values schema's $id": schema('{"$id": "URL", "properties": {"a": {"$ref": "other.json"}}}'),
  "a values schema's $schema": schema('{"$schema": "URL"}'),
};

async function projectNaming(files: Files, answer = "{}") {
  const server = await serve({ "*": answer });
  const filled = Object.entries(files).map(([name, text]) => [name, text.replaceAll("URL", `${server.url}/a.yaml`)]);
  return { server, project: newProject(Object.fromEntries(filled)) };
}

test.each(Object.keys(FIELDS))("a URL in %s is fetched under --render-remote, and only then", async (name) => {
  const { server, project } = await projectNaming(FIELDS[name]!);
  await project.check("--render");
  expect(server.paths()).toEqual([]);
  await project.check("--render", "--render-remote");
  expect(server.paths()).not.toEqual([]);
});

test("a URL that is only data keeps nothing from being rendered", async () => {
  const settings = "commonAnnotations: { home: 'URL' }\nconfigMapGenerator: [{ name: a, literals: ['home=URL'] }]";
  const { project } = await projectNaming(own(settings));
  expect((await project.check("--render")).rules).toEqual([]);
});

test("a fault in a remote object is reported at the entry that brings it", async () => {
  const { project } = await projectNaming(own("namePrefix: a-\nresources: ['URL']"), `${configMap("a")}daat: {}\n`);
  expect((await project.check("--render", "--render-remote")).findings).toMatchObject([
    { file: "kustomization.yaml", line: 2, rule: "unknown-field" },
  ]);
});

test("in a hook, kustomize's checkout of a remote base leaves the commit's index alone", () => {
  const base = makeChange(own("resources: [a.yaml]", { "a.yaml": configMap("a") }), {});
  const cwd = makeChange(own(`resources: ['file://${base}?ref=main']`), {});
  const index = join(cwd, ".git/index");
  const before = readFileSync(index);
  const { stdout } = runCli(["--render", "--render-remote"], { cwd, env: { GIT_INDEX_FILE: index } });
  expect(stdout).toContain("rendered 1 kustomization");
  expect(readFileSync(index)).toEqual(before);
});

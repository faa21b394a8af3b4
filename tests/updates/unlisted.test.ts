import { expect, test } from "vitest";
import { flux, manifest } from "../support/changes.ts";
import { checkFolder, makeChange } from "../support/run.ts";

const object = (name: string) => manifest("v1", "ConfigMap", name, { metadata: { namespace: "shop" } });
const list = (...paths: string[]) => `resources: [${paths.join(", ")}]\n`;
const folder = (path: string) => ({
  [`${path}/kustomization.yaml`]: list("a.yaml"),
  [`${path}/a.yaml`]: object(path.replaceAll("/", "-")),
});
const app = (name: string) => ({
  [`apps/${name}/ks.yaml`]: flux(name, `./apps/${name}/app`),
  ...folder(`apps/${name}/app`),
});

const GROUPS = { ...folder("base/a"), ...folder("base/b"), "prod/kustomization.yaml": list("../base/a", "../base/b") };
const APPS = {
  "clusters/apps.yaml": flux("apps", "./apps"),
  "apps/kustomization.yaml": list("web/ks.yaml"),
  ...app("web"),
};
const OVERLAYS = { ...folder("base"), "overlays/prod/kustomization.yaml": list("../../base") };
const GENERATOR = { "a.yaml": object("a"), "secrets.yaml": manifest("viaduct.ai/v1", "ksops", "secrets") };
const CONFIGURED = {
  "kustomization.yaml": "configMapGenerator: [{name: web, files: [config/a.yaml, config/b.yaml]}]\n",
  "config/a.yaml": "a: 1\n",
  "config/b.yaml": "b: 1\n",
};

test.each([
  ["a file beside those of a generator", CONFIGURED, { "config/c.yaml": "c: 1\n" }, ["config/c.yaml"]],
  [
    "one where a generator leaves files out",
    { ...CONFIGURED, "config/x.yaml": "x: 1\n" },
    { "config/c.yaml": "c: 1\n" },
    [],
  ],
  ["a folder beside listed ones", GROUPS, folder("base/c"), ["base/c/kustomization.yaml"]],
  [
    "a folder beside ones that are mostly not listed",
    { ...GROUPS, ...folder("base/x"), ...folder("base/y") },
    folder("base/c"),
    [],
  ],
  ["an example", GROUPS, folder("base/example"), []],
  [
    "a folder that a page has applied by hand",
    { ...GROUPS, "README.md": "kubectl apply -k base/c\n" },
    folder("base/c"),
    [],
  ],
  ["an app, by its Flux Kustomization alone", APPS, app("search"), ["apps/search/ks.yaml"]],
  [
    "an app that is listed in a comment",
    APPS,
    { ...app("search"), "apps/kustomization.yaml": `${list("web/ks.yaml")}# search/ks.yaml\n` },
    [],
  ],
  [
    "an overlay beside its base",
    { ...folder("base"), "dev/kustomization.yaml": list("../base") },
    { "prod/kustomization.yaml": list("../base") },
    [],
  ],
  ["a patch among overlays", OVERLAYS, { "overlays/more/a.yaml": object("base") }, ["overlays/more/a.yaml"]],
  ["a file that is no manifest", GROUPS, { "base/a/values.yaml": "replicas: 1\n" }, []],
  ["a file that a new kustomization forgets", {}, { ...folder("new"), "new/b.yaml": object("b") }, ["new/b.yaml"]],
  [
    "a generator that is no longer named",
    { ...GENERATOR, "kustomization.yaml": `${list("a.yaml")}generators: [secrets.yaml]\n` },
    { "kustomization.yaml": list("a.yaml") },
    ["kustomization.yaml"],
  ],
])("%s", async (_name, before, changes, files) => {
  const { findings } = await checkFolder(makeChange(before, changes), ["--against", "HEAD"]);
  expect(findings.filter(({ rule }) => rule === "not-listed").map(({ file }) => file)).toEqual(files);
});

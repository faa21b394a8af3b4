import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { makeFolder, makeRepository, ROOT, runCli, writeFiles } from "../support/run.ts";
import { TOASTER, TOASTER_CRD } from "../support/samples.ts";

/** A file that was written in the last moments has another kind of stamp. */
const settle = () => sleep(60);

function openCase(cwd: string) {
  const cache = makeFolder();
  const run = (...args: string[]) => runCli(["--format", "json", ...args], { cwd, env: { KUBEVET_CACHE_DIR: cache } });
  const cacheFiles = () =>
    readdirSync(cache, { recursive: true, encoding: "utf8" })
      .map((name) => join(cache, name))
      .filter((path) => statSync(path).isFile());
  return { cache, run, cacheFiles };
}

function copyOf(...groups: string[]) {
  const cwd = makeRepository({});
  for (const group of groups) cpSync(join(ROOT, "fixtures", group), join(cwd, group), { recursive: true });
  return cwd;
}

test("every fixture gives the same report without the cache, into it and out of it", async () => {
  const { run, cacheFiles } = openCase(copyOf(...readdirSync(join(ROOT, "fixtures"))));
  await settle();
  const plain = run("--no-config", "--no-cache");
  expect(JSON.parse(plain.stdout).summary.errors).toBeGreaterThan(300);
  expect(cacheFiles()).toEqual([]);
  expect(run("--no-config")).toEqual(plain);
  expect(cacheFiles().length).toBeGreaterThan(10);
  expect(run("--no-config")).toEqual(plain);
});

test("runs of a few files each give the same reports with a cache that they share", async () => {
  const cwd = copyOf("order", "repository", "traps");
  const { run, cacheFiles } = openCase(cwd);
  const files = readdirSync(cwd, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".yaml"));
  await settle();
  const parts = [0, 1, 2].map((part) => files.filter((_, index) => index % 3 === part).slice(0, 50));
  const plain = parts.map((part) => run("--no-cache", ...part));
  for (let round = 0; round < 2; round++) expect(parts.map((part) => run(...part))).toEqual(plain);
  expect(cacheFiles()).not.toEqual([]);
});

test.each([".", "incidents/2-resource-before-crd.yaml"])("a second run on %s finds all that it needs", async (path) => {
  const cwd = copyOf("incidents");
  const { run, cacheFiles } = openCase(cwd);
  await settle();
  run(path);
  const inodes = () => cacheFiles().map((path) => statSync(path).ino);
  const before = inodes();
  run(path);
  expect(inodes()).toEqual(before);
});

test("a new file beside the repository outdates nothing", async () => {
  const outer = makeFolder();
  const cwd = join(outer, "repository");
  const spec = "{ interval: 1m, path: ./, prune: true, sourceRef: { kind: GitRepository, name: flux-system } }";
  writeFiles(cwd, {
    ".git/HEAD": "",
    "sync.yaml": `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: { name: all }\nspec: ${spec}\n`,
  });
  const { run, cacheFiles } = openCase(cwd);
  await settle();
  run();
  const inodes = () => cacheFiles().map((path) => statSync(path).ino);
  const before = inodes();
  writeFileSync(join(outer, "notes.txt"), "");
  run();
  expect(inodes()).toEqual(before);
});

test.each([
  ["a merge patch", "{ apiVersion: v1, kind: Secret, metadata: { name: db }, stringData: { key: s3cr3t } }", "Secret"],
  ["a JSON patch for any kind", "- { op: add, path: /stringData, value: { key: s3cr3t } }", ".*"],
])("the value that %s gives a Secret stays out of the cache", async (_name, patch, kind) => {
  const cwd = makeRepository({
    "a.yaml": "apiVersion: v1\nkind: Secret\nmetadata: { name: db }\n",
    "kustomization.yaml": `resources: [a.yaml]\npatches:\n  - target: { kind: "${kind}" }\n    patch: "${patch}"\n`,
  });
  const { run, cacheFiles } = openCase(cwd);
  await settle();
  expect(run("a.yaml", "kustomization.yaml").status).toBe(0);
  expect(cacheFiles()).not.toEqual([]);
  expect(cacheFiles().filter((path) => readFileSync(path, "utf8").includes("s3cr3t"))).toEqual([]);
});

test("a chart source's password stays out of the cache, and an edit of the source is seen through it", async () => {
  const source = (url: string, name = "charts") =>
    `apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: { name: ${name} }\nspec: { interval: 1h, url: "${url}" }\n`;
  const chart = "{ spec: { chart: web, version: 1.0.0, sourceRef: { kind: HelmRepository, name: charts } } }";
  const cwd = makeRepository({
    "source.yaml": source("https://me:s3cr3t@charts.example"),
    "a.yaml": `apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: { name: web }\nspec: { interval: 1h, chart: ${chart}, values: { a: b } }\n`,
  });
  const { run, cacheFiles } = openCase(cwd);
  await settle();
  expect(run("a.yaml").stdout).not.toContain("is not in view");
  expect(cacheFiles().filter((path) => readFileSync(path, "utf8").includes("s3cr3t"))).toEqual([]);
  writeFiles(cwd, { "source.yaml": source("https://charts.example", "other") });
  await settle();
  expect(run("a.yaml").stdout).toContain("is not in view");
});

describe("a damaged cache changes nothing", () => {
  const damages: Record<string, (bytes: Buffer) => Buffer | string> = {
    empty: () => "",
    "cut short": (bytes) => bytes.subarray(0, bytes.length >> 1),
    "zeroed out": (bytes) => Buffer.alloc(bytes.length),
    "altered, and still JSON": (bytes) => bytes.toString().replaceAll('"line":8', '"line":9'),
  };
  test.each(Object.entries(damages))("%s", async (_name, damage) => {
    const { run, cacheFiles } = openCase(copyOf("incidents"));
    await settle();
    const first = run();
    expect(first.stdout).toMatch(/"line": ?8\b/);
    for (const path of cacheFiles()) writeFileSync(path, damage(readFileSync(path)));
    expect(run()).toEqual(first);
  });

  test("one that cannot be written", async () => {
    const { run, cache } = openCase(copyOf("incidents"));
    await settle();
    // Permissions do not stop root, but a file in the folder's place does.
    rmSync(cache, { recursive: true });
    writeFileSync(cache, "");
    expect(run()).toEqual(run("--no-cache"));
  });
});

describe("a cached result gives way", () => {
  const crd = (field: string) => TOASTER_CRD.replace("slots", field);
  const service = "apiVersion: v1\nkind: Service\nmetadata: { name: netes }\nspec: { ports: [{ port: 80 }] }\n";
  const provider = "apiVersion: pkg.crossplane.io/v1\nkind: Provider\nmetadata: { name: kubernetes }\n";
  const runtimeConfig = `apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata: { name: default }
spec: { serviceTemplate: { metadata: { name: other } } }
`;
  const pack = (name: string) =>
    `- { id: team/name, kinds: [Service], assert: "object.metadata.name == '${name}'", message: misnamed }\n`;
  const lowered = (maximum: number) => `resources: [crd.yaml]
patches:
  - target: { kind: CustomResourceDefinition }
    patch: "[{ op: add, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/slots/maximum, value: ${maximum} }]"
`;
  const changes: [string, Record<string, string>, Record<string, string>][] = [
    ["to the file's CRD", { "a.yaml": TOASTER, "x/crd.yaml": crd("slots") }, { "x/crd.yaml": crd("shades") }],
    ["to a new CRD", { "a.yaml": TOASTER }, { "x/crd.yaml": crd("shades") }],
    [
      "to a new kustomization",
      { "a.yaml": service },
      { "kustomization.yaml": "resources: [a.yaml]\nnamePrefix: kuber\n" },
    ],
    [
      "to an overlay elsewhere",
      { "a.yaml": service, "kustomization.yaml": "resources: [a.yaml]\n", "x/kustomization.yaml": "resources: []\n" },
      { "x/kustomization.yaml": "resources: [..]\nnamePrefix: kuber\n" },
    ],
    [
      "to the applier",
      { "a.yaml": service.replace("name: netes", "generateName: web-"), ".kubevet.yaml": "applier: kubectl-create\n" },
      { ".kubevet.yaml": "applier: kubectl-apply\n" },
    ],
    ["to an object that a pack looks up", { "a.yaml": provider }, { "x/config.yaml": runtimeConfig }],
    [
      "to a patch of the CRD",
      { "a.yaml": TOASTER, "x/crd.yaml": crd("slots"), "x/kustomization.yaml": lowered(100) },
      { "x/kustomization.yaml": lowered(1) },
    ],
    ["to the config", { "a.yaml": TOASTER }, { ".kubevet.yaml": "requireSchemas: true\n" }],
    [
      "to a pack",
      { "a.yaml": service, ".kubevet.yaml": "packs: [x/pack.yaml]\n", "x/pack.yaml": pack("netes") },
      { "x/pack.yaml": pack("other") },
    ],
  ];
  test.each(changes)("%s", async (_name, files, changed) => {
    const cwd = makeRepository(files);
    const { run } = openCase(cwd);
    await settle();
    const before = run("a.yaml");
    writeFiles(cwd, changed);
    await settle();
    const after = run("a.yaml");
    expect([before.status, after.status].sort()).toEqual([0, 1]);
    expect(after).toEqual(run("--no-cache", "a.yaml"));
  });

  test("to a CRD in the same large unit, whose objects are each kept", async () => {
    const toasters = Array.from({ length: 50 }, (_, n) => TOASTER.replace(/name: \w+/, `name: t${n}`));
    const cwd = makeRepository({
      "a.yaml": toasters.join("---\n"),
      "crd.yaml": crd("slots"),
      "kustomization.yaml": "resources: [crd.yaml, a.yaml]\n",
    });
    const { run } = openCase(cwd);
    await settle();
    expect(run("a.yaml").status).toBe(0);
    writeFiles(cwd, { "crd.yaml": crd("shades") });
    await settle();
    expect(JSON.parse(run("a.yaml").stdout).summary.errors).toBe(50);
  });

  test("to an edit that keeps the file's size and date", async () => {
    const cwd = makeRepository({ "a.yaml": service });
    const { run } = openCase(cwd);
    utimesSync(join(cwd, "a.yaml"), 1e9, 1e9);
    await settle();
    expect(run().status).toBe(0);
    writeFiles(cwd, { "a.yaml": service.replace("netes", "Netes") });
    utimesSync(join(cwd, "a.yaml"), 1e9, 1e9);
    await settle();
    expect(run().status).toBe(1);
  });

  test("to a neighbour that now contradicts it", async () => {
    const cwd = copyOf();
    const [workload, target] = readFileSync(join(ROOT, "examples/shop.yaml"), "utf8").split("---\n");
    writeFiles(cwd, { "a.yaml": target, "b.yaml": "" });
    const { run } = openCase(cwd);
    await settle();
    expect(run("a.yaml").status).toBe(0);
    appendFileSync(join(cwd, "b.yaml"), workload);
    await settle();
    expect(run("a.yaml").stdout).toContain("target-port-not-found");
  });
});

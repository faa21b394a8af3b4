import { expect, test } from "vitest";
import { makeRepository, runCli } from "../support/run.ts";

const cwd = makeRepository({
  "base/kustomization.yaml": "resources: [map.yaml]\n",
  "base/map.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: web }\ndata: { a: "yes", b: "$\{HOST}" }\n`,
  "prod/kustomization.yaml": "resources: [../base]\nnamePrefix: prod-\n",
  "broken/kustomization.yaml": "resources:\n  - ../base\n  - gone.yaml\n",
  "remote/kustomization.yaml": "resources: [../base, https://example.invalid/all.yaml]\n",
  "cluster/apps.yaml": `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: apps, namespace: flux-system }
spec:
  path: ./prod
  targetNamespace: shop
  sourceRef: { kind: GitRepository, name: flux-system }
  postBuild: { substitute: { HOST: example.com } }
`,
});
const items = (path: string) => JSON.parse(runCli(["--print", "--format", "json", path], { cwd }).stdout).items;

test("a folder gives what kustomize builds, in YAML that reads back the same", () => {
  const built = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "prod-web" },
    data: { a: "yes", b: `$\{HOST}` },
  };
  expect(items("prod")).toEqual([built]);
  const input = runCli(["--print", "prod"], { cwd }).stdout;
  expect(JSON.parse(runCli(["--print", "--format", "json", "-"], { cwd, input }).stdout).items).toEqual([built]);
});

test("a Flux Kustomization's file adds Flux's changes", () => {
  expect(items("cluster/apps.yaml")).toMatchObject([
    { metadata: { name: "prod-web", namespace: "shop" }, data: { b: "example.com" } },
  ]);
});

test("a failed build prints its cause, and no objects", () => {
  expect(runCli(["--print", "broken"], { cwd })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/broken\/kustomization.yaml:3:5: .*gone.yaml/),
  });
});

test("what is left out is told", () => {
  expect(runCli(["--print", "remote"], { cwd })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("left out"),
  });
});

import { describe, expect, test } from "vitest";
import { type Path, valueAt } from "../../../src/base/json.ts";
import type { BuildContext } from "../../../src/build/builder.ts";
import { helm } from "../../../src/build/helm/index.ts";
import { kustomize } from "../../../src/build/kustomize/index.ts";
import { wholeGap } from "../../../src/model/built.ts";
import { describeObject, headerOf } from "../../../src/model/object.ts";
import { trace } from "../../../src/model/trace.ts";
import { FileTree } from "../../../src/system/file-tree.ts";
import { built } from "../../patch/building.ts";
import { checkFiles, makeRepository } from "../../support/run.ts";
import { treeOf } from "../../support/tree.ts";
import { CASES } from "./cases.ts";

const K = "kustomization.yaml";
const POD = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - image: app\n";
const MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";

const pathOf = (text: string): Path => text.split(".").map((step) => (/^\d+$/.test(step) ? Number(step) : step));

const contextOf = (files: Record<string, string>) => contextIn(treeOf(files));

function contextIn(tree: FileTree) {
  const context: BuildContext = {
    tree,
    kustomize: (request) => kustomize(request, context),
    helm: (release) => helm(release, context),
  };
  const build = (folder = "", more = {}) =>
    kustomize({ folder: context.tree.root + folder, restrictsLoading: true, ...more }, context);
  return { root: context.tree.root, build };
}

describe.each(Object.entries(CASES))("%s", (_, cases) => {
  test.each(cases)("$name", ({ files, lists, gives = {}, says = [] }) => {
    const { values, findings, fails, place } = built(files);
    const said = findings.map(
      ({ rule, at, suggestion }) => `${rule} ${place(at)}${suggestion ? ` -> ${suggestion}` : ""}`,
    );
    expect(said).toEqual(says);
    expect(fails).toBe(says.some((line) => !line.startsWith("ignored-setting")));
    if (lists) expect(values.map((value) => describeObject(headerOf(value)))).toEqual(lists);
    for (const [where, value] of Object.entries(gives)) {
      const [kind, path] = where.split(" ");
      expect(
        valueAt(
          values.find((one) => one.kind === kind),
          pathOf(path),
        ),
      ).toEqual(value);
    }
  });
});

test("each field is traced to the line that wrote it", () => {
  const { objects, place } = built({
    [K]: "resources: [a.yaml]\nnamespace: x\nnamePrefix: p-\ncommonLabels:\n  a: b\nimages:\n- name: app\n  newTag: v\nconfigMapGenerator:\n- name: m\n  envs: [e]\n  literals:\n  - k=v\nsecretGenerator:\n- name: s\n  envs: [e]",
    "a.yaml": POD,
    e: "# remark\nE=1",
  });
  const [map, secret, pod] = objects;
  const writers = (object: typeof pod, path: string) => {
    const { at, changes } = trace(object, pathOf(path));
    return [at, ...changes].map(place).join(" ");
  };
  const paths = ["metadata.name", "metadata.namespace", "metadata.labels.a", "spec.containers.0.image"];
  expect(paths.map((path) => writers(pod, path))).toEqual([`a.yaml:4 ${K}:3`, `${K}:2`, `${K}:5`, `${K}:8`]);
  expect(["metadata.name", "data.E", "data.k"].map((path) => writers(map, path))).toEqual([
    `${K}:10 ${K}:3`,
    "e:2",
    `${K}:13`,
  ]);
  expect(writers(secret, "data.E")).toBe(`${K}:16`);
});

test("no finding quotes what may be a Secret's value", () => {
  const literals = "literals: [hunter2, k=hunter2, k=hunter2]";
  const { findings } = built({
    [K]: `secretGenerator: [{name: a, ${literals}, files: [password=hunter2, k=hunter2=]}]`,
  });
  expect(findings).toHaveLength(4);
  expect(JSON.stringify(findings)).not.toContain("hunter2");
});

test.each([
  "replacements: [{source: {kind: Secret, fieldPath: stringData.k}, targets: [{select: {kind: Pod}, fieldPaths: [metadata.labels.a]}]}]",
  "vars: [{name: V, objref: {apiVersion: v1, kind: Secret, name: s}, fieldref: {fieldPath: stringData.k}}]",
])("nor does one about an object that a Secret's value is copied to: %s", async (settings) => {
  const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {k: hunter 2}";
  const pod = POD.replace("name: a", "name: a\n  labels: {a: $(V)}");
  const { findings } = await checkFiles({
    [K]: `resources: [a.yaml, s.yaml]\n${settings}`,
    "a.yaml": pod,
    "s.yaml": secret,
  });
  expect(JSON.stringify(findings)).toContain("a Secret's value");
  expect(JSON.stringify(findings)).not.toContain("hunter");
});

describe("what is out of view", () => {
  const NEEDS = `replicas: [{name: web}]
configMapGenerator: [{name: m, behavior: merge}]
vars: [{name: V, objref: {kind: Service, name: web}}]
replacements: [{source: {kind: Service}, targets: [{select: {kind: ConfigMap}}]}]`;
  const outcomeOf = (settings: string, more = {}) => {
    const { objects, findings, isComplete, fails } = contextOf({ [K]: settings, "a.yaml": POD, ...more }).build();
    const gaps = objects.map((object) => `${object.value.kind} ${wholeGap(object)?.reason ?? "known"}`);
    return { gaps, rules: findings.map(({ rule }) => rule), isComplete, fails };
  };
  const unseen = { rules: ["not-built"], isComplete: false, fails: false };
  const plugin = { "p.yaml": "apiVersion: a.io/v1\nkind: Program\nmetadata: {name: p}" };

  test.each([
    ["a remote base", "resources: [a.yaml, 'https://example.com/a//b']"],
    ["a generator plugin", "resources: [a.yaml]\ngenerators: [p.yaml]"],
    ["a remote chart", "resources: [a.yaml]\nhelmCharts: [{name: c, repo: 'https://example.com'}]"],
  ])("%s may hold what a setting needs, and changes no other object", (_, settings) => {
    const needs = NEEDS.replace(/^configMap.*/m, "");
    expect(outcomeOf(`${settings}\n${needs}`, plugin)).toEqual({ ...unseen, gaps: ["Pod known"] });
  });

  test("a merge into it is not known in full", () => {
    const settings = `resources: ['https://example.com/a//b']\n${NEEDS}`;
    expect(outcomeOf(settings)).toEqual({ ...unseen, gaps: ["ConfigMap remote"] });
    expect(outcomeOf(NEEDS).rules).toEqual(Array(4).fill("invalid-kustomization"));
  });

  test("a transformer plugin or a remote Component may change anything", () => {
    expect(outcomeOf("resources: [a.yaml]\ntransformers: [p.yaml]", plugin)).toEqual({
      ...unseen,
      gaps: ["Pod plugin"],
    });
    expect(outcomeOf("resources: [a.yaml]\ncomponents: ['https://example.com/a//b']").gaps).toEqual(["Pod remote"]);
  });

  test("a remote patch may change only its target", () => {
    const settings = "resources: [a.yaml, m.yaml]\npatches: [{path: 'https://example.com/p', target: {kind: Pod}}]";
    expect(outcomeOf(settings, { "m.yaml": MAP })).toEqual({
      ...unseen,
      isComplete: true,
      gaps: ["ConfigMap known", "Pod remote"],
    });
  });

  test("a file that a script makes is no fault, though the build needs it", () => {
    const outcome = outcomeOf("secretGenerator: [{name: s, envs: [.env]}]", { ".gitignore": ".env" });
    expect(outcome).toEqual({ gaps: ["Secret template"], rules: ["not-built"], isComplete: true, fails: true });
  });

  test("a chart in the repository gives its objects, which `namespace` leaves alone", () => {
    const chart = {
      "charts/c/Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0",
      "charts/c/templates/m.yaml": MAP,
    };
    const { objects } = contextOf({ [K]: "helmCharts: [{name: c}]\nnamespace: x\nnamePrefix: p-", ...chart }).build();
    expect(objects.map(({ value }) => value.metadata)).toEqual([{ name: "p-a" }]);
  });
});

test("a file that the applier's copy lacks fails the build", () => {
  const { root, build } = contextOf({ [K]: "resources: [a.yaml]", "a.yaml": POD });
  const hidden = { id: "a", has: (path: string) => path === `${root}/a.yaml` };
  expect(build("", { hidden }).findings).toMatchObject([{ message: expect.stringContaining("an ignore rule") }]);
  expect(build().objects).toHaveLength(1);
});

test("a Secret's file is found in a base outside the tree's root", () => {
  const top = makeRepository({
    [`prod/${K}`]: "resources: [../base]",
    [`base/${K}`]: "secretGenerator: [{name: s, files: [k]}]",
    "base/k": "v",
  });
  const { build } = contextIn(new FileTree(`${top}/prod`));
  expect(build()).toMatchObject({ fails: false, objects: [{ value: { data: { k: "dg==" } } }] });
});

test("overlays share a base's work", () => {
  const overlay = "resources: [../base]";
  const { build } = contextOf({
    [`l/${K}`]: overlay,
    [`r/${K}`]: overlay,
    [`base/${K}`]: "resources: [a.yaml]\nnamespace: x",
    "base/a.yaml": POD,
  });
  expect(build("/l").objects[0].value.metadata).toEqual({ name: "a", namespace: "x" });
  expect(build("/l").objects[0]).toBe(build("/r").objects[0]);
});

describe("limits", () => {
  const levels = (count: number, settings: (below: number) => string, kind = "") =>
    Object.fromEntries(
      Array.from({ length: count }, (_, level) => [
        `${level}/${K}`,
        `${kind}${level ? settings(level - 1) : "resources: []"}`,
      ]),
    );

  test("kustomizations nest 100 deep", () => {
    const { build } = contextOf(levels(102, (below) => `resources: [../${below}]`));
    expect(build("/100").findings).toEqual([]);
    expect(build("/101").findings).toMatchObject([{ message: "kustomizations nest more than 100 deep here" }]);
  });

  test("bases that double at every level are cut short", () => {
    const files = levels(40, (below) => `resources: [../${below}l, ../${below}r]`);
    for (let level = 0; level < 40; level++) {
      for (const side of "lr") files[`${level}${side}/${K}`] = `resources: [../${level}]\nnamePrefix: ${side}`;
    }
    const { build } = contextOf({ ...files, [`0/${K}`]: "resources: [a.yaml]", "0/a.yaml": MAP });
    expect(build("/10").objects).toHaveLength(1024);
    expect(build("/39")).toMatchObject({ objects: [], findings: [{ rule: "limit-exceeded" }] });
  });

  test("Components that double at every level are cut short", () => {
    const { build } = contextOf(levels(40, (below) => `components: [../${below}, ../${below}]`, "kind: Component\n"));
    expect(build("/39").findings).toMatchObject([{ rule: "limit-exceeded" }]);
  });
});

import { describe, expect, test } from "vitest";
import { formatPath, type JsonObject, stringAt } from "../../src/base/json.ts";
import { isUnknown, unknownValue } from "../../src/model/unknown.ts";
import { expandApplicationSet } from "../../src/plan/application-sets/index.ts";
import { treeOf } from "../support/tree.ts";

const tree = treeOf({
  "apps/Web_1/a.yaml": "",
  "apps/db/a.yaml": "",
  "apps/.old/a.yaml": "",
  "clusters/eu/prod/config.json": '{"cluster": {"name": "eu"}, "apps": [{"app": "a"}, {"app": "b"}]}',
  "clusters/us/config.json": '[{"cluster": {"name": "us"}, "apps": []}]',
  "broken.yaml": "a",
});
const at = { object: { file: "set.yaml", document: 0 }, path: [] };
const list = (...elements: JsonObject[]) => ({ list: { elements } });
const git = (settings: JsonObject) => ({ git: { repoURL: "here", revision: "HEAD", ...settings } });
const folders = (path: string) => git({ directories: [{ path }] });
const GO = { goTemplate: true };

function expand(name: string, generators: JsonObject[], spec: JsonObject = {}) {
  const template = { metadata: { name }, spec: { project: "a", source: { path: "a" } } };
  const object = { metadata: { name: "set", namespace: "argocd" }, spec: { generators, template, ...spec } };
  const made = expandApplicationSet({ object, at }, tree, (url) => (url === "here" ? tree.root : undefined));
  return {
    ...made,
    names: made.applications.map((one) => stringAt(one.object, "metadata", "name")),
    faults: made.findings.map(({ rule, at: { path }, suggestion }) =>
      [rule, formatPath(path), suggestion ?? []].flat().join(" "),
    ),
  };
}

describe("generators", () => {
  const files = git({ files: [{ path: "clusters/*/config.json" }] });
  test.each<[string, string, JsonObject[], JsonObject, string[]]>([
    ["list", "{{a}}-{{ values.b }}", [list({ a: "x", values: { b: "y" } })], {}, ["x-y"]],
    ["folders", "{{path[0]}}-{{path.basenameNormalized}}", [folders("apps/*")], {}, ["apps-web-1", "apps-db"]],
    [
      "exclusions",
      "{{.path.basename}}",
      [git({ directories: [{ path: "apps/*" }, { path: "*/W*", exclude: true }] })],
      GO,
      ["db"],
    ],
    ["files, at any depth", "{{cluster.name}}-{{path.basename}}", [files], {}, ["eu-prod", "us-us"]],
    [
      "values",
      "{{.values.a}}",
      [git({ directories: [{ path: "apps/db" }], values: { a: "{{.p.path.path}}" }, pathParamPrefix: "p" })],
      GO,
      ["apps/db"],
    ],
    [
      "matrix",
      "{{top}}-{{path.basename}}",
      [{ matrix: { generators: [list({ top: "clusters" }), folders("{{top}}/*")] } }],
      {},
      ["clusters-eu", "clusters-us"],
    ],
    [
      "a list from a file",
      "{{.cluster.name}}-{{.app}}",
      [{ matrix: { generators: [files, { list: { elementsYaml: "{{ toJson .apps }}" } }] } }],
      GO,
      ["eu-a", "eu-b"],
    ],
    [
      "merge",
      "{{a}}{{b}}",
      [
        {
          merge: {
            mergeKeys: ["a"],
            generators: [list({ a: "1", b: "x" }, { a: "2", b: "x" }), list({ a: "2", b: "y" }, { a: "3" })],
          },
        },
      ],
      {},
      ["1x", "2y"],
    ],
    [
      "selector",
      "{{a}}",
      [
        {
          ...list({ a: "1" }, { a: "2" }),
          selector: { matchExpressions: [{ key: "a", operator: "NotIn", values: ["1"] }] },
        },
      ],
      {},
      ["2"],
    ],
    [
      "a generator's own template",
      "x",
      [{ list: { elements: [{ a: "1" }], template: { metadata: { name: "own-{{a}}" } } } }],
      {},
      ["own-1"],
    ],
  ])("%s", (_, name, generators, spec, names) => {
    expect(expand(name, generators, spec)).toMatchObject({ names, faults: [], isComplete: true });
  });

  test("what only the cluster or another repository knows is an unknown value", () => {
    const matrix = { matrix: { generators: [{ clusters: {} }, list({ a: "x" })] } };
    const elsewhere = { git: { repoURL: "other", directories: [{ path: "apps/*" }] } };
    const names = [unknownValue("x-{{name}}"), unknownValue("{{a}}-{{name}}")];
    expect(expand("{{a}}-{{name}}", [matrix, elsewhere])).toMatchObject({ names, faults: [], isComplete: false });
  });
});

describe("templatePatch", () => {
  const templatePatch =
    "spec:\n  project: b\n{{- if .auto }}\n  syncPolicy: {automated: {prune: {{ .auto }}}}\n{{- end }}";
  const specOf = (generator: JsonObject) =>
    expand("a", [generator], { ...GO, templatePatch }).applications[0]?.object.spec;

  test("changes all but the project", () => {
    expect(specOf(list({ auto: true }))).toEqual({
      project: "a",
      source: { path: "a" },
      syncPolicy: { automated: { prune: true } },
    });
  });

  test("leaves unknown what an undecided branch names", () => {
    expect(specOf({ clusters: {} })).toEqual({
      project: "a",
      source: { path: "a" },
      syncPolicy: expect.toSatisfy(isUnknown),
    });
  });
});

describe("faults", () => {
  const NAME = "invalid-application-set spec.template.metadata.name";
  const FIRST = "invalid-application-set spec.generators[0]";
  const PATTERN = "pattern-matches-nothing spec.generators[0].git.directories[0].path";
  test.each<[string, string, JsonObject, JsonObject, string]>([
    ["a misspelled parameter", "{{clustr}}", list({ cluster: "a" }), {}, `${NAME} cluster`],
    ["a dot without goTemplate", "{{.a}}", list({ a: "a" }), {}, NAME],
    ["no dot with it", "{{a}}", list({ a: "a" }), GO, NAME],
    ["a missing key", "{{.path.basenme}}", folders("apps/db"), GO, `${NAME} basename`],
    ["one name twice", "a", folders("apps/*"), {}, NAME],
    ["a number in a plain list", "a", list({ a: 1 }), {}, `${FIRST}.list.elements[0].a`],
    ["a matrix of one", "a", { matrix: { generators: [list({})] } }, {}, `${FIRST}.matrix.generators`],
    [
      "two paths in a matrix",
      "a",
      { matrix: { generators: [folders("apps/db"), folders("clusters/eu")] } },
      {},
      `${FIRST}.matrix`,
    ],
    ["a file with no parameters", "a", git({ files: [{ path: "broken.yaml" }] }), {}, `${FIRST}.git`],
    [
      "a patch that is no YAML",
      "a",
      list({ a: "[" }),
      { ...GO, templatePatch: "a: {{.a}}" },
      "invalid-application-set spec.templatePatch",
    ],
    ["a misspelled folder", "a", folders("clustres/*"), {}, `${PATTERN} clusters/*`],
    ["a leading dot", "a", folders("./apps/*"), {}, `${PATTERN} apps/*`],
  ])("%s", (_, name, generator, spec, fault) => {
    expect(expand(name, [generator], spec).faults).toEqual([fault]);
  });

  test("braces for Helm are none", () => {
    const template = { metadata: { name: "a" }, spec: { source: { helm: { values: "a: '{{ .Release.Name }}'" } } } };
    expect(expand("a", [list({ a: "a" })], { template }).faults).toEqual([]);
  });
});

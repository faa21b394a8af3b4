import { expect, test } from "vitest";
import { stringify } from "../../src/base/json.ts";
import { unpackChart } from "../../src/charts/archive.ts";
import { PRINTED } from "../../src/charts/crd-templates.ts";
import { crdsOfChart, isSupplied } from "../../src/charts/crds.ts";
import { readHelmignore } from "../../src/charts/helmignore.ts";
import { unknownValue } from "../../src/model/unknown.ts";
import { archive, chartFile } from "../schemas/support.ts";

const CRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.shop.example
  labels:
    {{- include "labels" . | nindent 4 }}
  {{- with .Values.annotations }}
  annotations: {{ toYaml . | nindent 4 }}
  {{- end }}
spec:
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          description: Takes {{ "{{" }} .name }}
          type: object
`;
const crdsOf = (files: Record<string, string>) =>
  crdsOfChart(
    new Map(
      Object.entries({ "Chart.yaml": chartFile("web"), ...files }).map(([name, text]) => [name, Buffer.from(text)]),
    ),
  );
const under = (condition: string, text = CRD) => `{{- if ${condition} }}\n${text}{{- end }}\n`;

test("a templated CRD is read without its metadata", () => {
  expect(crdsOf({ "templates/a.yaml": under(".Values.on") }).map(({ crd }) => crd)).toEqual([
    {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      spec: {
        versions: [{ name: "v1", schema: { openAPIV3Schema: { description: "Takes {{ .name }}", type: "object" } } }],
      },
    },
  ]);
});

test.each([
  "          maxProperties: {{ .Values.most }}\n",
  "          {{- if .Values.strict }}\n          required: [spec]\n          {{- end }}\n",
  '          {{- include "more" . | nindent 10 }}\n',
])("a schema with %j is marked as not known", (line) => {
  expect(stringify(crdsOf({ "templates/a.yaml": CRD + line }))).toContain(PRINTED);
});

test.each([
  [".Values.a", {}, true],
  [".Values.a", { a: false }, false],
  [".Values.a", { a: unknownValue() }, undefined],
  [".Values.b.on", {}, false],
  ["or .Values.c .Values.b.on", { b: { on: true } }, true],
  ["and .Values.a (or .Values.c .Values.b.on)", {}, false],
  ["not .Values.c", {}, undefined],
])("`if %s` with %j installs it: %s", (condition, values, expected) => {
  const [found] = crdsOf({ "values.yaml": "a: true\n", "templates/a.yaml": under(condition) });
  expect(isSupplied(found!.supply, values)).toBe(expected);
});

test("a subchart's CRDs go by its condition and its alias", () => {
  const [found] = crdsOf({
    "Chart.yaml": `${chartFile("web")}dependencies: [{ name: db, alias: store, condition: store.enabled }]\n`,
    "charts/db/Chart.yaml": chartFile("db"),
    "charts/db/values.yaml": "crds: true\n",
    "charts/db/templates/a.yaml": under(".Values.crds"),
  });
  const values = [{}, { store: { enabled: false } }, { store: { crds: false } }, { db: { crds: false } }] as const;
  expect(values.map((given) => isSupplied(found!.supply, given))).toEqual([true, false, false, true]);
});

test("the limit on an archive counts its subcharts too", () => {
  const inner = archive({ "db/Chart.yaml": chartFile("db"), "db/large": "a".repeat(50_000) });
  const outer = archive({
    "web/Chart.yaml": chartFile("web"),
    "web/charts/a.tgz": inner,
    "web/charts/b.tgz": inner,
    "web/../x": "",
  });
  expect([...unpackChart(outer, "it").keys()]).toEqual([
    "Chart.yaml",
    "charts/a/Chart.yaml",
    "charts/a/large",
    "charts/b/Chart.yaml",
    "charts/b/large",
  ]);
  expect(() => unpackChart(outer, "it", { bytes: 80_000 })).toThrow("more than the limit");
});

test.each([
  ["*.bak", "templates/a.bak", false, true],
  ["/a.yaml", "templates/a.yaml", false, false],
  ["templates/*.yaml", "templates/deep/a.yaml", false, false],
  ["old/", "templates/old", true, true],
  ["old/", "templates/old", false, false],
  ["[a-c].yaml", "crds/b.yaml", false, true],
  ["!a.yaml", "templates/b.yaml", false, true],
  ["", "templates/.hidden.yaml", false, true],
])(".helmignore with %j, for %s (a folder: %s), says %s", (text, path, isFolder, isIgnored) => {
  expect(readHelmignore(text)(path, isFolder)).toBe(isIgnored);
});

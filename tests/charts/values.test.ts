import { describe, expect, test } from "vitest";
import { formatPath, type Json, type JsonObject } from "../../src/base/json.ts";
import { loadChart } from "../../src/charts/chart.ts";
import { coalesce } from "../../src/charts/coalesce.ts";
import { hintFor } from "../../src/charts/hints.ts";
import { mergeValues, UNKNOWN_VALUES } from "../../src/charts/merge.ts";
import { parameterPath, parameterValue } from "../../src/charts/parameters.ts";
import { checkSchema } from "../../src/charts/schema.ts";
import { unknownValue } from "../../src/model/unknown.ts";
import { analysed, metadata } from "./analysed.ts";
import { SCHEMA_CASES } from "./schema-cases.ts";

const faults = (schema: Json, values: JsonObject) =>
  checkSchema(schema, values).faults.map(({ type, path }) => `${type} ${formatPath(path)}`);

test("a Chart.yaml and a values.yaml that were saved as UTF-16 are read", () => {
  const saved = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
  const files = new Map([
    ["Chart.yaml", saved(metadata("web"))],
    ["values.yaml", saved("replicas: 2\r\n")],
  ]);
  expect(loadChart(files)).toMatchObject({ name: "web", defaults: { replicas: 2 } });
});

describe("values.schema.json", () => {
  test.each(SCHEMA_CASES)("%j on %j", (schema, values, ...expected) => {
    expect(faults(schema, values)).toEqual(expected);
  });

  test("faults nothing that an unknown value could mend", () => {
    const schema = { required: ["token"], properties: { a: { type: "integer" }, b: { type: "integer" } } };
    expect(faults(schema, mergeValues(UNKNOWN_VALUES, { a: unknownValue("${A}"), b: "x" }))).toEqual(["wrong-type b"]);
  });

  test("says so when it refers to another, or cannot be used", () => {
    const schema = { properties: { a: { not: { $ref: "https://example.com/a.json" } }, b: { type: "string" } } };
    expect(checkSchema(schema, { a: 1, b: 1 })).toMatchObject({
      faults: [{ path: ["b"] }],
      gap: "refers to another schema, which was not read",
    });
    expect(checkSchema({ $ref: "#" }, {}).gap).toMatch(/^cannot be used/);
    expect(checkSchema("", {}).gap).toMatch(/^cannot be used/);
  });
});

describe("a release's values and its chart's", () => {
  const dependencies = [
    {
      name: "db",
      alias: "store",
      condition: "store.on,on",
      tags: ["data"],
      "import-values": [{ child: "port", parent: "dbPort" }],
    },
  ];
  const { chart } = analysed({
    "Chart.yaml": metadata("web", { dependencies }),
    "values.yaml": "limits: {cpu: 1, memory: 2}\nlist: [1, 2]\nglobal: {zone: a}\nstore: {size: 2}",
    "charts/db/Chart.yaml": metadata("db"),
    "charts/db/values.yaml": "size: 1\nuser: root\nport: {number: 5432}\nglobal: {zone: b, tier: c}",
  });

  test("are merged, and a null takes a default away", () => {
    expect(coalesce(chart, { limits: { cpu: null }, list: [3], store: { user: null } }).values).toEqual({
      limits: { memory: 2 },
      list: [3],
      global: { zone: "a" },
      dbPort: { number: 5432 },
      store: { size: 2, port: { number: 5432 }, global: { zone: "a", tier: "c" } },
    });
  });

  test.each<[JsonObject, boolean | undefined]>([
    [{}, true],
    [{ on: false }, false],
    [{ on: false, store: { on: true } }, true],
    [{ store: { on: "false" } }, true],
    [{ tags: { data: false } }, false],
    [{ tags: { data: false }, on: true }, true],
    [UNKNOWN_VALUES, undefined],
  ])("with %j the subchart is on: %s", (values, isOn) => {
    const [, subchart] = coalesce(chart, values).installed;
    expect(subchart?.isUnsure ? undefined : subchart !== undefined).toBe(isOn);
  });
});

test("a parameter is read as --set reads it", () => {
  expect(["a.b", "a\\.b[1].c", "a..b", "a[x]"].map(parameterPath)).toEqual([
    ["a", "b"],
    ["a.b", 1, "c"],
    undefined,
    undefined,
  ]);
  const values = ["2", "02", "1.5", "TRUE", "null", "{a,3}", "a,b"];
  expect(values.map((text) => parameterValue(text, false))).toEqual([2, "02", "1.5", true, null, ["a", 3], "a,b"]);
  expect(parameterValue("2", true)).toBe("2");
});

test.each<[JsonObject, string[], object | undefined]>([
  [{ replicaCuont: 1 }, ["replicaCuont"], { type: "slip", key: "replicaCount" }],
  [{ replicas: 1 }, ["replicas"], { type: "wording", key: "replicaCount" }],
  [{ tag: 1 }, ["tag"], { type: "home", path: ["image"] }],
  [{ image: { replicaCount: 1 } }, ["image", "replicaCount"], { type: "home", path: [] }],
  [{ web: { replicaCount: 1 } }, ["web"], { type: "wrapper" }],
  [{ image: { udp: { 53: "dns" } } }, ["image", "udp", "53"], { type: "home", path: [], of: ["image", "udp"] }],
  [{ enabled: true }, ["enabled"], undefined],
  [{ colour: 1 }, ["colour"], undefined],
])("the hint for %j", (values, path, hint) => {
  const analysis = analysed({
    "templates/a.yaml":
      "{{ .Values.replicaCount }}{{ .Values.image.tag }}{{ .Values.ingress.enabled }}{{ .Values.ingress.replicas }}{{ toYaml .Values.udp }}{{ .Values.image.udp.on }}",
  });
  expect(hintFor(analysis, path, values)).toEqual(hint);
});

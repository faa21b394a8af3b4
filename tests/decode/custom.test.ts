import { describe, expect, test } from "vitest";
import type { Json, JsonObject } from "../../src/base/json.ts";
import { checkValue } from "../../src/decode/value.ts";
import { unknownValue } from "../../src/model/unknown.ts";
import { brief, crdOf, decode, decodeSpec, fields, kindsOf, versionOf, widget } from "./decoding.ts";
import { FORMAT_SAMPLES } from "./format-samples.ts";

const string = { type: "string" };
const integer = { type: "integer" };
const PRESERVE = { "x-kubernetes-preserve-unknown-fields": true };
const UNKNOWN = unknownValue("${X}");
const list = (items: Json, more: JsonObject = {}) => ({ type: "array", items, ...more });
const either = fields({ a: string, b: string }, { oneOf: [{ required: ["a"] }, { required: ["b"] }] });
const ports = list(fields({ port: integer, protocol: { ...string, default: "TCP" } }), {
  "x-kubernetes-list-type": "map",
  "x-kubernetes-list-map-keys": ["port", "protocol"],
});
const embedded = { type: "object", "x-kubernetes-embedded-resource": true, ...PRESERVE };

test.each<[string, Json, Json, Json]>([
  ["a bare object keeps no key", { type: "object" }, { a: 1 }, {}],
  [
    "`additionalProperties: true` keeps one level",
    { additionalProperties: true },
    { a: 1, b: { c: 1 } },
    { a: 1, b: {} },
  ],
  [
    "pruning resumes at a named property",
    fields({ a: fields({}) }, PRESERVE),
    { a: { x: 1 }, b: { x: 1 } },
    { a: {}, b: { x: 1 } },
  ],
  ["preserving passes through a list", list({ type: "object" }, PRESERVE), [{ x: 1 }], [{ x: 1 }]],
  [
    "a null is dropped unless nullable",
    fields({ a: string, b: { ...string, nullable: true } }),
    { a: null, b: null },
    { b: null },
  ],
  ["a default replaces a null", list({ ...string, default: "x" }), [null], ["x"]],
  [
    "a default gets defaults",
    fields({ a: fields({ b: { ...integer, default: 1 } }, { default: {} }) }),
    {},
    { a: { b: 1 } },
  ],
])("%s", (_name, schema, spec, stored) => {
  expect(decodeSpec(schema, spec).value?.spec).toEqual(stored);
});

test.each<[string, Json, Json, Json, string]>([
  ["type", integer, 2 ** 40, "1", "wrong-type spec"],
  ["null item", list(string), ["a"], [null], "wrong-type spec[0]"],
  ["required", fields({ a: string }, { required: ["a"] }), { a: "" }, { a: null }, "missing-field spec.a"],
  [
    "enum",
    fields({ a: { ...string, nullable: true, enum: ["x", null] } }),
    { a: "x" },
    { a: null },
    "invalid-value spec.a",
  ],
  ["exclusive bound", { ...integer, maximum: 2, exclusiveMaximum: true }, 1, 2, "invalid-value spec"],
  ["multipleOf", { type: "number", multipleOf: 0.01 }, 19.99, 0.015, "invalid-value spec"],
  ["length in code points", { ...string, maxLength: 1 }, "😀", "ab", "invalid-value spec"],
  ["pattern", { ...string, pattern: "(?i)^[[:alpha:]]+\\z" }, "Ab", "a1", "invalid-value spec"],
  ["minItems", list(string, { minItems: 1 }), ["a"], [], "invalid-value spec"],
  ["no key allowed", { type: "object", additionalProperties: false }, {}, { a: 1 }, "unknown-field spec.a"],
  ["oneOf with none", either, { a: "" }, {}, "missing-field spec"],
  ["oneOf with two", either, { b: "" }, { a: "", b: "" }, "invalid-value spec"],
  ["not", { ...string, not: { enum: ["root"] } }, "ada", "root", "invalid-value spec"],
  [
    "set",
    list(PRESERVE, { "x-kubernetes-list-type": "set" }),
    [1, "1"],
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ],
    "duplicate-item spec[1]",
  ],
  [
    "map key by default",
    ports,
    [{ port: 1 }, { port: 1, protocol: "UDP" }],
    [{ port: 1 }, { port: 1, protocol: "TCP" }],
    "duplicate-item spec[1].port",
  ],
  ["embedded kind", embedded, { apiVersion: "v1", kind: "A" }, { apiVersion: "v1" }, "missing-field spec.kind"],
  [
    "embedded metadata",
    embedded,
    { apiVersion: "v1", kind: "A", metadata: { name: "Any_Name" } },
    { apiVersion: "v1", kind: "A", metadata: { labels: { a: "-" } } },
    "invalid-value spec.metadata.labels.a",
  ],
])("%s", (_name, schema, good, bad, finding) => {
  expect(brief(decodeSpec(schema, good))).toEqual([]);
  expect(brief(decodeSpec(schema, bad))).toEqual([`rejected ${finding}`]);
});

test.each(Object.entries(FORMAT_SAMPLES))("format %s", (format, { good, bad }) => {
  expect([...good, ...bad].filter((text) => decodeSpec({ ...string, format }, text).findings.length === 0)).toEqual(
    good,
  );
});

test("a list passes for a string with a format, unless an enum stops it", () => {
  expect(brief(decodeSpec({ ...string, format: "date" }, []))).toEqual(["breaks wrong-type spec"]);
  expect(brief(decodeSpec({ ...string, format: "date", enum: ["a"] }, []))).toEqual(["rejected wrong-type spec"]);
});

test.each<[string, Json, Json]>([
  ["oneOf", either, { a: "", b: UNKNOWN }],
  ["not", fields({ a: string }, { not: { properties: { a: { enum: ["x"] } } } }), { a: UNKNOWN }],
  ["enum", list(string, { enum: [["a"]] }), [UNKNOWN]],
  ["list keys", ports, [{ port: UNKNOWN }, { port: UNKNOWN }]],
  ["counts", list(string, { minItems: 3 }), [UNKNOWN]],
  ["required", fields({ a: string }, { required: ["a"] }), { [UNKNOWN]: 1 }],
])("an unknown value decides nothing: %s", (_name, schema, spec) => {
  expect(brief(decodeSpec(schema, spec))).toEqual([]);
});

describe("CEL", () => {
  const rules = { "x-kubernetes-validations": [{ rule: "self.a > 1" }] };
  const schema = fields({ a: { ...integer, default: 0 }, b: { ...string, enum: ["x"], pattern: "y" } }, rules);

  test("sees the defaults", () => {
    expect(decodeSpec(schema, {}).findings.map(({ outcome }) => outcome)).toEqual(["rejected"]);
  });

  test("runs after a failed pattern, and not after a failed enum", () => {
    const paths = (b: string) => new Set(decodeSpec(schema, { b }).findings.map(({ at }) => at.path.join(".")));
    expect(paths("x").size).toBe(2);
    expect(paths("y")).toEqual(new Set(["spec.b"]));
  });
});

describe("subresources and versions", () => {
  const openAPIV3Schema = fields({ spec: fields({ n: integer }), status: fields({ ready: integer }) });
  const subresources = { status: {}, scale: { specReplicasPath: ".spec.n", statusReplicasPath: ".status.ready" } };
  const kinds = kindsOf(crdOf([versionOf(null, { schema: { openAPIV3Schema }, subresources })]));

  test("status is discarded unread, except for its unknown keys", () => {
    const decoded = decode(widget({}, { status: { ready: "no", extra: 1 } }), { kinds });
    expect(brief(decoded)).toEqual(["dropped unknown-field status.extra"]);
    expect(decoded.value).not.toHaveProperty("status");
  });

  test("server-side apply refuses a null, and a status of the wrong type", () => {
    const decoded = decode(widget({ n: null }, { status: "" }), { kinds, applier: "kubectl-server-side" });
    expect(brief(decoded)).toEqual(["rejected wrong-type spec.n", "rejected wrong-type status"]);
  });

  test("scaled replicas must not be negative", () => {
    expect(brief(decode(widget({ n: -1 }), { kinds }))).toEqual(["rejected invalid-value spec.n"]);
  });

  test("what the storage version lacks is lost, unless a webhook converts it", () => {
    const newer = versionOf(fields({ a: string, b: { ...string, default: "x" } }), { storage: false });
    const crd = crdOf([newer, versionOf(fields({}), { name: "v1beta1" })]);
    const converted = { ...crd, spec: { ...(crd.spec as JsonObject), conversion: { strategy: "Webhook" } } };
    expect(brief(decode(widget({ a: "" }), { kinds: kindsOf(crd) }))).toEqual(["dropped silent-loss spec.a"]);
    expect(brief(decode(widget({ a: "" }), { kinds: kindsOf(converted) }))).toEqual([]);
  });
});

test.each([
  ["a near spelling", { intervall: "1m" }, ["error"]],
  ["a wrong type", { size: "1" }, ["error"]],
  ["a broken pattern", { interval: "soon" }, ["error"]],
  ["a misplaced field", { attempts: 3 }, ["error"]],
  ["a misspelled choice", { mode: "Strcit" }, ["error"]],
  ["a failed CEL rule", { target: {} }, ["error"]],
  ["a field that may be new", { brandNew: 1 }, ["warning"]],
  ["a choice that may be new", { mode: "Adaptive" }, ["warning"]],
  ["a missing field", { retry: {} }, ["warning"]],
  ["a CEL rule that a new field may satisfy", { target: { selector: "a" } }, ["warning", "warning"]],
])("on a catalog's word, %s is weighed by what a lag can excuse, and never fixed", (_what, spec, severities) => {
  const schema = fields({
    interval: { ...string, pattern: "^\\d+m$" },
    size: integer,
    mode: { ...string, enum: ["Strict", "Loose"] },
    retry: fields({ attempts: integer }, { required: ["attempts"] }),
    target: fields({ name: string }, { "x-kubernetes-validations": [{ rule: "has(self.name)" }] }),
  });
  const { findings } = decode(widget(spec), { kinds: kindsOf(crdOf([versionOf(schema)]), "catalog") });
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
  expect(findings.filter(({ fix, schema: label }) => fix || label !== "widget.yaml")).toEqual([]);
});

test("a broken CRD gives no schema, and a broken keyword is left out", () => {
  for (const crd of [{}, { spec: [] }, crdOf([{ name: "v1" }])]) expect(kindsOf(crd)).toEqual([]);
  const broken = fields({ a: null, b: { required: true, enum: "x", items: [], oneOf: {} } }, { maxProperties: "1" });
  expect(brief(decodeSpec(broken, { a: { x: 1 }, b: {} }))).toEqual([]);
});

test("a CRD's default is checked without the defaults beneath it", () => {
  const schema = { type: "object", required: ["a"], properties: { a: { ...string, default: "x" } } };
  expect(checkValue({ b: 1 }, schema)).toEqual({
    pruned: [["b"]],
    faults: [{ path: ["a"], message: "`a` is required" }],
  });
});

describe("corners of the server's validation", () => {
  const intOrString = { "x-kubernetes-int-or-string": true };
  const resource = { apiVersion: "v1", kind: "Pod" };
  const named = fields({ name: { ...string, default: "a" } }, { required: ["name"] });
  const owned = (owner: JsonObject) => ({
    ...resource,
    metadata: { ownerReferences: [{ ...resource, name: "a", uid: "b", ...owner }] },
  });

  test.each<[string, Json, Json, string[]]>([
    ["int-or-string overrides `type: string`", { ...string, ...intOrString }, 1, []],
    ["int-or-string overrides `type: integer`", { ...integer, ...intOrString }, "50%", []],
    ["two groups may share a name", { ...string, pattern: "^(?P<n>a)(?P<n>b)$" }, "ba", ["spec"]],
    ["nothing is a multiple of 0", { ...integer, multipleOf: 0 }, 0, ["spec"]],
    [
      "a branch may forbid all keys",
      fields({ a: string }, { allOf: [{ additionalProperties: false }] }),
      { a: "x" },
      ["spec"],
    ],
    ["embedded metadata gets defaults", fields({ metadata: named }, embedded), { ...resource, metadata: {} }, []],
    [
      "embedded null metadata is empty",
      { ...embedded, "x-kubernetes-validations": [{ rule: "has(self.metadata)" }] },
      { ...resource, metadata: null },
      [],
    ],
    ["an Event owns nothing", embedded, owned({ kind: "Event" }), ["spec.metadata.ownerReferences[0].kind"]],
    [
      "an owner has one version",
      embedded,
      owned({ apiVersion: "a/b/c" }),
      ["spec.metadata.ownerReferences[0].apiVersion"],
    ],
  ])("%s", (_name, schema, spec, paths) => {
    expect(brief(decodeSpec(schema, spec))).toEqual(paths.map((path) => `rejected invalid-value ${path}`));
  });

  test("a default does not replace an embedded `kind` that is null", () => {
    const schema = fields({ kind: { ...string, default: "Pod" } }, embedded);
    expect(brief(decodeSpec(schema, { ...resource, kind: null }))).toEqual(["rejected missing-field spec.kind"]);
  });

  test("a warning on a catalog's word says how to make sure", () => {
    const kinds = kindsOf(crdOf([versionOf(fields({ a: string }))]), "catalog");
    expect(decode(widget({ other: 1 }), { kinds }).findings).toMatchObject([
      { severity: "warning", help: expect.stringContaining("kubevet schemas add") },
    ]);
  });
});

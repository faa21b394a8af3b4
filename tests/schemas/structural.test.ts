import { expect, test } from "vitest";
import type { JsonObject } from "../../src/base/json.ts";
import { jsonSchemaFile, parseJsonSchema } from "../../src/schemas/kind-file.ts";
import { structuralSchema } from "../../src/schemas/structural.ts";

const PRESERVE = { "x-kubernetes-preserve-unknown-fields": true };
const RULES = { "x-kubernetes-validations": [{ rule: "true" }] };
const INT_OR_STRING = { "x-kubernetes-int-or-string": true };
const text = { type: "string" };

const convert = (schema: JsonObject) => structuralSchema(parseJsonSchema(JSON.stringify(schema))!);
const specOf = (spec: JsonObject, root = {}) =>
  convert({ type: "object", properties: { spec }, ...root })?.properties?.spec;
const object = (properties: JsonObject, more = {}) => ({ type: "object", properties, ...more });
const closed = (properties: JsonObject, more = {}) => object(properties, { additionalProperties: false, ...more });

test.each<[string, JsonObject, JsonObject]>([
  ["a closed object is pruned", closed({ a: text }, RULES), object({ a: text }, RULES)],
  ["an object that was closed by mistake stays open", closed({ a: text }, PRESERVE), object({ a: text }, PRESERVE)],
  ["an open object keeps its fields", object({ a: text }), object({ a: text }, PRESERVE)],
  ["a bare object may have lost its mark", { type: "object" }, { type: "object", ...PRESERVE }],
  ["a bare object beside other marks has not", { type: "object", ...RULES }, { type: "object", ...RULES }],
  ["no type allows anything", {}, PRESERVE],
  ["a map stays a map", { additionalProperties: text }, { type: "object", additionalProperties: text }],
  ["int-or-string as oneOf", { oneOf: [text, { type: "integer" }] }, INT_OR_STRING],
  ["int-or-string as a format", { ...text, format: "int-or-string" }, INT_OR_STRING],
  ["int-or-string as types", { type: ["integer", "string"] }, INT_OR_STRING],
  ["a null that the server drops", { type: ["string", "null"] }, { ...text, nullable: false }],
  ["a null that the CRD allows", { ...text, nullable: true }, { ...text, nullable: true }],
  [
    "a null that is required",
    closed({ a: { type: ["string", "null"] } }, { required: ["a"] }),
    object({ a: { ...text, nullable: true } }, { required: ["a"] }),
  ],
  [
    "a field called properties",
    closed({ properties: text, additionalProperties: false }),
    object({ properties: text }),
  ],
  [
    "a field called description",
    closed({ description: { ...text, description: "Words" } }),
    object({ description: text }),
  ],
  ["const", { ...text, const: "a" }, { ...text, enum: ["a"] }],
  [
    "a numeric exclusive bound",
    { type: "integer", exclusiveMinimum: 0 },
    { type: "integer", minimum: 0, exclusiveMinimum: true },
  ],
  [
    "a choice of fields",
    closed({ a: text }, { oneOf: [{ properties: { a: {} }, required: ["a"] }] }),
    object({ a: text }, { oneOf: [{ properties: { a: {} }, required: ["a"] }] }),
  ],
])("%s", (_name, written, structural) => {
  expect(specOf(written)).toEqual(structural);
});

test("references are followed, unless they loop or lead outside", () => {
  const definitions = { name: text, tree: closed({ child: { $ref: "#/definitions/tree" } }) };
  expect(specOf({ $ref: "#/definitions/name" }, { definitions })).toEqual(text);
  expect(specOf({ $ref: "#/definitions/tree" }, { definitions })).toBeUndefined();
  expect(specOf({ $ref: "other.json#/name" })).toBeUndefined();
});

test.each<JsonObject>([
  { type: "object", patternProperties: { "^a": text } },
  { type: ["string", "boolean"] },
  { type: "array", items: [text] },
  { type: "array", uniqueItems: true },
  { oneOf: [closed({ a: text }), closed({ b: text })] },
  object({ a: text }, { additionalProperties: text }),
  { ...text, required: true },
])("%j is left to Ajv", (spec) => {
  expect(specOf(spec)).toBeUndefined();
});

test("the root is pruned, and gains what every resource has", () => {
  const name = { ...text, maxLength: 9 };
  expect(convert({ properties: { metadata: closed({ name }), spec: closed({}) } })).toEqual(
    object({ apiVersion: text, kind: text, metadata: object({ name }), spec: object({}) }),
  );
});

test("prose, layout and the order of keys do not change what is stored", () => {
  const stored = jsonSchemaFile('{"type":"object","required":["a"]}');
  expect(jsonSchemaFile('{ "required": ["a"], "description": "Words", "type": "object" }')).toBe(stored);
  expect(jsonSchemaFile('{"type":"object","required":["b"]}')).not.toBe(stored);
});

test.each(["{}", "[]", '{"message":"Not Found"}'])("%s is no schema", (json) => {
  expect(jsonSchemaFile(json)).toBeUndefined();
});

import type { JsonObject } from "../../src/base/json.ts";

const DRAFT_4 = "http://json-schema.org/draft-04/schema#";
const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const of = (a: JsonObject, more: JsonObject = {}): JsonObject => ({ ...more, properties: { a } });
const beside = { $ref: "#/definitions/text", minLength: 3 };
const definitions = { text: { type: "string" } };
const either = {
  anyOf: [{ type: "string" }, { type: "object", properties: { name: {} }, additionalProperties: false }],
};

/** A schema, the values, and each fault. tests/system holds the real Helm to the same table. */
export const SCHEMA_CASES: readonly (readonly [JsonObject, JsonObject, ...string[]])[] = [
  [of({ type: "integer" }), { a: 2 }],
  [of({ type: "integer" }), { a: "2" }, "wrong-type a"],
  [of({ type: "integer" }), { a: 2.5 }, "wrong-type a"],
  [of({ required: ["b"] }), { a: {} }, "missing a.b"],
  [of({ required: ["b"] }), {}],
  [of({ enum: ["x"] }), { a: "y" }, "not-listed a"],
  [of({ additionalProperties: false }), { a: { b: 1 } }, "unknown-key a.b"],
  [of({ pattern: "^\\pL+\\z" }), { a: "é" }],
  [of({ pattern: "^\\pL+\\z" }), { a: "1" }, "other a"],
  [of(beside, { definitions }), { a: "x" }, "other a"],
  [of(beside, { definitions, $schema: DRAFT_7 }), { a: "x" }],
  [of(beside, { definitions, $schema: DRAFT_7 }), { a: 1 }, "wrong-type a"],
  [of({ format: "ipv4" }), { a: "x" }],
  [of({ format: "ipv4" }, { $schema: DRAFT_7 }), { a: "x" }, "other a"],
  [of({ minimum: 1, exclusiveMinimum: true }, { $schema: DRAFT_4 }), { a: 1 }, "other a"],
  [of({ items: { type: "string", nullable: true } }), { a: [null] }, "wrong-type a[0]"],
  [of({ prefixItems: [{ type: "string" }] }), { a: [1] }, "wrong-type a[0]"],
  [of({ prefixItems: [{ type: "string" }] }, { $schema: DRAFT_7 }), { a: [1] }],
  [of({ allOf: [{ properties: { b: {} } }], unevaluatedProperties: false }), { a: { b: 1, c: 1 } }, "unknown-key a.c"],
  [of(either), { a: { nmae: 1 } }, "unknown-key a.nmae"],
  [of(either), { a: 1 }, "wrong-type a"],
  [of({ oneOf: [{ type: "number" }, { type: "integer" }] }), { a: 1 }, "other a"],
  [JSON.parse('{"if": {"required": ["a"]}, "then": {"required": ["b"]}}'), { a: 1 }, "missing b"],
  [
    { $id: "https://example.com/a.json", $defs: definitions, properties: { a: { $ref: "a.json#/$defs/text" } } },
    { a: 1 },
    "wrong-type a",
  ],
];

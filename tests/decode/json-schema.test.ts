import fc from "fast-check";
import { expect, test } from "vitest";
import type { Json, JsonObject } from "../../src/base/json.ts";
import type { KindSchema } from "../../src/model/schema.ts";
import { unknownValue } from "../../src/model/unknown.ts";
import { brief, decode, decodeSpec, fields, widget } from "./decoding.ts";

function kindsWith(spec: Json, more: JsonObject = {}): KindSchema[] {
  const origin = { source: "schema-location", label: "widget.json" } as const;
  const jsonSchema = fields({ spec }, more);
  return [{ group: "example.com", version: "v1", kind: "Widget", origin, builtin: false, schema: {}, jsonSchema }];
}

const kinds = kindsWith(
  { $ref: "#/definitions/spec" },
  {
    $schema: "http://json-schema.org/draft-04/schema#",
    additionalProperties: false,
    definitions: {
      spec: fields(
        {
          id: { type: ["string", "null"], pattern: "(?i)^a" },
          "a/b": { type: "array", items: { enum: ["Fast", "Safe"] } },
          size: { nullable: true, minimum: 0, exclusiveMinimum: true },
          wait: { oneOf: [{ type: "integer" }, { type: "string", format: "duration" }] },
        },
        { additionalProperties: false, required: ["size"] },
      ),
    },
  },
);

test.each<[JsonObject, string[]]>([
  [{ size: 2n ** 60n, id: "Ab", wait: "1h", "a/b": null }, []],
  [{ size: unknownValue(), id: unknownValue(), wait: unknownValue() }, []],
  [{ sise: 1 }, ["rejected unknown-field spec.sise"]],
  [{ size: 0, extra: 1 }, ["dropped unknown-field spec.extra", "rejected invalid-value spec.size"]],
  [{ size: 1, id: 1 }, ["rejected wrong-type spec.id"]],
  [{ size: 1, "a/b": ["fast"] }, ["rejected invalid-value spec.a/b[0]"]],
  [{ size: 1, wait: "soon" }, ["rejected invalid-value spec.wait"]],
])("Ajv's errors become the usual findings: %#", (spec, findings) => {
  expect(brief(decode(widget(spec), { kinds }))).toEqual(findings);
});

test("a schema that cannot be compiled leaves the object unchecked", () => {
  const { findings } = decode(widget({}), { kinds: kindsWith({ $ref: "other.json" }) });
  expect(findings).toMatchObject([
    { rule: "no-schema", message: expect.stringContaining("widget.json cannot be used") },
  ]);
});

test("the walk and Ajv agree on the keywords that they share", () => {
  const small = fc.integer({ min: 0, max: 3 });
  const word = fc.constantFrom("", "a", "ab", "😀", "bbb");
  const keys = fc.subarray(["a", "b"], { minLength: 1 });
  const branches = fc.array(fc.record({ required: keys }), { minLength: 1, maxLength: 2 });
  const typed = (type: string, keywords: Record<string, fc.Arbitrary<unknown>>, requiredKeys: string[] = []) =>
    fc.record(keywords, { requiredKeys }).map((schema) => ({ type, ...schema }) as JsonObject);
  const { schema } = fc.letrec<{ schema: JsonObject }>((tie) => ({
    schema: fc.oneof(
      { maxDepth: 2 },
      typed("string", { minLength: small, maxLength: small, pattern: fc.constantFrom("^a", "b+$") }),
      typed("integer", { minimum: small, multipleOf: fc.constant(2), not: fc.constant({ enum: [2] }) }),
      typed("array", { items: tie("schema"), minItems: small, maxItems: small }, ["items"]),
      typed(
        "object",
        {
          properties: fc.record({ a: tie("schema"), b: tie("schema") }),
          required: keys,
          oneOf: branches,
          anyOf: branches,
        },
        ["properties"],
      ),
    ),
  }));
  const valueFor = ({ type, items, properties }: JsonObject): fc.Arbitrary<unknown> => {
    const { a, b } = (properties ?? {}) as Record<string, JsonObject>;
    if (a && b) return fc.record({ a: valueFor(a), b: valueFor(b) }, { requiredKeys: [] });
    if (items) return fc.array(valueFor(items as JsonObject), { maxLength: 3 });
    return fc.oneof(
      { weight: 9, arbitrary: type === "string" ? word : small },
      { weight: 1, arbitrary: fc.constant(1.5) },
    );
  };
  const cases = schema.chain((spec) =>
    fc.tuple(fc.constant(spec), fc.array(valueFor(spec), { minLength: 10, maxLength: 10 })),
  );
  const verdicts = new Set<boolean>();
  const agree = fc.property(cases, ([spec, values]) => {
    const byAjv = kindsWith(spec);
    for (const value of values as Json[]) {
      const passes = decodeSpec(spec, value).findings.length === 0;
      verdicts.add(passes);
      expect(decode(widget(value), { kinds: byAjv }).findings.length === 0).toBe(passes);
    }
  });
  fc.assert(agree, { seed: 34, numRuns: 100 });
  expect(verdicts.size).toBe(2);
});

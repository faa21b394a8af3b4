import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTemplate } from "../../src/template/parse.ts";
import { nodesIn, operandsIn } from "../../src/template/walk.ts";
import { ACCEPTED_TEMPLATES, REFUSED_TEMPLATES } from "./parse-cases.ts";

const functions = new Set<string>();
const nodesOf = (text: string, delimiters?: [string, string]) => [
  ...nodesIn(parseTemplate(text, { delimiters }).template?.nodes ?? []),
];

test.each(REFUSED_TEMPLATES)("%j is refused", (text, message) => {
  expect(parseTemplate(text, { functions }).fault?.message).toBe(message);
});

test.each(ACCEPTED_TEMPLATES)("%j is accepted", (text) => {
  expect(parseTemplate(text, { functions }).fault).toBeUndefined();
});

test("trim markers take the space beside them, with any delimiters", () => {
  const texts = nodesOf("a \n[[- 1 -]]\n b {{ c }} [[ 2 ]] ", ["[[", "]]"]).flatMap((node) =>
    node.type === "text" ? node.text : [],
  );
  expect(texts).toEqual(["a", "b {{ c }} ", " "]);
});

test("constants have their values, and each operand its place", () => {
  const text = "{{ f 0x1F -017 1e3 \"a\\n\" 'a' $.b.c }}";
  const operands = nodesOf(text).flatMap((node) => (node.type === "action" ? [...operandsIn(node.pipeline)] : []));
  expect(operands.flatMap((operand) => ("value" in operand ? [operand.value] : []))).toEqual([
    31,
    -15,
    1000,
    "a\n",
    97,
  ]);
  expect(operands.flatMap(({ type, start, end }) => (type === "fields" ? text.slice(start, end) : []))).toEqual([
    "$.b.c",
  ]);
});

test("nesting has a limit", () => {
  for (const text of [
    "{{ if 1 }}".repeat(10_000),
    `{{ ${"(".repeat(10_000)}`,
    `{{ if 1 }}${"{{ else if 1 }}".repeat(10_000)}`,
  ])
    expect(parseTemplate(text).fault?.cause).toBe("too-deep");
});

test("any text gives a template, or a fault within the text", () => {
  const pieces = [
    ..."(){}|$.,'\"`\\-1é ",
    "{{",
    "}}",
    "{{- ",
    ":=",
    "if ",
    "else",
    "end",
    "range ",
    "define ",
    "/*",
    "*/",
  ];
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 20 }), (chosen) => {
    const text = `{{${chosen.join("")}`;
    expect(parseTemplate(text).fault?.end ?? 0).toBeLessThanOrEqual(text.length);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

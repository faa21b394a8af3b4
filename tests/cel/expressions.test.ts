import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Json } from "../../src/base/json.ts";
import { compileExpression } from "../../src/cel/expression.ts";
import { reviewRule } from "../../src/cel/review.ts";
import { celSyntaxFault } from "../../src/cel/syntax-check.ts";
import { verdictOf } from "../../src/cel/verdict.ts";
import { unknownValue } from "../../src/model/unknown.ts";
import { subject, table } from "./table.ts";

function resultOf(rule: string, minor = 34): string {
  if ("fault" in reviewRule({ rule }, "rule", subject.schema, { minor, isRoot: false, count: 1 })) return "refused";
  const verdict = verdictOf({ rule }, subject.value, subject.schema, { minor, account: { left: 1e7 } });
  if (verdict?.outcome !== "rejected") return verdict ? "unchecked" : "true";
  return verdict.message.includes(" fails, since ") ? "fails" : "false";
}

test("each rule has the result that the server gives", () => {
  expect(table.length).toBeGreaterThan(400);
  expect(table.map(({ rule }) => ({ rule, result: resultOf(rule) }))).toEqual(table);
});

test.each([
  ["sets.contains([1], [1])", 30, "refused"],
  ["isIP('::1')", 31, "refused"],
  ["self.namespace == 1", 32, "refused"],
  ["!format.uuid().validate('x').hasValue() || true", 32, "refused"],
  ["self.l.all(i, v, v > 0)", 33, "refused"],
  ["isSemver('1.0.0')", 34, "refused"],
  ["self.s.indexOf('o', 50) == -1", 32, "fails"],
  ["cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16')", 33, "false"],
])("%s holds from 1.%i", (rule, minor, before) => {
  expect([resultOf(rule, minor - 1), resultOf(rule, minor)]).toEqual([before, "true"]);
});

test("any mix of tokens gets a result, never an exception", () => {
  const pieces = fc.constantFrom(...table.map(({ rule }) => rule.match(/'[^']*'|\w+|[=!<>]=|&&|\|\||\S/g) ?? []));
  const spliced = fc.tuple(pieces, pieces, fc.nat(), fc.nat(), fc.nat(3)).map(([a, b, i, j, length]) => {
    const [at, from] = [i % a.length, j % b.length];
    return a.toSpliced(at, length, ...b.slice(from, from + length)).join(" ");
  });
  const hasResult = (rule: string) => /^(?:true|false|fails|refused|unchecked)$/.test(resultOf(rule));
  fc.assert(fc.property(spliced, hasResult), { seed: 1, numRuns: 3000 });
});

describe("untyped expressions", () => {
  const evaluate = (source: string, self: Json = null) => {
    const expression = compileExpression(source, { variables: ["self"], functions: ["twice"] });
    return "error" in expression ? expression : expression.evaluate({ self }, { twice: (value) => [value, value] });
  };
  const unknown = unknownValue("${X}");

  test("take and give JSON", () => {
    const source = "{'sum': self.a + 1, 'mixed': [self.b * 2.0, duration('1m'), twice('x')], 'null': has(self.c)}";
    const value = { sum: 2, mixed: [3, "60s", ["x", "x"]], null: false };
    expect(evaluate(source, { a: 1, b: 1.5, c: null })).toEqual({ value });
  });

  test("see only a map's own keys", () => {
    expect(evaluate("has(self.constructor) || has(self.__proto__)", {})).toEqual({ value: false });
    expect(evaluate("self.__proto__", JSON.parse('{"__proto__": 1}'))).toEqual({ value: 1 });
  });

  test("have the newest list functions", () => {
    const source = "[[3, 1], [3]].flatten().distinct().sort().reverse().slice(0, 1) + lists.range(3).sortBy(x, -x)";
    expect(evaluate(source)).toEqual({ value: [3, 2, 1, 0] });
  });

  test.each([
    ["other", "`other` is not defined"],
    ["self.size(1)", "has no method `size(int)`"],
    ["self.a", "it reads `a`, which is not set"],
  ])("name the fault in %s", (source, message) => {
    expect(evaluate(source, {})).toEqual({ error: expect.stringContaining(message) });
  });

  test.each<[string, Json, object]>([
    ["self.a == 1", { a: unknown }, { unknown: true }],
    ["has(self.a)", { a: unknown }, { unknown: true }],
    ["has(self.b)", { [unknown]: 1 }, { unknown: true }],
    ["size(self)", { a: unknown }, { unknown: true }],
    ["self.missing || self.a", { a: unknown }, { unknown: true }],
    ["self.a == 1 || self.b == 2", { a: unknown, b: 2 }, { value: true }],
    ["self.all(x, x > 0)", [unknown, 0], { value: false }],
    ["1 in self", [unknown, 1], { value: true }],
    ["2 in self", [unknown, 1], { unknown: true }],
    ["size(self)", [unknown], { value: 1 }],
  ])("rest %s on an unknown value only when they must", (source, self, result) => {
    expect(evaluate(source, self)).toEqual(result);
  });

  const nested = (step: string, times: number, start: string) => `[${start}]${`.map(x, ${step})`.repeat(times)}`;
  test.each([
    ["nested loops", "self.all(a, self.all(b, self.all(c, self.all(d, true))))"],
    ["loops that fail", "self.all(a, self.all(b, self.all(c, c.missing)))"],
    ["a doubling string", nested("x + x", 60, "'ab'")],
    ["a doubling list", nested("x + x", 60, "[1]")],
    ["a doubling tree", nested("dyn([x, x])", 60, "1")],
    ["a squaring string", nested("x.replace('', x)", 9, "'ab'")],
    ["a huge range", "lists.range(9000000000000)"],
    ["a long program", `${nested("x + x", 18, "'ab'")}[0].matches('[ab]{1000}c')`],
  ])("give up on %s", (_, source) => {
    expect(evaluate(source, Array(200).fill(1))).toEqual({
      unknown: true,
      cause: expect.stringContaining("costs too much"),
    });
  });

  test.each([
    ["(".repeat(5000), "nested too deeply"],
    [`${"!".repeat(90_000)}true`, "nested too deeply"],
    [`1${" + 1".repeat(20_000)}`, "nested too deeply"],
    [nested("{x: x}", 60, "1"), "types are too large"],
  ])("refuse what is too large to compile (%#)", (source, message) => {
    expect(evaluate(source)).toEqual({ error: expect.stringContaining(message) });
  });
});

test("the syntax check knows variables, macros and types", () => {
  expect(
    celSyntaxFault("object.spec.all(k, v, type(v) == string && sets.contains([k], []))", ["object"]),
  ).toBeUndefined();
  expect(celSyntaxFault("Object{spec: Object.spec{replicas: 1}}", ["object"])).toBeUndefined();
  expect(celSyntaxFault("object.l.all(x, x > 0) && x", ["object"])).toContain("`x` is not defined");
  expect(celSyntaxFault("object.a ==")).toBe("it ends too early");
  expect(celSyntaxFault("object.a and object.b")).toContain("at `and object.b`");
});

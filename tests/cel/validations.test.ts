import { expect, test } from "vitest";
import { formatPath, type Json } from "../../src/base/json.ts";
import { reviewRule } from "../../src/cel/review.ts";
import { checkValidations } from "../../src/cel/validations.ts";
import type { Schema, ValidationRule } from "../../src/model/schema.ts";
import { unknownValue } from "../../src/model/unknown.ts";

const counts: Schema = { type: "object", additionalProperties: { type: "integer" } };

function findings(spec: Json, schema: Schema, ...rules: ValidationRule[]): string[] {
  const root = { type: "object", properties: { spec: { ...schema, "x-kubernetes-validations": rules } } };
  const found = checkValidations({ spec }, root, { file: "a.yaml", document: 0 }, 34);
  return found.map(({ rule, at, message }) => `${rule} ${formatPath(at.path)}: ${message}`);
}

test.each<[Partial<ValidationRule>, string]>([
  [{}, "spec: the value is invalid: the rule `self.a < 1` is false"],
  [{ reason: "FieldValueForbidden" }, "spec: the value is forbidden: the rule `self.a < 1` is false"],
  [{ message: "too many", fieldPath: "['x.y']" }, 'spec["x.y"]: too many'],
  [{ message: "too many", messageExpression: "'%d is too many'.format([self.a])" }, "spec: 2 is too many"],
  [{ message: "too many", messageExpression: "string(self.b)" }, "spec: too many"],
  [{ message: "too many", messageExpression: "'two\\nlines'" }, "spec: too many"],
  [{ message: "too many", messageExpression: "' '" }, "spec: too many"],
])("a false rule with %j", (extra, text) => {
  expect(findings({ a: 2 }, counts, { rule: "self.a < 1", ...extra })).toEqual([`cel-rule ${text}`]);
});

test("a transition rule runs only with optionalOldSelf", () => {
  const rule = "oldSelf.hasValue() || self.a == 0";
  expect(findings({ a: 2 }, counts, { rule: "self.a == oldSelf.a && false" })).toEqual([]);
  expect(findings({ a: 2 }, counts, { rule, optionalOldSelf: true, message: "start at 0" })).toEqual([
    "cel-rule spec: start at 0",
  ]);
});

test("rules on null are skipped, and rules on items name the item", () => {
  const items = { type: "integer", nullable: true, "x-kubernetes-validations": [{ rule: "self > 0", message: "low" }] };
  expect(findings([1, null, 0], { type: "array", items })).toEqual(["cel-rule spec[2]: low"]);
});

test("the root's rules see its kind and name", () => {
  const schema = { type: "object", "x-kubernetes-validations": [{ rule: "self.metadata.name == self.kind" }] };
  const count = (name: string) =>
    checkValidations({ kind: "a", metadata: { name } }, schema, { file: "", document: 0 }, 34).length;
  expect([count("a"), count("b")]).toEqual([0, 1]);
});

test.each<[Json, string, string]>([
  [{ a: unknownValue() }, "self.a < 1", "not known yet"],
  [unknownValue(), "self.a < 1", "not known yet"],
  [{ a: 2 }, "self.a.later()", "does not compile"],
  [{ a: 2 }, "'%e'.format([1.0]) == ''", "cannot print"],
])("%j with %s is unchecked", (spec, rule, reason) => {
  expect(findings(spec, counts, { rule })).toEqual([expect.stringMatching(`^cel-unchecked spec: .*${reason}`)]);
});

test("an unknown value that only may not change needs no note", () => {
  expect(findings(unknownValue(), counts, { rule: "self == oldSelf" })).toEqual([]);
});

const integers: Schema = { type: "array", items: { type: "integer" } };

// kube-apiserver 1.34 takes the first two, and refuses the third.
test.each<[number, RegExp]>([
  [300, /^$/],
  [520, /^cel-unchecked .*costs too much to run/],
  [700, /^cel-rule .*passes the cost limit/],
])("a quadratic rule on %d items", (length, verdict) => {
  const items = Array.from({ length }, (_, index) => index + 1);
  expect(findings(items, integers, { rule: "self.all(x, self.exists_one(y, x == y))" }).join()).toMatch(verdict);
});

test("costly rules use up the object's budget", () => {
  const rules = Array.from({ length: 50 }, () => ({ rule: "self.all(a, self.all(b, self.all(c, true)))" }));
  const found = findings(Array(200).fill(1), integers, ...rules);
  expect(found).toHaveLength(7);
  expect(found[6]).toContain("not all were run");
});

// The costs are those that kube-apiserver 1.34 reports.
test.each<[string, number | undefined, number | undefined, number]>([
  ["self.all(x, x.matches('^a+$'))", 10, 63, 302],
  ["self.all(x, self.exists_one(y, x == y))", 64, 253, 434_562],
  ["self.all(x, x.contains('a'))", 20, undefined, 6_291_542],
  ["self.map(x, x + 'a').exists(y, y in self)", 10, 10, 353],
])("the estimate for %s", (rule, maxItems, maxLength, cost) => {
  const schema = { type: "array", maxItems, items: { type: "string", maxLength } };
  expect(reviewRule({ rule }, "rule", schema, { minor: 34, isRoot: false, count: 1 })).toEqual({
    value: { cost, isTransition: false },
  });
});

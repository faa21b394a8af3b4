import { describe, expect, test } from "vitest";
import type { Path } from "../../src/base/json.ts";
import type { Patch } from "../../src/model/finding.ts";
import { unknownValue } from "../../src/model/unknown.ts";
import { applyEdits, editsFor } from "../../src/yaml/edit.ts";
import { createLocator } from "../../src/yaml/locate.ts";

const object = { file: "a.yaml", document: 0 };

describe("locating", () => {
  const text =
    'base: &b\n  x: 1\nlist:\n- name: "a"\n  text: | # c\n    t\n- <<: *b\nnone:\non: [1, {k: v}]\n$KEY: z\n';

  test.each<[Path, "key" | "value" | undefined, number, string]>([
    [["list", 0, "name"], undefined, 4, '"a"'],
    [["list", 0, "name"], "key", 4, "name"],
    [["list", 0, "text"], undefined, 5, "|"],
    [["list"], undefined, 3, "list"],
    [["list", 0, "absent", "deeper"], undefined, 4, "name"],
    [["list", 1, "x"], undefined, 2, "1"],
    [["none"], "value", 8, "none"],
    [["true", 1, "k"], undefined, 9, "v"],
    [[unknownValue("$KEY")], undefined, 10, "z"],
  ])("%j %s", (path, part, line, written) => {
    const locator = createLocator(text);
    const span = locator.spanOf({ object, path, part });
    expect([span.line, locator.lineText(span.line).slice(span.column - 1, span.endColumn - 1)]).toEqual([
      line,
      written,
    ]);
  });

  test("finds an item of a List in a later document, whatever its size", () => {
    for (const size of [1, 1 << 20]) {
      const list = `a: 1\r\n---\r\nkind: List\r\nitems:\r\n${`  - blob: ${"x".repeat(size)}\r\n    k: v\r\n`.repeat(3)}`;
      const span = createLocator(list).spanOf({ object: { ...object, document: 1, item: 2 }, path: ["k"] });
      expect(span).toEqual({ line: 10, column: 8, endLine: 10, endColumn: 9 });
    }
  });
});

describe("editing", () => {
  const at = (...path: Path) => ({ object, path });
  const rename = (key: string, ...path: Path): Patch => ({ op: "rename", key, at: at(...path) });
  const set = (value: string | number, ...path: Path): Patch => ({ op: "set", value, at: at(...path) });
  const remove = (...path: Path): Patch => ({ op: "remove", at: at(...path) });

  test.each<[string, Patch, string | undefined]>([
    ["a:   1 # c\r\n", rename("b", "a"), "b:   1 # c\r\n"],
    ["'a': 1", rename("b", "a"), "'b': 1"],
    ["a: 1", rename("on", "a"), '"on": 1'],
    ["a: 1\nb: 2", rename("b", "a"), undefined],
    ["<<: {b: 1}\na: 1", rename("b", "a"), undefined],
    ["a: &x {b: 1}\nc: *x", rename("d", "c", "b"), undefined],
    ["a: &x {b: 1}\nc: *x", set(2, "a", "b"), undefined],
    ["a: &x 1", set(2, "a"), undefined],
    ["a: 0x10 # c", { op: "quote", at: at("a") }, 'a: "0x10" # c'],
    ["a: 'b'", set("it's", "a"), "a: 'it''s'"],
    ['a: "80"', set(80, "a"), "a: 80"],
    ['{"a": 1}', set("b", "a"), '{"a": "b"}'],
    ["a: # c\nb: 1", set("x", "a"), "a: x # c\nb: 1"],
    ["a: |\n  t\nb: 1", set("x", "a"), "a: x\nb: 1"],
    ["a:\n- t\nb: 1", set("x", "a"), "a: x\nb: 1"],
    ["a:\n  b: 1 # c\nd: 1", set(2, "a", "e"), "a:\n  b: 1 # c\n  e: 2\nd: 1"],
    ["a: { b: 1 }", set(2, "a", "e"), "a: { b: 1, e: 2 }"],
    ["a:\n  b: 1\n# c\nd: 1\n", remove("a"), "# c\nd: 1\n"],
    ["- a: 1\n  b: 2\n", remove(0, "a"), "- b: 2\n"],
    ["a:\n  b: 1\n", remove("a", "b"), "a:\n  {}\n"],
    ["a:\n- b\n- c\n", remove("a", 1), "a:\n- b\n"],
    ["a: [b, c]", remove("a", 0), "a: [c]"],
    ["a: {b: 1, c: 2}", remove("a", "c"), "a: {b: 1}"],
  ])("%j %j", (text, patch, result) => {
    const edits = editsFor(text, [patch]);
    expect(edits && applyEdits(text, edits)).toBe(result);
  });
});

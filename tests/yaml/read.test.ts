import { describe, expect, test } from "vitest";
import { decodeText, encodeText } from "../../src/yaml/encoding.ts";
import { readEntries } from "../../src/yaml/read.ts";

// Every expectation here is what kubectl 1.34 does with the same text.

const entries = (text: string) => [...readEntries(text)];
const values = (text: string) => entries(text).flatMap(({ value }) => (value === undefined ? [] : [value]));
const problems = (text: string) =>
  entries(text).flatMap((entry) =>
    entry.problems.map(
      ({ span, outcome, rule, message }) => `${span.line}:${span.column} ${outcome} ${rule}: ${message}`,
    ),
  );

describe("values", () => {
  test.each<[string, unknown]>([
    ["y", true],
    ["Off", false],
    ["oN", "oN"],
    ["~", null],
    ["", null],
    ["0123", 83],
    ["089", 89],
    ["0o17", 15],
    ["-0x1f", -31],
    ["0b11", 3],
    ["2024_01", 202401],
    ["1e3", 1000],
    ["1234e56", 1.234e59],
    ["123e4567", "123e4567"],
    [".5", 0.5],
    ["._5", "._5"],
    ["1:30", "1:30"],
    ["2024-05-01", "2024-05-01"],
    ["inf", "inf"],
    ["<<", "<<"],
    ["9223372036854775807", 9223372036854775807n],
    ["1e18", 1000000000000000000n],
    ["!Ref 123", "123"],
    ["! 12", "12"],
    ["!!int '12'", 12],
    ["!!binary aGk=", "hi"],
    ["!!set {b}", { b: null }],
    ["!a,b c", "c"],
    ["[\n1,\n2\n] # c", [1, 2]],
    ["'b\nc'", "b c"],
    ["[b\nc] # c", ["b c"]],
    ["'b'#c\n? z", "b"],
    ['"\\\'"', "'"],
    ["[-, b:] # c", ["-", "b:"]],
    ["\n|\n b", "b\n"],
    ["|+#c\n  b", "b\n"],
    ["|\r\n  b\r\n", "b\n"],
    ["|\n     \n  # c", ""],
    ["|+\n     \n  # c\nb: 1", "\n"],
    ["{?b: c}", { b: "c" }],
    ["[?b]", [{ b: null }]],
    ["\tb", "b"],
    ["b\n \t\n", "b"],
    ["[\n\tb]", ["b"]],
  ])("%j", (written, value) => {
    expect(values(`a: ${written}`)).toMatchObject([{ a: value }]);
  });

  test("keys are resolved like values", () => {
    const text = "on: 1\n0x194: 2\n1.10: 3\n'n': 4\n1000000.0: 5\nk: &k name\n*k: 6\n";
    expect(values(text)).toEqual([{ true: 1, 404: 2, 1.1: 3, n: 4, "1e+06": 5, k: "name", name: 6 }]);
  });

  test("`__proto__` and `constructor` are ordinary keys", () => {
    const [value] = values("__proto__: {a: 1}\nconstructor: 2\n");
    expect(Object.entries(value as object)).toEqual([
      ["__proto__", { a: 1 }],
      ["constructor", 2],
    ]);
    expect(problems("__proto__: 1\nconstructor: 2\n")).toEqual([]);
  });

  test("a merge overwrites what is before it, and its first source wins", () => {
    const text = "b:\n  x: 0\n  <<: [{x: 1, z: 1}, {x: 2, w: 2}]\n  z: 3\n";
    expect(values(text)).toEqual([{ b: { x: 1, w: 2, z: 3 } }]);
    expect(problems(text)).toEqual([expect.stringMatching(/^2:3 dropped silent-loss.*overwrite `x`/)]);
  });
});

describe("what kubectl refuses", () => {
  test.each([
    ["a:\n\tb: 1", "2:1", "tab"],
    ["a: 1\n\t\nb: 1", "2:1", "tab"],
    ["a:\n-\tb", "2:2", "tab"],
    ["a: |\n  \tb", "2:3", "tab"],
    ["a: [b\nc: d", "1:4", "`[` is not closed"],
    ['a: "b\nc: d', "1:4", "quote is not closed"],
    ['a: "b\nc: "d"', "1:4", "quote is not closed"],
    ["a: {{ .b }}", "1:4", "template"],
    ["a: {{ b }}-c", "1:4", "template"],
    ["{{- if .a }}\nb: 1", "1:1", "template"],
    ["a: b: c", "1:5", "cannot hold `: `"],
    ["a: &x b: c", "1:4", "key's line"],
    ["a: b\n  c: d", "2:3", "already has a value"],
    ["a:\n    b: 'c'\n  d: e", "3:3", "indentation"],
    ["a: 1\nb:c\nd: 1", "2:1", "`key: value`"],
    ["a: - b", "1:4", "list cannot start"],
    ["a: @b", "1:4", "start with"],
    ["```yaml\na: b\n```", "1:1", "Markdown"],
    ["a: b\n```", "2:1", "Markdown"],
    ['// exported\n{"a": 1}', "1:1", "comment"],
    ['{\n  "a": 1,\n  // b\n  "c": 2\n}', "3:3", "comment"],
    ["a:\xA0b\nc: d", "1:3", "no-break"],
    ["a: 1\nb:\xA0c\nd: 1", "2:3", "no-break"],
    ["a: *.b", "1:5", "alias"],
    ["a: *b", "1:4", "no anchor"],
    ["a: &b.c d", "1:6", "anchor's name"],
    ["a: &b [*b]", "1:8", "inside the value"],
    ['a: "\\d"', "1:6", "escape"],
    ['a: "\\/"', "1:5", "only in JSON"],
    ['a: "\\ud83d\\ude00"', "1:5", "surrogate"],
    ["a: [::1]", "1:5", "inside brackets"],
    ["a: [b?c]", "1:6", "inside brackets"],
    ["a: {b: ?c}", "1:8", "inside brackets"],
    ["a: |\n     \n  b", "3:3", "indentation"],
    ["a: .inf", "1:4", "infinity"],
    ["a: !!int b", "1:10", "!!int"],
    ["a: {<<: 1}", "1:9", "merges a map"],
    ["~: a", "1:1", "null"],
    ["[a]: b", "1:1", "list or a map"],
    [`${"k".repeat(1025)}: a`, "1:1", "1024"],
    ["a: 1 # \x1b", "1:8", "U+001B"],
    ["a: b\u2028c\nd: 1", "1:5", "separator"],
    ["%YAML 1.1\n---\na: 1", "1:1", "directives"],
    ["--- {a: 1}", "1:1", "separates documents"],
    ["a: 1\n----\nb: 1", "2:1", "separates documents"],
    ["a: 1\n\uFEFF---\nb: 1", "2:1", "byte order mark"],
    ["a: 1\n<<<<<<< HEAD\nb: 1", "2:1", "merge conflict"],
    ['{"a":1}{"a":2}\n---\n{"a":3}', "2:1", "JSON"],
    ["kind: List\nitems: 1", "2:1", "must be a list"],
    ["apiVersion: v1\nkind: List\nitems:\n- items: []", "4:3", "inside a List"],
    ["kind: Pod\nitems: []", "2:1", "as a List"],
  ])("%j", (text, place, words) => {
    const found = problems(text);
    expect(found).toEqual([expect.stringContaining(words)]);
    expect(found[0]).toMatch(`${place} rejected invalid-yaml`);
  });

  test("no message quotes a value", () => {
    for (const value of [
      "*hunter2",
      "!hunter^2 x",
      "!!int hunter2",
      '"hunter2',
      "hunter2: x",
      "[hunter2",
      "&hunter2.x",
    ]) {
      const found = entries(`password: ${value}\n`).flatMap((entry) => entry.problems);
      expect(found).toHaveLength(1);
      expect(JSON.stringify(found)).not.toContain("hunter");
    }
  });
});

describe("documents", () => {
  test("a broken one hides nothing, and empty ones give no entry", () => {
    const text = "---\n# none\n--- # next\na: [b\n---\nnull\n---\nc: 1\n";
    expect(entries(text).map(({ line, value }) => [line, value])).toEqual([
      [4, undefined],
      [8, { c: 1 }],
    ]);
  });

  test("a missing `---` is one finding", () => {
    const object = (name: string) => `apiVersion: v1\nkind: Pod\nmetadata: {name: ${name}}\n`;
    expect(problems(object("a") + object("b"))).toEqual([expect.stringMatching(/^4:1 dropped duplicate-key.*`---`/)]);
    expect(values(object("a") + object("b"))).toMatchObject([{ metadata: { name: "b" } }]);
  });

  test.each([
    ["a: 1\n...\nb: [\n", 3],
    [" a: 1\nb: 2\n", 2],
    ["{a: 1}\nb: 2\n", 2],
  ])("%j loses its end", (text, line) => {
    expect(values(text)).toEqual([{ a: 1 }]);
    expect(problems(text)).toEqual([expect.stringMatching(`^${line}:1 dropped silent-loss`)]);
  });

  test("JSON objects may follow each other, and keep their digits and their repeats", () => {
    const text = '{"a":"\\/"}\n{"b":9007199254740993}{"c":1,\n\t"c":2}';
    expect(values(text)).toEqual([{ a: "/" }, { b: 9007199254740993n }, { c: 2 }]);
    expect(problems(text)).toEqual([expect.stringMatching(/^3:2 dropped duplicate-key/)]);
  });

  test("a typed List lends its kind, and each item has its own problems", () => {
    const found = entries("apiVersion: v1\nkind: PodList\nitems:\n- {a: 1}\n- {kind: Node, b: 1, b: 2}\n");
    expect(found.map(({ value }) => value)).toEqual([
      { apiVersion: "v1", kind: "Pod", a: 1 },
      { kind: "Node", b: 2 },
    ]);
    expect(found[1]).toMatchObject({ item: 1, problems: [{ rule: "duplicate-key", path: ["b"] }] });
  });
});

describe("limits", () => {
  const bomb = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join("\n");

  test.each([
    ["brackets", `a: ${"[".repeat(100_000)}`, "200 levels"],
    ["JSON", `${'{"a":'.repeat(100_000)}1${"}".repeat(100_000)}`, "200 levels"],
    ["dashes", `${"- ".repeat(201)}a`, "200 levels"],
    [
      "depth by alias",
      `a: &a ${"[".repeat(150)}${"]".repeat(150)}\nb: ${"[".repeat(150)}*a${"]".repeat(150)}`,
      "200 levels",
    ],
    ["an alias bomb", `k0: &a0 [x]\n${bomb}`, "a million nodes"],
    ["size by alias", `a: &a ${"b".repeat(1 << 20)}\nc: [${"*a,".repeat(17)}]`, "16 MiB"],
    ["nodes", `a: [${"1,".repeat(1_100_000)}]`, "a million nodes"],
    ["size", `a: ${"b".repeat(17 << 20)}`, "16 MiB"],
  ])("%s", (_name, text, limit) => {
    expect(problems(text)).toEqual([expect.stringMatching(`unchecked limit-exceeded.*${limit}`)]);
  });

  test("200 levels are read", () => {
    expect(problems(`${"- ".repeat(200)}a`)).toEqual([]);
  });

  const item = { kind: "ConfigMap", data: { blob: "x".repeat(1 << 20) } };
  test.each([
    [
      "YAML",
      `apiVersion: v1\nitems:\n${`- kind: ConfigMap\n  data:\n    blob: ${item.data.blob}\n`.repeat(17)}kind: List\n`,
    ],
    ["JSON", JSON.stringify({ apiVersion: "v1", items: Array(17).fill(item), kind: "List" }, null, 2)],
  ])("a large %s List is read item by item", (_name, text) => {
    expect(values(text)).toEqual(Array(17).fill(item));
  });
});

describe("encodings", () => {
  test.each(["utf-8", "utf-8-bom", "utf-16le", "utf-16be"] as const)("%s goes both ways", (encoding) => {
    expect(decodeText(encodeText("a: é😀\r\n", encoding))).toEqual({ text: "a: é😀\r\n", encoding });
  });

  test("other bytes are named", () => {
    expect(decodeText(Buffer.from("kind: Pod", "utf16le"))).toEqual({ problem: expect.stringContaining("UTF-16") });
    expect(decodeText(Buffer.from([137, 80, 0, 0]))).toEqual({ problem: expect.stringContaining("not text") });
    expect(decodeText(Buffer.from("a: é", "latin1"))).toEqual({ text: "a: \uFFFD", encoding: "damaged" });
    expect(problems("a: \uFFFD")).toEqual([expect.stringContaining("not UTF-8")]);
  });
});

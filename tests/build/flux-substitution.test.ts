// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables
import { describe, expect, test } from "vitest";
import type { Json } from "../../src/base/json.ts";
import { substitute } from "../../src/build/flux/substitute.ts";
import { trace } from "../../src/model/trace.ts";
import { unknownValue } from "../../src/model/unknown.ts";

const id = { file: "/a.yaml", document: 0 };
const place = (...path: string[]) => ({ object: { file: "/ks.yaml", document: 0 }, path });
const VALUES = {
  A: "Shop.example.com",
  EMPTY: "",
  N: "8080",
  YES: "yes",
  LIST: "[a, 1]",
  Q: '"',
  PAIR: "a: b",
  HIDDEN: null,
};

function run(value: Json, isOpen = false) {
  const defined = new Map(Object.entries(VALUES).map(([name, text]) => [name, { value: text, at: place(name) }]));
  return substitute({ value: { value }, id }, { defined, isOpen, at: place() }, new Set());
}

describe("Flux's dialect of envsubst", () => {
  test.each([
    ["a.${A}", "a.Shop.example.com"],
    ["$A and $", "$A and $"],
    ["$${A} $$ $$$", "${A} $ $$"],
    ["${EMPTY:=x${N}y}", "x8080y"],
    ["${NONE:-x}${NONE=y}", "xy"],
    ["${A:+other}", "Shop.example.com"],
    ["n${#A}", "n16"],
    ["${A,} ${A^^}", "shop.example.com SHOP.EXAMPLE.COM"],
    ["${A:5} ${A:5:2}", "example.com ex"],
    ["${A#*.} ${A##*.} ${A%.*} ${A%%.*}", "example.com com Shop.example Shop"],
    [
      "${A/./-} ${A//./\\/} ${A/#Shop/a} ${A/%com/b} ${A//./}",
      "Shop-example.com Shop/example/com a.example.com Shop.example.b Shopexamplecom",
    ],
  ])("%s", (text, result) => {
    expect(run(text).object.value.value).toBe(result);
  });

  test.each(["${a[@]}", "${A-x}", "${}", "${A", "${!A}", "${a.b}", "${{ a }}", "${A/x}", "${A#}"])(
    "cannot read %s",
    (text) => {
      expect(run(`x ${text}`).mishaps).toMatchObject([{ cause: "syntax", start: 2 }]);
    },
  );
});

describe("substitution works on the YAML text", () => {
  test.each<[Json, Json]>([
    ["${N}", 8080],
    ["${YES}", true],
    ["${EMPTY}", null],
    ["${LIST}", ["a", 1]],
    ["${Q}${N}${Q}", "8080"],
    ["${A} #${N}", "Shop.example.com #8080"],
    ["${N}\n", "8080\n"],
    [["${PAIR}"], [{ a: "b" }]],
    [{ "${N}": "a" }, { 8080: "a" }],
  ])("%j becomes %j", (value, result) => {
    expect(run(value).object.value.value).toEqual(result);
  });

  test("and can leave what is no YAML", () => {
    expect(run("${PAIR}").mishaps).toMatchObject([{ cause: "no-longer-yaml", by: place("PAIR") }]);
  });
});

test("a value that is not known leaves a gap, with the rest filled in", () => {
  const { object, mishaps } = run(["${N}.${HIDDEN}", "${N}"]);
  expect(object.value.value).toEqual([unknownValue("8080.${HIDDEN}"), 8080]);
  expect(object.gaps).toMatchObject([{ path: ["value", 0], reason: "variable" }]);
  expect(mishaps).toEqual([]);
});

test("a default does not count while a source is out of view", () => {
  expect(run("${NONE:=1}", true).object.value.value).toBe(unknownValue("${NONE:=1}"));
});

test("a field is traced to its variable too", () => {
  const { at, changes } = trace(run("a.${A}").object, ["value"]);
  expect([at.object, changes]).toEqual([id, [place("A")]]);
});

test("replacements that multiply without end leave a gap", () => {
  const text = `${"${A//e/".repeat(60)}x${"}".repeat(60)}`;
  expect(run(text).object.value.value).toBe(unknownValue(text));
});

import { expect, test } from "vitest";
import type { JsonObject } from "../../src/base/json.ts";
import { evaluate } from "../../src/template/evaluate.ts";
import { FUNCTIONS } from "../../src/template/functions.ts";
import { parseTemplate } from "../../src/template/parse.ts";
import { opened } from "../../src/template/values.ts";
import { DATA, EVALUATIONS } from "./evaluations.ts";

function run(source: string, data: JsonObject = DATA, refusesMissingKeys = false) {
  const { template, fault } = parseTemplate(source);
  if (!template) throw new Error(fault.message);
  const result = evaluate(template, data, { functions: FUNCTIONS, refusesMissingKeys });
  return { ...result, text: result.output.map((part) => (typeof part === "string" ? part : "?")).join("") };
}

test.each(EVALUATIONS)("%s", (source, output) => {
  expect(run(source).text).toBe(output);
});

test.each([
  ["{{ .name }} {{ .other.key | upper }}", "Shop_One ?"],
  ["{{ sha256sum .name }}", "?"],
  ['{{ .other | default "a" }}', "?"],
  ['{{ $a := "a" }}{{ if .other }}{{ $a = "b" }}{{ end }} {{ $a }}', "? ?"],
  ["{{ range .other }}a{{ end }} {{ or .on .other }}", "? true"],
])("what cannot be known is no guess: %s", (source, output) => {
  expect(run(source, opened(DATA)).text).toBe(output);
});

test("a missing key is a blank, or a fault when the template refuses those", () => {
  expect(run("{{ .nmae.a }}")).toMatchObject({ text: "<no value>", blanks: [{ name: "nmae" }] });
  expect(run("{{ .nmae }}", DATA, true).fault?.keys).toContain("name");
  expect(run("{{ .name.first }}").fault?.name).toBe("first");
});

test.each([
  ["a list", `{{ $a := list 1 }}${"{{ $a = list $a $a }}".repeat(40)}{{ $a }}`],
  ["a string", `{{ $a := "${"a".repeat(300)}" }}{{ $a = replace "a" $a $a }}{{ replace "a" $a $a }}`],
])("%s that grows without bounds is not known", (_, source) => {
  expect(run(source)).toMatchObject({ text: expect.stringMatching(/^\?+$/), fault: undefined });
});

test("a template that never ends is not known", () => {
  const source = '{{ define "a" }}{{ template "a" }}{{ template "a" }}{{ end }}{{ template "a" }}';
  expect(run(source)).toMatchObject({ text: "?", fault: undefined });
});

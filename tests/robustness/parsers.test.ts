import fc from "fast-check";
import { expect, test } from "vitest";
import { UsageError } from "../../src/base/errors.ts";
import { maskPlaceholders } from "../../src/build/placeholders.ts";
import { cronSchedule } from "../../src/model/cron.ts";
import { parseQuantity } from "../../src/model/quantity.ts";
import { asWritten, isUnknown } from "../../src/model/unknown.ts";
import { lineOf, outlineOf } from "../../src/run/render/template-lines.ts";
import { fillTemplate, locationTemplate } from "../../src/schemas/template.ts";
import { hasTemplateActions } from "../../src/template/signs.ts";

const textOf = (...bits: string[]) => fc.string({ unit: fc.constantFrom(...bits, "é", "\0"), maxLength: 12 });
const always = (texts: fc.Arbitrary<string>, holds: (text: string) => void) =>
  fc.assert(
    fc.property(texts, (text) => void holds(text)),
    { seed: 8, numRuns: 3000 },
  );

test("any text is a quantity or is not, and a leading zero changes nothing", () => {
  always(textOf(..."019.+-eEKMimnk ", "99999999999999999999"), (text) => {
    expect(parseQuantity(`01${text}`)).toBe(parseQuantity(`1${text}`));
    expect(["bigint", "undefined"]).toContain(typeof parseQuantity(text));
  });
});

test("any text is a schedule, or gets a reason in whole words", () => {
  const bits = [..."*?/,-059 ", "* * ", "* * * * ", "jan", "SUN", "@every ", "@daily", "1h", "TZ=", "constructor"];
  always(textOf(...bits), (text) => expect(cronSchedule(text) ?? "").not.toMatch(/undefined|NaN|\[object/));
});

test("a schema location is filled in completely, or refused", () => {
  always(textOf(..."{}- /.", "{{", "}}", "{{.Group}}", "{{- .KindSuffix }}", ".ResourceKind", ".json"), (text) => {
    let template: string;
    try {
      template = locationTemplate(text, "1.34");
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
      return;
    }
    expect(fillTemplate(template, { group: "a.example", version: "v1", kind: "B" })).not.toMatch(/\{\{\.\w+\}\}/);
  });
});

test("a value with variables or placeholders keeps its text, known or not", () => {
  always(textOf(..."${}()<>%@_A a", "${", "{{", "}}", ":=", `\${A}`), (text) => {
    const { value } = maskPlaceholders({ value: { value: text }, id: { file: "a", document: 0 } }).value;
    expect(asWritten(String(value))).toBe(text);
    if (!/[${<%@_]/.test(text)) expect(isUnknown(value)).toBe(false);
  });
});

const HELM = [
  ..." \n'\"#|",
  "\n  ",
  "\r\n",
  "- ",
  "a: ",
  "kind: ",
  "{{",
  "}}",
  "{{ .Values.a }}",
  "{{/*",
  "*/}}",
  "\n---\n",
];

test("a path in any Helm template lands inside it, or nowhere", () => {
  let landed = 0;
  always(textOf(...HELM), (text) => {
    for (const path of [["a"], ["a", "a"], ["a", 0], ["kind"]]) {
      const span = lineOf(outlineOf(text), path, undefined, () => undefined)?.span;
      if (!span) continue;
      landed++;
      expect(span.column).toBeGreaterThan(0);
      expect(span.endColumn).toBeLessThanOrEqual(text.split(/\r?\n/)[span.endLine - 1]!.length + 1);
    }
  });
  expect(landed).toBeGreaterThan(100);
});

test("template actions in comments do not make a template", () => {
  always(textOf(...HELM), (text) => expect(hasTemplateActions(text.replace(/^/gm, "# "))).toBe(false));
});

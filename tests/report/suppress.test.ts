import { expect, test } from "vitest";
import type { Diagnostic } from "../../src/model/report.ts";
import { applySuppressions } from "../../src/report/suppress.ts";

/** What is left when every line with `bad` has a finding of the rule `first-rule`. */
function left(text: string) {
  const findings = text.split("\n").flatMap((written, index): Diagnostic[] => {
    const span = { line: index + 1, column: 1, endLine: index + 1, endColumn: 2 };
    const finding = {
      file: "a",
      ...span,
      rule: "first-rule",
      severity: "error",
      outcome: "dropped",
      message: "bad",
    } as const;
    return written.includes("bad") ? [finding] : [];
  });
  return applySuppressions(
    "a",
    text,
    findings,
    ["first-rule", "other-rule"].map((id) => ({ id, outcome: "policy", summary: "", why: "" })),
  );
}

test.each<[string, string[]]>([
  ["a: bad # kubevet-disable-line first-rule -- why, and more\nb: bad", ["2 bad"]],
  ["# kubevet-disable-next-line first-rule\r\n\r\n# more\r\na: bad\r\nb: bad", ["5 bad"]],
  ["a: bad\n--- # kubevet-disable-document first-rule\nb: bad\n---\nc: bad", ["1 bad", "5 bad"]],
  ["a: bad\n---\nb: bad\n# kubevet-disable-file first-rule", []],
  ["a: | # kubevet-disable-file first-rule\n  bad", []],
  ["a: [bad # kubevet-disable-line first-rule", []],
  ["a: |\n  bad # kubevet-disable-line first-rule", ["2 bad"]],
  ["a: 'bad # kubevet-disable-line first-rule '", ["1 bad"]],
  ["a: bad # kubevet-disable-line first-rule,other-rule", ["1 there is no `other-rule` finding on line 1 to suppress"]],
  ["a: bad # kubevet-disable-line frist-rule", ["1 bad", "1 there is no rule `frist-rule`"]],
  ["a: bad # kubevet-disable-line", ["1 bad", "1 the comment names no rule"]],
  ["a: bad # kubevet-disable first-rule", ["1 bad", "1 `kubevet-disable` is not a suppression comment"]],
  ["a: 1 # kubevet-disable-line first-rule unused-suppression", []],
  ["# kubevet-version 1, and kubevet checks this\na: 1", []],
])("%j", (text, expected) => {
  expect(left(text).map(({ line, message }) => `${line} ${message}`)).toEqual(expected);
});

test("a misspelled comment gets a suggestion, and shows nothing of its line's value", () => {
  const [finding] = left("password: hunter2 # kubevet-disable-nextline first-rule");
  expect(finding).toMatchObject({ severity: "warning", column: 21, suggestion: "kubevet-disable-next-line" });
  expect(JSON.stringify(finding)).not.toContain("hunter2");
});

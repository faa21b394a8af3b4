import { expect, test } from "vitest";
import { createLocator } from "../../src/yaml/locate.ts";

test.each([
  ["a literal block", "a: |\n  it's\n    two words\n", 2, 7],
  ["a block with CRLF", "a: |- # note\r\n  it's\r\n    two words\r\n", 2, 7],
  ["a folded block", "a: >\n  it's\n  two words\n", 1, 10],
  ["a plain string", "a: it's\n  two words\n", 1, 10],
  ["single quotes", "a: 'it''s two words'\n", 1, 10],
  ["double quotes", 'a: "it\\u0027s\\n\\ttw\\\n  o words"\n', 2, 6],
  ["an alias", "b: &b it's two words\na: *b\n", 1, 10],
])("a word is found within %s", (_name, text, line, column) => {
  const locator = createLocator(text);
  const inside = { line, column, endLine: line, endColumn: column + 5 };
  const span = locator.spanOf({ object: { file: "a", document: 0 }, path: ["a"], inside });
  expect(locator.lineText(span.line).slice(span.column - 1, span.endColumn - 1)).toBe("words");
});

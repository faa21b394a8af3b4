import { expect, test } from "vitest";
import { Lines } from "../../src/yaml/lines.ts";

test.each([
  ["a short text", 0],
  ["a text so long that only some lines are marked", 9_000_000],
])("lines are counted in %s", (_name, padding) => {
  const parts = Array.from({ length: 300 }, (_, n) => "x".repeat((n * n) % 13) + ["\n", " \r", "\r\n"][n % 3]);
  const lines = Lines.of(parts.join("") + "x".repeat(padding));
  let start = 0;
  for (const [index, part] of parts.entries()) {
    const line = index + 1;
    const span = lines.spanOf({ start, end: start + part.length - 1 });
    expect(span).toEqual({ line, column: 1, endLine: line, endColumn: part.length });
    expect(lines.textOf(line)).toBe(part.replace(/[\r\n]/g, ""));
    start += part.length;
  }
});

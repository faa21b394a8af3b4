import type { Span } from "../model/finding.ts";
import { Lines, type Range, restOfLine } from "./lines.ts";
import type { ScalarNode } from "./tree.ts";

const ESCAPE = /\\(?:x\w{2}|u\w{4}|U\w{8}|[\s\S])/y;
const BLANK_ESCAPE = /^\\(?:[\snrtvf_LP]|x(?:0[9a-d]|20)|u00(?:0[9a-d]|20))$/i;

/**
 * Where part of a string is written, in any of YAML's styles. Styles differ in blanks and escapes only, so the other
 * characters are counted off. The node's offsets count from `base`.
 */
export function rangeInside(source: string, base: number, node: ScalarNode, inside: Span): Range | undefined {
  const lines = Lines.of(node.text);
  const countBefore = (line: number, column: number): number =>
    node.text.slice(0, lines.offsetOf({ line, column })).replace(/\s+/g, "").length;
  const first = countBefore(inside.line, inside.column);
  const last = Math.max(countBefore(inside.endLine, inside.endColumn) - 1, first);
  let start: number | undefined;
  let latest: Range | undefined;
  let count = 0;
  for (latest of charactersOf(source, base, node)) {
    if (count === first) start = latest.start;
    if (count++ === last) break;
  }
  return latest && { start: start ?? latest.start, end: latest.end };
}

function* charactersOf(source: string, base: number, { style, start, end }: ScalarNode): Generator<Range> {
  const quote = style === "single" || style === "double" ? 1 : 0;
  let at = style === "block" ? restOfLine(source, base + start).end : base + start + quote;
  while (at < base + end - quote) {
    ESCAPE.lastIndex = at;
    const escaped = style === "double" ? ESCAPE.exec(source)?.[0] : undefined;
    const length = escaped?.length ?? (style === "single" && source[at] === "'" ? 2 : 1);
    if (escaped ? !BLANK_ESCAPE.test(escaped) : /\S/.test(source[at] ?? "")) yield { start: at, end: at + length };
    at += length;
  }
}

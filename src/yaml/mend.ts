import { applyEdits, type TextEdit } from "./edit.ts";
import { Lines, restOfLine } from "./lines.ts";
import { type Entry, type Problem, readEntries } from "./read.ts";
import { sketchOf } from "./sketch.ts";

/** Each try parses the document again. */
const LARGEST_DOCUMENT = 500_000;
/** A parser notices a fault on its line, or soon after it. */
const LINES_BACK = 3;

/** A text whose half-typed lines were finished or blanked. Everything on the other lines keeps its place. */
export interface Mended {
  readonly text: string;
  /** What is wrong with the text as it is written. */
  readonly problems: readonly Problem[];
  /** The lines that were changed, from 1. */
  readonly lines: ReadonlySet<number>;
}

/** Nothing when no document is broken, or none can be mended. */
export function mend(text: string): Mended | undefined {
  if (text.length > 4 * LARGEST_DOCUMENT) return undefined;
  const lines = Lines.of(text);
  const edits: TextEdit[] = [];
  const problems: Problem[] = [];
  for (const entry of readEntries(text)) {
    const { value, item, start, end } = entry;
    if (value !== undefined || item !== undefined || end - start > LARGEST_DOCUMENT) continue;
    if (!entry.problems.some(({ rule }) => rule === "invalid-yaml")) continue;
    const source = text.slice(start, end);
    const cure = triesFor(source, entry).find((one) => cures(source, one));
    if (!cure) continue;
    edits.push(...cure.map((edit) => ({ ...edit, start: edit.start + start, end: edit.end + start })));
    problems.push(...entry.problems);
  }
  if (edits.length === 0) return undefined;
  return { text: applyEdits(text, edits), problems, lines: new Set(edits.map(({ start }) => lines.lineAt(start))) };
}

function triesFor(source: string, { problems, line: first }: Entry): TextEdit[][] {
  const { lacks } = sketchOf(source, { start: 0, end: source.length });
  const finished = lacks.map(({ at, text }) => ({ start: at, end: at, text }));
  const starts = Array.from(source.matchAll(/^/gm), ({ index }) => index).filter(
    (at) => !source.startsWith("\r\n", at - 1) || at === 0,
  );
  const faulty = (problems[0]?.span.line ?? first) - first;
  const suspects = starts.slice(Math.max(0, faulty - LINES_BACK), faulty + 1).reverse();
  const changes = suspects.flatMap((start): TextEdit[] => {
    const { end } = restOfLine(source, start);
    const line = source.slice(start, end);
    if (!line.trim()) return [];
    // An item keeps its dash, or its other keys would join the item before it.
    const dash = /^\s*- /.exec(line)?.[0].length ?? 0;
    const blanked = { start: start + dash, end, text: "" };
    return line.includes(":") ? [blanked] : [{ start: end, end, text: ":" }, blanked];
  });
  return [finished, ...changes.map((change) => [change])];
}

/** A template is not half-typed, and must stay one. */
function cures(source: string, edits: readonly TextEdit[]): boolean {
  if (edits.length === 0 || edits.some(({ start, end }) => /\{\{|\{%|<%/.test(source.slice(start, end)))) return false;
  const [entry] = readEntries(applyEdits(source, edits));
  return typeof entry?.value === "object";
}

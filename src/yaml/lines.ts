import type { Span } from "../model/finding.ts";

/** Offsets in a text; the end is exclusive. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export function shifted({ start, end }: Range, by: number): Range {
  return { start: start + by, end: end + by };
}

/** How many of the sorted offsets are at or before `offset`. */
export function countUpTo(offsets: readonly number[], offset: number): number {
  let low = 0;
  let high = offsets.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((offsets[middle] ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The line break for a line that is added to a text. */
export function newlineOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

export function startOfLine(text: string, offset: number): number {
  let at = offset;
  while (at > 0 && text[at - 1] !== "\n" && text[at - 1] !== "\r") at--;
  return at;
}

/** From 0. */
export function columnOf(text: string, offset: number): number {
  return offset - startOfLine(text, offset);
}

/** The rest of the line from an offset, without its line break. */
export function restOfLine(text: string, start: number): Range {
  const lineBreak = /[\r\n]/g;
  lineBreak.lastIndex = start;
  return { start, end: lineBreak.exec(text)?.index ?? text.length };
}

const NOT_BLANK = /[^ \t\r\n]/g;

export function skipSpace(text: string, start: number): number {
  NOT_BLANK.lastIndex = start;
  return NOT_BLANK.test(text) ? NOT_BLANK.lastIndex - 1 : Math.max(text.length, start);
}

/** The first offset from `start` that is neither blank nor inside a comment. */
export function skipBlank(text: string, start: number): number {
  for (let at = start; ; at = restOfLine(text, at).end) {
    at = skipSpace(text, at);
    if (text[at] !== "#") return at;
  }
}

const MOST_MARKS = 1 << 20;
const [LINE_FEED, RETURN] = [10, 13];

/** Turns offsets into lines and columns. It reads only as far into the text as it is asked about. */
export class Lines {
  /** Where some lines start, and their numbers. In a text under 1 MiB, all lines are marked. */
  private readonly starts = [0];
  private readonly numbers = [1];
  /** A line that starts this near after a marked one is found by counting. */
  private readonly gap: number;
  private readonly lineBreak = /\r\n?|\n/g;
  private count = 1;
  private done = false;

  private static last: Lines | undefined;

  private constructor(private readonly text: string) {
    this.gap = Math.floor(text.length / MOST_MARKS);
  }

  /** Reading, tracing, locating and masking ask in turn about one text, which may be huge. */
  static of(text: string): Lines {
    if (Lines.last?.text !== text) Lines.last = new Lines(text);
    return Lines.last;
  }

  lineAt(offset: number): number {
    while (!this.done && this.lineBreak.lastIndex < offset) this.readLine();
    const mark = countUpTo(this.starts, offset) - 1;
    const start = this.starts[mark] ?? 0;
    let line = this.numbers[mark] ?? 1;
    for (let at = start; at < offset && at < start + this.gap; at++) if (this.endsLine(at)) line++;
    return line;
  }

  spanOf({ start, end }: Range): Span {
    const line = this.lineAt(start);
    const endLine = this.lineAt(end);
    return { line, column: start - this.startOf(line) + 1, endLine, endColumn: end - this.startOf(endLine) + 1 };
  }

  offsetOf({ line, column }: Pick<Span, "line" | "column">): number {
    return this.startOf(line) + column - 1;
  }

  /** Without its line break; empty past the end. */
  textOf(line: number): string {
    const start = this.startOf(line);
    let end = this.startOf(line + 1);
    if (end > start && this.text[end - 1] === "\n") end--;
    if (end > start && this.text[end - 1] === "\r") end--;
    return this.text.slice(start, end);
  }

  private startOf(line: number): number {
    while (!this.done && this.count < line) this.readLine();
    if (line < 1 || line > this.count) return this.text.length;
    const mark = this.gap === 0 ? line - 1 : countUpTo(this.numbers, line) - 1;
    let at = this.starts[mark] ?? 0;
    for (let left = line - (this.numbers[mark] ?? 1); left > 0; at++) if (this.endsLine(at)) left--;
    return at;
  }

  private endsLine(at: number): boolean {
    return this.text[at] === "\n" || (this.text[at] === "\r" && this.text[at + 1] !== "\n");
  }

  /** To count short lines is far quicker than to search for each. */
  private readGap(): void {
    const { text } = this;
    let start = this.lineBreak.lastIndex;
    let count = 0;
    for (let at = start, end = Math.min((this.starts.at(-1) ?? 0) + this.gap, text.length); at < end; at++) {
      const code = text.charCodeAt(at);
      if (code !== LINE_FEED && (code !== RETURN || text.charCodeAt(at + 1) === LINE_FEED)) continue;
      count++;
      start = at + 1;
    }
    this.count += count;
    this.lineBreak.lastIndex = start;
  }

  private readLine(): void {
    this.done = !this.lineBreak.test(this.text);
    if (this.done) return;
    this.count++;
    if (this.gap > 0) this.readGap();
    if (this.lineBreak.lastIndex - (this.starts.at(-1) ?? 0) <= this.gap) return;
    this.starts.push(this.lineBreak.lastIndex);
    this.numbers.push(this.count);
  }
}

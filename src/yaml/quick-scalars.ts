import { CHOMPING_MODE, EVENT_ID, getScalarValue, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import { type Dialect, foldedFor } from "./dialect.ts";
import { resolvePlain, type Scalar } from "./scalars.ts";

export const NEWLINE = 10;
export const SPACE = 32;
export const HASH = 35;
export const COLON = 58;
const APOSTROPHE = 39;

/** Thrown for whatever the quick reader leaves to the full one. Made once, since a stack trace is costly. */
export const UNUSUAL = new Error("not plain block style");

/** A position in a text that ends in a line break and has no tabs or carriage returns. */
export interface Cursor {
  readonly text: string;
  readonly dialect: Dialect;
  at: number;
  /** The column of `at` after `nextLine`; -1 at the end of the text. */
  indent: number;
  nodes: number;
}

export function skipSpaces(text: string, from: number): number {
  let at = from;
  while (at < text.length && text.charCodeAt(at) === SPACE) at++;
  return at;
}

/** Moves from the start of a line to the first content on or after it. */
export function nextLine(cursor: Cursor, from: number): void {
  const { text } = cursor;
  for (let start = from; start < text.length; ) {
    const at = skipSpaces(text, start);
    const code = text.charCodeAt(at);
    if (code !== NEWLINE && code !== HASH) {
      cursor.at = at;
      cursor.indent = at - start;
      return;
    }
    start = text.indexOf("\n", at) + 1;
  }
  cursor.at = text.length;
  cursor.indent = -1;
}

/** The offset of the next line, where nothing but a comment is left on this one. */
export function pastLine(text: string, from: number): number {
  const at = skipSpaces(text, from);
  const code = text.charCodeAt(at);
  if (code === NEWLINE) return at + 1;
  if (code !== HASH) throw UNUSUAL;
  return text.indexOf("\n", at) + 1;
}

/** Where plain text stops: at the line's end, a comment, or a key's colon. */
const PLAIN_STOP = /\n|:[ \n]| #/g;

export function plainStop(text: string, from: number): number {
  PLAIN_STOP.lastIndex = from;
  PLAIN_STOP.test(text);
  const end = PLAIN_STOP.lastIndex;
  return text.charCodeAt(end - 1) === NEWLINE && text.charCodeAt(end - 2) !== COLON ? end - 1 : end - 2;
}

export function plainValue(written: string, dialect: Dialect): Scalar {
  const value = resolvePlain(written, dialect);
  // What kustomize makes of a date depends on where it stands.
  if (typeof value === "string" && value !== written) throw UNUSUAL;
  if (typeof value === "number" && !Number.isFinite(value)) throw UNUSUAL;
  return value;
}

/** Reads a plain scalar whose first line stops at `firstStop`, and moves to the line after it. */
export function readPlain(cursor: Cursor, firstStop: number, parentIndent: number): Scalar {
  const { text, at: start } = cursor;
  let stop = firstStop;
  for (;;) {
    nextLine(cursor, pastLine(text, stop));
    if (cursor.indent <= parentIndent) break;
    if (text.slice(stop, cursor.at).includes("#")) throw UNUSUAL;
    stop = plainStop(text, cursor.at);
  }
  let end = stop;
  while (text.charCodeAt(end - 1) === SPACE) end--;
  if (stop === firstStop) return plainValue(text.slice(start, end), cursor.dialect);
  return getScalarValue(text, eventOf(start, end, SCALAR_STYLE.PLAIN));
}

const ESCAPE = /\\(?:[nt"\\ r\n]|u[0-9a-cA-C][0-9a-fA-F]{3})|(\\|")/g;

/** Reads a quoted scalar, and moves past its closing quote. */
export function readQuoted(cursor: Cursor): string {
  const { text } = cursor;
  const single = text.charCodeAt(cursor.at) === APOSTROPHE;
  const start = cursor.at + 1;
  let end = text.indexOf(single ? "'" : '"', start);
  if (end < 0) throw UNUSUAL;
  const simple = text.slice(start, end);
  cursor.at = end + 1;
  if (!simple.includes("\n") && (single ? text.charCodeAt(end + 1) !== APOSTROPHE : !simple.includes("\\")))
    return simple;
  if (single) while (end >= 0 && text.charCodeAt(end + 1) === APOSTROPHE) end = text.indexOf("'", end + 2);
  else end = closingQuote(text, start);
  if (end < 0) throw UNUSUAL;
  cursor.at = end + 1;
  return getScalarValue(text, eventOf(start, end, single ? SCALAR_STYLE.SINGLE_QUOTED : SCALAR_STYLE.DOUBLE_QUOTED));
}

/** -1 when there is none, or when a rare escape comes before it. */
function closingQuote(text: string, start: number): number {
  ESCAPE.lastIndex = start;
  for (let match = ESCAPE.exec(text); match; match = ESCAPE.exec(text)) {
    if (match[1]) return match[1] === '"' ? match.index : -1;
  }
  return -1;
}

/** Reads a `|` or `>` scalar that clips or strips its end, and moves to the line after it. */
export function readBlock(cursor: Cursor, parentIndent: number): string {
  const { text, at } = cursor;
  const strip = text[at + 1] === "-";
  const start = pastLine(text, at + (strip ? 2 : 1));
  const indent = skipSpaces(text, start) - start;
  if (indent <= parentIndent || text.charCodeAt(start + indent) === NEWLINE) throw UNUSUAL;
  let value = "";
  let breaks = 0;
  let line = start;
  while (line < text.length) {
    const content = skipSpaces(text, line);
    const end = text.indexOf("\n", content);
    if (content === end && end - line <= indent) breaks++;
    else if (content - line < indent) break;
    else {
      value += "\n".repeat(breaks) + text.slice(line + indent, end);
      breaks = 1;
    }
    line = end + 1;
  }
  nextLine(cursor, line);
  if (text[at] === "|") return strip ? value : `${value}\n`;
  const chomping = strip ? CHOMPING_MODE.STRIP : CHOMPING_MODE.CLIP;
  const event = { ...eventOf(start, line, SCALAR_STYLE.FOLDED_BLOCK), indent, chomping };
  return foldedFor(cursor.dialect, getScalarValue(text, event));
}

function eventOf(valueStart: number, valueEnd: number, style: ScalarEvent["style"]): ScalarEvent {
  const none = -1;
  return {
    type: EVENT_ID.SCALAR,
    valueStart,
    valueEnd,
    anchorStart: none,
    anchorEnd: none,
    tagStart: none,
    tagEnd: none,
    style,
    chomping: CHOMPING_MODE.CLIP,
    indent: none,
    fast: false,
  };
}

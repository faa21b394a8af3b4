import type { Json } from "../base/json.ts";
import { type Flaw, invalid, MAX_OBJECT_SIZE } from "./flaw.ts";
import { parseJson, scanBrackets } from "./json-text.ts";
import { type Range, restOfLine, skipSpace } from "./lines.ts";

/** A part of a file that is parsed alone. */
export interface Piece extends Range {
  /** kubectl reads it with its JSON parser, which allows a little that its YAML parser does not. */
  readonly json: boolean;
  /** The value, where telling JSON from YAML has already produced it. */
  readonly value?: Json;
}

export interface Document extends Piece {
  /** A fault in the way that it is set apart from the document before it. */
  readonly flaw?: Flaw;
  /** The YAML parser gets to see the `---` before it, which happens only when nothing else precedes that line. */
  readonly opened?: boolean;
}

function objectAt(text: string, from: number): number | undefined {
  const at = skipSpace(text, from);
  return text[at] === "{" ? at : undefined;
}

/** kubectl reads JSON objects for as long as it can. It falls back to YAML only until it has read two of them. */
export function* splitDocuments(text: string): Generator<Document> {
  let at = 0;
  let count = 0;
  for (let start = objectAt(text, at); start !== undefined; start = objectAt(text, at)) {
    const piece = jsonPiece(text, start);
    if (!piece) break;
    yield piece;
    at = piece.end;
    count++;
  }
  if (count > 0) {
    at = skipSpace(text, at);
    if (at === text.length) return;
  }
  if (count < 2) return yield* splitYaml(text, at);
  const message = "after two JSON objects, kubectl takes nothing but more JSON objects, and this is not one";
  const help = "write plain JSON objects one after another, or put `---` between all of them";
  yield { start: at, end: at, json: true, flaw: invalid(restOfLine(text, at), message, help) };
  yield* splitYaml(text, text.startsWith("---", at) ? at : text.length);
}

export function jsonPiece(text: string, start: number): Piece | undefined {
  const brackets = scanBrackets(text, start);
  if (!brackets) return undefined;
  const { end } = brackets;
  if (end - start > MAX_OBJECT_SIZE) return { start, end, json: true };
  const parsed = parseJson(text.slice(start, end), brackets);
  return parsed && { start, end, json: true, value: parsed.value };
}

/** kubectl cuts at every line that starts with `---`, before any parser has seen quotes or block scalars. */
function* splitYaml(text: string, from: number): Generator<Document> {
  let start = from;
  let opened = false;
  let flaw: Flaw | undefined;
  for (;;) {
    const end = nextSeparator(text, start);
    if (end > start || flaw) yield { start, end, json: false, flaw, opened };
    if (end === text.length) return;
    const lineEnd = text.indexOf("\n", end);
    opened = end === start && !opened;
    start = lineEnd < 0 ? text.length : lineEnd + 1;
    flaw = separatorFlaw(text, { start: end, end: start }, opened);
  }
}

function nextSeparator(text: string, from: number): number {
  // A search that starts with the line break would stop at every line.
  for (let at = from; at >= 0; at = text.indexOf("\n", at)) {
    at = text.indexOf("---", at);
    if (at < 0) break;
    if (at === from || text[at - 1] === "\n") return at;
  }
  return text.length;
}

function separatorFlaw(text: string, line: Range, opened: boolean): Flaw | undefined {
  const rest = text.slice(line.start + 3, line.end);
  const trimmed = rest.trim();
  if (trimmed === "" || (trimmed.startsWith("#") && !(opened && rest.startsWith("#")))) return undefined;
  const at = restOfLine(text, line.start);
  if (rest.startsWith("\r")) {
    return invalid(
      at,
      "lines end in a bare carriage return, so kubectl cannot find `---`",
      "save it with LF line ends",
    );
  }
  return invalid(
    at,
    "a line that starts with `---` separates documents, and kubectl allows only a space and a comment after it",
    rest.startsWith("-")
      ? "use exactly three dashes, or indent the line if it is text"
      : "move the rest to the next line",
  );
}

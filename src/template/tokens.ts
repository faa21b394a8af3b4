import { type Range, Refusal } from "./syntax.ts";

export interface Token extends Range {
  readonly kind:
    | "text"
    | "open"
    | "close"
    | "word"
    | "field"
    | "variable"
    | "string"
    | "character"
    | "number"
    | "sign"
    | "eof";
  readonly text: string;
  readonly followsSpace: boolean;
}

export type Delimiters = readonly [left: string, right: string];

const NAME = String.raw`[\p{L}\p{Nd}_]`;
const HEX = String.raw`0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][+-]?[\d_]*)?`;
const DIGITS = String.raw`(?:${HEX}|0[oO][0-7_]*(?:\.[0-7_]*)?|0[bB][01_]*(?:\.[01_]*)?|[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?[\d_]*)?)i?`;

let shapes: readonly (readonly [Token["kind"], RegExp])[] | undefined;
const tokenShapes = (): NonNullable<typeof shapes> =>
  (shapes ??= [
    ["number", new RegExp(String.raw`(?=[-+\d]|\.\d)[-+]?${DIGITS}(?:[-+]${DIGITS})?${NAME}?`, "uy")],
    ["field", new RegExp(String.raw`\.${NAME}*`, "uy")],
    ["variable", new RegExp(String.raw`\$${NAME}*`, "uy")],
    ["word", new RegExp(`${NAME}+`, "uy")],
    ["sign", /:=|[!#%&(-9;-_a-~]/y],
  ]);

const QUOTES = new Map([
  ['"', "unterminated quoted string"],
  ["`", "unterminated raw quoted string"],
  ["'", "unterminated character constant"],
]);

const isSpace = (character: string | undefined): boolean =>
  character === " " || character === "\n" || character === "\t" || character === "\r";

function characterAt(text: string, offset: number): string {
  const code = text.codePointAt(offset) ?? 0;
  const number = `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  return code < 0x20 ? number : `${number} '${String.fromCodePoint(code)}'`;
}

function quotedEnd(text: string, start: number): number | undefined {
  const quote = text[start];
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === quote) return at + 1;
    if (quote === "`") continue;
    if (text[at] === "\\") at++;
    if (text[at] === "\n") break;
  }
  return undefined;
}

function tokenAt(text: string, start: number, right: string): { kind: Token["kind"]; end: number } {
  const here = { start, end: start + 1 };
  const first = text.charAt(start);
  const unterminated = QUOTES.get(first);
  if (unterminated) {
    const end = quotedEnd(text, start);
    if (end === undefined) throw new Refusal(here, unterminated);
    return { kind: first === "'" ? "character" : "string", end };
  }
  for (const [kind, shape] of tokenShapes()) {
    shape.lastIndex = start;
    if (!shape.test(text)) continue;
    const end = shape.lastIndex;
    const isName = kind !== "number" && kind !== "sign";
    if (isName && !/^[\s.,|:()]?$/.test(text.charAt(end)) && !text.startsWith(right, end))
      throw new Refusal({ start: end, end: end + 1 }, `bad character ${characterAt(text, end)}`);
    return { kind, end };
  }
  throw new Refusal(
    here,
    first === ":" ? "expected :=" : `unrecognized character in action: ${characterAt(text, start)}`,
  );
}

/** Where the right delimiter at this offset ends, with the space that its trim marker takes. */
function closeAt(text: string, at: number, right: string): { end: number; next: number } | undefined {
  const trims = isSpace(text[at]) && text[at + 1] === "-" && text.startsWith(right, at + 2);
  if (!trims && !text.startsWith(right, at)) return undefined;
  const end = at + right.length + (trims ? 2 : 0);
  let next = end;
  if (trims) while (isSpace(text[next])) next++;
  return { end, next };
}

function* actionTokens(text: string, open: Range, right: string): Generator<Token, number> {
  let parens = 0;
  for (let at = open.end; at < text.length; ) {
    const close = closeAt(text, at, right);
    const followsSpace = isSpace(text[at - 1]);
    if (close) {
      if (parens > 0) throw new Refusal({ start: open.start, end: close.end }, "unclosed left paren");
      yield { kind: "close", text: right, start: at, end: close.end, followsSpace };
      return close.next;
    }
    if (isSpace(text[at])) {
      at++;
      continue;
    }
    const { kind, end } = tokenAt(text, at, right);
    const token = { kind, text: text.slice(at, end), start: at, end, followsSpace };
    if (token.text === "(") parens++;
    if (token.text === ")" && --parens < 0) throw new Refusal(token, "unexpected right paren");
    yield token;
    at = end;
  }
  throw new Refusal(open, "unclosed action");
}

function skipComment(text: string, open: Range, right: string): number {
  const last = text.indexOf("*/", open.end + 2);
  if (last < 0) throw new Refusal(open, "unclosed comment");
  const close = closeAt(text, last + 2, right);
  if (!close) throw new Refusal({ start: last, end: last + 2 }, "comment ends before closing delimiter");
  return close.next;
}

/** Lazy, so that the first fault in the text is the one told, whether the scanner or the parser finds it. */
export function* tokensOf(text: string, [left, right]: Delimiters): Generator<Token, void> {
  for (let at = 0; at < text.length; ) {
    const found = text.indexOf(left, at);
    const start = found < 0 ? text.length : found;
    const trims = text[start + left.length] === "-" && isSpace(text[start + left.length + 1]);
    let end = start;
    if (trims) while (end > at && isSpace(text[end - 1])) end--;
    if (end > at) yield { kind: "text", text: text.slice(at, end), start: at, end, followsSpace: false };
    if (found < 0) return;
    const open = { start, end: start + left.length + (trims ? 2 : 0) };
    if (text.startsWith("/*", open.end)) at = skipComment(text, open, right);
    else {
      yield { kind: "open", text: left, ...open, followsSpace: false };
      at = yield* actionTokens(text, open, right);
    }
  }
}

export interface Regex {
  test(text: string): boolean;
}

const compiled = new Map<string, Regex | { error: string }>();
const MOST_CACHED = 5000;

// The syntax that Go and JavaScript read alike on printable ASCII: no flags, Unicode or POSIX classes, or look-around.
const ESCAPE = String.raw`\\[dws./\\*+?()[\]{}|^$-]`;
const CLASS = String.raw`\[\^?-?(?:a-[fz]|A-[FZ]|[01]-9|[\w .,:/*+@=%]|${ESCAPE})+-?\]`;
const REPEAT = String.raw`[*+?]|\{(?:0|[1-9]\d?)(?:,(?:[1-9]\d{0,2})?)?\}`;
const ATOM = String.raw`[\w .,:/@=%-]|${ESCAPE}|${CLASS}`;
const PLAIN = new RegExp(String.raw`^(?:(?:${ATOM})(?:${REPEAT})?|[\^$|]|\((?:\?:)?|\)\??)*$`);
const SHORT_ASCII = /^[ -~]{0,128}$/;

/** Go's regular expressions, which match anywhere in the text and take linear time. */
export function compileRegex(pattern: string): Regex | { error: string } {
  let regex = compiled.get(pattern);
  if (!regex) {
    if (compiled.size >= MOST_CACHED) compiled.clear();
    regex = withNative(pattern) ?? withRe2(pattern);
    compiled.set(pattern, regex);
  }
  return regex;
}

/** Saves loading re2js. No group repeats and there are few choices, so backtracking over a short text stays small. */
function withNative(pattern: string): Regex | undefined {
  const count = (signs: RegExp): number => pattern.match(signs)?.length ?? 0;
  if (pattern.length > 200 || count(/[*+{]/g) > 2 || count(/[?(]/g) > 5 || !PLAIN.test(pattern)) return undefined;
  let native: RegExp;
  try {
    native = new RegExp(pattern);
  } catch {
    return undefined;
  }
  let exact: Regex | { error: string } | undefined;
  return {
    test(text) {
      if (SHORT_ASCII.test(text)) return native.test(text);
      exact ??= withRe2(pattern);
      return "test" in exact && exact.test(text);
    },
  };
}

function withRe2(pattern: string): Regex | { error: string } {
  const { RE2JS } = require("re2js") as typeof import("re2js");
  try {
    const regex = RE2JS.compile(withShortCategories(pattern));
    return { test: (text) => regex.test(text) };
  } catch (error) {
    const message = (error instanceof Error ? error.message : String(error)).replace(/^error parsing regexp: /, "");
    // Go lets two groups have one name.
    const unnamed = message.startsWith("duplicate capture") ? pattern.replace(/(?<!\\)\(\?P?<\w+>/g, "(") : pattern;
    return unnamed === pattern ? { error: message } : withRe2(unnamed);
  }
}

const CATEGORIES = new Map([
  ["Letter", "L"],
  ["Lowercase_Letter", "Ll"],
  ["Uppercase_Letter", "Lu"],
  ["Mark", "M"],
  ["Number", "N"],
  ["Decimal_Number", "Nd"],
  ["Punctuation", "P"],
  ["Symbol", "S"],
  ["Separator", "Z"],
]);

/** Recent releases of Go know `\p{Letter}`, and re2js only `\p{L}`. */
function withShortCategories(pattern: string): string {
  return pattern.replace(/\\(?:([pP])\{(\w+)\}|.)/g, (sequence, sign: string | undefined, name: string) =>
    sign ? `\\${sign}{${CATEGORIES.get(name) ?? name}}` : sequence,
  );
}

/** A pattern that matches this very text, in Go's syntax and in JavaScript's. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

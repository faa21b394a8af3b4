import { quoted } from "../../src/api/index.ts";
import { type Fault, oneCharacter } from "./fault.ts";

/** A string as Go writes it, with the single quotes that the query languages add. */
export const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/;
const TOKENS = new RegExp(`${STRING.source}|#.*|[()[\\]{}"'\`“”‘’]`, "g");
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

/** The first bracket or quote without its partner, which is a fault in every dialect of a query language. */
export function bracketFault(text: string): Fault | undefined {
  const open: number[] = [];
  const fault = (index: number, message: string): Fault => ({ range: oneCharacter(index), message });
  for (const { 0: token, index } of text.matchAll(TOKENS)) {
    if (token.length > 1 || token === "#") continue;
    if ("“”‘’".includes(token)) return fault(index, `${quoted(token)} is a typographic quote`);
    if ("\"'`".includes(token)) return fault(index, "this string is never closed");
    if (token in CLOSERS) {
      open.push(index);
      continue;
    }
    const last = open.pop();
    if (last === undefined) return fault(index, `this ${quoted(token)} closes nothing`);
    const wanted = CLOSERS[text.charAt(last)] ?? "";
    if (wanted !== token) return fault(index, `${quoted(wanted)} must come before this ${quoted(token)}`);
  }
  const unclosed = open.pop();
  return unclosed === undefined ? undefined : fault(unclosed, `this ${quoted(text.charAt(unclosed))} is never closed`);
}

const ESCAPES = /\\(?:[abfnrtv\\"']|[0-7]{3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|(.))/g;

/** Go's strings refuse the escapes of regular expressions, such as `\.` and `\d`. */
export function escapeFault(text: string): Fault | undefined {
  for (const { 0: token, index } of text.matchAll(TOKENS)) {
    if (!/^["']/.test(token)) continue;
    const bad = [...token.matchAll(ESCAPES)].find((sequence) => sequence[1] !== undefined);
    if (!bad) continue;
    return {
      range: { start: index + bad.index, end: index + bad.index + 2 },
      message: `${quoted(bad[0])} is no escape in a quoted string`,
      help: `write ${quoted(`\\${bad[0]}`)}, or put the string in backticks`,
    };
  }
  return undefined;
}

/** What a string stands for. Undefined when it has an escape that is rare enough not to matter. */
export function unquoted(literal: string): string | undefined {
  const body = literal.slice(1, -1);
  if (literal.startsWith("`")) return body;
  return /\\/.test(body.replace(/\\[\\"']/g, "")) ? undefined : body.replace(/\\(.)/g, "$1");
}

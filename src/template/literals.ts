import { type Operand, Refusal } from "./syntax.ts";
import type { Token } from "./tokens.ts";

const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2}|.)/gs;
const LETTERS: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v", "\\": "\\" };

export function unquote(token: Token): string {
  const quote = token.text.charAt(0);
  const inner = token.text.slice(1, -1);
  if (quote === "`") return inner.replaceAll("\r", "");
  return inner.replace(ESCAPE, (_, escaped: string) => {
    const letter = escaped === quote ? quote : LETTERS[escaped];
    if (letter) return letter;
    const code = /^\d{3}/.test(escaped) ? Number.parseInt(escaped, 8) : Number.parseInt(escaped.slice(1), 16);
    if (Number.isNaN(code) || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
      throw new Refusal(token, "invalid syntax");
    return String.fromCodePoint(code);
  });
}

export function characterOperand(token: Token): Operand {
  const [character, ...more] = unquote(token);
  if (character === undefined || more.length > 0)
    throw new Refusal(token, `malformed character constant: ${token.text}`);
  return { type: "number", form: "integer", value: character.codePointAt(0) ?? 0, start: token.start, end: token.end };
}

function magnitudeOf(digits: string): { value: number; form: "integer" | "float" | "complex" } {
  if (/\di$|\.i$/.test(digits)) return { value: 0, form: "complex" };
  if (/^0\d+$/.test(digits)) return { value: Number(`0o${digits}`), form: "integer" };
  const [, whole, fraction = "", power] = /^0x([\da-f]*)(?:\.([\da-f]*))?p([-+]?\d+)$/i.exec(digits) ?? [];
  if (power)
    return { value: Number(`0x${whole}${fraction}`) * 2 ** (Number(power) - 4 * fraction.length), form: "float" };
  return { value: Number(digits || Number.NaN), form: /^[\d]*[.e]/i.test(digits) ? "float" : "integer" };
}

export function numberOperand(token: Token): Operand {
  const { text, start, end } = token;
  const { value, form } = magnitudeOf(text.replace(/^[-+]/, "").replace(/(?<=[\da-fxo])_(?=[\da-f])/gi, ""));
  if (!Number.isFinite(value)) {
    const fault = /[^-+\d._]$/.test(text) && !/\de$|^[-+]?0[xob]$/i.test(text) ? "bad" : "illegal";
    throw new Refusal(token, `${fault} number syntax: ${JSON.stringify(text)}`);
  }
  if (form === "integer" && value > 2 ** 64) throw new Refusal(token, `integer overflow: ${JSON.stringify(text)}`);
  return { type: "number", form, value: text.startsWith("-") ? 0 - value : value, start, end };
}

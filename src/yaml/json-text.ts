import { isList, isObject, type Json } from "../base/json.ts";
import { MAX_DEPTH, MAX_NODES } from "./flaw.ts";

const QUOTE = 34;
const BACKSLASH = 92;
const COMMA = 44;
const COLON = 58;
/** An integer that a double may not hold, or an exponent that may make one. */
const RISKY_NUMBER = /[:,[]\s*-?(?:\d{16}|[\d.]+[eE]\+?\d\d)/;

/** The offset after the string that opens at `start`. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let escapes = 0;
    while (text.charCodeAt(at - escapes - 1) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at + 1;
  }
  return text.length;
}

interface Brackets {
  readonly end: number;
  readonly depth: number;
  readonly keys: number;
  readonly commas: number;
}

/** Measures the object or array that opens at `start`, without checking it. Undefined when it never closes. */
export function scanBrackets(text: string, start: number): Brackets | undefined {
  let level = 0;
  let depth = 0;
  let keys = 0;
  let commas = 0;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at) - 1;
    else if (code === COLON) keys++;
    else if (code === COMMA) commas++;
    else if (code === 123 || code === 91) depth = Math.max(depth, ++level);
    else if ((code === 125 || code === 93) && --level === 0) return { end: at + 1, depth, keys, commas };
  }
  return undefined;
}

/** Undefined when the text is not JSON. It has no `value` when `JSON.parse` would hide a repeated key or lose digits. */
export function parseJson(source: string, { depth, keys, commas }: Brackets): { value?: Json } | undefined {
  if (depth > MAX_DEPTH || keys + commas > MAX_NODES) return {};
  let value: Json;
  try {
    value = JSON.parse(source);
  } catch {
    return undefined;
  }
  return countKeys(value) === keys && !RISKY_NUMBER.test(source) && !source.includes("\uFFFD") ? { value } : {};
}

function countKeys(value: Json | undefined): number {
  let count = 0;
  if (isList(value)) for (const item of value) count += countKeys(item);
  else if (isObject(value)) for (const key in value) count += 1 + countKeys(value[key]);
  return count;
}

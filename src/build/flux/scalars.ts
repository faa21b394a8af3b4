import { child, isObject, type Json } from "../../base/json.ts";
import { readEntries } from "../../yaml/read.ts";
import { resolvePlain } from "../../yaml/scalars.ts";

// Flux writes each built object out as YAML, substitutes in that text, and reads it again. The author's quotes are gone
// by then: a string is quoted only where the writer must, so `"${PORT}"` comes back as a number.

export type Style = "plain" | "single" | "double" | "block";

const UNPRINTABLE = /[^\n -~\u0085\u00A0-\uD7FF\uE000-\uFEFE\uFF00-\uFFFD]/;
const INDICATOR = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?:](?: |$)|---|\.\.\.)|:(?: |$)| #| $/;
const HARMLESS = /^[\w./][-\w./=+@$]*(?::[-\w./=+@$]+)*$/;

/** How Go's YAML writer sets down a string that holds a `$`. */
export function styleOf(text: string): Style {
  if (UNPRINTABLE.test(text)) return "double";
  if (text.includes("\n")) return / (?:\n|$)/.test(text) ? "double" : "block";
  return INDICATOR.test(text) ? "single" : "plain";
}

/** The string as it stands between its quotes. */
export function escaped(text: string, style: Style): string {
  if (style === "double") return JSON.stringify(text).slice(1, -1);
  return style === "single" ? text.replaceAll("'", "''") : text;
}

/** What is read back from a place that now holds this text. Nothing when that is no longer YAML. */
export function readBack(text: string, style: Style, place: "key" | "value" | "item"): Json | undefined {
  if (style === "block" || (style !== "plain" && !/["'\\]/.test(text))) return text;
  if (style === "plain" && HARMLESS.test(text))
    return place === "key" ? String(resolvePlain(text)) : resolvePlain(text);
  const quote = { plain: "", single: "'", double: '"' }[style];
  const scalar = quote + text + quote;
  const line = { key: `${scalar}: 0`, value: `0: ${scalar}`, item: `- ${scalar}` }[place];
  const [entry] = readEntries(`in:\n  ${line}\n`);
  if (entry?.problems.some(({ outcome }) => outcome === "rejected")) return undefined;
  const holder = child(entry?.value, "in");
  if (place === "key") return isObject(holder) ? Object.keys(holder)[0] : undefined;
  return child(holder, place === "item" ? 0 : "0");
}

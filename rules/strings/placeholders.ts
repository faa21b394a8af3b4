import type { Range } from "../../src/api/index.ts";

const PLACEHOLDERS = new RegExp(
  [
    /\{\{(?:"(?:[^"\\\n]|\\.){0,500}"|`[^`]{0,2000}`|[^"`]){0,2000}?\}\}\}?(?<!\}\}\})/,
    /\{\{.{0,500}?\}\}|\{%[^]{0,2000}?%\}|\{#[^]{0,2000}?#\}|<%[^]{0,2000}?%>|<<[- ].{0,500}?>>|%\{.{0,200}?\}/,
    /\$\w*\{[^}]{0,500}\}|\$\([^)]{0,500}\)|\$[A-Za-z_]\w*|#\{[^}\n]{0,200}\}#?/,
    /\{(?:[$.]|env[.:]|file[.:])?[A-Za-z_][\w./-]*\}|\[\[ ?[.$][^\]\n]{0,200}\]\]|\(\([\w.-]+\)\)/,
    /%%?[A-Za-z_][\w.]+%%?|@@?[A-Za-z_][\w.]+@@?|__[A-Z][A-Z\d_]*__|<[A-Za-z][\w:/#. -]*>/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const CONTROL =
  /^(?:\{[%#]|<%(?!=)|%\{|\{\{-|\{\{\s*(?:if|else|end|range|with|define|block|template|include|\/\*|[#/]|\$\w+\s*:?=))|-\}\}$|indent\b|\n/;
/** Prometheus expands these after it has read the file. */
const OF_AN_ALERT = /^\{\{.*\$(?:labels|value|externalLabels)\b/;
/** Each costs a search for its end. A text with more is taken for a template throughout. */
const OPENERS = /\{[{%#]|<%|<<|[$%#]\{|\$\(|\[\[/g;
const MOST_OPENERS = 5000;

export interface Filled {
  /** Of the same length and lines as the text. */
  readonly text: string;
  readonly placeholders: readonly Range[];
  /** Some placeholder may add or remove whole lines, so nothing can be said of the syntax. */
  readonly isReshaped: boolean;
}

/** The text with a harmless character wherever a tool may put a value before the text is parsed. */
export function fillPlaceholders(written: string, filler: string): Filled {
  if ((written.match(OPENERS)?.length ?? 0) > MOST_OPENERS)
    return { text: written, placeholders: [{ start: 0, end: written.length }], isReshaped: true };
  const placeholders: Range[] = [];
  let isReshaped = false;
  const text = written.replace(PLACEHOLDERS, (found: string, start: number) => {
    placeholders.push({ start, end: start + found.length });
    const leadsLine = /(?:^|\n)[ \t]*$/.test(written.slice(Math.max(0, start - 200), start));
    isReshaped ||= (leadsLine || CONTROL.test(found)) && !OF_AN_ALERT.test(found);
    return found.replace(/[^\r\n]/g, filler);
  });
  return { text, placeholders, isReshaped };
}

/** Whether a placeholder on the line of this offset could make it right. One that is inside quotes cannot. */
export function isNearPlaceholder({ text, placeholders }: Filled, offset: number): boolean {
  const lineStart = text.lastIndexOf("\n", offset - 1) + 1;
  const lineEnd = `${text}\n`.indexOf("\n", offset);
  const isQuoted = (start: number): boolean => text.slice(lineStart, start).split('"').length % 2 === 0;
  return placeholders.some(
    ({ start, end }) =>
      start >= lineStart && start < lineEnd && (!isQuoted(start) || (offset >= start && offset < end)),
  );
}

/**
 * Whose reading of YAML. The two cut a file and parse it almost alike. kustomize then follows YAML 1.2 for `yes` and
 * for `<<`, knows dates, and refuses a repeated key or one that is no string.
 */
export type Dialect = "kubectl" | "kustomize";

/** The messages about syntax name kubectl. */
export function inWordsFor<T extends string | undefined>(dialect: Dialect, words: T): T {
  return (dialect === "kubectl" ? words : words?.replace(/\bkubectl(?= )/g, dialect)) as T;
}

/** A text with one of these is written in quotes: a space at a line's end, or a character that is not printable. */
const NEEDS_QUOTES = / $|[^\t\n -~\u00a0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/m;

/**
 * The value of a `>` scalar. kustomize writes it out and reads it again, and its writer asks of the first line what it
 * should ask of the next. So an empty line appears before an indented one, or lines run together.
 */
export function foldedFor(dialect: Dialect, text: string): string {
  if (dialect === "kubectl" || !/\n[\n \t]|^[ \t]/.test(text) || NEEDS_QUOTES.test(text)) return text;
  if (!/^\n*[ \t]/.test(text)) return text.replace(/^[^ \t\n].*(?=\n+[ \t]|\n\n+(?![^]))/gm, "$&\n");
  return text.replace(/^([^ \t\n].*)\n(\n*)(?=[^ \t\n])/gm, (_, line: string, rest: string) => line + (rest || " "));
}

const LONGEST_QUOTE = 80;

/** A user's text inside a message: in backticks, on one line, and cut when it is long. */
export function quoted(value: string | number | bigint | boolean): string {
  const text = String(value);
  if (text === "") return '`""`';
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 3)}...` : text;
  return `\`${short.replaceAll("\n", "\\n")}\``;
}

/** `a, b or c`. */
export function listed(words: readonly string[], conjunction: "and" | "or" = "or"): string {
  return words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} ${conjunction} ${words.at(-1)}`;
}

/** `a, b and 3 more`. */
export function listedAtMost(words: readonly string[], most: number): string {
  return listed(words.length > most ? [...words.slice(0, most), `${words.length - most} more`] : words, "and");
}

/** `1 file`, `2 files`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Orders by code unit, so that no output depends on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** `rename it` as `Rename it.` */
export function asSentence(text: string): string {
  return text
    .trim()
    .replace(/^[a-z]/, (first) => first.toUpperCase())
    .replace(/[^.?!]$/, "$&.");
}

/** Helm and kubectl read a flag that may be repeated as CSV, so a comma would cut a file's name in two. */
export function csvField(text: string): string {
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The items of a table that is written as one string. */
export function words(text = ""): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** "an Ingress", "a Service". */
export function withArticle(noun: string): string {
  return `${/^[AEIO]/.test(noun) ? "an" : "a"} ${noun}`;
}

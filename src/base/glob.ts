import type { Regex } from "./regex.ts";
import { compileRegex, literalPattern } from "./regex.ts";

const GLOB_TOKEN = /\\.|\*\*\/|\*+|\[[!^]?[^\]]+\]|./gs;

const BRACES = new Map([
  ["{", { source: "(?:", depth: 1 }],
  [",", { source: "|", depth: 0 }],
  ["}", { source: ")", depth: -1 }],
]);

/**
 * A pattern with `*`, `?`, `[a-z]`, `[!a]` and `{a,b}`. `star` is what a `*` may stand for: where that is no slash, a
 * `**` stands for any folders. A malformed pattern matches nothing.
 */
export function globPattern(glob: string, star: "[^/]*" | ".*"): Regex {
  let depth = 0;
  const source = glob.replace(GLOB_TOKEN, (token) => {
    if (token === "**/") return star === ".*" ? ".*/" : "(?:.*/)?";
    if (token[0] === "*") return token === "*" ? star : ".*";
    if (token === "?") return star.slice(0, -1);
    if (token[0] === "[" && token.length > 1) return token.replace(/^\[!/, "[^");
    const brace = token === "{" || depth > 0 ? BRACES.get(token) : undefined;
    depth += brace?.depth ?? 0;
    return brace?.source ?? literalPattern(token.slice(-1));
  });
  const regex = compileRegex(`^${source}$`);
  return "test" in regex ? regex : { test: () => false };
}

/** In the pattern, `star` stands for any text. It never backtracks, so no pattern can make it slow. */
export function fitsGlob(text: string, pattern: string, star = "*"): boolean {
  const [first, last] = [pattern.indexOf(star), pattern.lastIndexOf(star)];
  if (first < 0) return text === pattern;
  const [head, tail] = [pattern.slice(0, first), pattern.slice(last + star.length)];
  if (!text.startsWith(head) || !text.endsWith(tail)) return false;
  let from = head.length;
  for (const part of pattern.slice(first + star.length, last).split(star)) {
    const found = text.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return from <= text.length - tail.length;
}

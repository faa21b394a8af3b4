import fc from "fast-check";
import { RE2JS } from "re2js";
import { expect, test } from "vitest";
import { compileRegex, type Regex } from "../../src/base/regex.ts";

test.each([
  ["^[a-z]+$", "abc\n", false],
  ["^.$", "😀", true],
  ["^.$", "\r", true],
  ["^\\s$", "\u00a0", false],
  ["\\A[[:alpha:]]+\\z", "abc", true],
  ["^\\p{Letter}$", "é", true],
  ["^(a+)+$", `${"a".repeat(100)}b`, false],
])("%s on %j", (pattern, text, matches) => expect((compileRegex(pattern) as Regex).test(text)).toBe(matches));

test.each(["(?=a)", "(a)\\1", "\\u0020", "a{1,1024}", "a**", "[]", "("])("Go refuses %s", (pattern) => {
  expect(compileRegex(pattern)).toHaveProperty("error");
});

test("the native shortcut never differs from re2js", () => {
  const pieces = "a b - . ^ $ | ( (?: ) ? * + {2} {1,} [ [^ ] a-z 0-9 \\d \\w \\s \\. \\- [a-z] [-a] [\\w-] / :".split(
    " ",
  );
  const patterns = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join(""));
  const texts = ["", "a", "ab", "a-", "1", " ", ".", "a/b:", "^", "A_"];
  const agree = fc.property(patterns, (pattern) => {
    const regex = compileRegex(pattern);
    if ("error" in regex) expect(() => RE2JS.compile(pattern)).toThrow();
    else expect(texts.map(regex.test)).toEqual(texts.map((text) => RE2JS.compile(pattern).test(text)));
  });
  fc.assert(agree, { seed: 1, numRuns: 1500 });
});

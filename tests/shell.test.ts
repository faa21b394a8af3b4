import { expect, test } from "vitest";
import { shellFault } from "../rules/strings/shell.ts";

test.each([
  "for f in a b; do echo $f; done",
  "for f do echo $f; done",
  "for ((i = 0; i < 3; i++)); do :; done",
  "if a; then b; elif c; then d; else e; fi",
  "case $1 in\n  (a|done) x ;;\n  *) y\nesac",
  'x="$(case $1 in a) echo ")" ;; esac)"',
  "cat <<-'EOF' | sort\n\tit's\n\tEOF\necho done",
  "# it's a comment\necho fi $# a#b",
  "f() { echo }; }\nfunction g { :; }",
  "states=(done if)\n[[ $a =~ ^(x|y)$ ]] && diff <(a) <(b) 2>&1",
  "echo $((1 << 2)) `date` \\' $'it\\'s'",
])("takes %j", (script) => {
  expect(shellFault(script)).toBeUndefined();
});

test.each([
  ["if a then b; fi", "if a"],
  ["a; while b; do c", "while"],
  ["if a; then for b in c; do d; fi", "for b"],
  ["a; fi", "fi"],
  ['echo "a', '"a'],
  ["echo `a", "`a"],
  ["echo $(a", "(a"],
  ["echo a)", ")"],
  ["f() { a }", "{ a"],
])("faults %j at %j", (script, place) => {
  expect(shellFault(script)?.range.start).toBe(script.indexOf(place));
});

test("gives up on deep nesting", () => {
  expect(shellFault('"$('.repeat(100_000))).toBeUndefined();
});

import type { StructuredPatchHunk } from "diff";
import { maskLine, secretLines } from "../report/secrets.ts";

const CONTEXT = 3;
/** Finding the shortest diff takes time by the square of the lines that differ. */
const MOST_EDITS = 4000;

/** A unified diff that `git apply` takes. Where it would show a Secret, it has stars for values and no context. */
export function unifiedDiff(name: string, before: string, after: string): string {
  const inSecret = secretTest(before, after);
  const shown = (context: number): { line: string; secret: boolean }[] =>
    hunksOf(before, after, context).flatMap((hunk) => linesOf(hunk, inSecret));
  const full = shown(CONTEXT);
  const lines = (full.some(({ secret }) => secret) ? shown(0) : full).map(({ line, secret }) =>
    secret ? line.charAt(0) + maskLine(line.slice(1), undefined, undefined) : line,
  );
  // The tab tells `patch` where a name with spaces ends.
  const label = name.includes(" ") ? `${name}\t` : name;
  return `--- a/${label}\n+++ b/${label}\n${lines.join("\n")}\n`;
}

function hunksOf(before: string, after: string, context: number): StructuredPatchHunk[] {
  const { structuredPatch } = require("diff") as typeof import("diff");
  const shortest = structuredPatch("", "", before, after, "", "", { context, maxEditLength: MOST_EDITS });
  return shortest?.hunks ?? [wholeFile(before, after)];
}

function wholeFile(before: string, after: string): StructuredPatchHunk {
  const side = (sign: string, text: string): { count: number; lines: string[] } => {
    const lines = text
      .replace(/\n$/, "")
      .split("\n")
      .map((line) => sign + line);
    return { count: lines.length, lines: text.endsWith("\n") ? lines : [...lines, "\\ No newline at end of file"] };
  };
  const [old, now] = [side("-", before), side("+", after)];
  return { oldStart: 1, oldLines: old.count, newStart: 1, newLines: now.count, lines: [...old.lines, ...now.lines] };
}

type SecretTest = (line: number) => boolean;

function linesOf(hunk: StructuredPatchHunk, inSecret: SecretTest): { line: string; secret: boolean }[] {
  const next = { before: hunk.oldStart, after: hunk.newStart };
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const header = `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`;
  const body = hunk.lines.map((line) => {
    if (line.startsWith("\\")) return { line, secret: false };
    const side = line.startsWith("+") ? "after" : "before";
    if (line.startsWith(" ")) next.after++;
    return { line, secret: inSecret(next[side]++) };
  });
  return [{ line: header, secret: false }, ...body];
}

/** A fix may be to the spelling of `Secret`, so a line counts if it does on either side. */
function secretTest(before: string, after: string): SecretTest {
  const sides = [secretLines(before), secretLines(after)];
  return (line) => sides.some((isSecret) => isSecret(line));
}

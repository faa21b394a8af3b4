import fc from "fast-check";
import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { isList, isObject, type Json, type Path, valueAt } from "../../src/base/json.ts";
import type { Patch, Span } from "../../src/model/finding.ts";
import { applyEdits, editsFor } from "../../src/yaml/edit.ts";
import { createLocator } from "../../src/yaml/locate.ts";
import { parseDocument } from "../../src/yaml/parse.ts";
import { readQuickly } from "../../src/yaml/quick.ts";
import { readEntries } from "../../src/yaml/read.ts";
import { buildValue } from "../../src/yaml/values.ts";

const RUNS = { seed: 20, numRuns: 4000 };
const BITS = [..." \n:-#'\"[]{},?|>\\.%é", "  ", "\n  ", ": ", "- ", " #", "a", "b", "1", "on", "\r\n", "\n\n"];
const RARE_BITS = ["\t", "&x ", "*x", "!t ", "<<: ", "\n---\n", "\n...\n", "\r", "\u2028", "kind: List\nitems:\n"];

const word = fc.string({ unit: fc.constantFrom(...BITS.slice(0, -2), "text ", "text ", "key"), maxLength: 5 });
const key = fc.oneof({ arbitrary: fc.constantFrom("a", "b", "c", "d/e"), weight: 5 }, { arbitrary: word, weight: 1 });
const { map } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 3 },
    word,
    fc.integer(),
    fc.constant(null),
    fc.array(tie("node"), { maxLength: 3 }),
    tie("map"),
  ),
  map: fc.dictionary(key, tie("node"), { minKeys: 1, maxKeys: 3, noNullPrototype: true }),
}));
const style = fc.record({
  indent: fc.integer({ min: 2, max: 4 }),
  flowLevel: fc.integer({ min: -1, max: 3 }),
  lineWidth: fc.constantFrom(10, 80),
  seqNoIndent: fc.boolean(),
});
const wellFormed = fc.tuple(map, style).map(([value, options]) => dump(value, options));

function damaged(bits: string[]) {
  const slip = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ...bits));
  return fc
    .tuple(wellFormed, fc.array(slip, { maxLength: 3 }))
    .map(([text, slips]) =>
      slips.reduce(
        (now, [at, cut, bit]) => now.slice(0, at % (now.length + 1)) + bit + now.slice((at % (now.length + 1)) + cut),
        text,
      ),
    );
}

function pathsIn(value: Json | undefined): Path[] {
  const children = isList(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : [];
  return [[], ...children.flatMap(([step, child]) => pathsIn(child).map((path) => [step, ...path]))];
}

test("the quick reader agrees with the full one on all that it takes", () => {
  let taken = 0;
  const agrees = (text: string) => {
    const value = readQuickly(text);
    if (value === undefined) return;
    taken++;
    const { root, ignored } = parseDocument(text, { json: false });
    expect({ ignored, ...(root ? buildValue(root) : { value: null, flaws: [] }) }).toEqual({ value, flaws: [] });
  };
  fc.assert(fc.property(damaged(BITS), agrees), RUNS);
  expect(taken).toBeGreaterThan(RUNS.numRuns / 5);
});

test("any text is read, located and edited without a crash, and every span lies inside it", () => {
  const holds = (text: string) => {
    const lines = text.split(/\r\n?|\n/);
    const isInside = (line: number, column: number) => column >= 1 && column <= (lines[line - 1]?.length ?? -1) + 1;
    const locator = createLocator(text);
    const spans: Span[] = [];
    for (const { document, item, value, problems } of readEntries(text)) {
      spans.push(...problems.flatMap(({ span, related = [] }) => [span, ...related.map((other) => other.span)]));
      for (const path of pathsIn(value)) {
        const at = { object: { file: "", document, item }, path };
        spans.push(locator.spanOf(at), locator.spanOf({ ...at, path: [...path, "absent"] }));
        for (const edit of editsFor(text, [{ op: "remove", at }]) ?? [])
          expect(edit.end).toBeLessThanOrEqual(text.length);
      }
    }
    expect(
      spans.filter((span) => !isInside(span.line, span.column) || !isInside(span.endLine, span.endColumn)),
    ).toEqual([]);
  };
  fc.assert(fc.property(damaged([...BITS, ...RARE_BITS]), holds), { ...RUNS, numRuns: 2000 });
});

test("an edit changes its own place and nothing else", () => {
  const read = (text: string) => [...readEntries(text)][0]?.value;
  const holds = (text: string, pick: number, op: "set" | "rename" | "remove", value: string) => {
    // The writer follows YAML 1.2, where a plain scalar in brackets may start with `?`.
    if (/[[{,] ?\?\S/.test(text)) return;
    const expected = read(text);
    const paths = pathsIn(expected).slice(1);
    const path = paths[pick % paths.length] ?? [];
    const patch = { op, at: { object: { file: "", document: 0 }, path }, value, key: "fresh" } as Patch;
    const edits = editsFor(text, [patch]);
    if (!edits) return;
    const parent = valueAt(expected, path.slice(0, -1)) as Record<string, Json>;
    const step = path.at(-1)!;
    if (op === "rename") parent.fresh = parent[step]!;
    if (op === "set") parent[step] = value;
    else if (Array.isArray(parent)) parent.splice(Number(step), 1);
    else delete parent[step];
    expect(read(applyEdits(text, edits))).toEqual(expected);
  };
  fc.assert(fc.property(wellFormed, fc.nat(), fc.constantFrom("set", "rename", "remove"), word, holds), {
    ...RUNS,
    numRuns: 2000,
  });
});

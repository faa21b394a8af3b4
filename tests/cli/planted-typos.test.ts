import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fixText } from "../../src/report/fix.ts";
import { Session } from "../../src/run/session.ts";
import { makeRepository, ROOT } from "../support/run.ts";
import { TOASTER, TOASTER_CRD } from "../support/samples.ts";

const RUNS = 1000;
const SLIPS: Record<string, (word: string, at: number) => string> = {
  "a letter lost": (word, at) => word.slice(0, at) + word.slice(at + 1),
  "a letter twice": (word, at) => word.slice(0, at + 1) + word.slice(at),
  "two letters swapped": (word, at) => word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2),
  "a wrong letter": (word, at) => `${word.slice(0, at)}e${word.slice(at + 1)}`,
  "a plural": (word) => `${word}s`,
  "lower case": (word) => word.toLowerCase(),
  "snake case": (word) => word.replace(/(?<=.)[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
};

const session = new Session({ cwd: makeRepository({ "crds/toaster.yaml": TOASTER_CRD }), cache: false });
function findingsIn(text: string) {
  session.setBuffer("app.yaml", { text });
  return session.checkNow(["app.yaml"]).findings;
}

/** The differential test's seeds, which a real server accepts, and a custom resource. */
function validManifests(): string[] {
  const folder = join(ROOT, "tools/differential/seeds");
  const files = readdirSync(folder).sort();
  const documents = files.flatMap((file) => readFileSync(join(folder, file), "utf8").split(/^---\n/m));
  return [TOASTER, ...documents].filter((text) => findingsIn(text).every(({ fix }) => fix?.safety !== "safe"));
}

test("--fix either restores the bytes from before a typo, or leaves the file alone", () => {
  const manifests = validManifests();
  const words = manifests.flatMap((text) =>
    Array.from(text.matchAll(/\b[A-Za-z]{4,}\b/g), ({ 0: word, index }) => ({ text, word, index })),
  );
  const typos = fc.record({
    place: fc.nat(words.length - 1).map((index) => words[index]!),
    slip: fc.constantFrom(...Object.keys(SLIPS)),
    at: fc.nat(),
    lineEnd: fc.constantFrom("\n", "\r\n"),
  });
  let restored = 0;
  const property = fc.property(typos, ({ place: { text, word, index }, slip, at, lineEnd }) => {
    const planted = text.slice(0, index) + SLIPS[slip]!(word, at % word.length) + text.slice(index + word.length);
    const [original = "", broken = ""] = [text, planted].map((lines) => lines.replaceAll("\n", lineEnd));
    const result = fixText(broken, findingsIn).text;
    expect([original, broken]).toContain(result);
    if (result !== broken) restored++;
  });
  fc.assert(property, { seed: 7, numRuns: RUNS });
  // The rest are mostly in names and other free text.
  expect(restored).toBeGreaterThan(RUNS / 2);
});

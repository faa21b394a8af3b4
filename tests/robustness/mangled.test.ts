import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { UsageError } from "../../src/base/errors.ts";
import type { Place } from "../../src/model/report.ts";
import { fixText } from "../../src/report/fix.ts";
import { readEntries } from "../../src/yaml/read.ts";
import { Random } from "../../tools/differential/random.ts";
import { argsOf, FIXTURES, filesOf, fixturesIn } from "../support/fixtures.ts";
import { checkFiles, ROOT } from "../support/run.ts";
import { mangle } from "./mangle.ts";
import { REPOSITORY } from "./repository.ts";

/** For a longer search: `MANGLE_ROUNDS=200 npx vitest run tests/robustness/mangled`. */
const ROUNDS = Number(process.env.MANGLE_ROUNDS ?? 3);
const SEEDS = join(ROOT, "tools/differential/seeds");
const samples = [...fixturesIn(FIXTURES), ...readdirSync(SEEDS).map((name) => join(SEEDS, name))];

function isInside({ line, column, endLine, endColumn }: Place, text = "") {
  const lines = text.split(/\r\n?|\n/);
  const fits = (row: number, at: number) => at >= 1 && at <= (lines[row - 1]?.length ?? -1) + 1;
  return fits(line, column) && fits(endLine, endColumn) && (line < endLine || column <= endColumn);
}

const unreadableIn = (text: string) => [...readEntries(text)].filter(({ value }) => value === undefined).length;

async function survives(sample: Record<string, string>, seed: number) {
  const random = new Random(seed);
  const isAlone = Object.keys(sample).length === 1;
  const files = Object.fromEntries(
    Object.entries(sample).map(([name, text]) => [name, isAlone || random.oneIn(3) ? mangle(text, random) : text]),
  );
  const report = await checkFiles(files, argsOf(sample)).catch((error) => {
    if (!(error instanceof UsageError)) throw error;
  });
  const findings = report?.findings ?? [];
  const places = findings.flatMap((finding) => [finding, ...(finding.related ?? [])]);
  expect
    .soft(
      findings.filter(({ rule }) => rule === "internal-error"),
      `seed ${seed}`,
    )
    .toEqual([]);
  expect
    .soft(
      places.filter((place) => !isInside(place, files[place.file])),
      `seed ${seed}`,
    )
    .toEqual([]);
  for (const [name, text] of Object.entries(files)) {
    const fixed = fixText(text, (now) => (now === text ? findings.filter(({ file }) => file === name) : []));
    expect.soft(unreadableIn(fixed.text), `seed ${seed}`).toBe(unreadableIn(text));
  }
}

test.each(samples.map((path) => [relative(ROOT, path), path]))(
  "mangled, %s makes nothing throw, and every span lies inside its file",
  async (name, path) => {
    for (let round = 0; round < ROUNDS; round++) await survives(filesOf(path), round * 1000 + name.length);
  },
);

test("nor does a mangled repository, with its config and its pack", async () => {
  for (let round = 0; round < ROUNDS * 10; round++) await survives(REPOSITORY, round);
});

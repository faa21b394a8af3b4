import { existsSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { headline } from "../src/output/text.ts";
import { argsOf, checkFixture, FIXTURES, filesOf, fixturesIn } from "./support/fixtures.ts";
import { makeRepository, runCli } from "./support/run.ts";

function expectationsOf(files: Record<string, string>) {
  return Object.entries(files).flatMap(([file, text]) =>
    text.split("\n").flatMap((line, index) => {
      const marks = /# expect: (.*)$/.exec(line)?.[1] ?? "";
      return Array.from(marks.matchAll(/([\w./-]+)(?: "(.*?)"(?=;|\s*$))?/g), ([, rule, part = ""]) => ({
        place: `${file}:${index + 1} ${rule}`,
        part,
      }));
    }),
  );
}

describe.each(fixturesIn(FIXTURES).map((path) => [relative(FIXTURES, path), path]))("%s", (_name, fixture) => {
  const files = filesOf(fixture);

  test("gives the findings that it marks, and no others", async () => {
    const { findings } = await checkFixture(files);
    const missed = expectationsOf(files);
    const unexpected = findings.filter((finding) => {
      const { file, line, rule } = finding;
      const index = missed.findIndex(
        ({ place, part }) => place === `${file}:${line} ${rule}` && headline(finding).includes(part),
      );
      if (index >= 0) missed.splice(index, 1);
      return index < 0;
    });
    const alarms = unexpected.filter(({ rule, severity }) => rule !== "no-schema" || severity !== "info");
    expect({ missed, unexpected: alarms.map((f) => `${f.file}:${f.line} ${f.rule}: ${f.message}`) }).toEqual({
      missed: [],
      unexpected: [],
    });
  });

  const fixed = fixture.replace(/\.yaml$/, ".fixed.yaml");
  if (fixed !== fixture && existsSync(fixed)) {
    test("is fixed as its .fixed.yaml shows, and then stays", () => {
      const cwd = makeRepository(files);
      for (let round = 0; round < 2; round++) {
        runCli(["--fix", ...argsOf(files)], { cwd });
        expect(readFileSync(join(cwd, basename(fixture)), "utf8")).toBe(readFileSync(fixed, "utf8"));
      }
    });
  }
});

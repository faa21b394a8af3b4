import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { readEntries } from "../../src/yaml/read.ts";
import { built, type Files } from "../patch/building.ts";
import { MERGING, READING, STEPPING } from "../patch/cases.ts";
import { filesOf, patchCases } from "../support/random-patches.ts";

function expectAgreement(files: Files) {
  const ours = built(files);
  const { status, stdout, error } = spawnSync("kustomize", ["build", ours.root], { encoding: "utf8" });
  expect(error).toBeUndefined();
  const theirs = status === 0 ? Array.from(readEntries(stdout, "kustomize"), ({ value }) => value) : "fails";
  expect(ours.fails ? "fails" : ours.values).toEqual(theirs);
}

test.each([...READING, ...MERGING, ...STEPPING])("kustomize agrees: $name", ({ files }) => expectAgreement(files));

test("kustomize agrees on random objects and patches", () => {
  const cases = patchCases(7, 300);
  const failing = new Set(cases.filter((one) => built(filesOf([one])).fails));
  expect(failing.size).toBeGreaterThan(20);
  expect(failing.size).toBeLessThan(150);
  expectAgreement(filesOf(cases.filter((one) => !failing.has(one))));
  for (const one of [...failing].slice(0, 20)) expectAgreement(filesOf([one]));
});

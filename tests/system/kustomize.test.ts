import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { readEntries } from "../../src/yaml/read.ts";
import { CASES } from "../build/kustomize/cases.ts";
import { built, type Files } from "../patch/building.ts";
import { randomKustomization } from "../support/random-kustomizations.ts";

/** Whether the build fails. */
function expectAgreement(files: Files, label = "") {
  const ours = built(files);
  const { status, stdout, stderr, error } = spawnSync("kustomize", ["build", ours.root], { encoding: "utf8" });
  expect(error).toBeUndefined();
  const theirs = status === 0 ? Array.from(readEntries(stdout, "kustomize"), ({ value }) => value) : "fails";
  expect(ours.fails ? "fails" : ours.values, `${label} ${stderr}`).toEqual(theirs);
  return ours.fails;
}

test.each(Object.values(CASES).flat())("kustomize agrees: $name", ({ files }) => {
  expectAgreement(files);
});

test("kustomize agrees on random kustomizations", () => {
  const seeds = Array.from({ length: 150 }, (_, index) => 1000 + index);
  const failing = seeds.filter((seed) => expectAgreement(randomKustomization(seed), `seed ${seed}`));
  expect(failing.length).toBeGreaterThan(15);
  expect(failing.length).toBeLessThan(75);
});

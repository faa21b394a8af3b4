import { describe, expect, it } from "vitest";
import { stringify } from "../../src/base/json.ts";
import type { Diagnostic } from "../../src/model/report.ts";
import { compare } from "../../tools/differential/compare.ts";
import { Mutator, unchanged } from "../../tools/differential/mutations.ts";
import { Random } from "../../tools/differential/random.ts";
import { passes } from "../../tools/differential/report.ts";
import type { Disagreement, Result } from "../../tools/differential/run.ts";
import { readSeeds } from "../../tools/differential/seeds.ts";

const finding = (outcome: string, path = "spec.x") => ({ outcome, path, rule: "some-rule", message: "" }) as Diagnostic;

describe("the mutator", () => {
  const { seeds } = readSeeds(34, /network/);
  const texts = (seed: number) =>
    new Mutator(seeds, new Map(), new Random(seed))
      .mutate(seeds.map(unchanged), 300)
      .map(({ object }) => stringify(object));

  it("repeats itself for one seed only", () => {
    expect(texts(1)).toEqual(texts(1));
    expect(texts(1)).not.toEqual(texts(2));
  });

  it("gives distinct objects, none of them a seed", () => {
    expect(new Set([...texts(1), ...seeds.map(({ object }) => stringify(object))]).size).toBe(300 + seeds.length);
  });
});

describe("the comparison", () => {
  const refused = { is: "rejected", message: "no" } as const;
  const stored = (...dropped: string[]) => ({ is: "stored", dropped }) as const;

  it.each([
    [refused, [finding("rejected")], undefined],
    [refused, [finding("unchecked"), finding("dropped")], "miss"],
    [stored(), [finding("breaks")], undefined],
    [stored(), [finding("rejected")], "false alarm"],
    [stored("spec.x"), [finding("dropped")], undefined],
    [stored("spec.x"), [], "miss"],
    [stored("spec.y"), [finding("dropped")], "false alarm"],
  ])("judges %j against %j", (verdict, findings, wanted) => expect(compare(verdict, findings)?.is).toBe(wanted));

  it("fails on one false alarm, or on more than one miss in a hundred", () => {
    const result = (...kinds: string[]): Result => ({
      minor: 34,
      seeds: 1,
      unusable: [],
      verdicts: { rejected: 100, stored: 100, local: 500 },
      disagreements: kinds.map((is) => ({ is }) as Disagreement),
    });
    expect([result("miss", "miss"), result("miss", "miss", "miss"), result("false alarm")].map(passes)).toEqual([
      true,
      false,
      false,
    ]);
  });
});

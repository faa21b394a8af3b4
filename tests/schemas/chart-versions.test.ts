import { expect, test } from "vitest";
import { chooseVersion } from "../../src/schemas/charts/versions.ts";

const AVAILABLE = ["0.2.1", "0.3.0", "1.2.0", "v1.2.7", "1.9.0", "1.10.0+build.1", "2.0.0", "2.1.0-rc.1", "nightly"];

const RANGES: readonly (readonly [string, string | undefined])[] = [
  ["", "2.0.0"],
  ["*", "2.0.0"],
  ["1.2.0", "1.2.0"],
  ["1.2.7", "v1.2.7"],
  ["v1.9.0", "1.9.0"],
  ["1.10.0", "1.10.0+build.1"],
  ["1.2", "v1.2.7"],
  ["1.x", "1.10.0+build.1"],
  ["~1.2.0", "v1.2.7"],
  ["~> 1.2.0", "v1.2.7"],
  ["^0.2.0", "0.2.1"],
  [">= 1.0, < 1.10", "1.9.0"],
  [">=1.0.0 <2.0.0 !=1.10.0", "1.9.0"],
  ["0.1.0 - 1.2.3", "1.2.0"],
  ["^0.3 || ^5", "0.3.0"],
  [">=1.0.0-0", "2.1.0-rc.1"],
  ["2.1.0-rc.1", "2.1.0-rc.1"],
  [">2.0.0", undefined],
  ["1.2.1", undefined],
];

test.each(RANGES)("the range %j takes %s", (range, version) => {
  expect(chooseVersion(AVAILABLE, range)).toBe(version);
});

test("text that is no range is refused", () => {
  expect(() => chooseVersion(AVAILABLE, "latest")).toThrow("`latest` is neither a version nor a range");
});

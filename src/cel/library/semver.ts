import { quoted } from "../../base/text.ts";
import { order } from "../compare.ts";
import { fail } from "../failure.ts";
import { Tagged } from "../values.ts";
import { comparisons, type Definition } from "./overload.ts";

type Part = bigint | string;
type Semver = Tagged<{ release: readonly Part[]; prerelease: readonly Part[] }>;

const FORM = /^(\d+\.\d+\.\d+)(?:-([\dA-Za-z.-]+))?(?:\+([\dA-Za-z.-]+))?$/;

export function semverFunctions(): Definition[] {
  const valid = (text: string, lenient?: boolean): boolean => parse(text, lenient) !== undefined;
  const read = (text: string, lenient?: boolean): Semver =>
    parse(text, lenient) ?? fail(`${quoted(text)} is no semantic version`);
  return [
    ["isSemver(string): bool", valid],
    ["isSemver(string, bool): bool", valid],
    ["semver(string): Semver", read],
    ["semver(string, bool): Semver", read],
    ...["major", "minor", "patch"].map(
      (name, index): Definition => [`Semver.${name}(): int`, ({ data }: Semver) => data.release[index] ?? 0n],
    ),
    ...comparisons("Semver", compare),
  ];
}

function parse(written: string, lenient = false): Semver | undefined {
  const [, numbers, early, build] = FORM.exec(lenient ? normalised(written) : written) ?? [];
  if (!numbers || build?.split(".").includes("")) return undefined;
  const [release, prerelease] = [numbers.split("."), early?.split(".") ?? []];
  const isBad = (part: string): boolean =>
    /^(?:0\d+|\d{21,})?$/.test(part) || (/^\d+$/.test(part) && BigInt(part) >= 2n ** 64n);
  if ([...release, ...prerelease].some(isBad)) return undefined;
  const typed = (part: string): Part => (/^\d+$/.test(part) ? BigInt(part) : part);
  return new Tagged(
    "Semver",
    { release: release.map(typed), prerelease: prerelease.map(typed) },
    `${numbers}-${early ?? ""}`,
  );
}

/** Drops a leading `v` and leading zeros, and fills in a missing minor or patch. */
function normalised(text: string): string {
  const [major = "", minor = "0", ...rest] = text.replace(/^v/, "").split(".");
  const parts = [major, minor, rest.length > 0 ? rest.join(".") : "0"];
  return parts.map((part) => (part.length > 1 ? part.replace(/^0+/, "").replace(/^(?!\d)/, "0") : part)).join(".");
}

function compare({ data: a }: Semver, { data: b }: Semver): number {
  const byRelease = compareParts(a.release, b.release);
  if (byRelease !== 0) return byRelease;
  const isFinal = a.prerelease.length === 0 || b.prerelease.length === 0;
  return isFinal ? order(b.prerelease.length, a.prerelease.length) : compareParts(a.prerelease, b.prerelease);
}

/** Numbers come before words, and a shorter list before a longer one that starts with it. */
function compareParts(a: readonly Part[], b: readonly Part[]): number {
  for (const [index, part] of a.entries()) {
    const other = b[index];
    if (other === undefined) return 1;
    if (part !== other) return typeof part === typeof other ? order(part, other) : typeof part === "bigint" ? -1 : 1;
  }
  return order(a.length, b.length);
}

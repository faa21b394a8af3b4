import type { SemVer } from "semver";
import { UsageError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";

const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(-[\w.-]+)?(?:\+[\w.-]+)?$/;
const COMPARISON = /(!=|>=|=>|<=|=<|~>|[=<>~^]?)\s*([^\s,<>=!~^]+)(?:\s+-\s+([^\s,]+))?/g;
const SPELLINGS: Readonly<Record<string, string>> = { "=>": ">=", "=<": "<=", "!=": "" };
const LOOSE = { loose: true };

const semver = () => require("semver") as typeof import("semver");

/** The version that Helm, Flux and Argo CD would take: the very one that is asked for, else the newest in the range. */
export function chooseVersion(available: readonly string[], wanted = ""): string | undefined {
  if (available.includes(wanted)) return wanted;
  const allows = readRange(wanted.trim() || "*");
  const allowed = available.flatMap((text) => {
    const version = readVersion(text);
    return version && allows(version) ? [{ text, version }] : [];
  });
  return allowed.sort((a, b) => b.version.compare(a.version))[0]?.text;
}

export function isWholeVersion(text: string): boolean {
  return VERSION.exec(text)?.[3] !== undefined;
}

function readVersion(text: string): SemVer | null {
  const [, major, minor = 0, patch = 0, prerelease = ""] = VERSION.exec(text) ?? [];
  return major === undefined ? null : semver().parse(`${major}.${minor}.${patch}${prerelease}`, LOOSE);
}

/** Helm's ranges are npm's, but for commas, `!=`, and that naming any prerelease lets all prereleases in. */
function readRange(range: string): (version: SemVer) => boolean {
  const { satisfies, validRange } = semver();
  const alternatives = range.split("||").map((alternative) => {
    const comparisons = Array.from(alternative.matchAll(COMPARISON), ([, sign = "", from = "", to]) => ({
      text: to ? `${from} - ${to}` : (SPELLINGS[sign] ?? sign) + from,
      isNegated: sign === "!=",
    }));
    if (comparisons.length === 0 || comparisons.some(({ text }) => validRange(text, LOOSE) === null)) {
      throw new UsageError(`${quoted(range)} is neither a version nor a range`);
    }
    return { comparisons, includePrerelease: /[\dx*]-\w/i.test(alternative.replace(/\+\S*/g, "")) };
  });
  return (version) =>
    alternatives.some(
      ({ comparisons, includePrerelease }) =>
        (includePrerelease || version.prerelease.length === 0) &&
        comparisons.every(
          ({ text, isNegated }) => satisfies(version, text, { ...LOOSE, includePrerelease }) !== isNegated,
        ),
    );
}

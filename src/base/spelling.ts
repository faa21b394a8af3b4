import { quoted } from "./text.ts";

const LONGEST_NAME = 100;
const NEGATION = /^(?:un|in|de|no|non|dis)$/;
const NEGATING_WORD = /^(?:no|non|not|anti)$/;
const OPPOSITES: readonly (readonly string[])[] = [
  ["allow", "deny"],
  ["allowed", "denied"],
  ["ingress", "egress"],
  ["include", "exclude"],
  ["included", "excluded"],
  ["enable", "disable"],
  ["enabled", "disabled"],
  ["internal", "external"],
  ["import", "export"],
  ["encrypt", "decrypt"],
  ["pre", "post"],
  ["in", "out"],
  ["on", "off"],
];

let levenshtein: typeof import("fast-levenshtein") | undefined;

/** Without case or separators, so that `host-network`, `host_network` and `hostNetwork` are one. */
export function folded(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, "");
}

/** `HTTPRouteFilter` and `http-route-filter` both give http, route and filter. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

export function isPluralOf(plural: string, singular: string): boolean {
  return [`${singular}s`, `${singular}es`, singular.replace(/y$/, "ies")].includes(plural) && plural !== singular;
}

/** Whether swapping two neighbouring characters turns one into the other. */
export function isTransposition(a: string, b: string): boolean {
  if (a.length !== b.length || a === b) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
}

export function editDistance(a: string, b: string): number {
  if (isTransposition(a, b)) return 1;
  levenshtein ??= require("fast-levenshtein") as typeof import("fast-levenshtein");
  return levenshtein.get(a, b);
}

/** Close in spelling and far in meaning: `minSize` and `maxSize`, `secure` and `insecure`, `sha256` and `sha224`. */
function areOpposed(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  if (long.endsWith(short) && NEGATION.test(long.slice(0, -short.length))) return true;
  if (a.replace("min", "max") === b.replace("min", "max")) return true;
  const [digitsA, digitsB] = [a, b].map((name) => name.replace(/\D/g, ""));
  return Boolean(digitsA && digitsB) && digitsA !== digitsB;
}

/** How unlikely it is that someone wrote one for the other; Infinity when it is no slip at all. */
function slipCost(written: string, candidate: string): number {
  if (written.toLowerCase() === candidate.toLowerCase()) return written === candidate ? 0 : 0.1;
  const [a, b] = [folded(written), folded(candidate)];
  if (a === b) return a ? 0.2 : Infinity;
  if (Math.abs(a.length - b.length) > 2) return Infinity;
  const longest = Math.max(a.length, b.length);
  if (isTransposition(a, b)) return longest > 2 ? 1 : Infinity;
  // One letter makes another acronym: HTTP and HTTPS.
  if (longest < 4 || /^[A-Z\d]{1,5}$/.test(candidate)) return Infinity;
  if (isPluralOf(a, b) || isPluralOf(b, a)) return 1;
  const edits = editDistance(a, b);
  if (edits === 1) return 1;
  return edits === 2 && Math.min(a.length, b.length) > 7 && !isOtherWording(written, candidate) ? 2 : Infinity;
}

/** Two letters can add a word, or make another: `caSecretName`, `targetHost` and `targetPort`, `internal` and `external`. */
function isOtherWording(written: string, candidate: string): boolean {
  const [wrote, meant] = [wordsOf(written), wordsOf(candidate)];
  const [added, lost] = [wrote.filter((word) => !meant.includes(word)), meant.filter((word) => !wrote.includes(word))];
  const [a, b] = [added[0] ?? "", lost[0] ?? ""];
  if (added.length !== 1 || lost.length > 1) return false;
  if (lost.length === 0) return true;
  if (isPluralOf(a, b) || isPluralOf(b, a)) return false;
  return Math.max(a.length, b.length) < 6 || (a[0] !== b[0] && a.slice(2) === b.slice(2));
}

/** The one candidate that `written` most likely stands for. No hint is better than a wrong one. */
export function nearest(written: string, candidates: Iterable<string>): string | undefined {
  if (written.length > LONGEST_NAME) return undefined;
  let best: string | undefined;
  let lowest = Infinity;
  for (const candidate of new Set(candidates)) {
    const cost = slipCost(written, candidate);
    if (cost === Infinity || (cost >= 1 && areOpposed(folded(written), folded(candidate)))) continue;
    if (cost <= lowest) best = cost < lowest ? candidate : undefined;
    lowest = Math.min(lowest, cost);
  }
  return best;
}

/** Another candidate that `written` may stand for as well as for `meant`, its opposite included. */
export function rivalOf(written: string, meant: string, candidates: Iterable<string>): string | undefined {
  if (folded(written) === folded(meant)) return undefined;
  const reach = folded(written).length > 7 ? 2 : 1;
  const isNear = (other: string): boolean =>
    Math.abs(other.length - written.length) <= reach && editDistance(folded(written), folded(other)) <= reach;
  return [...candidates].find((other) => other !== meant && isNear(other));
}

/** Whether `meant` is the one sensible reading of `written`: it has no rival, and turns no word into its opposite. */
export function isSureSlip(written: string, meant: string, candidates: Iterable<string>): boolean {
  const [wrote, wanted] = [wordsOf(written), wordsOf(meant)];
  const [lost, gained] = [wrote.filter((it) => !wanted.includes(it)), wanted.filter((it) => !wrote.includes(it))];
  const isOpposite = (a: string, b: string): boolean =>
    areOpposed(a, b) || OPPOSITES.some((pair) => pair.includes(a) && pair.includes(b));
  const negates = folded(written) !== folded(meant) && [...lost, ...gained].some((word) => NEGATING_WORD.test(word));
  return !negates && !lost.some((a) => gained.some((b) => isOpposite(a, b))) && !rivalOf(written, meant, candidates);
}

/** The end of a message, or nothing when no candidate is near. */
export function didYouMean(written: string, candidates: Iterable<string>): string {
  const meant = nearest(written, candidates);
  return meant ? `; did you mean ${quoted(meant)}?` : "";
}

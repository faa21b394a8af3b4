import { baseName, folderOf } from "../../base/paths.ts";
import { nearest } from "../../base/spelling.ts";
import { areTogether, isInReach, type Link, type Target } from "./view.ts";

/** The end of a name that a kustomize generator has given a hash. */
export const HASHED = /-[2456789bcdfghkmt]{10}$/;

/** Words that only say what sort of thing an object is. */
const SORT_WORDS = new Set(
  "cm config configs configmap conf configuration secret secrets env pvc claim volume storage data svc service sa serviceaccount".split(
    " ",
  ),
);

function wordsIn(name: string): string[] {
  return name.toLowerCase().split(/[-._:]+/);
}

/** `db-1` and `db-2`, or `zone-a` and `zone-b`, are siblings. */
function areSiblings(a: string, b: string): boolean {
  const [first, second] = [wordsIn(a), wordsIn(b)];
  const own = [...first.filter((word) => !second.includes(word)), ...second.filter((word) => !first.includes(word))];
  const isJoined = first.join("") === second.join("");
  return (
    a.replace(/\D/g, "") !== b.replace(/\D/g, "") ||
    (!isJoined && own.length > 0 && own.every((word) => word.length < 4))
  );
}

/** The one name of which `written` is a misspelling. */
export function misspelled(written: string, names: readonly string[]): string | undefined {
  const meant = nearest(
    written,
    names.filter((name) => Math.abs(name.length - written.length) < 4),
  );
  return meant !== undefined && meant !== written && !areSiblings(written, meant) ? meant : undefined;
}

/**
 * Whether two names are for one thing: `web-config` and `web-cm`. With `isLoose`, one may also say more than the other:
 * `probe` and `probe-exporter-config`.
 */
function areAkin(a: string, b: string, isLoose: boolean): boolean {
  const [short = [], long = []] = [a, b]
    .map((name) => wordsIn(name).filter((word) => !SORT_WORDS.has(word)))
    .sort((one, other) => one.length - other.length);
  if (short.length === 0 || a.replace(/\D/g, "") !== b.replace(/\D/g, "")) return false;
  return (isLoose || short.length === long.length) && short.every((word, index) => word === long[index]);
}

/** Written in one folder, and applied together. */
export function isBeside({ member }: Target, { from }: Link): boolean {
  return areTogether(member, from) && folderOf(member.id.file) === folderOf(from.id.file);
}

/** The candidates that a link may be meant for: those that it misspells, or else those that are akin to it. */
export function likelyMeant(link: Link, candidates: readonly Target[]): { targets: Target[]; isMisspelled: boolean } {
  const { kind, name, from, needs = [] } = link;
  const inReach = candidates.filter((target) => isInReach(link, target));
  const unhashed = (target: Target): string => target.name.replace(HASHED, "");
  const meant = misspelled(name, inReach.map(unhashed));
  const isAkin = (target: Target): boolean => {
    if (!areTogether(target.member, from) || (target.member === from && !target.isMade)) return false;
    const has = needs.map(({ part, value }) => target.parts?.[part]?.includes(value));
    if (has.includes(false)) return false;
    // Secrets are often made by hand, so a likeness says less of them.
    if (areAkin(name, unhashed(target), kind !== "Secret")) return true;
    const isCopyNotRenamed = kind !== "Secret" && baseName(folderOf(target.member.id.file)) === name;
    return isCopyNotRenamed || (kind === "ConfigMap" && has.includes(true) && isBeside(target, link));
  };
  const targets = inReach.filter((target) => (meant === undefined ? isAkin(target) : unhashed(target) === meant));
  return { targets, isMisspelled: meant !== undefined };
}

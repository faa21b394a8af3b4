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
/** The same, for sources, issuers and stores. */
const PROVIDER_WORDS = new Set("chart charts helm repo repository source cluster issuer store".split(" "));
/** A driver or a cloud brings the plain class, and a repository adds variants of it with longer names. */
const CLASS = /Class\./;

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

/** Whether two names are for one thing, as `web-config` and `web-cm` are. */
function areAkin(a: string, b: string): boolean {
  const [first, second] = [a, b].map((name) =>
    wordsIn(name)
      .filter((word) => !SORT_WORDS.has(word))
      .join(),
  );
  return first !== "" && first === second;
}

/** `probe` and `probe-exporter-config`, but not `db` and `db-2`. */
function isShortFor(short: string, long: string): boolean {
  return long.startsWith(`${short}-`) && !/\d/.test(long.slice(short.length));
}

/** Whether one name is the other with more words, as `vault-backend` is `vault`. */
export function areVariants(a: string, b: string): boolean {
  const [first = [], second = []] = [a, b].map((name) => wordsIn(name).filter((word) => !PROVIDER_WORDS.has(word)));
  const [short, long] = first.length < second.length ? [first, second] : [second, first];
  return short.length > 0 && short.every((word) => long.includes(word)) && !areSiblings(a, b);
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
    const other = unhashed(target);
    if (areAkin(name, other)) return true;
    // A looser likeness says too little of what people make by hand, or of what a chart or an operator may make.
    if (kind === "Secret" || link.isGuess || target.isMade) return false;
    const isCopyNotRenamed = baseName(folderOf(target.member.id.file)) === name;
    return (
      (isShortFor(name, other) && !CLASS.test(kind)) ||
      isShortFor(other, name) ||
      isCopyNotRenamed ||
      (has.includes(true) && isBeside(target, link) && (kind === "ConfigMap" || other.startsWith(name)))
    );
  };
  const targets = inReach.filter((target) => (meant === undefined ? isAkin(target) : unhashed(target) === meant));
  return { targets, isMisspelled: meant !== undefined };
}

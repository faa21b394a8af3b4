import { nearest } from "../../base/spelling.ts";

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
  const meant = nearest(written, names);
  return meant !== undefined && meant !== written && !areSiblings(written, meant) ? meant : undefined;
}

/**
 * Whether two names are for one thing: `web-config` and `web-cm`. With `isLoose`, one may also say more than the other:
 * `probe` and `probe-exporter-config`.
 */
export function areAkin(a: string, b: string, isLoose: boolean): boolean {
  const [short = [], long = []] = [a, b]
    .map((name) => wordsIn(name).filter((word) => !SORT_WORDS.has(word)))
    .sort((one, other) => one.length - other.length);
  if (short.length === 0 || a.replace(/\D/g, "") !== b.replace(/\D/g, "")) return false;
  return (isLoose || short.length === long.length) && short.every((word, index) => word === long[index]);
}

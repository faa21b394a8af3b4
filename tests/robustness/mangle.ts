import { dump } from "js-yaml";
import { isList, isObject, type Json } from "../../src/base/json.ts";
import { readEntries } from "../../src/yaml/read.ts";
import type { Random } from "../../tools/differential/random.ts";

const WORDS = [
  "| |.|..|/|../..|*|(|[a|\\|~|-|%|\0|a\nb|é😀|a=b|a/b/c|a:b@c",
  `__proto__|constructor|toString|length|\${A}|$(A)|{{ .a }}|{{path}}|ENC[a]|$patch`,
  "0|-1|1e999|50%|1Ei|true|null|{|- a|/a/-/0|a.[b=c].0|https://example.com/a",
].flatMap((words) => words.split("|"));
const JUNK: Json[] = [null, null, true, 0, -1, 1.5, 2 ** 53, [], {}, [null], [[]], [{}], [1, "a"], { a: null }];

function descendants(value: Json): Json[] {
  return [value, ...(isList(value) ? value : isObject(value) ? Object.values(value) : []).flatMap(descendants)];
}

/** Damages the structure of a file's documents, and of patches that are written inside their strings. */
export function mangle(text: string, random: Random): string {
  const documents = Array.from(readEntries(text), ({ value }) => value ?? null);
  const parts = documents.flatMap(descendants);
  const word = () => random.pick(WORDS)!;
  const rarity = random.pick([8, 25, 80])!;

  const swap = (value: Json): Json => {
    if (typeof value === "string" && random.oneIn(2)) return random.oneIn(2) ? word() : value + word();
    return random.pick([random.pick(JUNK)!, random.pick(JUNK)!, word(), random.pick(parts)!, [value], { a: value }])!;
  };
  const visit = (value: Json): Json => {
    if (random.oneIn(rarity)) return swap(value);
    if (isList(value)) return value.flatMap((item) => (random.oneIn(rarity) ? [item, visit(item)] : [visit(item)]));
    if (typeof value === "string" && /: .*\n/.test(value) && random.oneIn(2)) return mangle(value, random);
    if (!isObject(value)) return value;
    const kept = Object.entries(value).filter(() => !random.oneIn(rarity * 2));
    return Object.fromEntries(kept.map(([key, item]) => [random.oneIn(rarity * 3) ? word() : key, visit(item)]));
  };
  const options = { flowLevel: random.pick([-1, -1, 0, 2]), noRefs: random.oneIn(2), skipInvalid: true };
  return documents.map((document) => dump(visit(document), options)).join("---\n");
}

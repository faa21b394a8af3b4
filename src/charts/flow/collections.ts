import { type Functions, loseTrack, named } from "./call.ts";
import type { Heap } from "./heap.ts";
import { constantsOf, namesOf } from "./spellings.ts";
import {
  type Box,
  EACH,
  either,
  gather,
  inputOf,
  isData,
  isText,
  NIL,
  NOTHING,
  OPAQUE,
  only,
  SOME,
  type Term,
  truthValue,
  unsure,
  type Value,
} from "./terms.ts";
import { agreed, truthOf } from "./truth.ts";

const LONGEST_UNROLLED = 64;

/** A box that has just the fields that it was made with. */
export function isLiteral(term: Term): term is Box {
  if (term.type !== "box" || term.changed || term.source || term.fields.size > LONGEST_UNROLLED) return false;
  return term.rest.terms.length + term.layers.terms.length === 0;
}

function literalItems({ terms: [term, other] }: Value): Value[] | undefined {
  return term && !other && isLiteral(term) && term.isList ? [...term.fields.values()] : undefined;
}

function lookUp(heap: Heap, value: Value, key: Value): Value {
  const names = namesOf(key);
  if (!names) {
    const maps = new Set(key.terms.flatMap((term) => (term.type === "key" ? term.of : [])));
    return { ...heap.get(value, maps), entry: { map: value, key } };
  }
  const isPosition = constantsOf(key)?.some((name) => typeof name === "number");
  const isKnown = !isPosition || value.terms.every(isLiteral);
  return isKnown ? either(names.map((name) => heap.get(value, name))) : heap.get(value, SOME);
}

const lookUpAll = (heap: Heap, value: Value, keys: readonly Value[]): Value =>
  keys.reduce((inner, key) => lookUp(heap, inner, key), value);

/** A list of the items of these lists, in no known order. */
function shuffled(heap: Heap, lists: readonly Value[]): Value {
  const { terms } = gather(lists);
  const made = terms.filter((term) => term.type === "box" && term.isList);
  const given = terms.filter((term) => !made.includes(term));
  const rest = gather(made.flatMap((term) => (term.type === "box" ? [...term.fields.values(), term.rest] : [])));
  const layers = gather([{ terms: given }, ...made.map((term) => (term.type === "box" ? term.layers : NOTHING))]);
  heap.get({ terms: given }, EACH);
  return only(heap.box({ isList: true, rest: unsure(rest), layers: unsure(layers) }));
}

function concatenated(heap: Heap, lists: readonly Value[]): Value {
  const items = lists.map(literalItems);
  return items.every((known) => known !== undefined) ? heap.list(items.flat()) : shuffled(heap, lists);
}

function setAll(heap: Heap, target: Value, key: Value, value: Value): Value {
  const names = namesOf(key);
  // To copy entries one by one is to merge some of them.
  if (!names && value.entry?.key === key) heap.merge(target, value.entry.map);
  else for (const name of names ?? [undefined]) heap.set(target, name, value);
  return target;
}

function dict(heap: Heap, given: readonly Value[]): Value {
  const pairs = given.flatMap((key, index) => (index % 2 ? [] : { key, value: given[index + 1] ?? NIL }));
  const box = heap.box();
  for (const { key, value } of pairs) {
    const [name, other] = namesOf(key) ?? [];
    if (name !== undefined && other === undefined) box.fields.set(name, value);
    else setAll(heap, only(box), key, value);
  }
  return only(box);
}

function hasKey(heap: Heap, map: Value, key: Value): Value {
  const input = inputOf(lookUp(heap, map, key));
  if (input) return truthValue({ at: input.path, is: "present" });
  const boxes = map.terms.filter(isLiteral);
  const names = boxes.length === map.terms.length ? namesOf(key) : undefined;
  return truthValue(agreed(names?.flatMap((name) => boxes.map(({ fields }) => fields.has(name)))));
}

function pick(heap: Heap, map: Value, keys: readonly Value[]): Value {
  const picked = only(heap.box());
  for (const key of keys) {
    if (!namesOf(key)) return unsure(heap.copy(map));
    setAll(heap, picked, key, lookUp(heap, map, key));
  }
  return picked;
}

function omit(heap: Heap, map: Value, keys: readonly Value[]): Value {
  const names = keys.map(namesOf);
  const copy = heap.copy(
    map,
    names.flatMap((known) => (known?.length === 1 ? known : [])),
  );
  for (const [index, key] of keys.entries()) {
    // Leaving a key out is the chart's way of dealing with it.
    if (names[index]) lookUp(heap, map, key);
    if (names[index]?.length !== 1) setAll(heap, copy, key, NIL);
  }
  return copy;
}

export const COLLECTION_FUNCTIONS: Functions = {
  ...named("list tuple", ({ heap }, _, given) => heap.list(given)),
  dict: ({ heap }, _, given) => dict(heap, given),
  index: ({ heap }, [value], given) => lookUpAll(heap, value, given.slice(1)),
  get({ heap }, [map, key]) {
    // It gives "" for a missing key, where a field gives nil.
    const found = lookUp(heap, map, key);
    return constantsOf(found)?.includes(null) ? either([found, OPAQUE]) : found;
  },
  dig({ heap }, _, given) {
    const [found, fallback] = [lookUpAll(heap, given.at(-1) ?? NIL, given.slice(0, -2)), given.at(-2) ?? NIL];
    return { ...gather([found, fallback]), entry: fallback.terms.some(isData) ? undefined : found.entry };
  },
  hasKey: ({ heap }, [map, key]) => hasKey(heap, map, key),
  set: ({ heap }, [map, key, value]) => setAll(heap, map, key, value),
  unset({ heap }, [map, key]) {
    lookUp(heap, map, key);
    return setAll(heap, map, key, NIL);
  },
  ...named("merge mustMerge mergeOverwrite mustMergeOverwrite", ({ heap }, [target], given) => {
    for (const layer of given.slice(1)) heap.merge(target, layer);
    return gather([target, ...(target.terms.every((term) => term.type === "constant") ? given : [])]);
  }),
  ...named("deepCopy mustDeepCopy", ({ heap }, [value]) => heap.copy(value)),
  pick: ({ heap }, [map], given) => pick(heap, map, given.slice(1)),
  omit: ({ heap }, [map], given) => omit(heap, map, given.slice(1)),
  pluck: ({ heap }, [key], given) => shuffled(heap, [heap.list(given.slice(1).map((map) => lookUp(heap, map, key)))]),
  keys: ({ heap }, _, given) => only(heap.box({ isList: true, rest: heap.keys(gather(given)) })),
  values: ({ heap }, [map]) => only(heap.box({ isList: true, rest: unsure(heap.get(map, EACH)) })),
  len({ heap }, [value]) {
    heap.keys(value);
    return loseTrack(heap, [{ terms: value.terms.filter(isText) }]);
  },
  concat: ({ heap }, _, given) => concatenated(heap, given),
  ...named("append mustAppend push mustPush", ({ heap }, [list, item]) =>
    concatenated(heap, [list, heap.list([item])]),
  ),
  ...named("prepend mustPrepend", ({ heap }, [list, item]) => concatenated(heap, [heap.list([item]), list])),
  ...named("first mustFirst", ({ heap }, [list]) => literalItems(list)?.[0] ?? heap.get(list, SOME)),
  ...named("last mustLast", ({ heap }, [list]) => literalItems(list)?.at(-1) ?? heap.get(list, SOME)),
  ...named("reverse mustReverse", ({ heap }, [list]) => {
    const items = literalItems(list);
    return items ? heap.list(items.reverse()) : shuffled(heap, [list]);
  }),
  ...named("rest mustRest", ({ heap }, [list]) => {
    const items = literalItems(list);
    return items ? heap.list(items.slice(1)) : shuffled(heap, [list]);
  }),
  ...named("initial mustInitial slice mustSlice", ({ heap }, [list]) => shuffled(heap, [list])),
  ...named("compact mustCompact", ({ heap }, [list]) => {
    truthOf(heap, heap.get(list, EACH));
    return shuffled(heap, [list]);
  }),
  // These compare whole items.
  ...named("uniq mustUniq without mustWithout sortAlpha", ({ heap }, [list], given) => {
    heap.open(gather(given));
    return shuffled(heap, [list]);
  }),
};

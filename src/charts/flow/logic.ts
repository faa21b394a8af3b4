import type { Condition } from "../analysis-types.ts";
import { all, any, kindOf, not } from "../conditions.ts";
import { type Functions, named } from "./call.ts";
import type { Heap } from "./heap.ts";
import { constantsOf, namesOf } from "./spellings.ts";
import { either, gather, inputOf, OPAQUE, truthValue, type Value } from "./terms.ts";
import { agreed, equality, truthOf } from "./truth.ts";

const KINDS_OF_TYPES = new Map([
  ["string", "string"],
  ["bool", "bool"],
  ["float64", "float64"],
  ["[]interface {}", "slice"],
  ["map[string]interface {}", "map"],
]);

/** The first of these that is true, or else the last. */
function firstTrue(heap: Heap, values: readonly Value[]): Value {
  const truths = values.map((value) => truthOf(heap, value));
  const last = truths.includes(true) ? truths.indexOf(true) : values.length - 1;
  const possible = values.filter((_, index) => index === last || (index < last && truths[index] !== false));
  const value = possible.slice(1).some((later) => later.terms.some((term) => term.type === "input"))
    ? either(possible)
    : gather(possible);
  return { ...value, truth: any(truths) };
}

function noteTyped(heap: Heap, value: Value): void {
  for (const term of heap.layersOf(value)) if (term.type === "input") term.isTyped = true;
}

function isKind(heap: Heap, value: Value, kind: string | undefined): Condition {
  noteTyped(heap, value);
  const input = inputOf(value);
  // A number is an int64 when it comes from `--set`, and an int when a template has it.
  if (kind === undefined || /^(?:int|float)/.test(kind)) return null;
  if (input) return { at: input.path, is: "kind", to: kind };
  return agreed(constantsOf(value)?.map((known) => kindOf(known) === kind));
}

function onlyName(value: Value): string | undefined {
  const names = namesOf(value);
  return names?.length === 1 ? names[0] : undefined;
}

function isEqual(heap: Heap, [first = OPAQUE, ...others]: readonly Value[]): Condition {
  heap.open(gather([first, ...others]));
  return any(others.map((other) => equality(first, other)));
}

export const LOGIC_FUNCTIONS: Functions = {
  ...named("or coalesce", ({ heap }, _, given) => firstTrue(heap, given)),
  default: ({ heap }, [fallback, value]) => firstTrue(heap, [value, fallback]),
  and: ({ heap }, _, given) => ({ ...either(given), truth: all(given.map((value) => truthOf(heap, value))) }),
  all: ({ heap }, _, given) => truthValue(all(given.map((value) => truthOf(heap, value)))),
  any: ({ heap }, _, given) => truthValue(any(given.map((value) => truthOf(heap, value)))),
  ...named("not empty", ({ heap }, [value]) => truthValue(not(truthOf(heap, value)))),
  eq: ({ heap }, _, given) => truthValue(isEqual(heap, given)),
  ne: ({ heap }, _, given) => truthValue(not(isEqual(heap, given))),
  ternary({ heap }, [then, otherwise, condition]) {
    const truth = truthOf(heap, condition);
    return truth === true ? then : truth === false ? otherwise : either([then, otherwise]);
  },
  required: (_, [, value]) => value,
  kindIs: ({ heap }, [kind, value]) => truthValue(isKind(heap, value, onlyName(kind))),
  ...named("typeIs typeIsLike", ({ heap }, [type, value]) =>
    truthValue(isKind(heap, value, KINDS_OF_TYPES.get(onlyName(type) ?? ""))),
  ),
  ...named("kindOf typeOf int int64 float64", ({ heap }, [value]) => {
    noteTyped(heap, value);
    heap.open({ terms: value.terms.filter((term) => "parts" in term) });
    return OPAQUE;
  }),
};

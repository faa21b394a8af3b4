import type { Form } from "../analysis-types.ts";
import type { Heap } from "./heap.ts";
import { gather, isText, NIL, OPAQUE, type Term, type Value } from "./terms.ts";

/** What a function can ask of the analysis that runs it. */
export interface Caller {
  readonly heap: Heap;
  include(name: Value, dot: Value): Value;
  tpl(text: Value, dot: Value): Value;
  /** Notes a use of a value that does not depend on where the result goes. */
  use(value: Value, form: Form): void;
}

/** A missing argument is nil, since Helm would stop there. */
export type Arguments = readonly [Value, Value, Value, ...Value[]];
export type TemplateFunction = (caller: Caller, padded: Arguments, given: readonly Value[]) => Value;
export type Functions = Readonly<Record<string, TemplateFunction>>;

export function padded([a = NIL, b = NIL, c = NIL, ...more]: readonly Value[]): Arguments {
  return [a, b, c, ...more];
}

/** The same function under several names. */
export function named(names: string, run: TemplateFunction): Functions {
  return Object.fromEntries(names.split(" ").map((name) => [name, run]));
}

/** The chart's own files and strings within a value, which `tpl` would run as templates. */
export function templatesIn(heap: Heap, value: Value): Term[] {
  const terms = new Set(value.terms);
  for (const term of terms) {
    heap.spend();
    const isPlainBox = term.type === "box" && !term.isContext;
    const parts = isPlainBox
      ? [...term.fields.values(), term.rest, term.layers, term.source]
      : isText(term)
        ? term.parts
        : [];
    for (const part of parts) for (const inner of part?.terms ?? []) terms.add(inner);
  }
  return [...terms].filter(
    (term) => term.type === "files" || (term.type === "constant" && String(term.value).includes("{{")),
  );
}

/** For a function that is not followed: all that goes into it is open. */
export function loseTrack(heap: Heap, given: readonly Value[]): Value {
  const whole = gather(given);
  heap.open(whole);
  return gather([OPAQUE, { terms: templatesIn(heap, whole) }]);
}

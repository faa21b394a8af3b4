import type { Condition } from "../analysis-types.ts";
import { all, any, not } from "../conditions.ts";
import type { Heap } from "./heap.ts";
import { constantsOf } from "./spellings.ts";
import { inputOf, type Value } from "./terms.ts";

/** The one answer that all of these give. */
export function agreed(answers: readonly boolean[] | undefined): boolean | null {
  return answers?.every((answer) => answer === answers[0]) ? (answers[0] ?? null) : null;
}

const DEEPEST_TEXT = 6;

/** When a value that is printed gives some text: the way in which a named template says yes or no. */
function whenPrinted(value: Value, depth: number): Condition {
  const [term, other] = value.terms;
  if (!term || other || depth > DEEPEST_TEXT) return null;
  if (term.type === "constant") return term.value === null ? null : term.value !== "";
  if (term.type === "joined") return any(term.parts.map((part) => whenPrinted(part, depth + 1)));
  if (term.type !== "choice") return null;
  const [then = null, otherwise = null] = term.parts.map((part) => whenPrinted(part, depth + 1));
  return then === otherwise ? then : any([all([term.condition, then]), all([not(term.condition), otherwise])]);
}

/** When an `if` takes a value for true. From now on, it matters whether the value is empty. */
export function truthOf(heap: Heap, value: Value): Condition {
  for (const term of heap.layersOf(value)) if (term.type === "input") term.isTested = true;
  if (value.truth !== undefined) return value.truth;
  const input = inputOf(value);
  if (input) return { at: input.path, is: "truthy" };
  const constants = constantsOf(value);
  return agreed(constants?.map(Boolean)) ?? whenPrinted(value, 0);
}

export function equality(a: Value, b: Value): Condition {
  const [left, right] = [constantsOf(a), constantsOf(b)];
  if (left && right) return agreed(left.flatMap((one) => right.map((other) => one === other)));
  const input = inputOf(a) ?? inputOf(b);
  const [to, ...others] = left ?? right ?? [];
  return input && to !== undefined && others.length === 0 ? { at: input.path, is: "equal", to } : null;
}

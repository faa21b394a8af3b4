import type { ValuesPath } from "../analysis-types.ts";
import { type Input, SOME, type Step } from "./terms.ts";

export function childOf(parent: Input, step: Step): Input {
  let input = parent.children.get(step);
  if (!input) {
    const path = [...parent.path, typeof step === "string" ? step : null];
    input = { type: "input", parent, path, isVague: parent.isVague || step === SOME, children: new Map() };
    parent.children.set(step, input);
  }
  return input;
}

/** Whether one path may lead to the other, or beyond it. */
export function mayContain(above: ValuesPath, below: ValuesPath): boolean {
  const matches = (step: string | null, index: number): boolean => step === null || (below[index] ?? step) === step;
  return above.length <= below.length && above.every(matches);
}

/** Whether something on the way from this input to a path is open. */
export function isOpenAt(input: Input, path: ValuesPath): boolean {
  return (
    mayContain(input.path, path) && (input.isOpen || [...input.children.values()].some((next) => isOpenAt(next, path)))
  );
}

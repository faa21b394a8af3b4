import { metered } from "./budget.ts";
import { type Checked, Checker, type Scope } from "./check.ts";
import type { Frame } from "./code.ts";
import { evaluate } from "./evaluate.ts";
import { Fault, GaveUp, Overspent, UnknownRead } from "./failure.ts";
import { parse } from "./parse.ts";
import type { Value } from "./values.ts";

/** How compiling or running ended: well, with a fault that the server would find too, or with no answer. */
export type Attempt<T> = { value: T } | { fault: string } | { unsure: string; readsUnknown?: true };

export function attempt<T>(work: () => T): Attempt<T> {
  try {
    return { value: work() };
  } catch (error) {
    if (error instanceof Fault) return { fault: error.message };
    if (error instanceof Overspent) return { fault: "on a value this large it passes the cost limit of 1,000,000" };
    if (error instanceof GaveUp) return { unsure: error.reason };
    if (error instanceof UnknownRead) return { unsure: "it reads a value that is not known yet", readsUnknown: true };
    throw error;
  }
}

export function compile(source: string, scope: Scope): Attempt<Checked> {
  return attempt(() => new Checker(parse(source), scope));
}

/** `finish` reads the result while the budget still holds. */
export function run<T>(
  program: Checked,
  frame: Frame,
  account: { left: number },
  finish: (value: Value) => T,
): Attempt<T> {
  return attempt(() => metered(account, () => finish(evaluate(program, frame))));
}

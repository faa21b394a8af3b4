import type { Value } from "./values.ts";

export interface Frame {
  /** Gives a variable of the scope, or one that a macro has bound. */
  readonly lookUp: (name: string) => Value;
  readonly callHost?: (name: string, argument: Value) => Value;
}

/** Throws a `Fault`, an `UnknownRead` or `GaveUp`. */
export type Code = (frame: Frame) => Value;

import { type Field, type Finding, type Range, within } from "../../src/api/index.ts";

/** Something wrong within a string, placed by offsets into it. */
export interface Fault extends Omit<Finding, "at"> {
  readonly range: Range;
}

export function findingAt(field: Field<unknown>, { range, ...finding }: Fault): Finding {
  return { ...finding, at: within(field, range) };
}

export function oneCharacter(start: number): Range {
  return { start, end: start + 1 };
}

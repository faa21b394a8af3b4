import { jsonEquals, type Path } from "../base/json.ts";
import type { Header } from "./object.ts";
import type { Mark } from "./patch-marks.ts";

/** Items that a strategic merge moved to the front of a list, in their new order. */
export interface Move {
  readonly list: Path;
  readonly indexes: readonly number[];
}

/** What kustomize, Flux and Argo CD did to one object. */
export interface History {
  readonly marks: Mark[];
  readonly moves: Move[];
  /** Every name and namespace that it has had. */
  readonly headers: Header[];
  /** Some change could not be followed exactly. */
  guessed: boolean;
}

/** Rules see a list's items where they are written. This gives them in the order in which they are sent. */
export function inSentOrder<T>(items: readonly T[], list: Path, history: Readonly<History> | undefined): readonly T[] {
  const moves = history?.moves.filter((move) => jsonEquals(move.list, list)) ?? [];
  if (moves.length === 0) return items;
  const order = new Set([...moves.toReversed().flatMap(({ indexes }) => indexes), ...items.keys()]);
  return [...order].flatMap((index) => items[index] ?? []);
}

import type { Json, JsonObject } from "../../../src/base/json.ts";
import { Random } from "../random.ts";

/** Makes random JSON, in which `undefined` stands for a field that is left out. */
export class Dice extends Random {
  of<T>(...choices: readonly [T, ...T[]]): T {
    return choices[this.below(choices.length)] as T;
  }

  /** One of the choices once in `chances`, and else nothing. */
  rarely(chances: number, ...choices: readonly [Json, ...Json[]]): Json | undefined {
    return this.oneIn(chances) ? this.of(...choices) : undefined;
  }

  several<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }
}

export function given(fields: Readonly<Record<string, Json | undefined>>): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter((entry): entry is [string, Json] => entry[1] !== undefined));
}

import {
  formatQuantity,
  isObject,
  type Json,
  type Location,
  type Nanos,
  ONE,
  type Path,
  quoted,
  readQuantity,
  roundUp,
} from "../../src/api/index.ts";

export interface Amount {
  /** Undefined when it is not known. */
  readonly nanos: Nanos | undefined;
  /** As it is written; for a sum, as its first part is. */
  readonly text: string;
  /** Where it is written, or else what it belongs to. */
  readonly path: Path;
  /** Set when a LimitRange supplies it, or a part of it. */
  readonly defaultAt?: Location;
}

export type Amounts = ReadonlyMap<string, Amount>;

export const MILLI = ONE / 1000n;

/** The server rounds each amount of a list of resources up to thousandths. */
export function amountsOf(list: Json | undefined, path: Path): Map<string, Amount> {
  const entries = Object.entries(isObject(list) ? list : {}).map(([name, value]): [string, Amount] => {
    const nanos = readQuantity(typeof value === "object" || typeof value === "boolean" ? 0 : value);
    return [
      name,
      {
        nanos: nanos && roundUp(nanos, MILLI),
        text: typeof value === "object" ? "0" : String(value),
        path: [...path, name],
      },
    ];
  });
  return new Map(entries);
}

export function whole(count: number, path: Path): Amount {
  return { nanos: BigInt(count) * ONE, text: String(count), path };
}

/** Applies `combine` to the resources that both have, and keeps the others. */
function merged(a: Amounts, b: Amounts, combine: (x: Nanos, y: Nanos) => Nanos): Amounts {
  const result = new Map(a);
  for (const [name, other] of b) {
    const one = a.get(name);
    if (!one) {
      result.set(name, other);
      continue;
    }
    const nanos = one.nanos === undefined || other.nanos === undefined ? undefined : combine(one.nanos, other.nanos);
    const larger = (other.nanos ?? 0n) > (one.nanos ?? 0n) ? other : one;
    result.set(name, { ...larger, nanos, defaultAt: one.defaultAt ?? other.defaultAt });
  }
  return result;
}

export const added = (a: Amounts, b: Amounts): Amounts => merged(a, b, (x, y) => x + y);
export const largest = (a: Amounts, b: Amounts): Amounts => merged(a, b, (x, y) => (x > y ? x : y));

export function times(amounts: Amounts, count: number): Amounts {
  return new Map([...amounts].map(([name, one]) => [name, { ...one, nanos: one.nanos && one.nanos * BigInt(count) }]));
}

/** False when either is absent or not known. */
export function exceeds(amount: Amount | undefined, bound: Amount | undefined): boolean {
  return amount?.nanos !== undefined && bound?.nanos !== undefined && amount.nanos > bound.nanos;
}

export function canonical({ nanos, text }: Amount): string {
  return nanos === undefined ? text : formatQuantity(nanos, text);
}

export function shown(amount: Amount): string {
  return quoted(canonical(amount));
}

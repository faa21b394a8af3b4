import { quoted } from "../../base/text.ts";
import { type Nanos, ONE, parseQuantity } from "../../model/quantity.ts";
import { order } from "../compare.ts";
import { fail } from "../failure.ts";
import { MAX_INT, Tagged } from "../values.ts";
import { comparisons, type Definition } from "./overload.ts";

/**
 * The server keeps a short amount as an integer and a power of ten, the `scale`, and others as decimals. Only the
 * first kind, with a scale that is not negative, counts as an integer: so `1000m` and `1.5Gi` do not.
 */
type Quantity = Tagged<{ nanos: Nanos; scale?: number }>;

export function quantityFunctions(): Definition[] {
  const sums = (name: string, sign: bigint): Definition[] => [
    [`Quantity.${name}(Quantity): Quantity`, (a: Quantity, b: Quantity) => add(a, b, sign)],
    [`Quantity.${name}(int): Quantity`, (a: Quantity, b: bigint) => add(a, quantity(b * ONE, 0), sign)],
  ];
  return [
    ["isQuantity(string): bool", (text: string) => parseQuantity(text) !== undefined],
    [
      "quantity(string): Quantity",
      (text: string) => quantity(parseQuantity(text) ?? fail(`${quoted(text)} is no quantity`), scaleOf(text)),
    ],
    ["sign(Quantity): int", ({ data }: Quantity) => BigInt(order(data.nanos, 0n))],
    ["Quantity.isInteger(): bool", isInteger],
    [
      "Quantity.asInteger(): int",
      (a: Quantity) => (isInteger(a) ? a.data.nanos / ONE : fail("a quantity is not kept as an integer")),
    ],
    ["Quantity.asApproximateFloat(): double", approximate],
    ...comparisons("Quantity", (a: Quantity, b: Quantity) => order(a.data.nanos, b.data.nanos)),
    ...sums("add", 1n),
    ...sums("sub", -1n),
  ];
}

function quantity(nanos: Nanos, scale: number | undefined): Quantity {
  return new Tagged("Quantity", { nanos, scale }, nanos);
}

function scaleOf(text: string): number | undefined {
  const [, whole = "", fraction = "", suffix = ""] = /^[+-]?0*(\d*)\.?(\d*)(.*)$/.exec(text) ?? [];
  const digits = Math.max(whole.length, 1) + fraction.length;
  if (suffix.endsWith("i"))
    return fraction === "" && digits + 3 * " KMGTPE".indexOf(suffix.charAt(0)) < 15 ? 0 : undefined;
  const power = suffix.length > 1 ? Number(suffix.slice(1)) : 3 * ("num kMGTPE".indexOf(suffix || " ") - 3);
  return digits <= 18 && power - fraction.length >= -9 && power < 400 ? power - fraction.length : undefined;
}

function fits(amount: bigint): boolean {
  return amount <= MAX_INT && amount >= -MAX_INT - 1n;
}

function isInteger({ data: { nanos, scale = -1 } }: Quantity): boolean {
  return scale >= 0 && fits(nanos / ONE);
}

function unscaled(nanos: Nanos, scale: number): bigint {
  return nanos / 10n ** BigInt(scale + 9);
}

function approximate({ data: { nanos, scale = -9 } }: Quantity): number {
  return Number(unscaled(nanos, scale)) * Number(`1e${scale}`);
}

function add({ data: a }: Quantity, { data: b }: Quantity, sign: bigint): Quantity {
  const nanos = a.nanos + sign * b.nanos;
  if (a.scale === undefined || b.scale === undefined) return quantity(nanos, undefined);
  const scale = b.nanos === 0n ? a.scale : a.nanos === 0n ? b.scale : Math.min(a.scale, b.scale);
  return quantity(nanos, fits(unscaled(nanos, scale)) ? scale : undefined);
}

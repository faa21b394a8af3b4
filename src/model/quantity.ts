/** A resource amount, exactly, in billionths: the finest that the server keeps. */
export type Nanos = bigint;

export const ONE: Nanos = 1_000_000_000n;

const FORM = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d+))?$/;
const DECIMAL = "num kMGTPE";
const BINARY = " KMGTPE";
const LARGEST_INT64 = 2n ** 63n - 1n;
const LARGEST_BINARY = LARGEST_INT64 * ONE;
// Beyond this the amounts are absurd either way, and the arithmetic would be slow.
const LARGEST_EXPONENT = 400;

/** Reads an amount as the server does: a number may lack its digits (`Mi` is 0), and fractions round away from 0. */
export function parseQuantity(amount: string | number | bigint): Nanos | undefined {
  const match = amount === "" ? null : FORM.exec(String(amount));
  if (!match) return undefined;
  const [, sign, whole = "", fraction = "", binary, decimal, exponent] = match;
  const power = decimal ? 3 * (DECIMAL.indexOf(decimal) - 3) : Number(exponent ?? 0);
  if (exponent && (BigInt(exponent) > LARGEST_INT64 || BigInt(exponent) < -LARGEST_INT64 - 1n)) return undefined;
  // The server reads very large and very fine amounts with another parser, which does need a digit.
  if (!whole && !fraction && (binary === "Pi" || binary === "Ei" || power < -9)) return undefined;
  const shift = Math.max(-LARGEST_EXPONENT, Math.min(LARGEST_EXPONENT, power)) + 9 - fraction.length;
  const digits = BigInt(`0${whole}${fraction}`) * (binary ? 1024n ** BigInt(BINARY.indexOf(binary.charAt(0))) : 1n);
  const scale = 10n ** BigInt(Math.abs(shift));
  const size = shift >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  const capped = binary && size > LARGEST_BINARY ? LARGEST_BINARY : size;
  return sign === "-" ? -capped : capped;
}

/** The amount in a field of a built-in kind. Decoding trims spaces, but not the tabs and line breaks that JSON escapes. */
export function readQuantity(amount: string | number | bigint | undefined): Nanos | undefined {
  if (typeof amount !== "string") return amount === undefined ? undefined : parseQuantity(amount);
  return /[\t-\r\u2028\u2029\ufeff]/.test(amount) ? undefined : parseQuantity(amount.trim());
}

/** Rounds away from 0, to a multiple of `step`. */
export function roundUp(amount: Nanos, step: Nanos): Nanos {
  const rest = amount % step;
  return rest === 0n ? amount : amount - rest + (amount < 0n ? -step : step);
}

/** The amount as the server writes it back: in the largest unit that leaves a whole number, of the sort `like` has. */
export function formatQuantity(amount: Nanos, like: string): string {
  if (amount === 0n) return "0";
  const size = amount < 0n ? -amount : amount;
  const isBinary = like.endsWith("i") && size >= 1024n * ONE && amount % ONE === 0n;
  const [base, units] = isBinary ? [1024n, BINARY] : [1000n, DECIMAL];
  const hasExponent = /\d[eE][+-]?\d/.test(like);
  let digits = isBinary ? amount / ONE : amount;
  let step = 0;
  for (; digits % base === 0n && (hasExponent || step < units.length - 1); step++) digits /= base;
  if (hasExponent) return step === 3 ? `${digits}` : `${digits}e${3 * step - 9}`;
  return `${digits}${units.charAt(step).trim()}${isBinary && step > 0 ? "i" : ""}`;
}

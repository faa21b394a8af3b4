import type { Format } from "./names.ts";

export const INT64_LIMIT = 2 ** 63;

const NANOSECONDS: Readonly<Record<string, number>> = {
  ns: 1,
  us: 1e3,
  µs: 1e3,
  μs: 1e3,
  ms: 1e6,
  s: 1e9,
  m: 6e10,
  h: 36e11,
  d: 864e11,
  w: 7 * 864e11,
  y: 365 * 864e11,
};

/** Go's durations: numbers with units, or a bare 0, of less than 292 years in all. In nanoseconds, without its sign. */
export function parseGoDuration(text: string): number | undefined {
  return sumOf(text.replace(/^[-+]/, ""), /(\d+(?:\.\d*)?|\.\d+)(ns|[uµμm]s|[smh])/gy);
}

/** Prometheus has days, weeks and years too, but only whole numbers, with the larger units first. */
export function parsePrometheusDuration(text: string): number | undefined {
  const isInOrder = /^(?:0|(?:\d+y)?(?:\d+w)?(?:\d+d)?(?:\d+h)?(?:\d+m)?(?:\d+s)?(?:\d+ms)?)$/.test(text);
  return isInOrder ? sumOf(text, /(\d+)(ms|[a-z])/gy) : undefined;
}

export const goDuration: Format = (text) =>
  parseGoDuration(text) === undefined ? "needs a duration such as `1h30m`, in units up to hours" : undefined;

function sumOf(text: string, parts: RegExp): number | undefined {
  let total = 0;
  let read = 0;
  for (const [part, amount, unit = ""] of text.matchAll(parts)) {
    total += Number(amount) * (NANOSECONDS[unit] ?? 0);
    read += part.length;
  }
  return text === "0" || (read > 0 && read === text.length && total < INT64_LIMIT) ? total : undefined;
}

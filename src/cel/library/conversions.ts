import { isUtf8 } from "node:buffer";
import { quoted } from "../../base/text.ts";
import { fail } from "../failure.ts";
import { type Counted, int, Tagged, typeNameOf, uint, type Value } from "../values.ts";
import { type Definition, forEach } from "./overload.ts";
import { durationText, goDuration, rfc3339, SECOND, secondsOf, timestamp, timestampText } from "./time-text.ts";

const TYPE_NAMES: ReadonlyMap<string, string> = new Map([
  ...["int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type", "type"].map(
    (name) => [name, name] as const,
  ),
  ["optional_type", "optional"],
  ["google.protobuf.Duration", "duration"],
  ["google.protobuf.Timestamp", "timestamp"],
  ["net.IP", "IP"],
  ["net.CIDR", "CIDR"],
]);

/** The type that a name such as `string` stands for, as in `type(self) == string`. */
export function typeValueNamed(name: string): Value | undefined {
  const type = TYPE_NAMES.get(name);
  return type === undefined ? undefined : new Tagged("type", type);
}

export function conversions(): Definition[] {
  const same = (value: Value): Value => value;
  const read = (type: string, parse: (text: string) => Value | undefined): Definition => [
    `${type}(string): ${type}`,
    (text: string) => parse(text) ?? fail(`${quoted(text)} cannot be read by \`${type}()\``),
  ];
  return [
    ["dyn(A): dyn", same],
    ["type(A): type", (value: Value) => new Tagged("type", typeNameOf(value))],
    ...forEach(["int", "uint", "double", "bool", "string", "bytes", "duration", "timestamp"], "$($): $", same),
    ...forEach(["int", "uint", "double", "bool", "bytes", "duration", "timestamp"], "string($): string", textOf),
    read("int", (text) => (/^[+-]?0*\d{1,19}$/.test(text) ? int(BigInt(text)) : undefined)),
    read("uint", (text) => (/^0*\d{1,20}$/.test(text) ? uint(BigInt(text)) : undefined)),
    read("double", parseDouble),
    read("bool", parseBool),
    read("bytes", (text) => Buffer.from(text)),
    read("duration", goDuration),
    read("timestamp", rfc3339),
    ["int(uint): int", (value: Counted) => int(value.data)],
    ["int(double): int", (value: number) => whole(value, Math.abs(value) < 2 ** 63)],
    ["int(duration): int", (value: Counted) => value.data],
    ["int(timestamp): int", (value: Counted) => secondsOf(value.data)],
    ["uint(int): uint", uint],
    ["uint(double): uint", (value: number) => uint(whole(value, value >= 0 && value < 2 ** 64))],
    ["double(int): double", (value: bigint) => Number(value)],
    ["double(uint): double", (value: Counted) => Number(value.data)],
    ["timestamp(int): timestamp", (seconds: bigint) => timestamp(seconds * SECOND)],
  ];
}

function whole(value: number, fits: boolean): bigint {
  return fits ? BigInt(Math.trunc(value)) : fail("a double does not fit in an integer");
}

function parseBool(text: string): boolean | undefined {
  if (/^(?:1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(?:0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}

function parseDouble(text: string): number | undefined {
  if (/^nan$/i.test(text)) return Number.NaN;
  if (/^[+-]?inf(?:inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  const [, sign, digits, places = "", power] = /^([+-]?)0x([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i.exec(text) ?? [];
  if (power !== undefined) {
    const size = Number.parseInt(digits + places, 16) * 2 ** (Number(power) - 4 * places.length);
    return Number.isFinite(size) ? (sign === "-" ? -size : size) : undefined;
  }
  const isDecimal = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text);
  return isDecimal && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

/** What `string()` gives. */
export function textOf(value: Value): string {
  if (typeof value === "number") return doubleText(value);
  if (Buffer.isBuffer(value)) return isUtf8(value) ? value.toString() : fail("bytes are not valid UTF-8");
  if (!(value instanceof Tagged)) return String(value);
  if (value.type === "duration") return durationText(value as Counted);
  return value.type === "timestamp" ? timestampText(value as Counted) : String(value.identity);
}

/** Go's `%g`: the fewest digits, with an exponent below 0.0001 and from a million on. */
function doubleText(value: number): string {
  if (Math.abs(value) === Infinity) return value > 0 ? "+Inf" : "-Inf";
  if (Object.is(value, -0)) return "-0";
  const size = Math.abs(value);
  const hasExponent = size >= 1e6 || (size > 0 && size < 1e-4);
  return hasExponent ? value.toExponential().replace(/e([+-])(\d)$/, "e$10$2") : String(value);
}

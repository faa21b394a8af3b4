import { counted } from "../../base/text.ts";
import { PER_CHARACTER, spend } from "../budget.ts";
import { fail, GaveUp } from "../failure.ts";
import { List, Mapping, numberOf, Tagged, typeNameOf, type Value } from "../values.ts";
import { textOf } from "./conversions.ts";

const CLAUSE = /%(?:\.(\d+))?([^]?)/g;
const WHOLE = ["int", "uint"];
const PRINTABLE = [
  ...WHOLE,
  "double",
  "bool",
  "string",
  "bytes",
  "list",
  "map",
  "duration",
  "timestamp",
  "null_type",
  "type",
];

/** The types that each verb prints. */
const VERBS: ReadonlyMap<string, readonly string[]> = new Map([
  ["s", PRINTABLE],
  ["d", WHOLE],
  ["o", WHOLE],
  ["b", [...WHOLE, "bool"]],
  ["x", [...WHOLE, "string", "bytes"]],
  ["X", [...WHOLE, "string", "bytes"]],
  ["f", ["double", "string"]],
  ["e", ["double", "string"]],
]);

/** What is wrong with a format for arguments of these types. Spare arguments are a fault only to the compiler. */
export function checkFormatClauses(format: string, types: readonly string[]): string | undefined {
  const verbs = [...format.matchAll(CLAUSE)].filter(([all]) => all !== "%%").map(([, , verb = ""]) => verb);
  for (const [index, verb] of verbs.entries()) {
    const [allowed, type = "dyn"] = [VERBS.get(verb), types[index]];
    if (!allowed) return `has \`%${verb}\`, which is no clause`;
    if (type !== "dyn" && !allowed.includes(type)) return `cannot print ${type} with \`%${verb}\``;
  }
  return verbs.length === types.length
    ? undefined
    : `has ${counted(verbs.length, "clause")} for ${counted(types.length, "argument")}`;
}

export function printf(format: string, list: List): string {
  let next = 0;
  return format.replace(CLAUSE, (all, precision: string | undefined, verb: string) => {
    if (all === "%%") return "%";
    const value = next < list.size ? list.at(next++) : fail("a format has more clauses than arguments");
    if (!VERBS.get(verb)?.includes(typeNameOf(value))) fail(`\`%${verb}\` cannot print ${typeNameOf(value)}`);
    const text = clause(verb, value, Number(precision ?? 6));
    spend(text.length * PER_CHARACTER);
    return text;
  });
}

function clause(verb: string, value: Value, precision: number): string {
  if (verb === "s") return value instanceof List || value instanceof Mapping ? nested(value) : textOf(value);
  if (verb === "f" || verb === "e") {
    // The server prints these for an English locale, whose forms it is not worth predicting in full.
    if (verb === "e" || typeof value !== "number" || !(Math.abs(value) < 1e15) || precision > 20) {
      throw new GaveUp(`kubevet cannot print this number with \`%${verb}\` as the server does`);
    }
    return fixed(value, precision).replace(/\d+/, (whole) => whole.replace(/\B(?=(?:\d{3})+$)/g, ","));
  }
  if (typeof value === "boolean") return value ? "1" : "0";
  const radix = verb === "d" ? 10 : verb === "o" ? 8 : verb === "b" ? 2 : 16;
  const text = numberOf(value)?.toString(radix) ?? Buffer.from(value as string).toString("hex");
  return verb === "X" ? text.toUpperCase() : text;
}

/** Go rounds an exact half to the even digit, where `toFixed` rounds it up. */
function fixed(value: number, precision: number): string {
  const exact = value.toFixed(precision + 30);
  return /[02468]\.?50{29}$/.test(exact) ? exact.slice(0, -30).replace(/\.$/, "") : value.toFixed(precision);
}

/** Inside a list or map, values are written much as in source. */
function nested(value: Value): string {
  if (value instanceof List) return `[${value.items().map(nested).join(", ")}]`;
  if (value instanceof Mapping) {
    const pairs = value.keys().map((key) => [nested(key), nested(value.find(key) ?? null)] as const);
    return `{${pairs
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map((pair) => pair.join(":"))
      .join(", ")}}`;
  }
  if (typeof value === "number") return Number.isFinite(value) ? fixed(value, 6) : goQuoted(textOf(value));
  if (typeof value === "string") return goQuoted(value);
  if (Buffer.isBuffer(value)) return `b${goQuoted(textOf(value))}`;
  const isTime = value instanceof Tagged && (value.type === "duration" || value.type === "timestamp");
  return isTime ? `${value.type}("${textOf(value)}")` : textOf(value);
}

const ESCAPED = '\x07\b\f\n\r\t\v\\"';
const ESCAPE_LETTERS = 'abfnrtv\\"';

export function goQuoted(text: string): string {
  spend(text.length * PER_CHARACTER);
  const escaped = text.replace(/[^ -~]|["\\]/g, (character) => {
    const index = ESCAPED.indexOf(character);
    return index < 0 ? character : `\\${ESCAPE_LETTERS[index]}`;
  });
  return `"${escaped}"`;
}

import { timestampOf } from "./dates.ts";
import type { Dialect } from "./dialect.ts";

export type Scalar = null | boolean | number | bigint | string;

function spellings(value: Scalar, words: string): [string, Scalar][] {
  return words.split(" ").map((word) => [word, value]);
}

const WORDS = new Map<string, Scalar>([
  ...spellings(true, "y Y yes Yes YES true True TRUE on On ON"),
  ...spellings(false, "n N no No NO false False FALSE off Off OFF"),
  ...spellings(null, " ~ null Null NULL"),
  ...spellings(Number.NaN, ".nan .NaN .NAN"),
  ...spellings(Number.POSITIVE_INFINITY, ".inf .Inf .INF +.inf +.Inf +.INF"),
  ...spellings(Number.NEGATIVE_INFINITY, "-.inf -.Inf -.INF"),
]);

const SMALL_DECIMAL = /^(?:0|-?[1-9]\d{0,14})$/;
const NUMBER_LIKE = /^[-+.\d][-+.\w]*$/;
const INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const TIMESTAMP =
  /^\d{4}-\d\d?-\d\d?(?:[Tt]\d\d?:\d\d?:\d\d?(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)| +\d\d?:\d\d?:\d\d?(?:\.\d+)?)?$/;
const BASE64 = /^(?:[A-Za-z\d+/]*)={0,2}$/;
const INT64_LIMIT = 1n << 63n;
/** From here on Go writes a whole float with an exponent, so it no longer reads as an integer. */
const PLAIN_DIGITS_LIMIT = 1e21;

/** An unquoted scalar: Go's number syntax without base 60, and YAML 1.1's words for kubectl or dates for kustomize. */
export function resolvePlain(text: string, dialect: Dialect = "kubectl"): Scalar {
  if (text.length <= 5) {
    const word = WORDS.get(text);
    if (typeof word === "boolean" && dialect === "kustomize" && text.length < 4) return text;
    if (word !== undefined) return word;
  }
  if (text.charCodeAt(0) > 57) return text;
  if (SMALL_DECIMAL.test(text)) return Number(text);
  if (dialect === "kustomize" && text[4] === "-") return timestampOf(text) ?? floatOf(text) ?? text;
  if (!NUMBER_LIKE.test(text)) return text;
  return integerOf(text) ?? floatOf(text) ?? text;
}

function integerOf(text: string): number | bigint | undefined {
  const [, sign, digits] = INTEGER.exec(text.replaceAll("_", "")) ?? [];
  if (digits === undefined || digits.length > 256) return undefined;
  const size = BigInt(digits.replace(/^0(?=\d)/, "0o"));
  const value = sign === "-" ? -size : size;
  if (value < -INT64_LIMIT || value >= (sign ? INT64_LIMIT : 2n * INT64_LIMIT)) return undefined;
  return size <= Number.MAX_SAFE_INTEGER ? Number(value) : value;
}

function floatOf(text: string): number | bigint | undefined {
  // After a leading dot, an underscore counts only between two digits.
  const digits = text.replace(text.startsWith(".") ? /(?<=\d)_(?=\d)/g : /_/g, "");
  const value = FLOAT.test(digits) ? Number(digits) : Number.NaN;
  if (!Number.isFinite(value)) return undefined;
  const huge = Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < PLAIN_DIGITS_LIMIT;
  return huge ? BigInt(String(value)) : value + 0;
}

/** `str` for `!!str` and for its long form; undefined for a tag of the user's own. */
export function standardTag(tag: string): string | undefined {
  return /^(?:!!|!<tag:yaml\.org,2002:)(\w+)>?$/.exec(tag)?.[1];
}

/** Undefined when the text is not of the tag's type. Any tag that kubectl does not know makes a string. */
export function resolveTagged(text: string, tag: string): Scalar | undefined {
  const plain = resolvePlain(text);
  switch (standardTag(tag)) {
    case "null":
      return plain === null ? null : undefined;
    case "bool":
      return typeof plain === "boolean" ? plain : undefined;
    case "int":
      return typeof plain === "string" ? undefined : integerOf(text);
    case "float":
      return typeof plain === "number" || typeof plain === "bigint" ? plain : undefined;
    case "timestamp":
      return TIMESTAMP.test(text) ? text : undefined;
    case "binary":
      return decodeBase64(text.replace(/[\r\n]/g, ""));
    default:
      return text;
  }
}

function decodeBase64(text: string): string | undefined {
  return text.length % 4 === 0 && BASE64.test(text) ? Buffer.from(text, "base64").toString() : undefined;
}

/** The JSON key that a scalar becomes; undefined when kubectl can make none of it. */
export function keyOf(value: Scalar, written: string): string | undefined {
  if (value === null) return undefined;
  if (typeof value === "string" || typeof value === "boolean") return String(value);
  if (integerOf(written) === undefined) return floatKey(Math.fround(Number(value)));
  return value < INT64_LIMIT ? String(value) : undefined;
}

/** A float key is written with the fewest digits that single precision needs. */
function floatKey(value: number): string {
  if (Number.isNaN(value)) return ".nan";
  if (!Number.isFinite(value)) return value > 0 ? ".inf" : "-.inf";
  let precision = 0;
  while (Math.fround(Number(value.toExponential(precision))) !== value) precision++;
  const scientific = value.toExponential(precision);
  const exponent = Number(scientific.split("e")[1]);
  return exponent < -4 || exponent >= 6 ? scientific.replace(/e([-+])(\d)$/, "e$10$2") : String(Number(scientific));
}

import { isDate, isDateTime } from "../base/dates.ts";
import { isRequestUri } from "../cel/library/url-text.ts";
import { parseCidr, parseIp } from "../model/network.ts";
import { isEmail } from "./email.ts";

interface StringFormat {
  /** Completes "must be ...". */
  readonly wanted: string;
  readonly test: (text: string) => boolean;
}

const matching = (pattern: RegExp) => (text: string) => pattern.test(text);

const FORMATS = new Map<string, StringFormat>(
  Object.entries({
    bsonobjectid: { wanted: "24 hexadecimal digits", test: matching(/^[\da-f]{24}$/i) },
    byte: { wanted: "base64, on one line", test: (text) => text !== "" && isBase64(text) },
    cidr: { wanted: "an address range such as `192.0.2.0/24`", test: (text) => !!parseCidr(text, "loose") },
    creditcard: { wanted: "a credit card number", test: isCardNumber },
    date: { wanted: "a date such as `2025-01-31`", test: isDate },
    datetime: { wanted: "a time such as `2025-01-31T12:00:00Z`", test: isDateTime },
    duration: { wanted: "a duration such as `90s` or `1h30m`", test: isDuration },
    email: { wanted: "an email address", test: isEmail },
    hexcolor: { wanted: "a colour such as `#ff8800`", test: matching(/^#?(?:[\da-f]{3}){1,2}$/i) },
    hostname: { wanted: "a host name", test: isHostname },
    ipv4: { wanted: "an IPv4 address", test: (text) => text.includes(".") && !!parseIp(text, "loose") },
    ipv6: { wanted: "an IPv6 address", test: isIpv6 },
    isbn: { wanted: "an ISBN", test: (text) => isIsbn10(text) || isIsbn13(text) },
    isbn10: { wanted: "an ISBN of 10 digits", test: isIsbn10 },
    isbn13: { wanted: "an ISBN of 13 digits", test: isIsbn13 },
    mac: { wanted: "a MAC address such as `02:00:5e:10:00:01`", test: isMac },
    password: { wanted: "a string", test: () => true },
    rgbcolor: { wanted: "a colour such as `rgb(255, 136, 0)`", test: isRgbColour },
    ssn: { wanted: "a social security number", test: matching(/^\d{3}[- ]\d\d[- ]\d{4}$/) },
    uri: { wanted: "a URI with a scheme, or a path that starts with `/`", test: isRequestUri },
    uuid: { wanted: "a UUID", test: (text) => isUuid(text) },
    uuid3: { wanted: "a version 3 UUID", test: (text) => isUuid(text, /^.{12}3/) },
    uuid4: { wanted: "a version 4 UUID", test: (text) => isUuid(text, /^.{12}4...[89ab]/i) },
    uuid5: { wanted: "a version 5 UUID", test: (text) => isUuid(text, /^.{12}5...[89ab]/i) },
  } satisfies Record<string, StringFormat>),
);

/** The check that the server makes for a CRD's `format`. It ignores a format that it does not know, and any `-`. */
export function formatNamed(name: string | undefined): StringFormat | undefined {
  return name === undefined ? undefined : FORMATS.get(name.replaceAll("-", ""));
}

export function isBase64(text: string): boolean {
  return text.length % 4 === 0 && !/[^A-Za-z\d+/]/.test(text.replace(/==?$/, ""));
}

/** Go's own form, or else any text in which some number is followed by a unit. */
function isDuration(text: string): boolean {
  if (/^[+-]?(?:0|(?:(?:\d{1,18}(?:\.\d*)?|\.\d+)(?:[nuµμm]?s|m|h))+)$/.test(text)) return true;
  const unit = /^(?:[nuµm]?s|[mhdw]|hr|wk|(?:nano|micro|milli|sec|min|hour|day|week).*)$/;
  const parts = [...text.matchAll(/(?<!\d)(\d+)[ \t\n\f\r]*([A-Za-zµ]+)/g)];
  const fits = parts.every(([, count]) => Number(count) < 2 ** 63);
  return fits && parts.some(([, , word = ""]) => unit.test(word.toLowerCase()));
}

/** Letters of any script and symbols pass. A name without dots may have a `-` only as its second character. */
function isHostname(text: string): boolean {
  const labels = text.split(".");
  if (Buffer.byteLength(text) > 255 || labels.some((label) => Buffer.byteLength(label) > 63)) return false;
  const last = labels.pop() ?? "";
  if (labels.length === 0) return /^[\d\p{S}\p{L}]-?[\d\p{S}\p{L}]*$/u.test(last);
  return /^\p{L}{2,}$/u.test(last) && labels.every((label) => /^(?!-)[-\d\p{S}\p{L}]+(?<!-)$/u.test(label));
}

/** Unlike `ipv4`, this takes no padding with zeros. */
function isIpv6(text: string): boolean {
  return text.includes(":") && !!parseIp(text, "loose") && !/[\da-f]{5}|[:.]0\d+\.|\.0\d/i.test(text);
}

function isMac(text: string): boolean {
  const form = /^(?:[\da-f]{2}([:-])(?:[\da-f]{2}\1)+[\da-f]{2}|(?:[\da-f]{4}\.)+[\da-f]{4})$/i;
  return [12, 16, 40].includes(text.replace(/[-:.]/g, "").length) && form.test(text);
}

function isUuid(text: string, version = /^/): boolean {
  return /^[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text) && version.test(text.replaceAll("-", ""));
}

function isRgbColour(text: string): boolean {
  const channels = /^rgb\((.*)\)$/s.exec(text)?.[1]?.split(",") ?? [];
  const isChannel = (part: string): boolean => /^\s*(?:0|[1-9]\d*)\s*$/.test(part) && Number(part) < 256;
  return channels.length === 3 && channels.every(isChannel);
}

function checksum(digits: string, weigh: (digit: number, index: number) => number): number {
  return digits.split("").reduce((sum, digit, index) => sum + weigh(digit === "X" ? 10 : Number(digit), index), 0);
}

function isIsbn10(text: string): boolean {
  const digits = text.replace(/[\s-]/g, "");
  return /^\d{9}[\dX]$/.test(digits) && checksum(digits, (digit, index) => digit * (index + 1)) % 11 === 0;
}

function isIsbn13(text: string): boolean {
  const digits = text.replace(/[\s-]/g, "");
  return /^\d{13}$/.test(digits) && checksum(digits, (digit, index) => digit * (index % 2 ? 3 : 1)) % 10 === 0;
}

function isCardNumber(text: string): boolean {
  const digits = text.replace(/\D/g, "");
  const issuers: Record<number, RegExp> = {
    13: /^4/,
    14: /^3(?:0[0-5]|[68])/,
    15: /^(?:3[47]|2131|1800)/,
    16: /^(?:4|5[1-5]|6011|65|35)/,
  };
  const luhn = (digit: number, index: number): number =>
    (digits.length - index) % 2 ? digit : 2 * digit - (digit > 4 ? 9 : 0);
  return issuers[digits.length]?.test(digits) === true && checksum(digits, luhn) % 10 === 0;
}

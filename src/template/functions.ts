import { posix } from "node:path";
import { child, identityOf, isList, isObject, type Json, jsonEquals } from "../base/json.ts";
import { compileRegex } from "../base/regex.ts";
import { holdsUnknown, isUnknown } from "../model/unknown.ts";
import { readEntries } from "../yaml/read.ts";
import { entryOf, isDecided, isOpen, isTruthy, printed, UNKNOWN, type Value } from "./values.ts";

/** Gives an unknown value for arguments that it cannot take. */
export type TemplateFunction = (...args: Value[]) => Value;

const LONGEST_PADDING = 1000;

/** A function that needs every argument in full. */
function strict(run: TemplateFunction): TemplateFunction {
  return (...args) => (args.some(holdsUnknown) ? UNKNOWN : run(...args));
}

export function onStrings(run: (...texts: string[]) => Value): TemplateFunction {
  return strict((...args) =>
    args.length === run.length && args.every((arg) => typeof arg === "string") ? run(...args) : UNKNOWN,
  );
}

function onList(run: (items: readonly Json[]) => Value): TemplateFunction {
  return strict((items) => (isList(items) ? run(items) : UNKNOWN));
}

function onNumbers(run: (a: number, b: number) => Value): TemplateFunction {
  return strict((a, b, ...rest) =>
    typeof a === "number" && typeof b === "number" && rest.length === 0 ? run(a, b) : UNKNOWN,
  );
}

function bySize(run: (size: number, text: string) => Value): TemplateFunction {
  return strict((size, text) => (typeof size === "number" && typeof text === "string" ? run(size, text) : UNKNOWN));
}

const indent = (size: number, text: string, lead = ""): string =>
  size < 0 || size > LONGEST_PADDING ? UNKNOWN : lead + text.replace(/^|(?<=\n)/g, " ".repeat(size));
const withoutPrefix = (prefix: string, text: string): string =>
  text.startsWith(prefix) ? text.slice(prefix.length) : text;
const withoutSuffix = (suffix: string, text: string): string =>
  text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;
const equals = strict((first, ...others) => others.some((other) => jsonEquals(first ?? null, other ?? null)));
const present = (args: readonly Value[]): Json[] => args.filter((arg) => arg !== undefined && arg !== null);

function printf(format: Value, ...args: Value[]): Value {
  if (typeof format !== "string" || /%[^svd]/.test(format.replaceAll("%%", ""))) return UNKNOWN;
  const verbs = format.match(/%./g)?.filter((verb) => verb !== "%%") ?? [];
  const fits = (verb: string, arg: Value): boolean =>
    verb === "%v" || typeof arg === (verb === "%s" ? "string" : "number");
  if (verbs.length !== args.length || !verbs.every((verb, index) => fits(verb, args[index]))) return UNKNOWN;
  return format.replace(/%./g, (verb) => (verb === "%%" ? "%" : printed(args.shift())));
}

function dig(...args: Value[]): Value {
  let here = args.at(-1);
  for (const key of args.slice(0, -2)) {
    if (typeof key !== "string" || isUnknown(key) || !isObject(here)) return UNKNOWN;
    here = entryOf(here, key);
    if (here === undefined) return args.at(-2);
  }
  return here;
}

function replaceMatches(pattern: string, text: string, replacement: string): Value {
  if (!("test" in compileRegex(pattern)) || /\\|\$(?!\{\d\}|\d(?!\w))/.test(replacement)) return UNKNOWN;
  const { RE2JS } = require("re2js") as typeof import("re2js");
  return RE2JS.compile(pattern)
    .matcher(text)
    .replaceAll(replacement.replace(/\$\{(\d)\}/g, "$$$1"));
}

function toYaml(value: Value): string {
  const { dump } = require("js-yaml") as typeof import("js-yaml");
  return dump(JSON.parse(identityOf(value ?? null)), { sortKeys: true, lineWidth: -1, quoteStyle: "double" }).trimEnd();
}

const fromYaml = onStrings((text) => readEntries(text).next().value?.value ?? UNKNOWN);

/** Go's own functions but `and` and `or`, and those of Sprig and Helm that ApplicationSets mostly use. */
export const FUNCTIONS: Readonly<Record<string, TemplateFunction>> = {
  eq: equals,
  ne: strict((a, b) => !equals(a, b)),
  lt: onNumbers((a, b) => a < b),
  le: onNumbers((a, b) => a <= b),
  gt: onNumbers((a, b) => a > b),
  ge: onNumbers((a, b) => a >= b),
  add: onNumbers((a, b) => a + b),
  sub: onNumbers((a, b) => a - b),
  not: (value) => (isDecided(value) ? !isTruthy(value) : UNKNOWN),
  empty: (value) => (isDecided(value) ? !isTruthy(value) : UNKNOWN),
  default: (fallback, value) => (isDecided(value) ? (isTruthy(value) ? value : fallback) : UNKNOWN),
  coalesce: (...args) => args.find(isTruthy) ?? null,
  ternary: (yes, no, test) => (typeof test === "boolean" ? (test ? yes : no) : UNKNOWN),
  len: strict((value) => (typeof value === "string" ? Buffer.byteLength(value) : Object.keys(value ?? {}).length)),
  index: (start, ...keys) =>
    keys.reduce<Value>((here, key) => {
      if (isUnknown(key) || (typeof key !== "string" && typeof key !== "number")) return UNKNOWN;
      return isObject(here) ? entryOf(here, key) : (child(here, key) ?? UNKNOWN);
    }, start),
  slice: strict((items, from = 0, to = Infinity) =>
    (isList(items) || typeof items === "string") && typeof from === "number" && typeof to === "number"
      ? items.slice(from, to)
      : UNKNOWN,
  ),
  printf: strict(printf),
  print: strict((...args) =>
    args.length === 1 || args.every((arg) => typeof arg === "string") ? args.map(printed).join("") : UNKNOWN,
  ),
  toString: strict((value: Value) => printed(value)),
  cat: strict((...args) => present(args).map(printed).join(" ")),
  quote: strict((...args) =>
    present(args)
      .map((arg) => JSON.stringify(printed(arg)))
      .join(" "),
  ),
  squote: strict((...args) =>
    present(args)
      .map((arg) => `'${printed(arg)}'`)
      .join(" "),
  ),
  lower: onStrings((text) => text.toLowerCase()),
  upper: onStrings((text) => text.toUpperCase()),
  trim: onStrings((text) => text.trim()),
  trimPrefix: onStrings(withoutPrefix),
  trimSuffix: onStrings(withoutSuffix),
  replace: onStrings((old, replacement, text) => text.replaceAll(old, () => replacement)),
  contains: onStrings((part, text) => text.includes(part)),
  hasPrefix: onStrings((prefix, text) => text.startsWith(prefix)),
  hasSuffix: onStrings((suffix, text) => text.endsWith(suffix)),
  splitList: onStrings((separator, text) => text.split(separator)),
  split: onStrings((separator, text) =>
    Object.fromEntries(text.split(separator).map((part, index) => [`_${index}`, part])),
  ),
  base: onStrings((path) => posix.basename(path) || path.slice(0, 1) || "."),
  dir: onStrings((path) => posix.join(path.replace(/[^/]*$/, ""), ".")),
  ext: onStrings((path) => /\.[^./]*$/.exec(path)?.[0] ?? ""),
  b64enc: onStrings((text) => Buffer.from(text).toString("base64")),
  regexMatch: onStrings((pattern, text) => {
    const regex = compileRegex(pattern);
    return "test" in regex && regex.test(text);
  }),
  regexReplaceAll: onStrings(replaceMatches),
  trunc: bySize((size, text) => (size < 0 ? text.slice(size) : text.slice(0, size))),
  indent: bySize(indent),
  nindent: bySize((size, text) => indent(size, text, "\n")),
  join: strict((separator, items) =>
    typeof separator === "string" ? present([items].flat()).map(printed).join(separator) : UNKNOWN,
  ),
  list: (...items) => items.map((item) => item ?? null),
  first: onList((items) => items[0]),
  last: onList((items) => items.at(-1)),
  rest: onList((items) => items.slice(1)),
  initial: onList((items) => items.slice(0, -1)),
  has: strict((needle, items) => isList(items) && items.some((item) => jsonEquals(item, needle))),
  dict: strict((...args) =>
    Object.fromEntries(args.flatMap((key, at) => (at % 2 ? [] : [[printed(key), args[at + 1] ?? ""]]))),
  ),
  hasKey: (map, key) => {
    if (!isObject(map) || typeof key !== "string" || isUnknown(key)) return UNKNOWN;
    return Object.hasOwn(map, key) || (isOpen(map) ? UNKNOWN : false);
  },
  get: (map, key) => dig(key, "", map),
  dig,
  toJson: strict((value) => identityOf(value ?? null)),
  toYaml: strict(toYaml),
  fromJson: fromYaml,
  fromYaml,
  fromYamlArray: fromYaml,
};

import { child, isList, isObject, type Json, type JsonObject, type Path } from "../base/json.ts";
import { memoised } from "../base/lazy.ts";
import { quoted } from "../base/text.ts";
import type { Reported } from "../model/finding.ts";
import { asWritten } from "../model/unknown.ts";
import { splitDocuments } from "../yaml/documents.ts";
import { countUpTo, Lines, type Range } from "../yaml/lines.ts";

// Loose on purpose: they must also catch a Secret that is misspelled, broken, or embedded in another object.
const SIGNS_OF_SECRET =
  /\bkind["']?\s*:\s*["']?(?:secret|[secrt]{5,7}\b)|stringData|\/data\b|secret\w*gen|\bliterals?\b|\bOpaque\b|type["']?: *["']?kubernetes\.io\//i;
/** A `kind` with an anchor, a tag, an alias or an escape, or on a line of its own, may be any. */
const UNCLEAR_KIND =
  /\bkind["']?[ \t]*:[ \t]*(?:[&*!|>]|"[^"\n]*\\|(?:#.*)?\r?\n\s*(?![\s-]|[\w$-]+:))|\?\s+["']?kind\b/;
const PLAIN_KIND = /(?:^|[{,])[ -]*["']?kind["']?: *["']?\w+["']? *(?:[,}#]|\r?$)/m;
const SECRET_KIND = /^(?:secret(?!store|provider)|[secrt]{5,7}$)/i;
const SECRET_FIELDS = /\bdata\b|stringData|secret\w*gen|literal|patch|last-applied/i;
const HARMLESS_LINE = /^\s*(?:apiVersion|kind|type|name|generateName|namespace|immutable):\s[^{[]*$/;
const LEADING_KEY = /^\s*(?:- )?["']?[\w./-]+["']?:(?=\s|$)/;
const HIDDEN = "(hidden)";
const SHORTEST_UNQUOTED = 6;
const PUBLIC_FIELDS: ReadonlySet<string | number> = new Set(["apiVersion", "kind", "type", "immutable", "metadata"]);
const PUBLIC_METADATA: ReadonlySet<string | number> = new Set(["name", "generateName", "namespace", "labels"]);

/** For one document. Unless it says plainly what it is, it may be a Secret, or a patch of one. */
function mayHoldSecrets(document: string): boolean {
  const patchesData = document.includes("patch:") && /\bdata["']?:/.test(document);
  return patchesData || SIGNS_OF_SECRET.test(document) || UNCLEAR_KIND.test(document) || !PLAIN_KIND.test(document);
}

/** Says of each line of a text whether it lies in a document that may hold Secrets. */
export function secretLines(text: string): (line: number) => boolean {
  const documents = Array.from(splitDocuments(text), ({ start, end }) => ({ start, end }));
  const lines = Lines.of(text);
  const firstLines = documents.map(({ start }) => lines.lineAt(start));
  const isSecret = memoised((range: Range | undefined) => mayHoldSecrets(text.slice(range?.start, range?.end)));
  // JSON documents can share a line.
  const isJson = text.trimStart().startsWith("{");
  return (line) => isSecret(isJson ? undefined : documents[countUpTo(firstLines, line) - 1]);
}

export function isSecretKind(kind: string | undefined): boolean {
  return !!kind && SECRET_KIND.test(kind);
}

function isPublic(path: Path): boolean {
  return PUBLIC_FIELDS.has(path[0] ?? "") && (path[0] !== "metadata" || PUBLIC_METADATA.has(path[1] ?? "name"));
}

/** A line of a document that may hold Secrets, with anything that may be a Secret's value starred out. Columns stay. */
export function maskLine(line: string, kind: string | undefined, path: Path | undefined): string {
  const isSecret = !kind || isSecretKind(kind);
  if (
    path &&
    (isSecret ? isPublic(path) && HARMLESS_LINE.test(line) : !SECRET_FIELDS.test(`${path.join(" ")} ${line}`))
  ) {
    return line;
  }
  const key = LEADING_KEY.exec(line)?.[0] ?? "";
  return key + line.slice(key.length).replace(/\S.*/s, (value) => "*".repeat(value.length));
}

/** `{password:hunter2}` lacks a space, so that the value is read as part of the key. */
function valueInKey(key: string | number): string | undefined {
  return typeof key === "string" ? /[:=](.+)/s.exec(key)?.[1] : undefined;
}

/** A place that spells a value is given up for the map that holds it. */
export function withoutValuesInKeys(path: Path, kind: string | undefined): Path {
  const mayHold = !kind || isSecretKind(kind) || SECRET_FIELDS.test(path.join(" "));
  const first = mayHold ? path.findIndex(valueInKey) : -1;
  return first < 0 ? path : path.slice(0, first);
}

/** The last line of defence: no rule, a user's included, may quote a value of the Secret that it faults. */
export function withoutSecretValues(finding: Reported, object: Json | undefined): Reported {
  const values = secretValuesIn(object);
  if (values.length === 0) return finding;
  const hide = (text: string): string => values.reduce(hidden, asWritten(text));
  const { message, help, effect, suggestion, fix, related } = finding;
  const isSafe = (text: string): boolean => hide(text) === asWritten(text);
  const setsValue = fix?.patches.some(({ op, at }) => op === "set" && !isPublic(at.path));
  return {
    ...finding,
    message: hide(message),
    help: help && hide(help),
    effect: effect && hide(effect),
    related: related?.map((other) => ({ ...other, label: hide(other.label) })),
    suggestion: suggestion && !setsValue && isSafe(suggestion) ? suggestion : undefined,
    fix:
      fix && !setsValue && isSafe(JSON.stringify([fix.title, fix.patches.map(({ at }) => at.path)])) ? fix : undefined,
  };
}

/** A built object as it may be shown. `sources` are the objects that a build may have copied a Secret's value from. */
export function maskedObject(object: JsonObject, sources: readonly JsonObject[]): JsonObject {
  const values = [...new Set([object, ...sources].flatMap(secretValuesIn).flatMap(formsOfValue))];
  const holdsValue = (text: string): boolean =>
    values.some((value) => (value.length < SHORTEST_UNQUOTED ? text === value : text.includes(value)));
  const mask = (value: Json, path: Path, secretAt: number | undefined): Json => {
    if (isList(value)) return value.map((item, index) => mask(item, [...path, index], secretAt));
    if (isObject(value)) {
      // A List, a ResourceSet or a chart's values may hold a whole Secret.
      const isOne =
        typeof value.kind === "string" && isSecretKind(value.kind) && ("data" in value || "stringData" in value);
      const at = secretAt ?? (isOne ? path.length : undefined);
      const shown = (key: string): string => (at !== undefined && valueInKey(key) ? HIDDEN : key);
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [shown(key), mask(item, [...path, key], at)]),
      );
    }
    const text = asWritten(String(value));
    if (secretAt !== undefined) return value === null || isPublic(path.slice(secretAt)) ? value : HIDDEN;
    const place = path.join(" ");
    const isEmbedded =
      /[\n{]/.test(text) && (SIGNS_OF_SECRET.test(text) || (/patch/i.test(place) && /\bdata\b/.test(text)));
    const isOwnName =
      /^(?:apiVersion|kind|metadata (?:name|namespace))$/.test(place) && text.length < SHORTEST_UNQUOTED;
    return isEmbedded || /secret\w*gen.* lit/i.test(place) || (holdsValue(text) && !isOwnName) ? HIDDEN : value;
  };
  return mask(object, [], isSecretKind(String(object.kind)) ? 0 : undefined) as JsonObject;
}

/** As it is written, after a generator's `key=`, and in or out of base64. */
function formsOfValue(value: string): string[] {
  const plain = [value, valueInKey(value) ?? ""];
  const decoded = /^(?:[\w+/]{4})*(?:[\w+/]{3}=|[\w+/]{2}==)?$/.test(value)
    ? Buffer.from(value, "base64").toString()
    : "";
  return [...plain, decoded, ...plain.map((text) => Buffer.from(text).toString("base64"))].filter((text) =>
    text.trim(),
  );
}

function hidden(text: string, value: string): string {
  const unquoted = text.replaceAll(quoted(value), HIDDEN);
  return value.length < SHORTEST_UNQUOTED ? unquoted : unquoted.replaceAll(value, HIDDEN);
}

const knownValues = new WeakMap<object, readonly string[]>();

/** Of a Secret, of what may be one that has lost its kind, or of a kustomization's generators. The longest first. */
function secretValuesIn(object: Json | undefined): readonly string[] {
  if (!isObject(object)) return [];
  const { kind } = object;
  const isSecret = typeof kind === "string" ? isSecretKind(kind) : "data" in object || "stringData" in object;
  const generators = Object.keys(object).filter((key) => /^secret\w*gen/i.test(key));
  if (!isSecret && generators.length === 0) return [];
  if (!knownValues.has(object)) {
    const values = new Set<string>();
    if (isSecret) collect(object, [], values);
    for (const entry of generators.flatMap((key) => object[key])) {
      const literals = isObject(entry) ? Object.keys(entry).filter((key) => /^lit/i.test(key)) : [];
      for (const key of literals) collect(child(entry, key), ["literals"], values);
    }
    knownValues.set(
      object,
      [...values].sort((a, b) => b.length - a.length),
    );
  }
  return knownValues.get(object) ?? [];
}

function collect(value: Json | undefined, path: Path, values: Set<string>): void {
  if (isList(value)) for (const item of value) collect(item, [...path, 0], values);
  else if (isObject(value)) {
    for (const [key, item] of Object.entries(value)) {
      const glued = valueInKey(key);
      if (glued) values.add(glued);
      collect(item, [...path, key], values);
    }
  } else if (value !== undefined && value !== null && value !== "" && !isPublic(path))
    values.add(asWritten(String(value)));
}

import { isUtf8 } from "node:buffer";
import { baseName } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import type { Writing } from "../../model/built.ts";
import { wholeLine } from "../../yaml/problems.ts";
import type { Setting } from "./setting.ts";
import type { Site } from "./site.ts";

/** One key of a generated ConfigMap or Secret. */
export interface Pair {
  readonly key: string;
  readonly bytes: Buffer;
  where(): Writing;
}

/** Go's scanner stops at a longer line, and kustomize does not ask why it stopped. */
const LONGEST_LINE = 65_536;

/** A generator's keys. No message quotes a value, nor what may have been meant for one. */
export function pairsOf(entry: Setting, isSecret: boolean, site: Site): { pairs: Pair[]; isWhole: boolean } {
  // Only a kustomization's own generators still take `env`.
  const legacy = entry.path.length > 0 && entry.at("env").text ? [entry.at("env")] : [];
  const sources = [
    ...[...entry.at("envs").items(), ...legacy].map((path) => envPairs(path, isSecret, site)),
    ...entry
      .at("literals")
      .items()
      .map((literal) => literalPair(literal, site)),
    ...entry
      .at("files")
      .items()
      .map((source) => filePair(source, site)),
  ];
  const pairs = new Map<string, Pair>();
  for (const pair of sources.flatMap((source) => source ?? [])) {
    const first = pairs.get(pair.key);
    if (first) {
      const key = isSecret && !/^[\w.-]{1,40}$/.test(pair.key) ? "a key" : `the key ${quoted(pair.key)}`;
      const related = [{ at: first.where(), label: "first given here" }];
      site.fail({ at: pair.where(), message: `the generator gives ${key} twice`, related });
    } else pairs.set(pair.key, pair);
  }
  return { pairs: [...pairs.values()], isWhole: !sources.includes(undefined) };
}

function placeOf(setting: Setting): () => Writing {
  return () => ({ ...setting.where(), isVerbatim: false });
}

function literalPair(literal: Setting, site: Site): Pair[] {
  const { text, value } = literal;
  const equals = text.indexOf("=");
  if (equals > 0) {
    const unquoted = text.slice(equals + 1).replace(/^(["'])(.*)\1$/s, "$2");
    return [{ key: text.slice(0, equals), bytes: Buffer.from(unquoted), where: placeOf(literal) }];
  }
  if (typeof value === "string" || value === null) {
    site.fail({ at: literal.where(), message: "a literal must be written `key=value`" });
  }
  return [];
}

function bytesOf(setting: Setting, site: Site, written?: string): { file: string; bytes: Buffer } | undefined {
  const file = site.file(setting, written);
  if (file === undefined) return undefined;
  const bytes = site.tree.bytes(file);
  if (bytes) return { file, bytes: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) };
  site.fail({ at: setting.where(), message: `${quoted(baseName(file))} cannot be read` });
  return undefined;
}

function filePair(source: Setting, site: Site): Pair[] | undefined {
  const parts = source.text.split("=");
  if (parts.length > 2 || (parts.length === 2 && parts.includes(""))) {
    site.fail({ at: source.where(), message: "a file must be written `path` or `key=path`, with no other `=`" });
    return [];
  }
  const [first = "", path] = parts;
  const content = bytesOf(source, site, path ?? first);
  const where = (): Writing => ({ ...placeOf(source)(), textOf: content?.file });
  return content && [{ key: path ? first : baseName(first), bytes: content.bytes, where }];
}

function envPairs(path: Setting, isSecret: boolean, site: Site): Pair[] | undefined {
  const content = bytesOf(path, site);
  if (!content) return undefined;
  if (!isUtf8(content.bytes)) {
    site.fail({ at: path.where(), message: `${quoted(path.text)} is not UTF-8`, help: "save the file as UTF-8" });
    return undefined;
  }
  const lines = content.bytes.toString().split("\n");
  const tooLong = lines.findIndex((line) => Buffer.byteLength(line) >= LONGEST_LINE);
  return lines.slice(0, tooLong < 0 ? undefined : tooLong).flatMap((line, index) => {
    const [, key, value = ""] = /^([^=#][^=]*)(?:=(.*))?$/s.exec(line.replace(/\r$/, "").trimStart()) ?? [];
    // An excerpt of a Secret's env file would show the value beside the key.
    const where = isSecret ? placeOf(path) : () => wholeLine(content.file, index + 1);
    return key === undefined ? [] : [{ key, bytes: Buffer.from(value), where }];
  });
}

import { join } from "node:path";
import { causeOf, UsageError } from "../base/errors.ts";
import { isList, isObject, type Json, type JsonObject, stringAt } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { isCustomName, nameOfKey } from "./kind-key.ts";
import { readSaved } from "./read.ts";

export const LOCK_NAME = "kubevet.lock";
/** Format 2 added `charts`. A lock without any is still written as format 1, which every release reads. */
export const LOCK_FORMAT = 2;
/** Pulled schemas are named after their API group: `catalog/cert-manager.io`. */
export const CATALOG_PREFIX = "catalog/";

/** Where a version came from. It never holds credentials, and a path is relative to the lock. */
export type Source =
  | { readonly type: "path" | "url"; readonly location: string; readonly helm?: HelmOptions }
  | { readonly type: "chart"; readonly location: string; readonly version: string; readonly helm?: HelmOptions }
  | { readonly type: "cluster"; readonly context?: string }
  | { readonly type: "catalog"; readonly locations: readonly string[] };

export interface HelmOptions {
  /** Arguments of `helm template --set`. */
  readonly set: readonly string[];
}

export interface Locked {
  readonly source: Source;
  /** Covers `kinds` and `builtin`. */
  readonly digest: string;
  /** A cluster's built-in kinds. */
  readonly builtin?: { readonly minor: number; readonly digest: string };
  /** The digest of each kind's file, by its key. */
  readonly kinds: Readonly<Record<string, string>>;
}

export interface LockEntry {
  /** The version in use wherever the config pins none. */
  current: string;
  readonly versions: Map<string, Locked>;
}

/** What a pin stood for when it was pulled. */
export interface LockedChart {
  readonly version: string;
  /** Of its archive. */
  readonly digest: string;
}

export interface Lock {
  readonly schemas: Map<string, LockEntry>;
  /** By the pin's label. */
  readonly charts: Map<string, LockedChart>;
}

export interface SchemaSet extends Locked {
  readonly name: string;
  readonly version: string;
}

/** Names and versions become folders, so they are plain on every file system. */
export function isPlainWord(text: string): boolean {
  return /^[A-Za-z0-9](?:[\w.+-]{0,251}[A-Za-z0-9])?$/.test(text);
}

export function labelOf({ name, version }: Pick<SchemaSet, "name" | "version">): string {
  return `${name}@${version}`;
}

export function lockedSet(
  lock: Lock,
  name: string,
  version = lock.schemas.get(name)?.current ?? "",
): SchemaSet | undefined {
  const locked = lock.schemas.get(name)?.versions.get(version);
  return locked && { ...locked, name, version };
}

export function setsOf(lock: Lock): SchemaSet[] {
  return [...lock.schemas].flatMap(([name, { versions }]) =>
    [...versions].map(([version, locked]) => ({ ...locked, name, version })),
  );
}

export function pinnedSet(lock: Lock, name: string, version: string): SchemaSet {
  const set = lockedSet(lock, name, version);
  if (set) return set;
  const known = [...(lock.schemas.get(name)?.versions.keys() ?? [])];
  const has = known.length > 0 ? `has only ${known.join(", ")}` : "has no such name";
  const label = labelOf({ name, version });
  throw new UsageError(
    `the config pins ${quoted(label)}, but ${LOCK_NAME} ${has}; mend the pin, or run \`kubevet schemas add ${label} SOURCE\``,
  );
}

/** An absent lock is an empty one. */
export function readLock(projectRoot: string): Lock {
  const path = join(projectRoot, LOCK_NAME);
  let text: string;
  try {
    text = readSaved(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return { schemas: new Map(), charts: new Map() };
    throw new UsageError(`cannot read ${path}: ${causeOf(error)}`);
  }
  return parseLock(text);
}

function faulty(cause: string): never {
  throw new UsageError(`${LOCK_NAME} cannot be used: ${cause}; restore it from version control, or delete it`);
}

function parseLock(text: string): Lock {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch {
    faulty(/^<{7} /m.test(text) ? "it holds an unresolved merge conflict" : "it is not JSON");
  }
  if (!isObject(value) || typeof value.format !== "number") faulty("it has no `format`");
  if (value.format > LOCK_FORMAT) {
    throw new UsageError(
      `${LOCK_NAME} has format ${value.format}, and this kubevet reads format ${LOCK_FORMAT}; upgrade kubevet`,
    );
  }
  if (!isObject(value.schemas)) faulty("it has no `schemas`");
  const { charts = {} } = value;
  if (!isObject(charts)) faulty("its `charts` is not a map");
  return {
    schemas: new Map(Object.entries(value.schemas).map(([name, entry]) => [name, parseEntry(name, entry)])),
    charts: new Map(Object.entries(charts).map(([label, entry]) => [label, parseChart(label, entry)])),
  };
}

function parseChart(label: string, entry: Json): LockedChart {
  const [version, digest] = [stringAt(entry, "version"), stringAt(entry, "digest")];
  if (!version || !digest || !isDigest(digest))
    faulty(`the chart ${quoted(label)} lacks a \`version\` or a \`digest\``);
  return { version, digest };
}

function parseEntry(name: string, entry: Json): LockEntry {
  const pulled = name.startsWith(CATALOG_PREFIX);
  if (!isPlainWord(pulled ? name.slice(CATALOG_PREFIX.length) : name)) faulty(`${quoted(name)} is not a valid name`);
  if (!isObject(entry) || !isObject(entry.versions)) faulty(`${name} has no \`versions\``);
  const versions = new Map<string, Locked>();
  for (const [version, locked] of Object.entries(entry.versions)) {
    if (!isPlainWord(version)) faulty(`${quoted(version)} is not a valid version of ${name}`);
    const fault = isObject(locked) ? faultOf(locked, pulled) : "entry";
    if (fault) faulty(`${labelOf({ name, version })} has a faulty ${fault}`);
    versions.set(version, locked as unknown as Locked);
  }
  const { current } = entry;
  if (typeof current !== "string" || !versions.has(current)) faulty(`\`current\` of ${name} is none of its versions`);
  return { current, versions };
}

const isDigest = (value: Json | undefined): boolean => typeof value === "string" && /^sha256:[0-9a-f]{64}$/.test(value);
const isText = (value: Json | undefined): boolean => typeof value === "string";
const isTexts = (value: Json | undefined): boolean => isList(value) && value.every(isText);

function faultOf({ source, digest, kinds, builtin }: JsonObject, pulled: boolean): string | undefined {
  if (!isObject(source) || !isSource(source) || pulled !== (source.type === "catalog")) return "`source`";
  if (!isDigest(digest)) return "`digest`";
  if (builtin !== undefined && !(isObject(builtin) && Number.isInteger(builtin.minor) && isDigest(builtin.digest))) {
    return "`builtin`";
  }
  if (!isObject(kinds)) return "`kinds`";
  const bad = Object.keys(kinds).find((key) => !isCustomName(nameOfKey(key)) || !isDigest(kinds[key]));
  return bad === undefined ? undefined : `kind, ${quoted(bad)}`;
}

function isSource({ type, location, locations, version, context, helm }: JsonObject): boolean {
  if (helm !== undefined && !(isObject(helm) && isTexts(helm.set))) return false;
  if (type === "path" || type === "url") return isText(location);
  if (type === "chart") return isText(location) && isText(version);
  if (type === "cluster") return context === undefined || isText(context);
  return type === "catalog" && isTexts(locations);
}

import { isAscii } from "node:buffer";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { digest, digestOf } from "../base/digest.ts";
import { memoised } from "../base/lazy.ts";
import type { Saved, Storage } from "../base/memo.ts";
import { inFolder } from "../base/paths.ts";
import { writeAtomically } from "./atomic.ts";
import { statOf } from "./file-state.ts";
import { cacheHome } from "./user-folders.ts";

const NEWLINE = 10;
const KEEP_MS = 30 * 24 * 3600 * 1000;
/** A run of one file rewrites one of each topic's shards. */
const SHARDS = 8;
/** A larger result, such as a CRD, has a file of its own, so that only those who want it read it. */
const LARGEST_INLINE = 16 * 1024;
/** Past this, a shard loses the entries that were written longest ago. */
const MOST_ENTRIES = 30_000;
const APART = "@";
/** JSON holds none of these, and no sane path does. */
const FIELD = "\u0001";
const ENTRY = "\u0002";
/** Most results are about one file, and read that file. */
const OWN_KEY = "\u0003";

/** A memo's results from earlier runs. Whatever goes wrong with it, the answer is a miss. */
export interface Cache extends Storage {
  save(): void;
}

interface Shard {
  /** By key: the version, the reads and the result. */
  readonly entries: Map<string, string>;
  isChanged: boolean;
}

/** One folder for each `name`. Another build of kubevet reads its files as empty. */
export function openCache(name: string): Cache {
  const folder = join(cacheHome(), "repositories", digest(name));
  const build = buildId();
  const shards = new Map<string, Shard>();
  const shardsOf = memoised((_topic: string): Shard[] => []);
  const large = new Map<string, string>();
  const shardOf = (topic: string, key: string): Shard => {
    const own = shardsOf(topic);
    const place = hashOf(key) % SHARDS;
    let shard = own[place];
    if (!shard) {
      const id = `${topic}-${place}`;
      shard = { entries: entriesOf(readChecked(inFolder(folder, id), build)), isChanged: false };
      own[place] = shard;
      shards.set(id, shard);
    }
    return shard;
  };
  const apartName = (topic: string, key: string): string => `${topic}@${digest(key)}`;
  return {
    load(topic, key): Saved | undefined {
      const entry = shardOf(topic, key).entries.get(key);
      if (entry === undefined) return undefined;
      const readsAt = entry.indexOf(FIELD) + 1;
      const jsonAt = entry.indexOf(FIELD, readsAt) + 1;
      const version = entry.slice(0, readsAt - 1);
      const json = (): string | undefined => {
        if (entry[jsonAt] !== APART) return entry.slice(jsonAt) || undefined;
        const text = readChecked(join(folder, apartName(topic, key)), build);
        return text?.startsWith(`${version} `) ? text.slice(version.length + 1) : undefined;
      };
      return { version, reads: readsAt + 1 < jsonAt ? partsOf(entry.slice(readsAt, jsonAt - 1), key) : [], json };
    },
    store(topic, key, { version, reads, json }) {
      const written = key + reads.join();
      if (written.includes(FIELD) || written.includes(ENTRY) || written.includes(OWN_KEY)) return;
      const readsText = reads.map((part) => (part === key ? OWN_KEY : part)).join("\0");
      const text = json() ?? "";
      const isLarge = text.length > LARGEST_INLINE;
      if (isLarge) large.set(apartName(topic, key), `${version} ${text}`);
      const shard = shardOf(topic, key);
      const entry = version + FIELD + readsText + FIELD + (isLarge ? APART : text);
      if (!isLarge && shard.entries.get(key) === entry) return;
      shard.entries.delete(key);
      shard.entries.set(key, entry);
      shard.isChanged = true;
    },
    save() {
      const changed = [...shards].filter(([, { isChanged }]) => isChanged);
      if (changed.length === 0) return;
      try {
        if (mkdirSync(folder, { recursive: true, mode: 0o700 })) removeIdleFolders(join(folder, ".."));
        for (const [id, text] of large) writeChecked(join(folder, id), build, text);
        large.clear();
        for (const [id, shard] of changed) {
          const lines = Array.from(shard.entries, ([key, entry]) => key + FIELD + entry);
          writeChecked(join(folder, id), build, lines.slice(-MOST_ENTRIES).join(ENTRY));
          shard.isChanged = false;
        }
      } catch {
        // A read-only or full disk only makes the next run slower.
      }
    },
  };
}

/** Differs for each build and each installation, whatever the version number says. */
function buildId(): string {
  const stats = statOf(__filename);
  return `${stats?.size}:${stats?.ctimeMs}`;
}

/** Keys are mostly paths, which differ near their ends. */
function hashOf(key: string): number {
  let hash = key.length;
  for (let at = key.length - 1, left = 12; at >= 0 && left > 0; at -= 3, left--) hash += key.charCodeAt(at);
  return hash;
}

function partsOf(reads: string, key: string): string[] {
  const parts = reads.split("\0");
  for (let at = 0; at < parts.length; at++) if (parts[at] === OWN_KEY) parts[at] = key;
  return parts;
}

function entriesOf(text = ""): Map<string, string> {
  const entries = new Map<string, string>();
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    const keyEnd = Math.max(text.indexOf(FIELD, start), start);
    end = text.indexOf(ENTRY, keyEnd);
    if (end < 0) end = text.length;
    entries.set(text.slice(start, keyEnd), text.slice(keyEnd + 1, end));
  }
  return entries;
}

/** The first line names the build, and holds the digest of the rest. */
function readChecked(path: string, build: string): string | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch {
    return undefined;
  }
  const body = bytes.subarray(bytes.indexOf(NEWLINE) + 1);
  if (bytes.toString("latin1", 0, bytes.length - body.length) !== headerFor(build, body)) return undefined;
  return body.toString(isAscii(body) ? "latin1" : "utf8");
}

function writeChecked(path: string, build: string, text: string): void {
  const body = Buffer.from(text);
  writeAtomically(path, Buffer.concat([Buffer.from(headerFor(build, body)), body]));
}

function headerFor(build: string, body: Uint8Array): string {
  return `${build} ${digestOf(body)}\n`;
}

function removeIdleFolders(parent: string): void {
  for (const name of readdirSync(parent)) {
    const written = statOf(join(parent, name))?.mtimeMs ?? Infinity;
    if (written < Date.now() - KEEP_MS) rmSync(join(parent, name), { recursive: true, force: true });
  }
}

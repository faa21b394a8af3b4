import { isAscii } from "node:buffer";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { digest, digestOf } from "../base/digest.ts";
import type { Saved, Storage } from "../base/memo.ts";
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
/** JSON holds neither of these, and no sane path does. */
const FIELD = "\u0001";
const ENTRY = "\u0002";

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
  const large = new Map<string, string>();
  const shardOf = (topic: string, key: string): Shard => {
    const id = `${topic}-${hashOf(key) % SHARDS}`;
    let shard = shards.get(id);
    if (!shard) {
      shard = { entries: entriesOf(readChecked(join(folder, id), build)), isChanged: false };
      shards.set(id, shard);
    }
    return shard;
  };
  const apartName = (topic: string, key: string): string => `${topic}@${digest(key)}`;
  return {
    load(topic, key): Saved | undefined {
      const [version, reads, json] = shardOf(topic, key).entries.get(key)?.split(FIELD) ?? [];
      if (version === undefined || reads === undefined) return undefined;
      const readApart = (): string | undefined => {
        const text = readChecked(join(folder, apartName(topic, key)), build);
        return text?.startsWith(`${version} `) ? text.slice(version.length + 1) : undefined;
      };
      return {
        version,
        reads: reads ? reads.split("\0") : [],
        json: json === APART ? readApart : () => json || undefined,
      };
    },
    store(topic, key, { version, reads, json }) {
      const readsText = reads.join("\0");
      if ([key, readsText].some((text) => text.includes(FIELD) || text.includes(ENTRY))) return;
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
  for (let at = Math.max(key.length - 40, 0); at < key.length; at++) hash = (hash * 31 + key.charCodeAt(at)) % 65_521;
  return hash;
}

function entriesOf(text = ""): Map<string, string> {
  const entries = new Map<string, string>();
  for (const line of text ? text.split(ENTRY) : []) {
    const end = line.indexOf(FIELD);
    entries.set(line.slice(0, end), line.slice(end + 1));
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

import { isAscii } from "node:buffer";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { digest, digestOf } from "../base/digest.ts";
import { writeAtomically } from "../system/atomic.ts";
import { statOf } from "../system/file-state.ts";
import { cacheHome } from "../system/user-folders.ts";

const NEWLINE = 10;
const KEEP_MS = 30 * 24 * 3600 * 1000;

/** Plain data from earlier runs. Whatever goes wrong with it, the answer is a miss. */
export interface Cache {
  /** `name` says what the value is about, and `key` what it depends on. A shard is read and written as a whole. */
  get<T>(shard: string, name: string, key: string): T | undefined;
  set(shard: string, name: string, key: string, value: unknown): void;
  save(): void;
}

interface Shard {
  /** By name: the key, a tab, and the value as JSON. */
  readonly entries: Map<string, string>;
  changed: boolean;
}

/** One folder for each repository. `build` names this build of kubevet: another build's shards read as empty. */
export function openCache(root: string, build: string): Cache {
  const folder = join(cacheHome(), "repositories", digest(root));
  const shards = new Map<string, Shard>();
  const load = (id: string): Shard => {
    let shard = shards.get(id);
    if (!shard) {
      shard = { entries: readShard(join(folder, id), build), changed: false };
      shards.set(id, shard);
    }
    return shard;
  };
  return {
    get<T>(id: string, name: string, key: string) {
      const entry = load(id).entries.get(name);
      const isCurrent = entry?.[key.length] === "\t" && entry.slice(0, key.length) === key;
      return isCurrent ? (JSON.parse(entry.slice(key.length + 1)) as T) : undefined;
    },
    set(id, name, key, value) {
      const json = jsonOf(value);
      if (json === undefined || /[\t\n]/.test(name + key)) return;
      const shard = load(id);
      shard.entries.set(name, `${key}\t${json}`);
      shard.changed = true;
    },
    save() {
      try {
        for (const [id, shard] of shards) {
          if (!shard.changed) continue;
          if (mkdirSync(folder, { recursive: true, mode: 0o700 })) removeIdleFolders(join(folder, ".."));
          writeShard(join(folder, id), build, shard.entries);
          shard.changed = false;
        }
      } catch {
        // A read-only or full disk only makes the next run slower.
      }
    },
  };
}

/** Nothing for a value that holds a `bigint`, which JSON would not give back. */
function jsonOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}

/** A line for each entry, after one that names the build and holds the digest of the rest. */
function readShard(path: string, build: string): Map<string, string> {
  const entries = new Map<string, string>();
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch {
    return entries;
  }
  const body = bytes.subarray(bytes.indexOf(NEWLINE) + 1);
  if (bytes.toString("latin1", 0, bytes.length - body.length) !== headerFor(build, body)) return entries;
  for (const line of body.toString(isAscii(body) ? "latin1" : "utf8").split("\n")) {
    const tab = line.indexOf("\t");
    entries.set(line.slice(0, tab), line.slice(tab + 1));
  }
  return entries;
}

function writeShard(path: string, build: string, entries: ReadonlyMap<string, string>): void {
  const body = Buffer.from(Array.from(entries, ([name, entry]) => `${name}\t${entry}`).join("\n"));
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

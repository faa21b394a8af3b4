import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { digest, digestOf } from "../base/digest.ts";
import { type Annex, MemoLog } from "../base/memo-log.ts";
import { writeAtomically } from "./atomic.ts";
import { statOf } from "./file-state.ts";
import { cacheHome } from "./user-folders.ts";

const KEEP_MS = 30 * 24 * 3600 * 1000;
const LOG = "log";
/** An empty file, whose time says when the folder was begun. */
const BIRTH = "begun";
/** A multiple of 8, so that the log's numbers can be used where they lie. */
const HEADER_LENGTH = 32;

/** A memo's results from earlier runs. Whatever goes wrong with it, the answer is a miss. */
export interface Cache {
  readonly log: MemoLog;
  save(): void;
}

/** One folder for each `name` and installation. A new build begins it anew, as does age, since nothing else takes from it. */
export function openCache(name: string): Cache {
  const folder = join(cacheHome(), "repositories", digest(`${__filename} ${name}`));
  const build = buildId();
  const unwritten = new Map<string, { version: number; bytes: Buffer }>();
  const pathOf = (topic: string, key: string): string => join(folder, `${topic}@${digest(key)}`);
  const annex: Annex = {
    read(topic, key, version) {
      const waiting = unwritten.get(pathOf(topic, key));
      if (waiting?.version === version) return waiting.bytes.toString();
      return readChecked(pathOf(topic, key), `${build} ${version}`)?.toString();
    },
    write: (topic, key, version, json) => void unwritten.set(pathOf(topic, key), { version, bytes: Buffer.from(json) }),
  };
  const saved = isOld(join(folder, BIRTH)) ? undefined : readChecked(join(folder, LOG), build);
  const log = new MemoLog(saved, annex);
  let isBegun = saved !== undefined;
  return {
    log,
    save() {
      if (!log.isChanged && unwritten.size === 0) return;
      try {
        if (!isBegun) begin(folder);
        isBegun = true;
        for (const [path, { version, bytes }] of unwritten) writeChecked(path, `${build} ${version}`, bytes);
        if (log.isChanged) writeChecked(join(folder, LOG), build, log.toBytes());
        log.isChanged = false;
      } catch {
        // A read-only or full disk only makes the next run slower.
      }
      unwritten.clear();
    },
  };
}

/** Differs for each build and each installation, whatever the version number says. */
function buildId(): string {
  const stats = statOf(__filename);
  return `${stats?.size}:${stats?.ctimeMs}`;
}

/** The header holds a digest of what the file is for, and one of the rest. */
function readChecked(path: string, purpose: string): Buffer | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch {
    return undefined;
  }
  const body = bytes.subarray(HEADER_LENGTH);
  return bytes.toString("latin1", 0, HEADER_LENGTH) === headerFor(purpose, body) ? body : undefined;
}

function writeChecked(path: string, purpose: string, body: Buffer): void {
  writeAtomically(path, Buffer.concat([Buffer.from(headerFor(purpose, body)), body]));
}

function headerFor(purpose: string, body: Uint8Array): string {
  return `${digest(purpose)} ${digestOf(body)}`.padEnd(HEADER_LENGTH);
}

/** Also removes the folders of repositories that are no longer checked. */
function begin(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeAtomically(join(folder, BIRTH), "");
  for (const name of readdirSync(join(folder, ".."))) {
    const other = join(folder, "..", name);
    if (statOf(other) && isOld(other)) rmSync(other, { recursive: true, force: true });
  }
}

function isOld(path: string): boolean {
  return (statOf(path)?.mtimeMs ?? 0) < Date.now() - KEEP_MS;
}

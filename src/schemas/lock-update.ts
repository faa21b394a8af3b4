import { mkdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf, UsageError } from "../base/errors.ts";
import { compareText } from "../base/text.ts";
import { writeAtomically } from "../system/atomic.ts";
import { LOCK_FORMAT, LOCK_NAME, type Lock, type LockEntry, readLock, type SchemaSet } from "./lock.ts";

/** A turn holds no download and takes milliseconds, so one this old was left by a process that was killed. */
const ABANDONED_MS = 10_000;
const POLL_MS = 25;

/** Orders `1.9` before `1.10`. */
export function compareVersions(a: string, b: string): number {
  const padded = (version: string): string => version.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  return compareText(padded(a), padded(b));
}

/** Enters a version in the lock, and makes it the current one. */
export function switchTo(lock: Lock, { name, version, ...locked }: SchemaSet): void {
  lock.schemas.set(name, {
    current: version,
    versions: new Map(lock.schemas.get(name)?.versions).set(version, locked),
  });
}

function textOf(lock: Lock): string {
  const entryOf = ({ current, versions }: LockEntry): object => ({
    current,
    versions: Object.fromEntries([...versions].sort(([a], [b]) => compareVersions(a, b))),
  });
  const entries = [...lock.schemas]
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, entry]) => [name, entryOf(entry)]);
  const schemas = Object.fromEntries(entries);
  const charts = Object.fromEntries([...lock.charts].sort(([a], [b]) => compareText(a, b)));
  const content = lock.charts.size > 0 ? { format: LOCK_FORMAT, schemas, charts } : { format: 1, schemas };
  return `${JSON.stringify(content, null, 2)}\n`;
}

/** Changes the lock as it is now. Runs take turns, so that none undoes another's change. */
export async function updateLock<T>(projectRoot: string, change: (lock: Lock) => T): Promise<T> {
  const path = join(projectRoot, LOCK_NAME);
  const turn = join(projectRoot, `.${LOCK_NAME}.busy`);
  while (!takeTurn(turn, path)) await sleep(POLL_MS);
  try {
    const lock = readLock(projectRoot);
    const before = textOf(lock);
    const result = change(lock);
    if (textOf(lock) !== before) write(path, textOf(lock));
    return result;
  } finally {
    rmSync(turn, { recursive: true, force: true });
  }
}

/** The turn is an empty folder: making one is atomic everywhere, and git never lists it. */
function takeTurn(turn: string, path: string): boolean {
  try {
    const taken = statSync(turn, { throwIfNoEntry: false });
    if (taken && Math.abs(Date.now() - taken.mtimeMs) > ABANDONED_MS) rmdirSync(turn);
    mkdirSync(turn);
    return true;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "EEXIST" || (code === "ENOENT" && syscall === "rmdir")) return false;
    throw new UsageError(`cannot write ${path}: ${causeOf(error)}`);
  }
}

function write(path: string, text: string): void {
  try {
    writeAtomically(path, text);
  } catch (error) {
    throw new UsageError(`cannot write ${path}: ${causeOf(error)}`);
  }
}

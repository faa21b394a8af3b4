import { UsageError } from "../../base/errors.ts";
import { compareText } from "../../base/text.ts";
import type { ChartPin } from "../../model/chart.ts";
import { MIB, withDownloads } from "../../system/http.ts";
import { sha256 } from "../digest.ts";
import { chartFolder } from "../layout.ts";
import { LOCK_NAME, type LockedChart, readLock } from "../lock.ts";
import { updateLock } from "../lock-update.ts";
import type { StoreProject } from "../restore.ts";
import { chartLabel, type FetchedChart, isOci, pinLabel } from "./pin.ts";
import { Registries } from "./registry.ts";
import { Repositories } from "./repository.ts";
import { folderContents, isWhole, storedArchive } from "./stored.ts";

/** The largest public indexes come near half of this. */
const LARGEST_DOWNLOAD = 128 * MIB;

export interface ChartPullOptions {
  /** Resolve every pin again, whatever the lock says. */
  readonly update: boolean;
  /** These are all of the project's pins, so the lock need keep no others. */
  readonly areAll: boolean;
}

export interface ChartFailure {
  readonly message: string;
  /** The lock has the chart, so this machine now checks less than the one that wrote it. */
  readonly isLocked: boolean;
}

type Fetch = (pin: ChartPin, locked?: LockedChart) => Promise<FetchedChart>;

/** Puts each pin's chart in the store and the lock. One that fails does not stop the rest. */
export async function pullCharts(
  project: StoreProject,
  pins: readonly ChartPin[],
  options: ChartPullOptions,
): Promise<ChartFailure[]> {
  const { store } = project;
  const before = readLock(store.projectRoot).charts;
  const wanted = new Map(pins.map((pin) => [pinLabel(pin), pin] as const).sort(([a], [b]) => compareText(a, b)));
  const pulled = new Map<string, LockedChart>();
  const pullAll = (fetch: Fetch) =>
    Array.from(wanted, async ([label, pin]): Promise<ChartFailure[]> => {
      const locked = before.get(label);
      try {
        if (locked && !options.update) await restoreChart(project, pin, locked, fetch);
        else pulled.set(label, await pullChart(project, pin, locked, fetch));
        return [];
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        return [{ message: `cannot pull ${label}: ${error.message}`, isLocked: locked !== undefined }];
      }
    });
  const failures = await withDownloads(
    (download) => {
      const registries = new Registries(download);
      const repositories = new Repositories(download, registries);
      return Promise.all(pullAll((pin, locked) => (isOci(pin) ? registries : repositories).fetch(pin, locked)));
    },
    { bytes: LARGEST_DOWNLOAD },
  );
  const unwanted = options.areAll ? [...before.keys()].filter((label) => !wanted.has(label)) : [];
  if (pulled.size + unwanted.length > 0) await enter(project, pulled, unwanted);
  return failures.flat();
}

async function pullChart(
  { store, say }: StoreProject,
  pin: ChartPin,
  old: LockedChart | undefined,
  fetch: Fetch,
): Promise<LockedChart> {
  const { archive, version } = await fetch(pin);
  const contents = folderContents(archive, "its archive");
  const locked = { version: version ?? contents.version, digest: sha256(archive) };
  const folder = chartFolder(store.root, locked);
  store.fill(folder, contents.files, () => isWhole(folder, locked));
  if (old?.digest !== locked.digest)
    say(`pulled ${chartLabel(pin)} ${locked.version}${old ? `, in place of ${old.version}` : ""}`);
  return locked;
}

async function restoreChart(
  { store, say }: StoreProject,
  pin: ChartPin,
  locked: LockedChart,
  fetch: Fetch,
): Promise<void> {
  const folder = chartFolder(store.root, locked);
  if (isWhole(folder, locked)) return store.enrol();
  const archive = storedArchive(folder, locked) ?? (await fetch(pin, locked)).archive;
  if (sha256(archive) !== locked.digest) {
    throw new UsageError(
      `version ${locked.version} no longer has the digest in ${LOCK_NAME}; \`kubevet schemas pull --update\` accepts that`,
    );
  }
  store.fill(folder, folderContents(archive, "its archive").files, () => isWhole(folder, locked));
  say(`restored ${chartLabel(pin)} ${locked.version}`);
}

async function enter(
  { store, say }: StoreProject,
  pulled: ReadonlyMap<string, LockedChart>,
  unwanted: readonly string[],
): Promise<void> {
  const idle = await updateLock(store.projectRoot, ({ charts }) => {
    const folders = (): string[] => Array.from(charts.values(), (chart) => chartFolder(store.root, chart));
    const before = folders();
    for (const label of unwanted) charts.delete(label);
    for (const [label, locked] of pulled) charts.set(label, locked);
    const after = new Set(folders());
    return before.filter((folder) => !after.has(folder));
  });
  for (const label of unwanted) say(`dropped ${label}, which nothing pins any more`);
  // In a shared store, another branch of this project may still pin them.
  if (store.isPrivate) for (const folder of idle) store.release(folder);
}

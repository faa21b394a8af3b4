import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../base/errors.ts";
import { compareText, counted } from "../base/text.ts";
import { isUrl, portable } from "../system/url.ts";
import { type CatalogClient, locationIn, PUBLIC_CATALOG, withCatalogClient } from "./catalog.ts";
import { type Contents, describeChanges, lockedOf } from "./contents.ts";
import { nameOfKey } from "./kind-key.ts";
import { folderOf } from "./layout.ts";
import { CATALOG_PREFIX, type Lock, labelOf, lockedSet, pinnedSet, readLock, type SchemaSet, setsOf } from "./lock.ts";
import { switchTo, updateLock } from "./lock-update.ts";
import { readSource } from "./read-source.ts";
import { allFinished, canRestore, describeSource, readable, restore, type StoreProject } from "./restore.ts";

interface Fetched {
  readonly kinds: Map<string, string>;
  readonly descriptions: Map<string, string | undefined>;
  /** The catalogs that gave them, as the lock names them. */
  readonly locations: string[];
}

/** Runs every step even when some fail, since what was done stays done, and then fails with all their messages. */
async function runAll({ warn }: StoreProject, steps: readonly (() => Promise<void>)[]): Promise<void> {
  const failures: string[] = [];
  for (const result of await Promise.allSettled(steps.map((step) => step()))) {
    if (result.status === "fulfilled") continue;
    if (!(result.reason instanceof UsageError)) throw result.reason;
    failures.push(result.reason.message);
  }
  const last = failures.pop();
  for (const failure of failures) warn(failure);
  if (last) throw new UsageError(last);
}

function currentSets(lock: Lock): SchemaSet[] {
  return setsOf(lock).filter(({ name, version }) => lock.schemas.get(name)?.current === version);
}

/** Restores each version that is current or pinned. Others wait for `use`: their source may have moved on. */
export async function restoreAll(project: StoreProject): Promise<void> {
  const lock = readLock(project.store.projectRoot);
  const pinned = project.pins.map(({ name, version }) => pinnedSet(lock, name, version));
  const sets = new Map([...currentSets(lock), ...pinned].map((set) => [labelOf(set), set]));
  await withCatalogClient((client) =>
    runAll(
      project,
      [...sets.values()].map((set) => async () => {
        if (canRestore(project, set)) await restore(project, set, client);
        else project.warn(`--untrusted ignores the source of ${labelOf(set)} in the lock`);
      }),
    ),
  );
}

/** Reads the source of each current version again. What has changed becomes a new version beside the old. */
export async function updateAll(project: StoreProject): Promise<void> {
  const lock = readLock(project.store.projectRoot);
  await withCatalogClient((client) =>
    runAll(
      project,
      currentSets(lock).map((set) => () => update(project, set, client)),
    ),
  );
}

async function update(project: StoreProject, old: SchemaSet, client: CatalogClient): Promise<void> {
  const { store } = project;
  let { source } = old;
  let contents: Contents;
  if (source.type === "catalog") {
    const catalogs = project.catalogs.length > 0 ? project.catalogs : source.locations;
    const { kinds, descriptions, locations } = await fetchKinds(project, Object.keys(old.kinds), catalogs, client);
    if (kinds.size === 0) {
      throw new UsageError(`no catalog has ${old.name} any more; \`kubevet schemas remove ${old.name}\` drops it`);
    }
    source = { type: "catalog", locations };
    contents = { kinds, descriptions };
  } else contents = await readSource(source, store.projectRoot, project.warn);
  const locked = lockedOf(source, contents);
  await updateLock(store.projectRoot, (lock) => {
    const versions = [...(lock.schemas.get(old.name)?.versions ?? [])];
    const known =
      locked.digest === old.digest ? old.version : versions.find(([, { digest }]) => digest === locked.digest)?.[0];
    const base = source.type === "catalog" ? today() : old.version.replace(/\+\d+$/, "");
    const set = { ...locked, name: old.name, version: known ?? freeVersion(lock, old.name, base) };
    store.install(set, contents);
    switchTo(lock, set);
    if (set.version === old.version) return;
    project.say(`updated ${labelOf(old)} to ${set.version} (${describeChanges(old, set)})`);
    if (project.pins.some(({ name, version }) => name === old.name && version === old.version)) {
      project.warn(`the config still pins ${labelOf(old)}`);
    }
  });
}

/** A catalog has no versions of its own. The day of the pull tells how far behind it may be. */
function today(): string {
  return new Date().toISOString().slice(0, 10);
}

function freeVersion(lock: Lock, name: string, base: string): string {
  let version = base;
  for (let count = 1; lock.schemas.get(name)?.versions.has(version); count++) version = `${base}+${count}`;
  return version;
}

/** Those that the user names, else those that the lock was pulled from, and only then the public one. */
function catalogsFor(project: StoreProject, lock: Lock): readonly string[] {
  if (project.catalogs.length > 0) return project.catalogs;
  const locked = currentSets(lock).flatMap(({ source }) => (source.type === "catalog" ? source.locations : []));
  return locked.length > 0 ? readable(project, [...new Set(locked)]) : [PUBLIC_CATALOG];
}

/** Fetches kinds that the lock does not have yet. Gives the keys of those that no catalog has. */
export async function pullKinds(project: StoreProject, keys: readonly string[]): Promise<string[]> {
  const { projectRoot } = project.store;
  const lock = readLock(projectRoot);
  const catalogs = catalogsFor(project, lock);
  const byName = new Map<string, string[]>();
  // A catalog's file names have no capitals, so a second spelling of a kind would be given the first one's schema.
  const taken = new Set(
    currentSets(lock)
      .flatMap((set) => (set.source.type === "catalog" ? Object.keys(set.kinds) : []))
      .map((key) => key.toLowerCase()),
  );
  for (const key of keys) {
    if (taken.has(key.toLowerCase())) continue;
    taken.add(key.toLowerCase());
    const name = CATALOG_PREFIX + nameOfKey(key).group;
    byName.set(name, [...(byName.get(name) ?? []), key]);
  }
  const absent: string[] = [];
  const pullGroup = async (name: string, wanted: readonly string[], client: CatalogClient): Promise<void> => {
    const fetched = await fetchKinds(project, wanted, catalogs, client);
    absent.push(...wanted.filter((key) => !fetched.kinds.has(key)));
    if (fetched.kinds.size > 0) await extend(project, name, fetched);
  };
  await withCatalogClient((client) =>
    runAll(
      project,
      [...byName].map(
        ([name, wanted]) =>
          () =>
            pullGroup(name, wanted, client),
      ),
    ),
  );
  return absent.sort(compareText);
}

/** The first catalog that has a kind gives it. One that fails is not passed over, or the lock would depend on luck. */
async function fetchKinds(
  { store: { projectRoot } }: StoreProject,
  keys: readonly string[],
  catalogs: readonly string[],
  client: CatalogClient,
): Promise<Fetched> {
  const fetched: Fetched = { kinds: new Map(), descriptions: new Map(), locations: [] };
  for (const catalog of catalogs) {
    if (!isUrl(catalog) && !catalog.includes("{{") && !existsSync(resolve(projectRoot, catalog))) {
      throw new UsageError(
        `the catalog ${portable(catalog, projectRoot, projectRoot)} is no folder and no http(s) URL`,
      );
    }
    const before = fetched.kinds.size;
    const fetchKind = async (key: string): Promise<void> => {
      const found = await client(locationIn(catalog, key, projectRoot));
      if (!found) return;
      fetched.kinds.set(key, found.text);
      fetched.descriptions.set(key, found.descriptions);
    };
    await allFinished(keys.filter((key) => !fetched.kinds.has(key)).map(fetchKind));
    if (fetched.kinds.size > before) fetched.locations.push(portable(catalog, projectRoot, projectRoot));
  }
  return fetched;
}

/** Adds kinds to a group's current version. Those that it has stay exactly as they are locked. */
async function extend({ store, say }: StoreProject, name: string, fetched: Fetched): Promise<void> {
  const { old, set } = await updateLock(store.projectRoot, (lock) => {
    const old = lockedSet(lock, name);
    const kept = old && store.read(old);
    if (old && !kept) throw new UsageError(`${labelOf(old)} changed during this run; run the command again`);
    const earlier = old?.source.type === "catalog" ? old.source.locations : [];
    const contents = {
      kinds: new Map([...fetched.kinds, ...(kept?.kinds ?? [])]),
      descriptions: new Map([...fetched.descriptions, ...(kept?.descriptions ?? [])]),
    };
    const locked = lockedOf({ type: "catalog", locations: [...new Set([...earlier, ...fetched.locations])] }, contents);
    const set = { ...locked, name, version: old?.version ?? today() };
    store.install(set, contents);
    switchTo(lock, set);
    return { old, set };
  });
  // In a shared store, another branch of this project may still name the old folder.
  if (old && old.digest !== set.digest && store.isPrivate) store.release(folderOf(store.root, old));
  say(`pulled ${counted(fetched.kinds.size, "schema")} into ${labelOf(set)} from ${describeSource(set.source)}`);
}

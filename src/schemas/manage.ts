import { UsageError } from "../base/errors.ts";
import { nearest } from "../base/spelling.ts";
import { counted, quoted } from "../base/text.ts";
import { withoutCredentials } from "../system/url.ts";
import { withCatalogClient } from "./catalog.ts";
import { describeChanges, lockedOf } from "./contents.ts";
import { folderOf } from "./layout.ts";
import {
  CATALOG_PREFIX,
  isPlainWord,
  LOCK_NAME,
  type Lock,
  labelOf,
  lockedSet,
  readLock,
  type SchemaSet,
  setsOf,
} from "./lock.ts";
import { compareVersions, switchTo, updateLock } from "./lock-update.ts";
import { type AddedSource, readSource } from "./read-source.ts";
import { describeSource, restore, type StoreProject } from "./restore.ts";

const ALL_PULLED = CATALOG_PREFIX.slice(0, -1);

interface Reference {
  readonly name: string;
  readonly version?: string;
}

export function parseReference(text: string): Reference {
  const [name = "", version, ...rest] = text.split("@");
  const bare = name.startsWith(CATALOG_PREFIX) ? name.slice(CATALOG_PREFIX.length) : name;
  if (rest.length > 0 || !isPlainWord(bare) || (version !== undefined && !isPlainWord(version))) {
    throw new UsageError(
      `${quoted(text)} is not NAME@VERSION: each may hold letters, digits, \`.\`, \`_\`, \`+\` and \`-\`, and must start and end with a letter or digit`,
    );
  }
  return { name, version };
}

export function parseVersioned(text: string): Required<Reference> {
  const { name, version } = parseReference(text);
  if (version === undefined) throw new UsageError(`${quoted(text)} has no version; write ${name}@VERSION`);
  return { name, version };
}

/** Stores a source's schemas and switches to them. A version that is locked can be added again, but never changed. */
export async function addSchemas(
  project: StoreProject,
  reference: Required<Reference>,
  source: AddedSource,
): Promise<SchemaSet> {
  const { store } = project;
  const { projectRoot } = store;
  const label = labelOf(reference);
  if (reference.name.split("/")[0] === ALL_PULLED) {
    throw new UsageError(`the name ${quoted(ALL_PULLED)} is kept for what \`kubevet schemas pull\` fetches`);
  }
  // A faulty lock is refused before the download, not after it.
  readLock(projectRoot);
  const contents = await readSource(source, projectRoot, project.warn);
  const recorded = source.type === "cluster" ? source : { ...source, location: withoutCredentials(source.location) };
  const set = { ...lockedOf(recorded, contents), ...reference };
  await updateLock(projectRoot, (lock) => {
    const old = lockedSet(lock, set.name, set.version);
    if (old && old.digest !== set.digest) {
      throw new UsageError(
        `${LOCK_NAME} already has ${label}, with other content (${describeChanges(old, set)}); give this another version, or first run \`kubevet schemas remove ${label}\``,
      );
    }
    store.install(set, contents);
    switchTo(lock, set);
  });
  project.say(`added ${label}: ${describeContents(set)} from ${describeSource(recorded)}`);
  return set;
}

export function describeContents({ kinds, builtin }: SchemaSet): string {
  const custom = counted(Object.keys(kinds).length, "schema");
  return builtin ? `Kubernetes 1.${builtin.minor} and ${custom}` : custom;
}

function setsNamed(lock: Lock, { name, version }: Reference): [SchemaSet, ...SchemaSet[]] {
  const named = setsOf(lock).filter(
    (set) => set.name === name || (name === ALL_PULLED && set.source.type === "catalog"),
  );
  const [first, ...others] = named.filter((set) => version === undefined || set.version === version);
  if (first) return [first, ...others];
  if (named.length > 0) {
    const versions = [...new Set(named.map((set) => set.version))].join(", ");
    throw new UsageError(`${LOCK_NAME} has no version ${version} of ${name}, only ${versions}`);
  }
  const meant = nearest(name, lock.schemas.keys());
  const hint = meant ? `did you mean ${quoted(meant)}?` : "`kubevet schemas list` shows what it has";
  throw new UsageError(`${LOCK_NAME} has no schemas named ${quoted(name)}; ${hint}`);
}

export async function useSchemas(project: StoreProject, reference: Required<Reference>): Promise<void> {
  const { projectRoot } = project.store;
  const sets = setsNamed(readLock(projectRoot), reference);
  for (const set of sets) await withCatalogClient((client) => restore(project, set, client));
  await updateLock(projectRoot, (lock) => {
    for (const set of setsNamed(lock, reference)) switchTo(lock, set);
  });
  for (const set of sets) project.say(`using ${labelOf(set)}`);
  for (const pin of project.pins) {
    if (pin.name === reference.name && pin.version !== reference.version) {
      project.warn(`the config pins ${labelOf(pin)}, which wins for its paths`);
    }
  }
}

/** Without a version, removes them all. */
export async function removeSchemas({ store, pins, say }: StoreProject, reference: Reference): Promise<void> {
  const switches: string[] = [];
  const removed = await updateLock(store.projectRoot, (lock) => {
    const sets = setsNamed(lock, reference);
    const pinned = pins.map(labelOf).find((label) => sets.some((set) => labelOf(set) === label));
    if (pinned) throw new UsageError(`the config pins ${pinned}; remove that pin first`);
    for (const { name, version } of sets) lock.schemas.get(name)?.versions.delete(version);
    for (const [name, entry] of lock.schemas) {
      if (entry.versions.has(entry.current)) continue;
      const latest = [...entry.versions.keys()].sort(compareVersions).at(-1);
      if (latest === undefined) lock.schemas.delete(name);
      else {
        entry.current = latest;
        switches.push(labelOf({ name, version: latest }));
      }
    }
    return sets;
  });
  for (const set of removed) {
    const user = store.release(folderOf(store.root, set));
    say(`removed ${labelOf(set)}${user ? `; its files stay in the store for ${user}` : ""}`);
  }
  for (const label of switches) say(`using ${label}`);
}

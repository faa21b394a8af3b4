import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { causeOf, UsageError } from "../base/errors.ts";
import { temporaryBeside, writeAtomically } from "../system/atomic.ts";
import { type StoreSettings, storeRoot } from "../system/user-folders.ts";
import { type Contents, lockedOf } from "./contents.ts";
import { descriptionsIn } from "./descriptions.ts";
import { digestOf, shortDigest } from "./digest.ts";
import { fileOfKey } from "./kind-key.ts";
import { BUILTIN_FOLDER, chartFolder, checkStoreFormat, folderOf, STORE_FORMAT, STORE_MARKER } from "./layout.ts";
import { readLock, type SchemaSet, setsOf } from "./lock.ts";

/** One small file for each project that shares the store, holding the project's path. */
const PROJECTS_FOLDER = "_projects";
const LEFTOVER_MS = 60 * 60 * 1000;

/** The store, as one project writes to it. */
export class Store {
  readonly root: string;
  readonly projectRoot: string;
  /** It lies inside the project, and so is nobody else's. */
  readonly isPrivate: boolean;

  constructor(settings: StoreSettings) {
    this.root = storeRoot(settings);
    this.projectRoot = join(settings.projectRoot);
    this.isPrivate = (this.root + sep).startsWith(join(this.projectRoot, sep));
    checkStoreFormat(this.root);
  }

  /** Nothing when the folder is absent, or differs from what the lock says. */
  read(set: SchemaSet): Contents | undefined {
    const folder = folderOf(this.root, set);
    const text = (...path: string[]): string => readFileSync(join(folder, ...path), "utf8").replaceAll("\r\n", "\n");
    try {
      const kinds = new Map(Object.keys(set.kinds).map((key) => [key, text(fileOfKey(key))]));
      const names = set.builtin ? readdirSync(join(folder, BUILTIN_FOLDER)).filter((name) => name[0] !== ".") : [];
      const files = new Map(names.map((name) => [name, text(BUILTIN_FOLDER, name)]));
      const described = [...kinds.keys()].filter((key) => existsSync(descriptionsIn(folder, key)));
      const descriptions = new Map(described.map((key) => [key, text(descriptionsIn("", key))]));
      const contents = { kinds, descriptions, builtin: set.builtin && { minor: set.builtin.minor, files } };
      return lockedOf(set.source, contents).digest === set.digest ? contents : undefined;
    } catch {
      return undefined;
    }
  }

  install(set: SchemaSet, contents: Contents): void {
    const files = [
      ...[...contents.kinds].map(([key, text]) => [fileOfKey(key), text] as const),
      ...[...(contents.builtin?.files ?? [])].map(([name, text]) => [join(BUILTIN_FOLDER, name), text] as const),
    ];
    this.fill(folderOf(this.root, set), files, () => this.read(set) !== undefined);
    try {
      // Also into a folder that was whole without them.
      for (const [key, text] of contents.descriptions ?? []) {
        const file = descriptionsIn(folderOf(this.root, set), key);
        if (text !== undefined && !existsSync(file)) writeAtomically(file, text);
      }
    } catch {
      // A store that is read-only serves every check all the same.
    }
  }

  /** Fills a temporary folder and then renames it, so that a folder under its real name is always whole. */
  fill(folder: string, files: Iterable<readonly [string, string | Uint8Array]>, isWhole: () => boolean): void {
    this.enrol();
    if (isWhole()) return;
    const temporary = temporaryBeside(folder);
    try {
      if (!existsSync(join(this.root, STORE_MARKER))) {
        writeAtomically(join(this.root, STORE_MARKER), `{ "format": ${STORE_FORMAT} }\n`);
      }
      for (const [name, text] of files) {
        mkdirSync(dirname(join(temporary, name)), { recursive: true });
        writeFileSync(join(temporary, name), text, { flush: true });
      }
      if (existsSync(folder) && !isWhole()) discard(folder);
      renameSync(temporary, folder);
      removeLeftovers(dirname(folder));
    } catch (error) {
      if (existsSync(temporary)) rmSync(temporary, { recursive: true, force: true });
      // Another run may have put the same content there first.
      if (!isWhole()) throw new UsageError(`cannot write to the schema store ${this.root}: ${causeOf(error)}`);
    }
  }

  /** Records that this project uses a shared store, so that another's `remove` spares its folders. */
  enrol(): void {
    const path = join(this.root, PROJECTS_FOLDER, shortDigest(digestOf(this.projectRoot)));
    try {
      if (!this.isPrivate && !existsSync(path)) writeAtomically(path, this.projectRoot);
    } catch {
      // Nothing can be removed from a read-only store either.
    }
  }

  /** Deletes a folder that this project no longer needs. Gives the project that still does, if there is one. */
  release(folder: string): string | undefined {
    const user = this.otherProjects().find((project) => this.isNamedBy(project, folder));
    try {
      if (user || !existsSync(folder)) return user;
      discard(folder);
      if (readdirSync(dirname(folder)).length === 0) rmSync(dirname(folder), { recursive: true });
      return undefined;
    } catch (error) {
      throw new UsageError(`cannot delete ${folder}: ${causeOf(error)}`);
    }
  }

  private otherProjects(): string[] {
    const folder = join(this.root, PROJECTS_FOLDER);
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => name[0] !== ".") : [];
    return names.map((name) => readFileSync(join(folder, name), "utf8")).filter((path) => path !== this.projectRoot);
  }

  /** A lock that cannot be read may name anything. */
  private isNamedBy(project: string, folder: string): boolean {
    try {
      const lock = readLock(project);
      const charts = [...lock.charts.values()].map((chart) => chartFolder(this.root, chart));
      return [...setsOf(lock).map((set) => folderOf(this.root, set)), ...charts].includes(folder);
    } catch {
      return true;
    }
  }
}

/** Renames first, so that an interruption leaves no half of a folder under its real name. */
function discard(folder: string): void {
  const temporary = temporaryBeside(folder);
  renameSync(folder, temporary);
  rmSync(temporary, { recursive: true, force: true });
}

/** Of runs that were killed. */
function removeLeftovers(parent: string): void {
  for (const name of readdirSync(parent).filter((name) => /^\..*\.tmp$/.test(name))) {
    const written = statSync(join(parent, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (written < Date.now() - LEFTOVER_MS) rmSync(join(parent, name), { recursive: true, force: true });
  }
}

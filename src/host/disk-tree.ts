import { digest } from "../base/digest.ts";
import { addTo, grouped } from "../base/indexing.ts";
import { isObject, type JsonObject } from "../base/json.ts";
import { folderOf } from "../base/paths.ts";
import { compareText } from "../base/text.ts";
import type { Content } from "../model/tree.ts";
import { baseName } from "../repo/paths.ts";
import type { Tree } from "../repo/tree.ts";
import { type FileState, stateOf } from "../system/file-state.ts";
import { readText } from "../system/read.ts";
import { readEntries } from "../yaml/read.ts";
import type { Cache } from "./cache.ts";
import { Folders } from "./folders.ts";

/** Texts are kept between the survey and the check up to this many characters; the rest are read twice. */
const TEXT_BUDGET = 48_000_000;
const KIND_VALUE = /\bkind["']?\s*:\s*["']?([A-Za-z]\w*)/g;

/** How much around the given files is read: the whole root, only its own files, or nothing. */
export type Reach = "deep" | "shallow" | "none";

/** A repository on disk, with unsaved buffers laid over it. Each question is put to the disk once. */
export class DiskTree implements Tree {
  readonly folders: Folders;
  private readonly stats = new Map<string, FileState | undefined>();
  private readonly texts = new Map<string, Content>();
  private readonly buffers = new Map<string, Content>();
  private readonly parsed = new Map<string, readonly JsonObject[]>();
  private readonly kinds = new Map<string, readonly string[]>();
  /** Files whose content has been used by way of the cache, without parsing them. */
  private readonly remembered = new Set<string>();
  private readonly given = new Set<string>();
  private known?: ReadonlySet<string>;
  private sorted?: readonly string[];
  private byFolder?: Map<string, string[]>;
  private byKind?: Map<string, string[]>;
  private textBudget = TEXT_BUDGET;

  constructor(
    readonly root: string,
    readonly reach: Reach,
    private readonly cache?: Cache,
  ) {
    this.folders = new Folders(root);
  }

  /** Makes files part of the tree even if they are ignored or out of reach. True when that adds any. */
  include(files: readonly string[]): boolean {
    const grows = this.known !== undefined && files.some((file) => !this.members().has(file));
    for (const file of files) this.given.add(file);
    if (grows) this.known = this.sorted = this.byFolder = this.byKind = undefined;
    return grows;
  }

  /** Lays text over a file, or takes it away. True when what was learnt about other files may no longer hold. */
  setBuffer(file: string, content: Content | undefined): boolean {
    const before = this.kinds.get(file);
    if (content === undefined) this.buffers.delete(file);
    else this.buffers.set(file, content);
    for (const memo of [this.stats, this.texts, this.kinds]) memo.delete(file);
    const wasParsed = this.parsed.delete(file);
    const wasRemembered = this.remembered.delete(file);
    const kindsChanged = before !== undefined && before.join() !== this.kindsIn(file).join();
    if (kindsChanged) this.byKind = undefined;
    return wasParsed || wasRemembered || kindsChanged;
  }

  typeOf(path: string): "file" | "folder" | undefined {
    if (this.folders.isPlainFile(path) || this.buffers.has(path)) return "file";
    const entry = this.folders.list(folderOf(path)).entries.get(baseName(path));
    if (entry && !entry.isSymbolicLink()) return entry.isFile() ? "file" : entry.isDirectory() ? "folder" : undefined;
    const type = this.stat(path)?.type;
    return type === "other" ? undefined : type;
  }

  real(path: string): string {
    return this.folders.real(path);
  }

  list(folder: string): readonly string[] {
    const { entries } = this.folders.list(folder);
    const unsaved = [...this.buffers.keys()].filter(
      (file) => folderOf(file) === folder && !entries.has(baseName(file)),
    );
    return unsaved.length ? [...entries.keys(), ...unsaved.map(baseName)].sort(compareText) : [...entries.keys()];
  }

  ignored(path: string): boolean {
    return !this.given.has(path) && this.folders.ignored(path, this.typeOf(path) === "folder");
  }

  read(path: string): Content {
    const buffer = this.buffers.get(path);
    if (buffer) return buffer;
    const kept = this.texts.get(path);
    if (kept) return kept;
    const read = readText(path, this.stat(path));
    if ("text" in read && read.text.length <= this.textBudget) {
      this.textBudget -= read.text.length;
      this.texts.set(path, read);
    }
    return read;
  }

  text(path: string): string | undefined {
    const read = this.read(path);
    return "text" in read ? read.text : undefined;
  }

  objects(path: string): readonly JsonObject[] {
    let objects = this.parsed.get(path);
    if (!objects) {
      objects = Array.from(readEntries(this.text(path) ?? ""), (entry) => entry.value).filter(isObject);
      this.parsed.set(path, objects);
    }
    return objects;
  }

  private members(): ReadonlySet<string> {
    if (!this.known) {
      const around = this.reach === "none" ? [] : this.folders.walk(this.root, this.reach === "deep").files;
      this.known = new Set([...this.given, ...around]);
    }
    return this.known;
  }

  files(): readonly string[] {
    this.sorted ??= [...this.members()].sort(compareText);
    return this.sorted;
  }

  /** Those of `files()` that lie directly in a folder. */
  filesIn(folder: string): readonly string[] {
    this.byFolder ??= grouped(this.files(), folderOf);
    return this.byFolder.get(folder) ?? [];
  }

  mentioning(kind: string): readonly string[] {
    if (!this.byKind) {
      this.byKind = new Map();
      for (const file of this.files()) {
        for (const mentioned of this.kindsIn(file)) addTo(this.byKind, mentioned, file);
      }
    }
    return this.byKind.get(kind) ?? [];
  }

  /** Changes whenever the file does. Nothing for a buffer, or for a file so fresh that it could change unnoticed. */
  signature(path: string): string | undefined {
    const state = this.buffers.has(path) ? undefined : this.stat(path);
    return state && !state.fresh ? state.stamp : undefined;
  }

  /** The signature or, for a file that has none, a digest of its text. */
  versionOf(path: string): string {
    return this.signature(path) ?? digest(this.text(path) ?? "\0");
  }

  /** Notes that something taken from the cache rests on a file's content. */
  restOn(path: string): void {
    this.remembered.add(path);
  }

  /** How many files were asked for by name or by folder. */
  get givenCount(): number {
    return this.given.size;
  }

  /** Something worked out from one file alone, kept until that file changes. */
  remember<T>(shard: string, path: string, compute: () => T): T {
    if (shard !== "kinds") this.restOn(path);
    const key = this.cache && this.signature(path);
    if (!this.cache || !key) return compute();
    const known = this.cache.get<T>(shard, path, key);
    if (known !== undefined) return known;
    const value = compute();
    this.cache.set(shard, path, key, value);
    return value;
  }

  /** Every word that follows a `kind:` in the file: a superset of its objects' kinds, found without parsing. */
  kindsIn(file: string): readonly string[] {
    let kinds = this.kinds.get(file);
    if (!kinds) {
      kinds = this.remember("kinds", file, () => kindsWrittenIn(this.text(file) ?? ""));
      this.kinds.set(file, kinds);
    }
    return kinds;
  }

  /** Whether a file that was looked at, or a folder that was listed, has changed since. */
  isStale(): boolean {
    const differs = ([path, before]: [string, FileState | undefined]): boolean =>
      before?.type !== "folder" && stateOf(path)?.stamp !== before?.stamp;
    return [...this.stats].some(differs) || this.folders.isStale();
  }

  stat(path: string): FileState | undefined {
    let state = this.stats.get(path);
    if (!state && !this.stats.has(path)) {
      state = stateOf(path);
      this.stats.set(path, state);
    }
    return state;
  }
}

function kindsWrittenIn(text: string): string[] {
  const kinds = new Set<string>();
  for (let match = KIND_VALUE.exec(text); match; match = KIND_VALUE.exec(text)) kinds.add(match[1] ?? "");
  return [...kinds];
}

import { digest } from "../base/digest.ts";
import { addTo } from "../base/indexing.ts";
import { ALWAYS, Memo, NEVER } from "../base/memo.ts";
import { absolute, baseName, folderOf, inFolder, isWithin, relativeTo } from "../base/paths.ts";
import { compareText } from "../base/text.ts";
import type { Content, Tree } from "../model/tree.ts";
import { DISK, type Listing, type Status, type Volume } from "./disk.ts";
import { gitIgnores, hides, ignoreRules, isBelowRoot } from "./git-ignore.ts";
import { textOf } from "./read.ts";

/** Texts are kept between the stages up to this many characters; the rest are read twice. */
const TEXT_BUDGET = 48_000_000;
const MANIFEST_NAME = /\.(?:ya?ml|json)$|^Kustomization$/i;
const KIND_VALUE = /\bkind["']?\s*:\s*(?:[&!]\S+\s+)*["']?([A-Za-z]\w*)/g;
const OUTSIDE = { rule: "unreadable-file", problem: "it lies outside the repository, so it is not shown" } as const;

/** How much around the given files is read: the whole root, only its own files, or nothing. */
export type Reach = "deep" | "shallow" | "none";

export interface Walk {
  readonly files: readonly string[];
  /** Folders that could not be listed, with the cause. */
  readonly closed: readonly (readonly [folder: string, cause: string])[];
}

interface SortedListing extends Listing {
  readonly names: readonly string[];
}

/** A repository's files, with unsaved buffers laid over them. */
export class FileTree implements Tree {
  private readonly buffers = new Map<string, Content>();
  private readonly texts = new Map<string, { stamp: string | undefined; content: Content }>();
  /** Files that were asked for by name, and that no walk of the root finds. */
  private readonly extras = new Set<string>();
  private textBudget = TEXT_BUDGET;
  private isConfined = false;

  private readonly listing: (folder: string) => SortedListing;
  private readonly status: (path: string) => Status | undefined;
  private readonly target: (link: string) => string;
  private readonly realFolder: (folder: string) => string;
  private readonly extraFiles: (key: "") => ReadonlySet<string>;
  private readonly allFiles: (key: "") => readonly string[];
  /** Every word that follows a `kind:` in a file: a superset of its objects' kinds, found without parsing. */
  readonly kindsIn: (file: string) => readonly string[];
  readonly mentioning: (kind: string) => readonly string[];

  constructor(
    readonly root: string,
    readonly reach: Reach = "deep",
    readonly memo = new Memo(),
    private readonly volume: Volume = DISK,
  ) {
    this.listing = memo.input("listing", (folder) => this.listAnew(folder), versionOfListing);
    this.status = memo.input("status", (path) => this.statusAnew(path), versionOfStatus);
    this.target = memo.input("link", (link) => this.followAnew(link), String);
    // An input, so that a new file in a folder does not outdate all that lies beneath it.
    this.realFolder = memo.input(
      "real",
      (folder) => this.realAnew(folder),
      (real, folder) => (real === folder ? "" : real),
    );
    this.extraFiles = memo.input("extras", () => this.extras, versionOfFiles);
    this.allFiles = memo.define("files", () => this.filesAnew(), NEVER);
    this.kindsIn = memo.define("kinds", (file) => kindsWrittenIn(this.text(file) ?? ""), ALWAYS);
    this.mentioning = memo.define("mentioning", (kind) => this.filesByKind().get(kind) ?? [], ALWAYS);
  }

  /** Makes files part of the tree even if they are ignored or out of reach. */
  include(files: Iterable<string>): void {
    for (const file of files) if (!this.isFoundByWalk(file)) this.extras.add(file);
    this.memo.refresh("extras");
  }

  /** Lays text over a file, or takes it away. */
  setBuffer(file: string, content: Content | undefined): void {
    if (content === undefined) this.buffers.delete(file);
    else this.buffers.set(file, content);
    this.memo.refresh("status", file);
    this.memo.refresh("listing", folderOf(file));
  }

  /** The saved files as this tree has seen them, so that a second tree need not look again. */
  saved(): Volume {
    const { volume, buffers } = this;
    return {
      list: (folder) => (buffers.size > 0 ? volume.list(folder) : this.listing(folder)),
      status: (path) => (buffers.size > 0 ? volume.status(path) : this.status(path)),
      bytes: (path, status) => volume.bytes(path, status),
      real: (path) => volume.real(path),
    };
  }

  /** The files that have text laid over them. */
  buffered(): string[] {
    return [...this.buffers.keys()];
  }

  typeOf(path: string): "file" | "folder" | undefined {
    // What else lies beside the repository must not outdate anything.
    const entry = path === this.root ? undefined : this.listing(folderOf(path)).entries.get(baseName(path));
    // A name that is not listed may still open, where case does not count or the folder cannot be listed.
    const type = entry === undefined || entry === "link" ? this.status(path)?.type : entry;
    return type === "other" ? undefined : type;
  }

  real(path: string): string {
    return isBelowRoot(this, path) ? this.realIn(this.realFolder(folderOf(path)), baseName(path)) : path;
  }

  /** A link leads out of the repository, or a path does where git marks its top. Literal files may lie anywhere. */
  leadsOutside(file: string): boolean {
    const real = this.real(file);
    if (isWithin(this.root, real)) return false;
    return real !== file || (this.reach !== "none" && this.list(this.root).includes(".git"));
  }

  /** From now on, no file outside the repository can be read. For a command that shows what it reads. */
  confine(): void {
    this.isConfined = true;
  }

  list(folder: string): readonly string[] {
    return this.listing(folder).names;
  }

  ignored(path: string): boolean {
    if (!isBelowRoot(this, path)) return false;
    const isFolder = this.listing(folderOf(path)).entries.has(baseName(path)) && this.typeOf(path) === "folder";
    return gitIgnores(this, path, isFolder) && !this.extraFiles("").has(path);
  }

  read(path: string): Content {
    if (this.isConfined && this.leadsOutside(path)) return OUTSIDE;
    const status = this.status(path);
    const kept = this.texts.get(path);
    const known = this.buffers.get(path) ?? (kept && kept.stamp === status?.stamp ? kept.content : undefined);
    if (known) return known;
    const bytes = this.volume.bytes(path, status);
    const content = "problem" in bytes ? bytes : textOf(bytes);
    if ("text" in content && content.text.length <= this.textBudget) {
      this.textBudget -= kept ? 0 : content.text.length;
      this.texts.set(path, { stamp: status?.stamp, content });
    }
    return content;
  }

  text(path: string): string | undefined {
    const content = this.read(path);
    return "text" in content ? content.text : undefined;
  }

  bytes(path: string): Uint8Array | undefined {
    if (this.isConfined && this.leadsOutside(path)) return undefined;
    const status = this.status(path);
    const buffer = this.buffers.get(path);
    if (buffer) return "text" in buffer ? Buffer.from(buffer.text) : undefined;
    const bytes = this.volume.bytes(path, status);
    return "problem" in bytes ? undefined : Buffer.from(bytes);
  }

  files(): readonly string[] {
    return this.allFiles("");
  }

  /**
   * The YAML and JSON files beneath a folder. As in git, links to folders are not followed, so they cannot loop.
   * A folder that is itself ignored was asked for by name, and is read whole.
   */
  walk(start: string, isDeep = true): Walk {
    return this.memo.get(isDeep ? "walk" : "shallow-walk", start, () => {
      const files: string[] = [];
      const closed: [string, string][] = [];
      const isWhole = gitIgnores(this, start, true);
      const visit = (folder: string): void => {
        const { names, entries, problem } = this.listing(folder);
        if (problem) closed.push([folder, problem]);
        const rules = isWhole ? [] : ignoreRules(this, folder);
        for (const name of names) {
          const isFolder = entries.get(name) === "folder";
          if (isFolder ? !isDeep : !MANIFEST_NAME.test(name)) continue;
          const path = inFolder(folder, name);
          if (hides(rules, path, isFolder)) continue;
          if (isFolder) visit(path);
          else files.push(path);
        }
      };
      visit(start);
      return { files, closed };
    });
  }

  private isFoundByWalk(file: string): boolean {
    const folder = folderOf(file);
    const isInReach =
      this.reach === "deep" ? isWithin(this.root, file) : this.reach === "shallow" && folder === this.root;
    if (!isInReach || !MANIFEST_NAME.test(baseName(file)) || this.listing(folder).problem) return false;
    return !gitIgnores(this, file, false) && this.real(folder) === folder;
  }

  private filesAnew(): string[] {
    const found = this.reach === "none" ? [] : this.walk(this.root, this.reach === "deep").files;
    return [...new Set([...found, ...this.extraFiles("")])].sort(compareText);
  }

  private filesByKind(): ReadonlyMap<string, string[]> {
    return this.memo.get("files-by-kind", "", () => {
      const index = new Map<string, string[]>();
      for (const file of this.files()) for (const kind of this.kindsIn(file)) addTo(index, kind, file);
      return index;
    });
  }

  private listAnew(folder: string): SortedListing {
    const { entries: saved, problem } = this.volume.list(folder);
    const unsaved = [...this.buffers.keys()].filter((file) => folderOf(file) === folder && !saved.has(baseName(file)));
    const entries = unsaved.length
      ? new Map([...saved, ...unsaved.map((file) => [baseName(file), "file"] as const)])
      : saved;
    return { entries, problem, names: [...entries.keys()].sort(compareText) };
  }

  private statusAnew(path: string): Status | undefined {
    const buffer = this.buffers.get(path);
    if (!buffer) return this.volume.status(path);
    const text = "text" in buffer ? buffer.text : buffer.problem;
    return {
      type: "file",
      size: text.length,
      stamp: `buffer ${"encoding" in buffer && buffer.encoding} ${digest(text)}`,
    };
  }

  private realAnew(folder: string): string {
    return isBelowRoot(this, folder) ? this.realIn(this.realAnew(folderOf(folder)), baseName(folder)) : folder;
  }

  private realIn(realFolder: string, name: string): string {
    const here = inFolder(realFolder, name);
    return this.listing(realFolder).entries.get(name) === "link" ? this.target(here) : here;
  }

  /** The root may itself lie behind a link, and what is within it keeps that spelling. */
  private followAnew(link: string): string {
    const [top, target] = [this.volume.real(this.root), this.volume.real(link)];
    return isWithin(top, target) ? absolute(this.root, relativeTo(top, target)) : target;
  }
}

function versionOfListing({ names, entries, problem = "" }: SortedListing): string {
  let text = problem;
  for (const name of names) text += entries.get(name) === "file" ? `/${name}` : `/${name}\0${entries.get(name)}`;
  return text;
}

function versionOfStatus(status: Status | undefined): string {
  return status?.type === "file" ? status.stamp : String(status?.type);
}

function versionOfFiles(files: ReadonlySet<string>): string {
  return [...files].sort(compareText).join("\0");
}

function kindsWrittenIn(text: string): string[] {
  const kinds = new Set<string>();
  for (let match = KIND_VALUE.exec(text); match; match = KIND_VALUE.exec(text)) kinds.add(match[1] ?? "");
  return [...kinds];
}

import { memoised } from "../base/lazy.ts";
import { absolute, baseName, folderOf, inFolder, isWithin } from "../base/paths.ts";
import type { Unreadable } from "../model/tree.ts";
import type { EntryType, Listing, Status, Volume } from "./disk.ts";
import type { Blob, Departures, Git } from "./git.ts";

const MOST_LINKS = 40;
/** To take these for changed costs less than to load a hash function. */
const FEW_FILES = 16;
/** These are read together, at the first that is asked for. */
const LIKELY_READ = /\.(?:ya?ml|json|env|tpl)$|\/Kustomization$|ignore$/i;
const MISSING: Unreadable = {
  rule: "unreadable-file",
  problem: "this clone lacks the earlier content: fetch it without `--filter`",
};
const FOLDER: Status = { type: "folder", size: 0, stamp: "" };

/**
 * A commit's files, with no checkout. Whatever has not changed since is read from the work tree, under the stamp that it
 * has there, so all that is cached about it holds. So is what git ignores, which a build may need.
 */
export class GitVolume implements Volume {
  /** The files that differ, by absolute path. */
  private readonly files = new Map<string, Blob | null>();
  /** For each folder above one of them, the names that lead to it. */
  private readonly touched = new Map<string, Set<string>>();
  private readonly listings = new Map<string, Listing>();
  /** Each path is resolved through the listings of all the folders above it. */
  private readonly listNow = memoised((folder: string) => this.now.list(folder));
  private contents: Map<string, Buffer> | undefined;

  constructor(
    private readonly root: string,
    departures: Departures,
    private readonly git: Git,
    private readonly now: Volume,
  ) {
    for (const [name, blob] of departures) {
      const file = inFolder(root, name);
      if (blob && departures.size > FEW_FILES && this.isOnlyTouched(file, blob)) continue;
      this.files.set(file, blob);
      for (let path = file; path !== root; path = folderOf(path)) {
        const names = this.touched.get(folderOf(path)) ?? new Set();
        this.touched.set(folderOf(path), names.add(baseName(path)));
      }
    }
  }

  /** The files that are new, altered or gone. */
  changed(): string[] {
    return [...this.files.keys()];
  }

  list(path: string): Listing {
    const folder = this.real(path);
    const names = this.touched.get(folder);
    if (!names) return this.listNow(folder);
    const known = this.listings.get(folder);
    if (known) return known;
    const entries = new Map(this.listNow(folder).entries);
    for (const name of names) {
      const type = this.typeOf(inFolder(folder, name));
      if (type) entries.set(name, type);
      else entries.delete(name);
    }
    this.listings.set(folder, { entries });
    return { entries };
  }

  status(path: string): Status | undefined {
    const target = this.real(path);
    const blob = this.files.get(target);
    if (blob) return blob.isLink ? undefined : { type: "file", size: 0, stamp: `git ${blob.id}` };
    if (this.touched.has(target)) return this.typeOf(target) && FOLDER;
    return blob === null ? undefined : this.now.status(target);
  }

  bytes(path: string, status: Status | undefined): Uint8Array | Unreadable {
    const target = this.real(path);
    const blob = this.files.get(target);
    if (blob === null) return { rule: "unreadable-file", problem: "it is not in that commit" };
    return blob ? (this.contentOf(blob) ?? MISSING) : this.now.bytes(target, status);
  }

  real(path: string, linksLeft = MOST_LINKS): string {
    if (path === this.root || !isWithin(this.root, path) || linksLeft === 0) return path;
    const parent = this.real(folderOf(path), linksLeft);
    const here = inFolder(parent, baseName(path));
    const blob = this.files.get(here);
    if (blob?.isLink) return this.real(absolute(parent, this.contentOf(blob)?.toString() ?? "."), linksLeft - 1);
    if (blob !== undefined || this.listNow(parent).entries.get(baseName(path)) !== "link") return here;
    const [top, target] = [this.now.real(this.root), this.now.real(here)];
    return isWithin(top, target) ? this.root + target.slice(top.length) : target;
  }

  /** Git has no empty folders, so one that holds only new files is new too. */
  private typeOf(path: string): EntryType | undefined {
    const blob = this.files.get(path);
    if (blob) return blob.isLink ? "link" : "file";
    return this.touched.has(path) && (path === this.root || this.list(path).entries.size > 0) ? "folder" : undefined;
  }

  private contentOf({ id }: Blob): Buffer | undefined {
    if (!this.contents) {
      const likely = [...this.files].flatMap(([file, blob]) => (blob && LIKELY_READ.test(file) ? [blob.id] : []));
      this.contents = this.git.contents([...new Set([id, ...likely])]);
    }
    const content = this.contents.get(id) ?? this.git.contents([id]).get(id);
    if (content) this.contents.set(id, content);
    return content;
  }

  /** Git tells by a file's times that it may have changed. In a copied or mounted clone, that is every file. */
  private isOnlyTouched(file: string, { id, isLink }: Blob): boolean {
    const status = isLink ? undefined : this.now.status(file);
    const bytes = status?.type === "file" ? this.now.bytes(file, status) : MISSING;
    if ("problem" in bytes) return false;
    const { createHash } = require("node:crypto") as typeof import("node:crypto");
    const hash = createHash(id.length === 40 ? "sha1" : "sha256");
    return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === id;
  }
}

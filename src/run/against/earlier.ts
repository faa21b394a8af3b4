import { Memo } from "../../base/memo.ts";
import type { ConfigSearch } from "../../config/search.ts";
import type { Cache } from "../../system/cache.ts";
import type { Volume } from "../../system/disk.ts";
import { FileTree } from "../../system/file-tree.ts";
import { Git, type GitProblem } from "../../system/git.ts";
import { GitVolume } from "../../system/git-volume.ts";
import type { Repository } from "../repository.ts";

/** A repository as a commit has it. */
export interface Earlier {
  readonly ref: string;
  readonly tree: FileTree;
  /** The files that differ from it, or why they cannot be told. None when there is no commit yet. */
  changed(): readonly string[] | GitProblem;
  /** The stages on the earlier tree. They are opened at first use. */
  repository(): Repository;
  /** Asks git again. True when the answer or a file that was read has changed. */
  refresh(configs: ConfigSearch): boolean;
}

export interface EarlierSite {
  readonly ref: string;
  readonly now: FileTree;
  readonly isUntrusted: boolean;
  readonly caches?: { readonly own: Cache; readonly shared: Cache };
  readonly open: (tree: FileTree) => Repository;
}

export function openEarlier({ ref, now, isUntrusted, caches, open }: EarlierSite): Earlier {
  const git = new Git(now.root, isUntrusted);
  let departures = git.departuresFrom(ref);
  const volumeNow = (): GitVolume =>
    new GitVolume(
      now.root,
      typeof departures === "string" || "problem" in departures ? new Map() : departures,
      git,
      now.saved(),
    );
  let current = volumeNow();
  const volume: Volume = {
    list: (folder) => current.list(folder),
    status: (path) => current.status(path),
    bytes: (path, status) => current.bytes(path, status),
    real: (path) => current.real(path),
  };
  const tree = new FileTree(now.root, now.reach, new Memo(caches?.own.log, caches?.shared.log), volume);
  let repository: Repository | undefined;
  return {
    ref,
    tree,
    changed() {
      if (departures === "unborn") return [];
      return "problem" in departures ? departures : [...new Set([...current.changed(), ...now.buffered()])];
    },
    repository: () => (repository ??= open(tree)),
    refresh(configs) {
      const before = current.changed().join("\0");
      departures = git.departuresFrom(ref);
      current = volumeNow();
      return (repository?.settings.refresh(configs) ?? tree.memo.refresh()) || before !== current.changed().join("\0");
    },
  };
}

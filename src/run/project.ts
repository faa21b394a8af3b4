import { Memo } from "../base/memo.ts";
import type { ConfigSearch } from "../config/search.ts";
import { type Cache, openCache } from "../system/cache.ts";
import { FileTree, type Reach } from "../system/file-tree.ts";
import { type Earlier, openEarlier } from "./against/earlier.ts";
import { type AcrossCheck, openAcrossCheck } from "./check-across.ts";
import { type EachCheck, openEachCheck } from "./check-each.ts";
import { openReleaseCheck, type ReleaseCheck } from "./check-releases.ts";
import { openFileSettings } from "./file-settings.ts";
import { type Input, openRepository, type Repository } from "./repository.ts";

/** Every stage of one repository, on one memo. Nothing is worked out until it is asked for. */
export interface Project extends Repository {
  readonly each: EachCheck;
  readonly across: AcrossCheck;
  readonly releaseCheck: ReleaseCheck;
  /** Under `--against`. */
  readonly earlier?: Earlier;
  readonly caches: readonly Cache[];
}

export interface ProjectSite extends Input {
  readonly root: string;
  readonly reach: Reach;
}

/** Equal for sites whose results are interchangeable. */
export function nameOf({ root, reach, literal, folders, streams, render }: ProjectSite): string {
  return JSON.stringify([root, reach, literal, folders, [...streams], render]);
}

export function openProject(
  site: ProjectSite,
  configs: ConfigSearch,
  cwd: string,
  { isCached, ref, isUntrusted }: { isCached: boolean; ref?: string; isUntrusted: boolean },
): Project {
  // Nothing that rests on a program could be used again.
  const cache = isCached && !site.render ? openCache(nameOf(site)) : undefined;
  const tree = new FileTree(site.root, site.reach, new Memo(cache?.log));
  const open = (one: FileTree): Repository => openRepository(one, openFileSettings(one, configs, cwd), site, cwd);
  const repository = open(tree);
  const each = openEachCheck(repository);
  const caches = cache && ref !== undefined ? { shared: cache, own: openCache(`${nameOf(site)} earlier`) } : undefined;
  const earlier = ref === undefined ? undefined : openEarlier({ ref, now: tree, isUntrusted, caches, open });
  return {
    ...repository,
    each,
    across: openAcrossCheck(repository, each),
    releaseCheck: openReleaseCheck(repository, each),
    earlier,
    caches: [cache ?? [], caches?.own ?? []].flat(),
  };
}

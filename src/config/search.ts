import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { absolute, folderOf, inFolder, isWithin, relativeTo, upwardSearch } from "../base/paths.ts";
import type { Options } from "../model/options.ts";
import type { Reach } from "../system/file-tree.ts";
import { CONFIG_NAMES, readConfig } from "./config.ts";
import { createProfile, type Profile } from "./settings.ts";

/** Finds the config and the repository that a path belongs to. */
export interface ConfigSearch {
  profileIn(folder: string): Profile;
  /** `isGiven`: the folder itself was asked for, and not just a file in it. */
  rootOf(folder: string, isGiven: boolean): { root: string; reach: Reach };
}

export function openConfigSearch(options: Options, cwd: string): ConfigSearch {
  const configIn = (folder: string): string | undefined =>
    CONFIG_NAMES.map((name) => inFolder(folder, name)).find((file) => existsSync(file));
  const configFolderOf = upwardSearch((folder) => configIn(folder) !== undefined);
  const gitRootOf = upwardSearch((folder) => existsSync(inFolder(folder, ".git")));
  const profiles = new Map<string | undefined, Profile>();

  // Without git to mark the top, these hold far too much that has nothing to do with the files given.
  const isTooWide = (folder: string): boolean =>
    folder === folderOf(folder) || [homedir(), tmpdir()].some((wide) => isWithin(folder, absolute(cwd, wide)));

  return {
    profileIn(folder) {
      const home = options.config === undefined ? configFolderOf(folder) : undefined;
      let profile = profiles.get(home);
      if (!profile) {
        const file = options.config ? absolute(cwd, options.config) : home && configIn(home);
        profile = createProfile(file ? readConfig(file, relativeTo(cwd, file)) : undefined, options, cwd);
        profiles.set(home, profile);
      }
      return profile;
    },
    rootOf(folder, isGiven) {
      const others = (): (string | undefined)[] => [configFolderOf(folder), isWithin(cwd, folder) ? cwd : undefined];
      const root = gitRootOf(folder) ?? others().find((other) => other && !isTooWide(other));
      return root ? { root, reach: "deep" } : { root: folder, reach: isGiven ? "deep" : "shallow" };
    },
  };
}

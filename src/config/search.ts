import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { UsageError } from "../base/errors.ts";
import { absolute, folderOf, inFolder, isWithin, relativeTo, upwardSearch } from "../base/paths.ts";
import type { Options } from "../model/options.ts";
import { liesOutside } from "../system/disk.ts";
import type { Reach } from "../system/file-tree.ts";
import { CONFIG_NAMES, type Config, readConfig } from "./config.ts";
import { createProfile, type Profile } from "./settings.ts";
import { distrusted } from "./untrusted.ts";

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

  function configAt(file: string): Config {
    const [shown, root] = [relativeTo(cwd, file), gitRootOf(folderOf(file))];
    // One that a flag names, and that is in no repository, is the user's own.
    if (!options.untrusted || (options.config && !root)) return readConfig(file, shown);
    if (liesOutside(root ?? folderOf(file), file)) {
      throw new UsageError(`${shown}: it leads outside the repository, which --untrusted does not allow`);
    }
    return distrusted(readConfig(file, shown), root);
  }

  return {
    profileIn(folder) {
      const home = options.config === undefined ? configFolderOf(folder) : undefined;
      let profile = profiles.get(home);
      if (!profile) {
        const file = options.config ? absolute(cwd, options.config) : home && configIn(home);
        profile = createProfile(file ? configAt(file) : undefined, options, cwd);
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

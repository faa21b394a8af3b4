import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

export interface StoreSettings {
  /** Where the config and the lock live. */
  readonly projectRoot: string;
  /** The config's `store`, relative to `projectRoot`. */
  readonly store?: string;
}

function userFolder(variable: string, ...fallback: string[]): string {
  const given = process.env[variable];
  // The XDG specification says to ignore a relative path.
  if (given && isAbsolute(given)) return join(given, "kubevet");
  const windows = process.platform === "win32" ? process.env.LOCALAPPDATA : undefined;
  return join(windows ?? join(homedir(), ...fallback), "kubevet");
}

/** The default is under the data folder, not the cache: a source that has moved on cannot give its schemas again. */
export function storeRoot({ projectRoot, store }: StoreSettings): string {
  if (store !== undefined) return resolve(projectRoot, store);
  const given = process.env.KUBEVET_STORE;
  return given ? resolve(given) : join(userFolder("XDG_DATA_HOME", ".local", "share"), "store");
}

export function cacheHome(): string {
  return process.env.KUBEVET_CACHE_DIR || userFolder("XDG_CACHE_HOME", ".cache");
}

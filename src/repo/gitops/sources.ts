import { grouped } from "../../base/indexing.ts";
import { asWritten } from "../../model/unknown.ts";
import { foldersMatching } from "../paths.ts";
import type { Tree } from "../tree.ts";

/** A path in some repository, which may or may not be this one. */
export interface Claim {
  /** Names the repository. */
  readonly source: string;
  readonly path: string;
  /** The folders here that the path would mean. */
  readonly folders: readonly string[];
}

export function isTop(path: string): boolean {
  return /^[./]*$/.test(path);
}

/** A part of the path that is a variable may be any folder, as long as some part is not. */
export function foldersFor(tree: Tree, base: string, path: string): string[] {
  const glob = asWritten(path).replace(/\$\{[^}]{0,500}\}|\{\{.{0,500}?\}\}/g, "*");
  return glob.includes("*") && /^[./*]*$/.test(glob) ? [] : foldersMatching(tree, base, glob);
}

/**
 * The sources that are this repository. Nothing in a work tree says what its URL is, so the paths decide: most of
 * them must be here. A path that every repository has counts only when there is no other source.
 */
export function ownSources(claims: readonly Claim[]): Set<string> {
  const sources = grouped(claims, ({ source }) => source);
  const own = [...sources].filter(([, ofSource]) => {
    const telling = ofSource.filter(({ path }) => !isTop(path));
    if (telling.length === 0) return sources.size === 1;
    return telling.filter(({ folders }) => folders.length > 0).length * 2 >= telling.length;
  });
  return new Set(own.map(([source]) => source));
}

/** `shop` for both `https://example.com/acme/shop.git` and `git@example.com:acme/shop`. */
export function repositoryName(url: string): string {
  return (url.split(/[/:]/).findLast(Boolean) ?? "").replace(/\.git$/, "").toLowerCase();
}

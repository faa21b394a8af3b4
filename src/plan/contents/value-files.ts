import { globPattern } from "../../base/glob.ts";
import { type Json, listAt } from "../../base/json.ts";
import { absolute, isWithin, relativeTo } from "../../base/paths.ts";
import type { Tree } from "../../model/tree.ts";
import { walk } from "../../model/tree-walk.ts";
import { isUnknown } from "../../model/unknown.ts";

/** One entry of an Argo CD source's `helm.valueFiles`. */
export interface ValueFile {
  readonly index: number;
  readonly written: string;
  /** Absent when it is in another repository or in a remote chart, or holds a variable. */
  readonly here?: {
    /** `written` is `prefix` and then a path from `base`. */
    readonly base: string;
    readonly prefix: string;
    /** Need not exist. */
    readonly path: string;
    /** The file, or those that a pattern matches. */
    readonly found: readonly string[];
  };
}

export interface ValueFolders {
  /** The chart's folder and the top of its repository, when that is this one. */
  readonly chart?: { readonly folder: string; readonly top: string };
  /** By the `ref` of each source that is this repository, its top. */
  readonly refs?: Readonly<Record<string, string>>;
}

export function valueFilesOf(tree: Tree, source: Json | undefined, { chart, refs = {} }: ValueFolders): ValueFile[] {
  return listAt(source, "helm", "valueFiles").flatMap((written, index): ValueFile[] => {
    if (typeof written !== "string") return [];
    const [prefix = "", ref] = /^(?:\$([^/]+))?\/+/.exec(written) ?? [];
    const rest = written.slice(prefix.length);
    const referenced = ref !== undefined && Object.hasOwn(refs, ref) ? refs[ref] : undefined;
    const base = ref !== undefined ? referenced : prefix ? chart?.top : chart?.folder;
    if (!base || isUnknown(written) || /\$|:\/\//.test(rest)) return [{ index, written }];
    const path = absolute(base, rest);
    if (!isWithin(tree.root, path)) return [{ index, written }];
    return [{ index, written, here: { base, prefix, path, found: filesAt(tree, path) } }];
  });
}

function filesAt(tree: Tree, path: string): string[] {
  if (tree.typeOf(path) === "file") return [path];
  return /[*?[]/.test(relativeTo(tree.root, path))
    ? filesMatching(tree, tree.root, relativeTo(tree.root, path), "[^/]*")
    : [];
}

/** The files whose path from `top` matches a pattern. Only what lies beneath the pattern's fixed start is read. */
export function filesMatching(tree: Tree, top: string, glob: string, star: "[^/]*" | ".*"): string[] {
  const pattern = globPattern(glob, star);
  const start = absolute(top, /^(?:[^*?[{\\/]*\/)*/.exec(glob)?.[0] || ".");
  if (!isWithin(top, start)) return [];
  return walk(
    tree,
    start,
    () => "enter",
    (file) => pattern.test(relativeTo(top, file)),
  );
}

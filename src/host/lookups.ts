import { digest } from "../base/digest.ts";
import type { JsonObject } from "../base/json.ts";
import { memoised } from "../base/lazy.ts";
import { headerOf, splitGroupKind } from "../model/object.ts";
import type { DiskTree } from "./disk-tree.ts";

/** Answers a pack's `lookUp`. A query is `Kind.group`, or `Kind.group/name`. */
export interface Lookups {
  find(query: string): readonly JsonObject[];
  /** Changes whenever the answer may. Nothing when that cannot be told without reading the files. */
  evidenceFor(query: string): string | undefined;
}

/** `rendered` are objects that no file holds. They come first. */
export function openLookups(tree: DiskTree, rendered: readonly JsonObject[] = []): Lookups {
  const partsOf = (query: string): { groupKind: string; name?: string; files: readonly string[] } => {
    const slash = query.indexOf("/");
    const groupKind = slash < 0 ? query : query.slice(0, slash);
    const files = tree.mentioning(splitGroupKind(groupKind).kind);
    return { groupKind, name: slash < 0 ? undefined : query.slice(slash + 1), files };
  };
  return {
    find: memoised((query: string) => {
      const { groupKind, name, files } = partsOf(query);
      const isWanted = (object: JsonObject): boolean => {
        const header = headerOf(object);
        return header.groupKind === groupKind && (name === undefined || header.name === name);
      };
      const written = files
        .filter((file) => name === undefined || tree.text(file)?.includes(name))
        .flatMap((file) => tree.objects(file));
      return [...rendered, ...written].filter(isWanted);
    }),
    evidenceFor: memoised((query: string) => {
      const signatures = partsOf(query).files.map((file) => tree.signature(file));
      return signatures.includes(undefined) ? undefined : digest(signatures.join());
    }),
  };
}

import { type Json, stringAt } from "../base/json.ts";
import { compareText, listedAtMost, quoted } from "../base/text.ts";
import { kindsOfCrd } from "../model/crd.ts";
import { descriptionsOfCrd } from "./descriptions.ts";
import { digestOf, digestOfAll } from "./digest.ts";
import { crdFile } from "./kind-file.ts";
import { isCustomName, keyOf } from "./kind-key.ts";
import type { Locked, Source } from "./lock.ts";

/** What one version's folder holds. */
export interface Contents {
  /** The text of each kind's file, by its key. */
  readonly kinds: ReadonlyMap<string, string>;
  /** By key too. They are in no digest. */
  readonly descriptions?: ReadonlyMap<string, string | undefined>;
  readonly builtin?: { readonly minor: number; readonly files: ReadonlyMap<string, string> };
}

export type Warn = (message: string) => void;

/** Where two CRDs define one kind, the first wins. */
export function kindsOfCrds(crds: Iterable<{ crd: Json; from: string }>, warn: Warn): Contents {
  const descriptions = new Map<string, string | undefined>();
  const kinds = new Map<string, string>();
  const usable = new Set<string>();
  const unusable = new Map<string, string>();
  for (const { crd, from } of crds) {
    const name = stringAt(crd, "metadata", "name") ?? "";
    const defined = kindsOfCrd(crd, { source: "added", label: from }).filter(isCustomName);
    if (defined.length > 0) usable.add(name);
    else unusable.set(name, from);
    for (const kind of defined) {
      const text = crdFile(crd, kind.version);
      const earlier = kinds.get(keyOf(kind));
      if (earlier === undefined) {
        kinds.set(keyOf(kind), text);
        descriptions.set(keyOf(kind), descriptionsOfCrd(crd, kind.version));
      } else if (earlier !== text) warn(`${from} defines ${keyOf(kind)} again, differently; the first is used`);
    }
  }
  for (const [name, from] of unusable) {
    // A fragment beside the whole CRD is a kustomize patch.
    if (usable.has(name)) continue;
    warn(`${from}: left out the CRD ${quoted(name)}, which is not a valid v1 CRD with a schema for each version`);
  }
  return { kinds, descriptions };
}

function digestsOf(files: ReadonlyMap<string, string>): [string, string][] {
  return [...files]
    .map(([name, text]): [string, string] => [name, digestOf(text)])
    .sort(([a], [b]) => compareText(a, b));
}

export function lockedOf(source: Source, contents: Contents): Locked {
  const kinds = digestsOf(contents.kinds);
  const builtin = contents.builtin && {
    minor: contents.builtin.minor,
    digest: digestOfAll(digestsOf(contents.builtin.files)),
  };
  const digest = digestOfAll(builtin ? [...kinds, [`1.${builtin.minor}`, builtin.digest]] : kinds);
  return { source, digest, ...(builtin && { builtin }), kinds: Object.fromEntries(kinds) };
}

const MOST_NAMED = 8;

/** `changed a and b; added c`. */
export function describeChanges(before: Locked, after: Locked): string {
  const [old, now] = [Object.keys(before.kinds), Object.keys(after.kinds)];
  const changed = old.filter((key) => key in after.kinds && after.kinds[key] !== before.kinds[key]);
  if (before.builtin?.digest !== after.builtin?.digest || before.builtin?.minor !== after.builtin?.minor) {
    changed.unshift(`the built-in kinds (Kubernetes 1.${before.builtin?.minor}, now 1.${after.builtin?.minor})`);
  }
  const groups = {
    changed,
    gone: old.filter((key) => !(key in after.kinds)),
    new: now.filter((key) => !(key in before.kinds)),
  };
  const parts = Object.entries(groups).flatMap(([word, keys]) =>
    keys.length > 0 ? `${word}: ${listedAtMost(keys, MOST_NAMED)}` : [],
  );
  return parts.join("; ") || "the lock's `digest` does not match its `kinds`";
}

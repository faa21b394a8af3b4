import { isObject, type Json, listAt } from "../base/json.ts";
import { type Built, revise, type Writer } from "../model/built.ts";
import type { Location, Reported } from "../model/finding.ts";
import { below } from "../model/finding.ts";
import type { Tree } from "../model/tree.ts";
import { unmasked } from "../model/unknown.ts";
import { identify } from "./kustomize/identity.ts";
import { readSettings } from "./kustomize/settings-file.ts";

/** A value, and where a Flux or Argo CD object gives it. */
export interface Override {
  readonly value: Json;
  readonly at: Location;
}

/** For what stands `depth` steps deep in the result, and is written at `at`. */
export function writerAt(at: Location, depth: number): Writer {
  return (path, part) => ({ ...below(at, ...path.slice(depth)), part });
}

/** The kustomization that Flux or Argo CD hands to kustomize. */
export interface Edited {
  /** Absent when that is the folder's own, as it is written. */
  readonly kustomization?: Built;
  readonly findings: readonly Reported[];
}

/** A file that is left as it is, or cannot be read, is kustomize's to read and to fault. */
export function editKustomization(tree: Tree, file: string, edit: (own: Built) => Required<Edited>): Edited {
  const text = tree.text(file);
  const { root, findings = [] } = text === undefined ? {} : readSettings(file, text);
  if (!root || (root.isSet && !isObject(root.value))) return { findings: [] };
  const edited = edit(root.object);
  if (edited.kustomization === root.object) return { findings: edited.findings };
  return { kustomization: edited.kustomization, findings: [...findings, ...edited.findings] };
}

/** kustomize gets a variable as it was written. It becomes a gap again wherever it ends up. */
export function setSetting(kustomization: Built, key: string, { value, at }: Override): Built {
  return revise(kustomization, { ...kustomization.value, [key]: unmasked(value) }, writerAt(at, 1));
}

/** Puts an entry at a place in a list: by default, at its end. */
export function setEntry(kustomization: Built, key: string, { value, at }: Override, index = -1): Built {
  const entries = listAt(kustomization.value, key);
  const changed = index < 0 ? [...entries, unmasked(value)] : entries.with(index, unmasked(value));
  return revise(kustomization, { ...kustomization.value, [key]: changed }, writerAt(at, 2));
}

/** Adds labels or annotations to those of an object. */
export function withMetadata(object: Built, key: "labels" | "annotations", { value: pairs, at }: Override): Built {
  const { metadata } = object.value;
  if (!isObject(pairs) || Object.keys(pairs).length === 0 || !isObject(metadata)) return object;
  const own = metadata[key] ?? {};
  if (!isObject(own)) return object;
  return revise(object, { ...object.value, metadata: { ...metadata, [key]: { ...own, ...pairs } } }, writerAt(at, 2));
}

/** Argo CD and Helm ask the cluster which kinds have a namespace. One that is given to another kind is discarded unseen. */
export function withDefaultNamespace(object: Built, namespace: string | undefined, at?: Location): Built {
  const { metadata } = object.value;
  if (!namespace || !isObject(metadata) || metadata.namespace || identify(object.value).isClusterScoped) return object;
  const value = { ...object.value, metadata: { ...metadata, namespace } };
  return revise(object, value, (path) => (path.length === 2 ? at : undefined));
}

import { grouped } from "../base/indexing.ts";
import { child, isObject, type JsonObject, objectsAt, stringAt } from "../base/json.ts";
import { memoised } from "../base/lazy.ts";
import { ALWAYS } from "../base/memo.ts";
import type { Location } from "../model/finding.ts";
import { headerOf, splitGroupKind } from "../model/object.ts";
import type { Tree } from "../model/tree.ts";
import { isKustomizationName } from "../model/tree-walk.ts";
import type { ClusterId, Unit } from "../model/unit.ts";
import { isUnknown } from "../model/unknown.ts";
import { objectsIn } from "../yaml/objects.ts";
import { type Build, builtObjects, keyOf } from "./declarations.ts";
import { type Graph, kustomizationFiles } from "./graph.ts";
import { holdersOf } from "./holders.ts";
import type { DeclaredUnit } from "./intake.ts";
import { clusterOfPart } from "./parts.ts";
import { plainUnit } from "./plain-units.ts";

/** An object that a Flux Kustomization names. */
export interface Wanted<V> {
  readonly groupKind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  /** The cluster that holds the Flux Kustomization, and the unit that puts it there. */
  readonly cluster: ClusterId;
  readonly maker: Unit;
  /** What is needed of it. It is kept, and is always the same function for one kind. */
  digest(object: JsonObject, at: Location): V;
}

/** Finds an object in its cluster. Nothing when it is out of view. */
export type Lookup = <V>(wanted: Wanted<V>) => V | undefined;

/** Finds the files that may give an object of a bare kind and a name, as a resource or by a generator. */
export function filesGiving(tree: Tree): (kind: string, name: string) => readonly string[] {
  const givers = tree.memo.define("givers", (key) => giversOf(tree, key, namesIn), ALWAYS);
  const namesIn = tree.memo.define("names", (file) => namesWrittenIn(tree, file), ALWAYS);
  return (kind, name) => givers(`${kind}/${name}`);
}

function giversOf(tree: Tree, key: string, namesIn: (file: string) => readonly string[]): string[] {
  const kind = key.slice(0, key.indexOf("/"));
  const index = tree.memo.get("files-by-name", kind, () => {
    const kustomizations = kustomizationFiles(tree);
    const files = new Set([
      ...tree.mentioning(kind),
      ...(kind === "ConfigMap" || kind === "Secret" ? kustomizations : []),
    ]);
    return grouped(
      [...files].flatMap((file) => namesIn(file).map((name) => ({ name, file }))),
      ({ name }) => name,
    );
  });
  return index.get(key)?.map(({ file }) => file) ?? [];
}

function namesWrittenIn(tree: Tree, file: string): string[] {
  const isKustomization = isKustomizationName(file);
  if (isKustomization && !tree.text(file)?.includes("Generator")) return [];
  return objectsIn(tree, file).flatMap(({ value }) => {
    const generated = (key: string, kind: string): string[] =>
      objectsAt(value, key).map((generator) => `${kind}/${stringAt(generator, "name")}`);
    if (isKustomization)
      return [...generated("configMapGenerator", "ConfigMap"), ...generated("secretGenerator", "Secret")];
    return isObject(child(value, "metadata")) ? `${headerOf(value).kind}/${headerOf(value).name}` : [];
  });
}

/** Builds only those of the units, and of the lone files of a cluster, that have a file which gives the name. */
export function lookupAmong(
  units: readonly DeclaredUnit[],
  graph: Graph,
  build: Build,
  giving: ReturnType<typeof filesGiving>,
): Lookup {
  const { tree } = graph;
  const byCluster = grouped(units, ({ cluster }) => cluster);
  const candidates = memoised((kind: string) =>
    memoised((name: string) => {
      const holders = holdersOf(graph, giving(kind, name));
      const plain = grouped(holders.parts, clusterOfPart);
      return memoised((cluster: ClusterId): Unit[] => [
        ...(byCluster.get(cluster) ?? []).filter(({ source }) => holders.takenBy(source).length > 0),
        ...(plain.get(cluster) ?? []).filter((part) => graph.isTop(part)).map((part) => plainUnit(tree, part)),
      ]);
    }),
  );
  const keyOfUnit = memoised(keyOf);

  return ({ groupKind, name, namespace, cluster, maker, digest }) => {
    const givenBy = (unit: Unit): { namespace?: string; found: ReturnType<typeof digest> }[] =>
      tree.memo.get(
        "named",
        `${groupKind}/${name} ${keyOfUnit(unit)}`,
        () =>
          builtObjects(unit, build, (other) => other === groupKind)
            .filter(({ object }) => headerOf(object).name === name)
            .map(({ object, at }) => ({ namespace: headerOf(object).namespace, found: digest(object, at) })),
        ALWAYS,
      );
    let nearest: ReturnType<typeof digest> | undefined;
    for (const unit of [maker, ...candidates(splitGroupKind(groupKind).kind)(name)(cluster)]) {
      for (const given of givenBy(unit)) {
        if (given.namespace === namespace) return given.found;
        if (mayBeSame(given.namespace, namespace)) nearest ??= given.found;
      }
    }
    return nearest;
  };
}

/** A missing namespace is unknown, not `default`. */
export function mayBeSame(a: string | undefined, b: string | undefined): boolean {
  return !a || !b || isUnknown(a) || isUnknown(b) || a === b;
}

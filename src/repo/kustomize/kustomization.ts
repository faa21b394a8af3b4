import { type JsonObject, listAt, stringAt } from "../../base/json.ts";
import { memoised, once } from "../../base/lazy.ts";
import type { Change } from "../context.ts";
import { kustomizationFile, resolve } from "../paths.ts";
import type { Tree } from "../tree.ts";
import { type Loader, loadersOf } from "./patches.ts";
import { isRemote, type Reference, referencesOf } from "./references.ts";
import { OPAQUE, transformerChanges } from "./transformers.ts";

export interface Link extends Reference {
  /** Absent when it is remote. */
  readonly path?: string;
}

export interface Kustomization {
  readonly file: string;
  readonly folder: string;
  readonly value: JsonObject;
  readonly links: readonly Link[];
  /** What its own settings do, leaving its components aside. */
  readonly ownChanges: () => readonly Change[];
  /** What it does to the objects of one of its resources or components. */
  readonly changesTo: (link: Link) => readonly Change[];
}

export interface Kustomizations {
  at(folder: string): Kustomization | undefined;
  /** What these components do, in turn, to the objects gathered before them. An undefined one is remote. */
  effectOf(components: readonly (string | undefined)[]): Change[];
  loader(folder: string): Loader;
}

/** Components that include each other twice over would otherwise double the work at every level. */
const MOST_COMPONENTS = 500;

export function readKustomizations(tree: Tree): Kustomizations {
  const loader = loadersOf(tree);

  const at = memoised((folder: string): Kustomization | undefined => {
    const file = tree.typeOf(folder) === "folder" ? kustomizationFile(tree, folder) : undefined;
    if (!file) return undefined;
    const value = tree.objects(file)[0] ?? {};
    const links = referencesOf(value).map(
      (reference): Link => ({
        ...reference,
        path: isRemote(reference.written) ? undefined : tree.real(resolve(folder, reference.written)),
      }),
    );
    const components = links.filter(isComponent);
    const ownChanges = once(() => transformerChanges(value, loader(folder), { file, at: [] }));
    // A component's settings reach all that was gathered before it, and not only its own resources.
    const after = memoised((index: number) => [
      ...effectOf(components.slice(index + 1).map(({ path }) => path)),
      ...ownChanges(),
    ]);
    return { file, folder, value, links, ownChanges, changesTo: (link) => after(components.indexOf(link)) };
  });

  function effectOf(components: readonly (string | undefined)[]): Change[] {
    let visits = 0;
    const visit = (folder: string | undefined, within: readonly string[]): Change[] => {
      if (folder === undefined || ++visits > MOST_COMPONENTS) return [OPAQUE];
      const component = within.includes(folder) ? undefined : at(folder);
      if (!component) return [];
      const nested = component.links.filter(isComponent).flatMap(({ path }) => visit(path, [...within, folder]));
      return [...nested, ...component.ownChanges()];
    };
    return components.flatMap((folder) => visit(folder, []));
  }

  return { at, effectOf, loader };
}

function isComponent(link: Link): boolean {
  return link.purpose === "component";
}

/** Whether the link brings objects into the output. */
export function isInclusion(link: Link): boolean {
  return link.purpose === "resource" || link.purpose === "component";
}

/** Whether it makes objects that no file of the repository shows. */
export function hasUnseenObjects({ value, links }: Kustomization): boolean {
  const generates = ["helmCharts", "helmChartInflationGenerator", "generators"].some(
    (key) => listAt(value, key).length,
  );
  return generates || links.some((link) => isInclusion(link) && link.path === undefined);
}

export function sortsOutput({ value }: Kustomization): boolean {
  return stringAt(value, "sortOptions", "order") !== "fifo";
}

import { isConfig } from "./guides/index.ts";
import type { Names } from "./names/names.ts";
import { OBJECT_NAMES } from "./names/objects.ts";
import { patchTargets } from "./names/patches.ts";
import { PATH_NAMES } from "./names/paths.ts";
import { POD_NAMES } from "./names/pods.ts";
import { VARIABLE_NAMES } from "./names/variables.ts";
import type { Destination, Scene } from "./scene.ts";

/** The cheapest first. */
const SORTS: readonly Names[] = [VARIABLE_NAMES, PATH_NAMES, POD_NAMES, OBJECT_NAMES];

/** The answer of the first sort of name that has one. */
export function fromNames<T>(scene: Scene, ask: (names: Names) => T[]): T[] {
  for (const names of isConfig(scene) ? [] : SORTS) {
    const found = ask(names);
    if (found.length > 0) return found;
  }
  return [];
}

export function definitionsAt(scene: Scene): Destination[] {
  const found = fromNames(scene, (names) => names.definitions(scene));
  return distinct(found.length > 0 || isConfig(scene) ? found : patchTargets(scene));
}

export function referencesAt(scene: Scene, withDeclaration: boolean): Destination[] {
  if (isConfig(scene)) return [];
  const named = [VARIABLE_NAMES, OBJECT_NAMES].flatMap((names) => names.uses?.(scene) ?? []);
  const uses = named.length > 0 ? named : (PATH_NAMES.uses?.(scene) ?? []);
  return distinct([...(withDeclaration ? fromNames(scene, (names) => names.definitions(scene)) : []), ...uses]);
}

/** Each overlay of a base leads to the same place. */
function distinct(places: readonly Destination[]): Destination[] {
  return [...new Map(places.map((place) => [`${place.line}:${place.column} ${place.file}`, place])).values()];
}

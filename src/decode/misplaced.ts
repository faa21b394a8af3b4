import { child, isList, isObject, type Json, type Path } from "../base/json.ts";
import type { Schema } from "../model/schema.ts";
import { propertyOf, schemaBelow } from "../model/schema.ts";
import { RESOURCE_FIELDS } from "./object-meta.ts";
import { suits } from "./value-types.ts";
import { type Stray } from "./walk.ts";

/** A map that a stray key might belong in. It need not be written. */
interface Place {
  readonly path: Path;
  readonly schema: Schema;
  readonly value: Json | undefined;
  /** How far it is from the key: 1 for each step, and 2 for a step into something that is not written. */
  readonly cost: number;
}

const FARTHEST = 4;
// So many types have these that finding one a few steps away means nothing.
const COMMON = /^(?:name|namespace|type|kind|key|value|path|port|mode|enabled|group|version|apiVersion|spec|metadata)$/;

/** The map in which a stray key is a field, when there is one clear nearest. */
export function homeOf(stray: Stray, root: Json, rootSchema: Schema): Place | undefined {
  const value = child(stray.parent, stray.key);
  const farthest = COMMON.test(stray.key) ? 1 : FARTHEST;
  // A reference with no `namespace` of its own is not asking for its parent's.
  const ancestors = ancestorsOf(stray.path, root, rootSchema).slice(stray.key === "namespace" ? -1 : 0);
  const lastKey = stray.path.findLast((step) => typeof step === "string");
  const homes: Place[] = [];
  const visit = (place: Place, cameFrom: string | number | undefined, sideways: boolean): void => {
    if (place.cost > farthest) return;
    const field = propertyOf(place.schema, stray.key);
    if (field && suits(value, field)) homes.push(place);
    for (const key of place.cost < farthest ? Object.keys(place.schema.properties ?? {}) : []) {
      // Having gone up, go down only into what is written, or into a namesake: a pod's `securityContext` for a container's.
      const plausible = !sideways || key === lastKey || child(place.value, key) !== undefined;
      if (key === cameFrom || key === "status" || !plausible) continue;
      const below = placeBelow(place, key);
      if (below) visit(below, undefined, sideways);
    }
  };
  for (const place of ancestors) visit(place, stray.path[place.path.length], place.cost > 0);
  const [best, next] = homes.sort((a, b) => a.cost - b.cost);
  if (!best || best.cost === next?.cost) return undefined;
  return child(best.value, stray.key) === undefined ? best : undefined;
}

/** The maps from the root down to the path. */
function ancestorsOf(path: Path, root: Json, rootSchema: Schema): Place[] {
  const maps: Omit<Place, "cost">[] = [];
  let value: Json | undefined = root;
  let schema: Schema | undefined = withResourceFields(rootSchema);
  for (let depth = 0; schema && depth <= path.length; depth++) {
    if (isObject(value)) maps.push({ path: path.slice(0, depth), schema, value });
    const step = path[depth] ?? "";
    value = child(value, step);
    schema = schemaBelow(schema, step);
  }
  if (maps.at(-1)?.path.length !== path.length) return [];
  return maps.map((place, index) => ({ ...place, cost: maps.length - 1 - index }));
}

/** A list stands for its first item, and only when it is written. */
function placeBelow(place: Place, key: string): Place | undefined {
  const schema = propertyOf(place.schema, key);
  if (!schema || schema.gate) return undefined;
  const value = child(place.value, key);
  // Of `containers` and `initContainers`, the first is meant.
  const cost = place.cost + (value === undefined ? 2 : key === "initContainers" ? 1.5 : 1);
  const path = [...place.path, key];
  if (!schema.items) return { path, schema, value, cost };
  return isList(value) ? { path: [...path, 0], schema: schema.items, value: value[0], cost } : undefined;
}

export function withResourceFields(schema: Schema): Schema {
  return { ...schema, properties: { ...schema.properties, ...RESOURCE_FIELDS } };
}

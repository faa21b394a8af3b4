import { child, isList, isObject, type Json, type JsonObject, type Path, setKey } from "../base/json.ts";
import { type Item, isBlank, keyText, mergeByKeys } from "./keyed-list.ts";
import { type Loss, lossesIn } from "./losses.ts";
import { builtinShapes, type Shape, type Shapes } from "./merge-keys.ts";

export interface MergeOptions {
  readonly shapes?: Shapes;
  /** Whether a null of the object stays. kustomize drops those that are written as nothing. Default: all stay. */
  keepsNull?(path: Path): boolean;
  /** What a scalar of the patch becomes when it takes the place of a string. Default: itself. */
  overString?(value: Json, path: Path, patchPath: Path): Json;
}

/** Why kustomize fails. `path` is in the object, and `patchPath` in the patch, as far as that goes. */
export type MergeFault = { readonly path: Path; readonly patchPath: Path } & (
  | { readonly cause: "other-type"; readonly held: Json; readonly offered: Json }
  | { readonly cause: "unknown-directive"; readonly directive: string }
  | { readonly cause: "scalar-item"; readonly keys: readonly string[] }
);

export interface Merged {
  /** Absent when the patch deletes the object. A part with a fault stays as it was. */
  readonly value: JsonObject | undefined;
  readonly faults: readonly MergeFault[];
  readonly losses: readonly Loss[];
  /** Where in the patch a path of the result is, or would be. Nothing within an item that the patch does not name. */
  sourceOf(path: Path): Path | undefined;
}

interface Walk extends MergeOptions {
  readonly path: (string | number)[];
  readonly patchPath: (string | number)[];
  readonly faults: MergeFault[];
  readonly losses: Loss[];
  readonly lists: Map<Json, readonly Item[]>;
}

const DIRECTIVE = "$patch";
export const DIRECTIVES = ["delete", "replace", "merge"];
/** Stands for the object's side within what only the patch has. kustomize merges such a part with itself. */
const ITSELF = Symbol("itself");
type Held = Json | undefined | typeof ITSELF;

/** kustomize's strategic merge. `$retainKeys` and `$setElementOrder` are ordinary keys to it. */
export function strategicMerge(object: JsonObject, patch: JsonObject, options: MergeOptions = {}): Merged {
  const walk: Walk = { ...options, path: [], patchPath: [], faults: [], losses: [], lists: new Map() };
  const isReplaced = patch[DIRECTIVE] === "replace";
  if (isReplaced) walk.losses.push({ cause: "replace-object", patchPath: [DIRECTIVE] });
  const value = isReplaced ? object : mergeMap(object, patch, undefined, walk);
  const sourceOf = (path: Path): Path | undefined => {
    const steps: (string | number)[] = [];
    let here: Json | undefined = value;
    for (const step of path) {
      const items = walk.lists.get(here ?? null);
      const source = items && typeof step === "number" ? items[step]?.patch : step;
      if (source === undefined) return undefined;
      steps.push(source);
      here = child(here, step);
    }
    return steps;
  };
  return { value, faults: walk.faults, losses: walk.losses, sourceOf };
}

/** Nothing where the field goes. */
function mergeValue(held: Held, offered: Json | undefined, shape: Shape | undefined, walk: Walk): Json | undefined {
  if (offered === null) return undefined;
  if (held === null && offered === undefined) return walk.keepsNull?.(walk.path) === false ? undefined : null;
  const own = held === ITSELF ? undefined : (held ?? undefined);
  if (own !== undefined && offered !== undefined && typeOf(own) !== typeOf(offered)) {
    walk.faults.push({ ...placeOf(walk), cause: "other-type", held: own, offered });
    return own;
  }
  const value = offered ?? own;
  const side = held === ITSELF ? ITSELF : own;
  if (isObject(value)) return mergeMap(side, offered as JsonObject | undefined, shape, walk);
  if (isList(value)) return shape?.keys ? mergeList(side, offered as readonly Json[] | undefined, shape, walk) : value;
  if (offered === undefined || typeof own !== "string") return value;
  return walk.overString?.(offered, walk.path, walk.patchPath) ?? offered;
}

function typeOf(value: Json): string {
  return isList(value) ? "list" : isObject(value) ? "map" : "scalar";
}

function placeOf({ path, patchPath }: Walk): { path: Path; patchPath: Path } {
  return { path: [...path], patchPath: [...patchPath] };
}

/** Nothing, and a fault, for one that kustomize does not know. */
function directiveOf(map: Json, walk: Walk, ...steps: Path): string | undefined {
  const directive = keyText(map, DIRECTIVE);
  if (DIRECTIVES.includes(directive)) return directive;
  const patchPath = [...walk.patchPath, ...steps, DIRECTIVE];
  walk.faults.push({ path: [...walk.path], patchPath, cause: "unknown-directive", directive });
  return undefined;
}

function withoutDirective(map: JsonObject): JsonObject {
  const { [DIRECTIVE]: _, ...rest } = map;
  return rest;
}

function mergeMap(
  held: Held,
  patch: JsonObject | undefined,
  known: Shape | undefined,
  walk: Walk,
): JsonObject | undefined {
  // At the top of a new part, an unknown directive is just a key.
  const isSteered = patch?.[DIRECTIVE] !== undefined && (held || DIRECTIVES.includes(keyText(patch, DIRECTIVE)));
  const directive = isSteered ? directiveOf(patch, walk) : undefined;
  if (directive === "delete") return undefined;
  const offered = isSteered ? withoutDirective(patch) : patch;
  const own = isObject(held) && directive !== "replace" ? held : undefined;
  const start = own ?? offered ?? {};
  const shape = known ?? shapeOf(own, walk) ?? shapeOf(offered, walk);
  let result: Record<string, Json> | undefined;
  for (const key of Object.keys(own && offered ? { ...own, ...offered } : start)) {
    const [before, given] = [child(start, key), child(offered, key)];
    if (own && given === undefined && typeof before !== "object") continue;
    walk.path.push(key);
    if (given !== undefined) walk.patchPath.push(key);
    const after = mergeValue(own ? before : ITSELF, given, shape?.field(key), walk);
    walk.path.pop();
    if (given !== undefined) walk.patchPath.pop();
    if (after === before) continue;
    result ??= { ...start };
    if (after === undefined) delete result[key];
    else setKey(result, key, after);
  }
  return result ?? start;
}

/** A built-in object is merged as one even where a custom resource embeds it. */
function shapeOf(map: JsonObject | undefined, { shapes = builtinShapes }: Walk): Shape | undefined {
  return typeof map?.kind === "string" && typeof map.apiVersion === "string"
    ? shapes(map.apiVersion, map.kind)
    : undefined;
}

function mergeList(held: Held, patch: readonly Json[] | undefined, shape: Shape, walk: Walk): Json | undefined {
  const keys = shape.keys ?? [];
  let offered = (patch ?? []).map((value, index): Item => ({ value, patch: index }));
  // Only the first item with a directive can steer the list, and only if the object has the list.
  const first = held ? offered.find(({ value }) => child(value, DIRECTIVE) !== undefined) : undefined;
  const isSteered = first && Object.keys(first.value ?? {}).length === 1;
  const directive = isSteered ? directiveOf(first.value, walk, first.patch ?? 0) : undefined;
  if (directive === "delete") return undefined;
  if (directive) offered = offered.filter(({ value }) => !isBlank(value) && child(value, DIRECTIVE) !== directive);
  const own = isList(held) && directive !== "replace" ? held : undefined;
  const items = own?.map((value, base): Item => ({ value, base })) ?? offered;
  if (keys.length > 0 && items.some(({ value }) => value !== null && !isObject(value))) {
    walk.faults.push({ ...placeOf(walk), cause: "scalar-item", keys });
    return own ?? patch;
  }
  const merged = keys.length > 0 ? mergeItems(items, offered, shape, walk) : union(items, offered);
  if (keys.length > 0 && (patch || merged.length < items.length)) {
    walk.losses.push(...lossesIn({ ...placeOf(walk), keys, held: own ?? [], patch, offered, merged }));
  }
  const values = merged.map(({ value }) => value);
  const result = own?.length === values.length && values.every((value, index) => value === own[index]) ? own : values;
  walk.lists.set(result, merged);
  return result;
}

function union(held: readonly Item[], offered: readonly Item[]): Item[] {
  const items = new Map<string, Item>();
  for (const item of [...offered, ...held]) {
    const isMember = item.value !== null && child(item.value, DIRECTIVE) === undefined;
    if (isMember && !items.has(String(item.value))) items.set(String(item.value), item);
  }
  return [...items.values()];
}

function mergeItems(items: Item[], offered: Item[], shape: Shape, walk: Walk): Item[] {
  const done = new Map<Item, Item | undefined>();
  const combine = (own: Item | undefined, given: Item | undefined): Item | undefined => {
    const patch = given?.value;
    const kept = own && (own === given || child(patch, DIRECTIVE) !== "replace") ? own : given;
    if (!kept || (done.has(kept) && (!given || done.get(kept) === given))) return kept;
    walk.path.push(own?.base ?? 0);
    if (given) walk.patchPath.push(given.patch ?? 0);
    const value = mergeMap(
      own && own === given ? ITSELF : own?.value,
      isObject(patch) ? patch : undefined,
      shape,
      walk,
    );
    walk.path.pop();
    if (given) walk.patchPath.pop();
    // kustomize uses a directive up, and may come to the same item again.
    if (given && isObject(patch)) given.value = withoutDirective(patch);
    if (value === undefined) return undefined;
    done.set(kept, given);
    return Object.assign(kept, { value, patch: given?.patch ?? kept.patch });
  };
  const [key = ""] = shape.keys ?? [];
  const names = offered.length === 0 ? new Set(items.map(({ value }) => keyText(value, key))) : undefined;
  if (names?.size === items.length && !names.has("")) return items.flatMap((item) => combine(item, undefined) ?? []);
  return mergeByKeys(items, offered, shape.keys ?? [], combine);
}

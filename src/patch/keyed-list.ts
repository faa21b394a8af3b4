import { child, isObject, type Json } from "../base/json.ts";

/** An item on its way through a merge, with its places in the object's list and in the patch's. */
export interface Item {
  value: Json;
  readonly base?: number;
  patch?: number;
}

/** Merges two items that have the same keys, of which either may be missing. Gives the one to keep. */
type Combine = (held: Item | undefined, offered: Item | undefined) => Item | undefined;

/** The values of an item's keys, with "" for each that it lacks. */
type Label = readonly string[];

export function keyText(item: Json, key: string): string {
  const value = child(item, key);
  return value === undefined || typeof value === "object" ? "" : String(value);
}

/**
 * Merges two lists by their keys as kustomize does: the patch's items come first. An item that lacks a key has odd
 * effects there, from being ignored to emptying the list, and they all follow from the steps here.
 * `offered` is `held` itself for a list that only the patch has.
 */
export function mergeByKeys(held: Item[], offered: Item[], allKeys: readonly string[], combine: Combine): Item[] {
  const written = new Map<string, Label>();
  for (const { value } of [...offered, ...held]) {
    const label = allKeys.map((key) => keyText(value, key));
    written.set(label.join("\n"), label);
  }
  const labels = allKeys.length > 1 ? completed([...written.values()]) : [...written.values()];
  const used = allKeys.filter((_, index) => labels.some((label) => label[index] !== ""));
  const keys = used.length > 0 ? used : allKeys;
  let left = held;
  let merged: Item[] = [];
  for (const whole of labels) {
    const label = keys.map((key) => whole[allKeys.indexOf(key)] ?? "");
    const item = combine(find(left, keys, label), find(offered === held ? left : offered, keys, label));
    if (item && !isBlank(item.value)) merged = put(merged, keys, label, item);
    else left = put(left, keys, label);
  }
  return left.reduce((list, item) => restore(list, item, keys), merged);
}

/** A label with a blank takes the rest from one that agrees with it, and then no longer finds its own item. */
function completed(labels: Label[]): Label[] {
  for (const [mine, label] of labels.entries()) {
    for (const [theirs, other] of labels.entries()) {
      const agrees = label.every((text, index) => text === other[index] || text === "" || other[index] === "");
      if (!agrees || !label.some((text, index) => text === other[index])) continue;
      labels[mine] = labels[theirs] = label.map((text, index) => text || (other[index] ?? ""));
    }
  }
  return labels;
}

function find(items: readonly Item[], keys: readonly string[], label: Label): Item | undefined {
  const isUnlabelled = label.every((text) => text === "");
  const fits = (value: Json, key: string, text: string | undefined): boolean =>
    (text === "" && !isUnlabelled) || (child(value, key) !== undefined && keyText(value, key) === text);
  return items.find(({ value }) => keys.every((key, index) => fits(value, key, label[index])));
}

export function isBlank(value: Json): boolean {
  if (!isObject(value)) return value === null;
  for (const _ in value) return false;
  return true;
}

/** Puts an item in the place of each one with this label, or else last. With no item, removes them. */
function put(items: readonly Item[], keys: readonly string[], label: Label, item?: Item): Item[] {
  const fits = (value: Json, text: string, key = ""): boolean =>
    child(value, key) !== undefined && (text === "" || keyText(value, key) === text);
  const list: Item[] = [];
  let isFound = false;
  for (const other of label.length > 0 ? items : []) {
    if (isBlank(other.value)) continue;
    const isMatch = label.every((text, index) => fits(other.value, text, keys[index]));
    isFound ||= isMatch;
    if (!isMatch) list.push(other);
    else if (item) list.push(item);
  }
  if (item && item.value !== null && !isFound) list.push(item);
  return list;
}

/** The object's own items have the last word, by whichever keys they have. One with none pushes all the others out. */
function restore(items: readonly Item[], item: Item, keys: readonly string[]): Item[] {
  const label = keys.filter((key) => child(item.value, key) !== undefined).map((key) => keyText(item.value, key));
  if (keys.length === 1) return put(items, keys, label, item);
  return put(put(label.length < keys.length ? [...items, item] : items, keys, label), keys, label, item);
}

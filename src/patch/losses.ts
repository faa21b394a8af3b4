import { child, isList, isObject, type Json, jsonEquals, type Path } from "../base/json.ts";
import { type Item, keyText } from "./keyed-list.ts";

/** Something that a merge loses without a word. `patchPath` is in the patch, and `path` in the object before it. */
export type Loss = { readonly patchPath: Path } & (
  | { readonly cause: "replace-object" | "replace-item" }
  /** An item of the patch lacks the list's first key. `empties`: it takes items of the object with it. */
  | { readonly cause: "no-key"; readonly key: string; readonly empties: boolean }
  /** Of two items with the same first key, only one spells out the second. */
  | { readonly cause: "half-key"; readonly key: string; readonly path: Path; readonly isInPatch: boolean }
  | { readonly cause: "repeated"; readonly key: string }
  /** An item of the object goes, because the one at `by` lacks a key. */
  | { readonly cause: "pushed-out"; readonly key: string; readonly path: Path; readonly by: Path }
);

interface ListMerge {
  readonly path: Path;
  readonly patchPath: Path;
  readonly keys: readonly string[];
  readonly held: readonly Json[];
  readonly patch: readonly Json[] | undefined;
  /** The items of `patch` that do not steer the whole list. */
  readonly offered: readonly Item[];
  readonly merged: readonly Item[];
}

/** What the server takes a port without a protocol for. */
const IMPLIED: Readonly<Record<string, string>> = { protocol: "TCP" };

/** Compares what went into the merge of one list with what came out. */
export function lossesIn(list: ListMerge): Loss[] {
  const { keys, held, patch = [], offered, merged, path, patchPath } = list;
  const [first = ""] = keys;
  const labelOf = (item: Json): string => keys.map((key) => keyText(item, key) || IMPLIED[key]).join("\n");
  const labels = new Set(merged.map(({ value }) => labelOf(value)));
  const deleted = new Set(patch.filter(isDeletion).map((item) => keyText(item, first)));
  const gone = [...held.entries()].filter(
    ([, item]) => keyText(item, first) && !labels.has(labelOf(item)) && !deleted.has(keyText(item, first)),
  );
  const applied = new Set(merged.map((item) => item.patch));
  const losses = offered.flatMap(({ patch: index = 0 }): Loss[] => {
    const item = patch[index] ?? null;
    const at = [...patchPath, index];
    if (!keyText(item, first)) {
      const empties = gone.length > 0 || offered.some((other) => other.patch !== index && held.length === 0);
      const isLost = !applied.has(index) && (isDeletion(item) || !merged.some(({ value }) => says(value, item)));
      return empties || isLost ? [{ cause: "no-key", patchPath: at, key: first, empties }] : [];
    }
    if (applied.has(index)) return [];
    const isMet = isDeletion(item) ? !labels.has(labelOf(item)) : merged.some(({ value }) => says(value, item));
    return isMet ? [] : whyIgnored(item, at, list);
  });
  if (losses.length > 0) return losses;
  const lacking = (item: Json): string | undefined => keys.find((key) => !keyText(item, key));
  return gone.flatMap(([index, item]): Loss[] => {
    const isRival = (other: Json): boolean =>
      other !== item && lacking(other) !== undefined && ["", keyText(item, first)].includes(keyText(other, first));
    const by = held.findIndex(isRival);
    const key = lacking(held[by] ?? item) ?? first;
    return [{ cause: "pushed-out", patchPath, key, path: [...path, index], by: [...path, by < 0 ? index : by] }];
  });
}

function whyIgnored(item: Json, patchPath: Path, { keys, held, patch = [], path }: ListMerge): Loss[] {
  const [first = "", second] = keys;
  const isTwin = (other: Json): boolean => other !== item && keyText(other, first) === keyText(item, first);
  if (second !== undefined) {
    const isInPatch = keyText(item, second) !== "";
    const twin = held.findIndex((other) => isTwin(other) && (keyText(other, second) !== "") !== isInPatch);
    if (twin >= 0) return [{ cause: "half-key", patchPath, key: second, path: [...path, twin], isInPatch }];
  }
  if (child(item, "$patch") === "replace") return [{ cause: "replace-item", patchPath: [...patchPath, "$patch"] }];
  return patch.some(isTwin) ? [{ cause: "repeated", patchPath, key: first }] : [];
}

function isDeletion(item: Json): boolean {
  return child(item, "$patch") === "delete";
}

/** Whether a value already is all that a patch asks for. */
function says(value: Json | undefined, patch: Json): boolean {
  if (patch === null) return (value ?? null) === null;
  if (isList(patch) || !isObject(patch)) return jsonEquals(value, patch);
  const isWhole = patch.$patch !== "replace" || Object.keys(value ?? {}).every((key) => Object.hasOwn(patch, key));
  const agrees = ([key, wanted]: [string, Json]): boolean =>
    key === "$patch" || says(child(value, key) ?? child(IMPLIED, key), wanted);
  return isWhole && Object.entries(patch).every(agrees);
}

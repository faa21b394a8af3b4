import { child, identityOf, isList, type Json } from "../base/json.ts";
import { listed, quoted } from "../base/text.ts";
import type { Schema } from "../model/schema.ts";
import { propertyOf } from "../model/schema.ts";
import { holdsUnknown, isUnknown } from "../model/unknown.ts";
import { addFault, here, nameAt, type Walk } from "./walk.ts";

/** Reports repeats in a list that is a set or a map. `applier` is given where only server-side apply minds them. */
export function checkUniqueItems(list: readonly Json[], schema: Schema, walk: Walk, applier?: string): void {
  const type = schema["x-kubernetes-list-type"];
  const keys = type === "map" ? schema["x-kubernetes-list-map-keys"] : undefined;
  if (list.length < 2 || (type !== "set" && !keys?.length)) return;
  const seen = new Map<string, number>();
  list.forEach((item, index) => {
    const key = keys ? keys.map((name) => keyOf(item, name, schema.items)) : item;
    if (isUnknown(item) || holdsUnknown(key)) return;
    const identity = identityOf(key);
    const first = seen.get(identity);
    if (first === undefined) return void seen.set(identity, index);
    const steps = keys?.[0] !== undefined && child(item, keys[0]) !== undefined ? [keys[0]] : [];
    const what = keys ? `has the same ${listed(keys.map(quoted), "and")} as` : "repeats";
    const shown = keys && isList(key) ? key.filter((part) => typeof part === "string" || typeof part === "number") : [];
    addFault(walk, "duplicate-item", {
      at: here(walk, index, ...steps),
      message: `${nameAt([...walk.path, index])} ${what} an earlier item${shown.length > 0 ? `: ${shown.map(quoted).join(", ")}` : ""}`,
      effect: applier && `rejected, since ${applier} applies server-side`,
      related: [{ at: here(walk, first, ...steps), label: "first used here" }],
    });
  });
}

function keyOf(item: Json, name: string, items: Schema | undefined): Json {
  return child(item, name) ?? (items && propertyOf(items, name)?.default) ?? null;
}

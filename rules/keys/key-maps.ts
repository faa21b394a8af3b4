import { describesOtherObjects, type Field, type Header, type JsonObject, mapsIn } from "../../src/api/index.ts";

/** The maps of an object that may name well-known keys, wherever they are: charts take them in their values too. */
export function mapsOf(object: Field<unknown>, header: Header): readonly Field<JsonObject>[] {
  return mapsIn(describesOtherObjects(header) ? object.get("metadata") : object);
}

/** What the keys of this map are, by its own name: `labels`, `podLabels`, `commonAnnotations`. */
export function placeOf({ key }: Field<unknown>): "labels" | "annotations" | undefined {
  if (typeof key !== "string") return undefined;
  if (key.endsWith("nnotations")) return "annotations";
  return key.endsWith("abels") && key !== "matchLabels" ? "labels" : undefined;
}

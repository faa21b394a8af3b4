import { isObject, type JsonObject } from "../base/json.ts";
import { idText, type ObjectId } from "../model/object.ts";
import type { Tree } from "../model/tree.ts";
import { readEntries } from "./read.ts";

export interface WrittenObject {
  readonly id: ObjectId;
  readonly value: JsonObject;
}

/** The documents and List items of a file that are mappings, as kubectl reads them. */
export function objectsIn(tree: Tree, file: string): readonly WrittenObject[] {
  return tree.memo.get("objects", file, () => {
    const objects: WrittenObject[] = [];
    for (const { value, document, item } of readEntries(tree.text(file) ?? "")) {
      if (isObject(value)) objects.push({ id: { file, document, item }, value });
    }
    return objects;
  });
}

export function objectAt(tree: Tree, id: ObjectId): JsonObject | undefined {
  const index = (): Map<string, JsonObject> => new Map(objectsIn(tree, id.file).map((it) => [idText(it.id), it.value]));
  return tree.memo.get("objects-by-id", id.file, index).get(idText(id));
}

import { child, isList, type Json } from "./json.ts";

/** The keys of a JSON pointer, such as `/metadata/labels/a.io~1b`. */
export function pointerKeys(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** A JSON pointer as a path into `root`, with numbers where that has lists. */
export function pointerPath(pointer: string, root: Json): (string | number)[] {
  let value: Json | undefined = root;
  return pointerKeys(pointer).map((key) => {
    const step = isList(value) ? Number(key) : key;
    value = child(value, step);
    return step;
  });
}

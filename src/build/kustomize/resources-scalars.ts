import { isObject, type Json, type JsonObject, type Path, valueAt } from "../../base/json.ts";
import { withValue } from "../../base/json-edit.ts";
import { type Built, formsOf, type Writer } from "../../model/built.ts";
import { pathBefore } from "../../model/trace.ts";
import type { Tree } from "../../model/tree.ts";
import { timestampOf } from "../../yaml/dates.ts";
import { resolvePlain } from "../../yaml/scalars.ts";
import type { ScalarNode } from "../../yaml/tree.ts";
import { fileText } from "./resources-text.ts";

/** kustomize keeps each scalar as it was written until the build ends, and some steps go by that. */
export interface WrittenScalar {
  /** `1.10`, `0644`, or "" for a null that is written as nothing. */
  readonly text: string;
  /** Whatever takes the place of a scalar in quotes is a string too. */
  readonly isQuoted: boolean;
}

/** A writer that also knows how its scalars are written. */
export interface Speller extends Writer {
  scalar?(path: Path): ScalarNode | undefined;
  /** Its change writes the whole object anew, as a JSON patch does. */
  readonly respells?: boolean;
}

function spellingOf(value: Json | undefined, node?: ScalarNode): WrittenScalar {
  if (node) return { text: node.text, isQuoted: node.style !== "plain" };
  const text = isObject(value) || Array.isArray(value) ? "" : String(value);
  return { text, isQuoted: typeof value === "string" && (text.includes("\n") || resolvePlain(text) !== text) };
}

/** The text is the last writer's, and the quotes are the first's. It may parse the file again, so ask it sparingly. */
export function writtenScalar(tree: Tree, object: Built, path: Path): WrittenScalar {
  let text: string | undefined;
  let here = path;
  for (const { value, id, previous, writer } of formsOf(object)) {
    const speller: Speller | undefined = writer;
    const before = previous && !speller?.respells ? pathBefore(here, value, previous.value) : undefined;
    const [now, then] = [valueAt(value, here), before && valueAt(previous?.value, before)];
    if (now !== then) {
      const written = spellingOf(now, speller ? speller.scalar?.(here) : fileText(tree, id.file).scalar(id, here));
      text ??= written.text;
      if (then === undefined) return { text, isQuoted: written.isQuoted };
    }
    here = before ?? here;
  }
  return spellingOf(valueAt(object.value, path));
}

/** The object with each of its labels or annotations as the text that was written, which is how kustomize copies them. */
export function withTextIn(
  object: JsonObject,
  field: "labels" | "annotations",
  textAt?: (path: Path, value: Json) => string | undefined,
): JsonObject {
  const map = valueAt(object, ["metadata", field]);
  let result = object;
  for (const [key, value] of isObject(map) ? Object.entries(map) : []) {
    if (typeof value === "string" && timestampOf(value) === undefined) continue;
    const path = ["metadata", field, key];
    const text = textAt?.(path, value) ?? spellingOf(value).text;
    if (text !== value) result = withValue(result, path, text);
  }
  return result;
}

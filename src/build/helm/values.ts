import { isObject, type JsonObject } from "../../base/json.ts";
import { once } from "../../base/lazy.ts";
import { readValues, UNKNOWN_VALUES } from "../../charts/merge.ts";
import type { Location } from "../../model/finding.ts";
import type { InlineValues } from "../../model/release.ts";
import type { Tree } from "../../model/tree.ts";
import { asWritten, isUnknown } from "../../model/unknown.ts";
import { createLocator } from "../../yaml/locate.ts";
import { objectsIn } from "../../yaml/objects.ts";
import { readEntries } from "../../yaml/read.ts";
import { isEncrypted, maskPlaceholders } from "../placeholders.ts";

/** Values that are out of view: any key may be set, to anything. */
export function unseenValues(at: Location): InlineValues {
  return { inline: UNKNOWN_VALUES, at };
}

export const isUnseen = (values: object): boolean => "inline" in values && values.inline === UNKNOWN_VALUES;

function masked(value: JsonObject, at: Location): JsonObject {
  return maskPlaceholders({ value: { values: value }, id: at.object }).value.values as JsonObject;
}

/** The values in a string that stands at `at`. */
export function valuesInText(text: string, at: Location): InlineValues {
  const written = asWritten(text);
  const values = readValues(written);
  if (!values || isEncrypted(values)) return unseenValues(at);
  const locator = once(() => createLocator(written));
  const document = once(() => [...readEntries(written)].find(({ value }) => isObject(value))?.document ?? 0);
  return {
    inline: isUnknown(text) ? masked(values, at) : values,
    at,
    locate: (path, part) => ({
      ...at,
      inside: locator().spanOf({ object: { file: "", document: document() }, path, part }),
    }),
  };
}

/** One for each document of a values file. A Secret that nothing decrypts here is out of view. */
export function valuesInFile(tree: Tree, file: string): InlineValues[] {
  const top = { object: { file, document: 0 }, path: [] };
  if (!readValues(tree.text(file) ?? "-")) return [unseenValues(top)];
  return objectsIn(tree, file).map(({ id, value }) => {
    const at = { object: id, path: [] };
    return isEncrypted(value) ? unseenValues(at) : { inline: masked(value, at), at };
  });
}

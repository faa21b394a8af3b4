import { UsageError } from "../base/errors.ts";
import { grouped } from "../base/indexing.ts";
import { isObject, type JsonObject } from "../base/json.ts";
import { type Header, headerOf, type ObjectId, splitApiVersion } from "../model/object.ts";
import type { Range } from "../yaml/lines.ts";
import { Places } from "../yaml/places.ts";
import { type Entry, readEntries } from "../yaml/read.ts";

/** One file that was given. */
export interface Source {
  readonly file: string;
  /** As the user wrote it. */
  readonly name: string;
  readonly text: string;
}

/** A document, from the end of the one before it: its `---` line and the comments above that are its own. */
export interface Passage extends Range {
  readonly text: string;
  readonly json: boolean;
  readonly places: Places;
  /** More than one in a List. */
  readonly objects: number;
}

/** One object of the bundle. */
export interface Part {
  readonly id: ObjectId;
  /** `file:line`, for messages. */
  readonly where: string;
  readonly header: Header;
  readonly value: JsonObject;
  readonly passage: Passage;
}

/** The objects of a file. Where one cannot be read, there is no telling which phase it belongs in. */
export function partsOf({ file, name, text }: Source): Part[] {
  const objects = Array.from(readEntries(text)).flatMap((entry) => {
    const value = objectOf(entry, name);
    return value ? { entry, value } : [];
  });
  const places = new Places(text);
  const documents = places.allDocuments();
  const byDocument = grouped(objects, ({ entry }) => entry.document);
  const last = objects.at(-1)?.entry.document;
  let before = 0;
  return [...byDocument].flatMap(([index, members]) => {
    const { json = false, start = 0, end = 0 } = documents[index] ?? {};
    const range = json ? { start, end } : { start: before, end: index === last ? text.length : end };
    const passage = { ...range, text, json, places, objects: members.length };
    before = end;
    return members.map(({ entry: { document, item, line }, value }) => ({
      id: { file, document, item },
      where: `${name}:${line}`,
      header: headerOf(value),
      value,
      passage,
    }));
  });
}

function objectOf({ value, line, problems }: Entry, name: string): JsonObject | undefined {
  const fatal = problems.find(({ rule }) => rule === "invalid-yaml" || rule === "limit-exceeded");
  if (fatal) throw new UsageError(`${name}:${fatal.span.line}: ${fatal.message}`);
  if (value === undefined) return undefined;
  const { apiVersion, kind } = headerOf(value);
  // Both go into commands, where a leading dash would make a flag of them.
  if (!isObject(value) || !/^[a-z\d][a-z\d./-]*$/i.test(apiVersion) || !/^[a-z][a-z\d-]*$/i.test(kind)) {
    throw new UsageError(`${name}:${line}: this is not an object with a valid \`apiVersion\` and \`kind\``);
  }
  if (splitApiVersion(apiVersion).group === "kustomize.config.k8s.io") {
    throw new UsageError(`${name}:${line}: this is for kustomize; pipe \`kustomize build\` to \`kubevet split -\``);
  }
  return value;
}

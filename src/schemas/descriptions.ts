import { readFileSync } from "node:fs";
import { join } from "node:path";
import { grouped } from "../base/indexing.ts";
import { isList, isObject, type Json, listAt, stringAt, valueAt } from "../base/json.ts";
import { once } from "../base/lazy.ts";
import { splitApiVersion } from "../model/object.ts";
import { stateOf } from "../system/file-state.ts";
import { packagePath } from "../system/package.ts";
import { fileOfKey } from "./kind-key.ts";
import { readSaved } from "./read.ts";
import { mapValues } from "./schema-tree.ts";

export interface FieldDoc {
  readonly description: string;
  /** The values that it takes, or that its items take. */
  readonly choices?: readonly string[];
  /** By the server's OpenAPI document. */
  readonly isRequired?: boolean;
}

/** By struct, as `core.v1.Container`, and then by field. */
export type StoredDocs = Readonly<Record<string, Readonly<Record<string, FieldDoc>>>>;

/** Only an editor reads this file. */
const structsByTitle = once(() => {
  const docs = JSON.parse(readFileSync(packagePath("schemas", "descriptions.json"), "utf8")) as StoredDocs;
  return grouped(Object.entries(docs), ([name]) => name.slice(name.lastIndexOf(".") + 1));
});

/** What Kubernetes says of a field. `apiVersion` is the object's, and tells structs of one title apart. */
export function builtinDoc(struct: string, field: string, apiVersion: string): FieldDoc | undefined {
  const { group, version } = splitApiVersion(apiVersion);
  const own = group.split(".")[0] || "core";
  const structs = structsByTitle().get(struct) ?? [];
  const inPackage = (prefix: string): (typeof structs)[number] | undefined =>
    structs.find(([name]) => name.startsWith(prefix));
  const [, fields = {}] = inPackage(`${own}.${version}.`) ?? inPackage("core.") ?? structs[0] ?? [];
  return Object.hasOwn(fields, field) ? fields[field] : undefined;
}

// A custom kind's descriptions lie beside its file in the store. They are in no digest, and a check never opens them.

/** Where a folder of schemas keeps them for one kind. No API group begins with `_`. */
export function descriptionsIn(folder: string, key: string): string {
  return join(folder, "_descriptions", fileOfKey(key));
}

/** The text of that file: a schema with nothing but its descriptions. Nothing when it has none. */
export function descriptionsOfSchema(schema: Json | undefined): string | undefined {
  const text = JSON.stringify(onlyDescriptions(schema));
  return text?.includes('"description":"') ? `${text}\n` : undefined;
}

export function descriptionsOfCrd(crd: Json, version: string): string | undefined {
  return descriptionsOfSchema(schemaOfVersion(crd, version));
}

export function schemaOfVersion(crd: Json | undefined, version: string): Json | undefined {
  const entry = listAt(crd, "spec", "versions").find((one) => stringAt(one, "name") === version);
  return valueAt(entry, ["schema", "openAPIV3Schema"]);
}

function onlyDescriptions(schema: Json | undefined): unknown {
  if (isList(schema)) return schema.map(onlyDescriptions);
  if (!isObject(schema)) return undefined;
  return mapValues(schema, (value, key) => {
    if (key === "description" || key === "$ref") return typeof value === "string" ? value : undefined;
    if (/^(?:properties|definitions|\$defs)$/.test(key) && isObject(value)) return mapValues(value, onlyDescriptions);
    return /^(?:items|additionalProperties|allOf|anyOf|oneOf)$/.test(key) ? onlyDescriptions(value) : undefined;
  });
}

let lastRead: { name: string; descriptions: Json } | undefined;

/** Nothing when the file is absent, as in a store that an earlier kubevet filled, or is damaged. */
export function storedDescriptions(file: string): Json | undefined {
  try {
    const name = `${stateOf(file)?.stamp} ${file}`;
    if (lastRead?.name !== name) lastRead = { name, descriptions: JSON.parse(readSaved(file)) };
    return lastRead.descriptions;
  } catch {
    return undefined;
  }
}

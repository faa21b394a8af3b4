import { child, isObject, type Json, listAt, stringAt, valueAt } from "../../src/base/json.ts";
import type { FieldDoc, StoredDocs } from "../../src/schemas/descriptions.ts";
import type { BuiltinApi } from "../../src/schemas/openapi.ts";

/** What a server says of each field of its built-in structs, by Go package. `get` fetches from that server. */
export async function docsFrom(get: (path: string) => Promise<Json>, { packages }: BuiltinApi): Promise<StoredDocs> {
  const docs: Record<string, Record<string, FieldDoc>> = {};
  const index = child(await get("/openapi/v3"), "paths");
  for (const path of Object.keys(isObject(index) ? index : {})
    .filter((it) => /\/v\d+$/.test(it))
    .sort()) {
    const definitions = valueAt(await get(`/openapi/v3/${path}`), ["components", "schemas"]);
    for (const [id, definition] of Object.entries(isObject(definitions) ? definitions : {})) {
      const [title = "", version, group] = id.split(".").reverse();
      const fields = packages[`${group}.${version}`]?.[title];
      if (!fields || title.endsWith("Status")) continue;
      const required = listAt(definition, "required");
      const own = Object.keys(fields).map((key) => [
        key,
        { ...docOf(valueAt(definition, ["properties", key])), isRequired: required.includes(key) || undefined },
      ]);
      docs[`${group}.${version}.${title}`] = Object.fromEntries(own);
    }
  }
  return docs;
}

function docOf(field: Json | undefined): FieldDoc {
  const choices = listAt(child(field, "items") ?? field, "enum").filter((choice) => typeof choice === "string");
  return { description: stringAt(field, "description") ?? "", choices: choices.length > 0 ? choices : undefined };
}

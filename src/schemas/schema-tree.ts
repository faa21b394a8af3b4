import { isList, isObject, type Json, type JsonObject, setKey } from "../base/json.ts";

const SCHEMA_MAPS = new Set(["properties", "patternProperties", "definitions", "$defs", "dependentSchemas"]);
const SCHEMA_HOLDERS = new Set(
  "items prefixItems additionalItems additionalProperties allOf anyOf oneOf not if then else contains propertyNames".split(
    " ",
  ),
);
const PROSE = new Set(["description", "title", "example", "examples", "externalDocs", "$comment"]);

export function mapValues<V>(map: JsonObject, change: (value: Json, key: string) => V): Record<string, V> {
  const result: Record<string, V> = {};
  for (const key of Object.keys(map)) setKey(result, key, change(map[key] ?? null, key));
  return result;
}

/**
 * A JSON Schema without its prose, which is most of its size and changes most often, and without two
 * slips of the converter that made most catalogs. It follows the keywords, since a field may itself be called `description`.
 */
export function withoutProse(schema: Json): Json {
  if (isList(schema)) return schema.map(withoutProse);
  if (!isObject(schema)) return schema;
  const result: Record<string, Json> = {};
  for (const key in schema) {
    if (PROSE.has(key)) continue;
    const value = schema[key] ?? null;
    if (SCHEMA_MAPS.has(key) && isObject(value)) result[key] = withoutStrayKeyword(mapValues(value, withoutProse));
    else setKey(result, key, SCHEMA_HOLDERS.has(key) ? withoutProse(value) : value);
  }
  // kubeconform's converter also closes the objects that a CRD leaves open.
  if (result["x-kubernetes-preserve-unknown-fields"] === true && result.additionalProperties === false) {
    delete result.additionalProperties;
  }
  return result;
}

/** kubeconform's converter takes a list of fields for a schema when one field is called `properties`, and closes it. */
function withoutStrayKeyword(fields: Record<string, Json>): JsonObject {
  if (fields.additionalProperties === false && Object.hasOwn(fields, "properties")) delete fields.additionalProperties;
  return fields;
}

import type { Options } from "ajv";
import { isList, isObject, type Json, type JsonObject } from "../base/json.ts";
import { compileRegex } from "../base/regex.ts";

function goRegex(pattern: string): { test(text: string): boolean; toString(): string } {
  const regex = compileRegex(pattern);
  if ("error" in regex) throw new Error(regex.error);
  // Ajv tells patterns apart by their text.
  return { test: regex.test, toString: () => pattern };
}

export const AJV_OPTIONS: Options = {
  strict: false,
  validateSchema: false,
  allErrors: true,
  verbose: true,
  logger: false,
  ownProperties: true,
  code: { regExp: Object.assign(goRegex, { code: "compileRegex" }), optimize: false },
};

const SCHEMA_MAPS = ["properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas"];
const DATA = ["enum", "const", "default", "examples", "dependentRequired"];

/** Rewrites a JSON Schema and each schema in it, the inner ones first. */
export function mapSchemas(node: Json, rewrite: (schema: JsonObject) => JsonObject): Json {
  if (isList(node)) return node.map((item) => mapSchemas(item, rewrite));
  if (!isObject(node)) return node;
  const entries = Object.entries(node).map(([key, value]): [string, Json] => {
    if (!SCHEMA_MAPS.includes(key) || !isObject(value))
      return [key, DATA.includes(key) ? value : mapSchemas(value, rewrite)];
    return [key, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, mapSchemas(inner, rewrite)]))];
  });
  return rewrite(Object.fromEntries(entries));
}

/** Rewrites what OpenAPI and draft 4 spell in ways that Ajv refuses. */
export function modernNode(node: JsonObject): JsonObject {
  const entries = Object.entries(node).flatMap(([key, value]): [string, Json][] => {
    if (key === "$schema" || key === "id" || (key === "nullable" && !(value && node.type))) return [];
    if (!key.startsWith("exclusiveM") || typeof value !== "boolean") return [[key, value]];
    const bound = node[key.replace("exclusiveM", "m")];
    return value && bound !== undefined ? [[key, bound]] : [];
  });
  return Object.fromEntries(entries);
}

import type { ErrorObject, ValidateFunction } from "ajv";
import { messageOf } from "../base/errors.ts";
import { isList, isObject, type Json, type JsonObject, stringify, valueAt } from "../base/json.ts";
import { pointerPath } from "../base/pointer.ts";
import { compileRegex } from "../base/regex.ts";
import { schemaFrom } from "../model/crd.ts";
import type { Schema } from "../model/schema.ts";
import { holdsUnknown, isUnknown } from "../model/unknown.ts";
import { checkEnum, reportMissing } from "./constraints.ts";
import { formatNamed } from "./formats.ts";
import { withoutNulls } from "./nulls.ts";
import { RESOURCE_FIELDS } from "./object-meta.ts";
import { wrongType } from "./value-types.ts";
import { addFault, addStray, here, nameAt, type Walk } from "./walk.ts";

const validators = new WeakMap<JsonObject, ValidateFunction | string>();
const structural = new WeakMap<JsonObject, Schema>();

/** Checks an object against a JSON Schema that is not structural. Returns why it could not, if so. */
export function checkJsonSchema(object: JsonObject, jsonSchema: JsonObject, walk: Walk): string | undefined {
  const validate = validators.get(jsonSchema) ?? compile(jsonSchema);
  validators.set(jsonSchema, validate);
  if (typeof validate === "string") return validate;
  try {
    validate(JSON.parse(stringify(withoutNulls(object))));
  } catch (error) {
    // A schema that refers to itself without end overflows the stack.
    return messageOf(error);
  }
  for (const error of withoutBranches(validate.errors ?? [])) report(error, object, walk);
  return undefined;
}

function compile(jsonSchema: JsonObject): ValidateFunction | string {
  const { Ajv } = require("ajv") as typeof import("ajv");
  const addFormats = require("ajv-formats") as typeof import("ajv-formats").default;
  const goRegex = (pattern: string): { test(text: string): boolean; toString(): string } => {
    const regex = compileRegex(pattern);
    if ("error" in regex) throw new Error(regex.error);
    // Ajv tells patterns apart by their text.
    return { test: regex.test, toString: () => pattern };
  };
  const code = { regExp: Object.assign(goRegex, { code: "compileRegex" }), optimize: false };
  const ajv = new Ajv({
    strict: false,
    validateSchema: false,
    allErrors: true,
    verbose: true,
    logger: false,
    ownProperties: true,
    code,
  });
  addFormats(ajv);
  const useOurFormat = (name: string): void => {
    const format = formatNamed(name);
    if (format) ajv.addFormat(name, format.test);
  };
  try {
    return ajv.compile(JSON.parse(stringify(modernised(jsonSchema, useOurFormat))));
  } catch (error) {
    return messageOf(error);
  }
}

const SCHEMA_MAPS = ["properties", "patternProperties", "definitions", "$defs", "dependencies"];
const DATA = ["enum", "const", "default", "examples"];

/** Rewrites what OpenAPI and draft 4 spell in ways that Ajv refuses. */
function modernised(node: Json, onFormat: (name: string) => void): Json {
  if (isList(node)) return node.map((item) => modernised(item, onFormat));
  if (!isObject(node)) return node;
  if (typeof node.format === "string") onFormat(node.format);
  const entries = Object.entries(node).flatMap(([key, value]): [string, Json][] => {
    if (key === "$schema" || key === "id" || (key === "nullable" && !(value && node.type))) return [];
    if (key.startsWith("exclusiveM") && typeof value === "boolean") {
      const bound = node[key.replace("exclusiveM", "m")];
      return value && bound !== undefined ? [[key, bound]] : [];
    }
    if (!SCHEMA_MAPS.includes(key) || !isObject(value))
      return [[key, DATA.includes(key) ? value : modernised(value, onFormat)]];
    return [[key, Object.fromEntries(Object.entries(value).map(([name, sub]) => [name, modernised(sub, onFormat)]))]];
  });
  return Object.fromEntries(entries);
}

/** Ajv lists what is wrong under each branch just before the `anyOf` or `oneOf` that failed. One finding is enough. */
function withoutBranches(errors: readonly ErrorObject[]): ErrorObject[] {
  const kept: ErrorObject[] = [];
  for (const error of errors) {
    const isBeneath = (other: ErrorObject | undefined): boolean =>
      other !== undefined && `${other.instancePath}/`.startsWith(`${error.instancePath}/`);
    const rests =
      ["anyOf", "oneOf", "contains"].includes(error.keyword) ||
      (error.keyword === "if" && holdsUnknown(error.data as Json));
    while (rests && isBeneath(kept.at(-1))) kept.pop();
    if (error.keyword !== "if") kept.push(error);
  }
  return kept;
}

function report(error: ErrorObject, object: JsonObject, outer: Walk): void {
  const walk = { ...outer, path: pointerPath(error.instancePath, object) };
  const value = valueAt(object, walk.path) ?? null;
  const schema = schemaOf(error);
  const params = error.params as Record<string, Json>;
  // Root metadata is decoded as a built-in type.
  if (isUnknown(value) || walk.path.some(isUnknown) || walk.path[0] === "metadata") return;
  if (error.keyword === "additionalProperties" && isObject(value)) {
    const key = String(params.additionalProperty);
    const always = walk.path.length === 0 && Object.hasOwn(RESOURCE_FIELDS, key);
    if (!isUnknown(key) && !always) addStray(walk, value, key, schema);
  } else if (error.keyword === "type") {
    const [type] = [params.type].flat().filter((name) => name !== "null");
    wrongType(walk, value, { ...schema, type: String(type) });
  } else if (walk.partial) return;
  else if (error.keyword === "required") {
    if (!Object.keys(value ?? {}).some(isUnknown)) reportMissing(String(params.missingProperty), walk);
  } else if (error.keyword === "enum" && isList(params.allowedValues)) checkEnum(value, params.allowedValues, walk);
  else if (!holdsUnknown(value)) {
    addFault(walk, "invalid-value", { at: here(walk), message: `${nameAt(walk.path)} ${error.message}` });
  }
}

/** Many errors can share one large schema. */
function schemaOf({ parentSchema }: ErrorObject): Schema {
  if (!isObject(parentSchema)) return {};
  const schema = structural.get(parentSchema) ?? schemaFrom(parentSchema);
  structural.set(parentSchema, schema);
  return schema;
}

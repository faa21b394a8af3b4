import type { ErrorObject, ValidateFunction } from "ajv";
import { messageOf } from "../base/errors.ts";
import { isList, isObject, type Json, type JsonObject, stringify, valueAt } from "../base/json.ts";
import { pointerPath } from "../base/pointer.ts";
import { schemaFrom } from "../model/crd.ts";
import type { Schema } from "../model/schema.ts";
import { holdsUnknown, isUnknown } from "../model/unknown.ts";
import { AJV_OPTIONS, mapSchemas, modernNode } from "./ajv.ts";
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
  const ajv = new Ajv(AJV_OPTIONS);
  addFormats(ajv);
  const modernise = (node: JsonObject): JsonObject => {
    const format = typeof node.format === "string" && formatNamed(node.format);
    if (format) ajv.addFormat(String(node.format), format.test);
    return modernNode(node);
  };
  try {
    return ajv.compile(JSON.parse(stringify(mapSchemas(jsonSchema, modernise))));
  } catch (error) {
    return messageOf(error);
  }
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

import type { Ajv, ValidateFunction } from "ajv";
import { messageOf } from "../base/errors.ts";
import { isList, isObject, type Json, type JsonObject, stringAt } from "../base/json.ts";
import { AJV_OPTIONS, mapSchemas, modernNode } from "../decode/ajv.ts";

export interface Compiled {
  readonly validate: ValidateFunction;
  /** It refers to a schema elsewhere, which is taken to allow anything. */
  readonly refersOut: boolean;
  /** Every name that it has under `properties`. */
  readonly names: ReadonlySet<string>;
}

const BASE = "file:///values.schema.json";

/** Helm checks formats up to draft 7. These are no stricter than its own. */
const FORMATS = {
  uri: /^[a-z][a-z\d+.-]*:/i,
  email: /.@./,
  hostname: /^[a-z\d][a-z\d.-]*$/i,
  ipv4: /^\d{1,3}(?:\.\d{1,3}){3}$/,
  ipv6: /^[\da-f.]*:[\da-f:.]*$/i,
  date: /^\d{4}-\d\d-\d\d$/,
  "date-time": /^\d{4}-\d\d-\d\dt\d\d:\d\d:\d\d/i,
};

function withoutProse(node: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(node).filter(([key]) => !["description", "examples", "default"].includes(key)),
  );
}

/** The text of a `values.schema.json`. One that is no JSON is given back as a string, which is no schema. */
export function readSchema(text: string | undefined): Json | undefined {
  try {
    return text ? mapSchemas(JSON.parse(text), withoutProse) : undefined;
  } catch {
    return "";
  }
}

function documentOf(reference: string, base: string): string | undefined {
  return URL.canParse(reference, base) ? new URL(reference, base).href.replace(/#.*/, "") : undefined;
}

/** A schema that names no draft is of the newest. */
function ajvFor(draft: string): Pick<Ajv, "compile"> {
  if (/draft-0[467]/.test(draft))
    return new (require("ajv") as typeof import("ajv")).Ajv({ ...AJV_OPTIONS, formats: FORMATS });
  const options = { ...AJV_OPTIONS, validateFormats: false };
  if (draft.includes("2019-09"))
    return new (require("ajv/dist/2019") as typeof import("ajv/dist/2019.js")).Ajv2019(options);
  return new (require("ajv/dist/2020") as typeof import("ajv/dist/2020.js")).Ajv2020(options);
}

function compile(schema: JsonObject): Compiled {
  const draft = stringAt(schema, "$schema") ?? "";
  const isOld = /draft-0[467]/.test(draft);
  const base = documentOf(stringAt(schema, "$id") ?? "", BASE) ?? BASE;
  const [documents, names] = [new Set([base]), new Set<string>()];
  mapSchemas(schema, (node) => {
    if (typeof node.$id === "string") documents.add(documentOf(node.$id, base) ?? base);
    for (const name of Object.keys(isObject(node.properties) ? node.properties : {})) names.add(name);
    return node;
  });
  let refersOut = false;
  const usable = mapSchemas(schema, (node) => {
    const { nullable: _, $ref, $id, ...rest } = modernNode(node);
    const id: JsonObject = typeof $id === "string" && !$id.startsWith("#/") && $id !== "#" ? { $id } : {};
    const own: JsonObject = isList(rest.items) && !isOld && !draft.includes("2019") ? { ...rest, items: true } : rest;
    if (typeof $ref !== "string") return { ...own, ...id };
    const isHere = [...documents].some((from) => documents.has(documentOf($ref, from) ?? ""));
    refersOut ||= !isHere;
    // Up to draft 7, what stands beside a reference counts for nothing.
    const beside = isOld
      ? Object.fromEntries(Object.entries(own).filter(([key]) => /^(?:definitions|\$defs)$/.test(key)))
      : own;
    return { ...beside, ...id, ...(isHere && { $ref }) };
  });
  return { validate: ajvFor(draft).compile(usable as object), refersOut, names };
}

const compiled = new WeakMap<JsonObject, Compiled | string>();

/** Or why the schema cannot be used. */
export function compileValuesSchema(schema: Json): Compiled | string {
  if (!isObject(schema)) return "it is no JSON object";
  try {
    if (!compiled.has(schema)) compiled.set(schema, compile(schema));
  } catch (error) {
    compiled.set(schema, messageOf(error));
  }
  return compiled.get(schema) ?? "";
}

import { isObject, type Json, type JsonObject, listAt, stringAt, valueAt } from "../base/json.ts";
import { compareText } from "../base/text.ts";
import { kindsOfCrd } from "../model/crd.ts";
import type { KindName, KindSchema, SchemaOrigin } from "../model/schema.ts";
import { descriptionsIn } from "./descriptions.ts";
import { keyOf } from "./kind-key.ts";
import { withoutProse } from "./schema-tree.ts";
import { structuralSchema } from "./structural.ts";

// A kind's file is `{"crd": spec}` or `{"jsonSchema": schema}`: what the source said, less its prose. It is converted
// when read, so that a lock's digests do not depend on kubevet's version, and it is no manifest, so that a store inside
// a repository is not taken for that repository's CRDs.

/** Sorted keys make the digest independent of how the source was formatted. */
function canonical(value: Json): string {
  const text = JSON.stringify(value, (_key, item: Json) => {
    if (typeof item === "bigint") return Number(item);
    return isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => compareText(a, b))) : item;
  });
  return `${text}\n`;
}

function only(value: Json | undefined, ...keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(isObject(value) ? value : {}).filter(([key]) => keys.includes(key)));
}

/** One version of a CRD, beside the storage version that it is converted to. */
export function crdFile(crd: Json, version: string): string {
  const spec = valueAt(crd, ["spec"]);
  const webhook = stringAt(spec, "conversion", "strategy") === "Webhook";
  const versions = listAt(spec, "versions")
    .filter((entry) => stringAt(entry, "name") === version || (!webhook && valueAt(entry, ["storage"]) === true))
    .map((entry) => ({
      ...only(entry, "name", "served", "storage", "deprecated", "deprecationWarning", "subresources"),
      schema: { openAPIV3Schema: withoutProse(valueAt(entry, ["schema", "openAPIV3Schema"]) ?? null) },
    }));
  const names = only(valueAt(spec, ["names"]), "kind", "plural");
  const conversion = { strategy: webhook ? "Webhook" : "None" };
  return canonical({ crd: { ...only(spec, "group", "scope", "preserveUnknownFields"), names, conversion, versions } });
}

/** Throws when the text is not JSON. Nothing when it is JSON that describes no object, as some catalog files are. */
export function jsonSchemaFile(text: string): string | undefined {
  const jsonSchema = parseJsonSchema(text);
  return jsonSchema && canonical({ jsonSchema });
}

export function parseJsonSchema(text: string): JsonObject | undefined {
  const value: Json = JSON.parse(text.replace(/^\uFEFF/, ""));
  const describes = ["properties", "$ref", "allOf", "anyOf", "oneOf", "required"];
  if (!isObject(value) || (value.type !== "object" && !describes.some((key) => key in value))) return undefined;
  return withoutProse(value) as JsonObject;
}

export function kindOfJsonSchema(jsonSchema: JsonObject, name: KindName, origin: SchemaOrigin): KindSchema {
  const { group, version, kind } = name;
  const schema = structuralSchema(jsonSchema);
  // A JSON Schema does not say. Nearly every CRD has the subresource, unless it makes authors write a status.
  const statusSubresource = !listAt(jsonSchema, "required").includes("status");
  const common = { group, version, kind, origin, builtin: false, statusSubresource };
  if (schema) return { ...common, schema };
  return { ...common, schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true }, jsonSchema };
}

/** `folder` is the one that holds the file. Throws when the text is not JSON. */
export function kindOfFile(text: string, name: KindName, origin: SchemaOrigin, folder: string): KindSchema | undefined {
  const kind = kindOfText(text, name, origin);
  return kind && { ...kind, descriptionsFile: descriptionsIn(folder, keyOf(name)) };
}

function kindOfText(text: string, name: KindName, origin: SchemaOrigin): KindSchema | undefined {
  const file: Json = JSON.parse(text);
  if (!isObject(file)) return undefined;
  if (isObject(file.jsonSchema)) return kindOfJsonSchema(file.jsonSchema, name, origin);
  const crd = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", spec: file.crd ?? null };
  return kindsOfCrd(crd, origin).find((kind) => keyOf(kind) === keyOf(name));
}

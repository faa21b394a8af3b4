import { type JsonObject, stringify } from "../../src/base/json.ts";
import { kindsOfCrd } from "../../src/model/crd.ts";
import type { KindSchema, Schema } from "../../src/model/schema.ts";
import { bundledSchemas, TESTED_MINOR } from "../../src/schemas/bundled.ts";
import type { Sample } from "./samples.ts";

/** Both tools get this template. kubeconform fills in a core kind's version as its group. */
export const SCHEMA_TEMPLATE = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";

/** A strict JSON Schema for every built-in kind and every version of the CRDs, as kubeconform's converter makes them. */
export function schemaFiles(crds: readonly JsonObject[]): Sample[] {
  const bundled = bundledSchemas(TESTED_MINOR);
  const kinds: KindSchema[] = [
    ...bundled.names().flatMap((name) => bundled.find(name) ?? []),
    ...crds.flatMap((crd) => kindsOfCrd(crd, { source: "repository", label: "" })),
  ];
  return kinds.map(({ group, version, kind, schema, builtin }) => ({
    path: `${group || version}/${kind.toLowerCase()}_${version}.json`,
    text: stringify(jsonSchemaOf(schema, builtin, [])),
  }));
}

function jsonSchemaOf(schema: Schema, builtin: boolean, above: readonly string[]): object {
  const { title, type, format, properties, items, additionalProperties } = schema;
  // A CRD's own schema holds schemas.
  if (title && above.includes(title)) return {};
  const below = (inner: Schema): object => jsonSchemaOf(inner, builtin, title ? [...above, title] : above);
  const fields =
    properties && Object.fromEntries(Object.entries(properties).map(([key, field]) => [key, below(field)]));
  const closed = fields && !schema["x-kubernetes-preserve-unknown-fields"] ? false : additionalProperties;
  return {
    ...(builtin ? { type: type && [type, "null"], format } : schema),
    properties: fields,
    items: items && below(items),
    additionalProperties: typeof closed === "object" ? below(closed) : closed,
  };
}

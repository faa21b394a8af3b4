import { formatPath, type Json, type JsonObject } from "../../src/base/json.ts";
import { decodeObject } from "../../src/decode/object.ts";
import type { DecodeOptions } from "../../src/decode/options.ts";
import { kindsOfCrd } from "../../src/model/crd.ts";
import type { Reported } from "../../src/model/finding.ts";
import type { KindSchema, SchemaOrigin, SchemaSource } from "../../src/model/schema.ts";
import { BUNDLED_MINORS, bundledSchemas } from "../../src/schemas/bundled.ts";

const bundled = new Map(BUNDLED_MINORS.map((minor) => [minor, bundledSchemas(minor)]));

export interface Setting extends Partial<DecodeOptions> {
  readonly kinds?: readonly KindSchema[];
  readonly minor?: number;
}

/** Decodes an object against a bundled version and some custom kinds. */
export function decode(object: JsonObject, { kinds = [], minor = 34, ...options }: Setting = {}) {
  const builtin = bundledSchemas(minor);
  const schemas: SchemaSource = {
    find: (name) =>
      builtin.find(name) ??
      kinds.find(({ group, version, kind }) => group === name.group && version === name.version && kind === name.kind),
    names: () => [...builtin.names(), ...kinds],
  };
  const defaults = { id: { file: "/a.yaml", document: 0 }, partial: false, requireSchemas: false };
  return decodeObject(object, { ...defaults, schemas, bundled, release: { minor, ahead: false }, ...options });
}

/** `outcome rule path` for each finding. */
export function brief({ findings }: { findings: readonly Reported[] }): string[] {
  return findings.map(({ outcome, rule, at }) => `${outcome} ${rule} ${formatPath(at.path)}`);
}

export function crdOf(versions: readonly JsonObject[], kind = "Widget", group = "example.com"): JsonObject {
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: "Namespaced", names: { kind, plural }, versions },
  };
}

export function versionOf(spec: Json, more: JsonObject = {}): JsonObject {
  const openAPIV3Schema = { type: "object", properties: { spec } };
  return { name: "v1", served: true, storage: true, schema: { openAPIV3Schema }, ...more };
}

export function kindsOf(crd: JsonObject, source: SchemaOrigin["source"] = "repository"): KindSchema[] {
  return kindsOfCrd(crd, { source, label: "widget.yaml" });
}

export function widget(spec: Json, more: JsonObject = {}): JsonObject {
  return { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "a" }, spec, ...more };
}

/** Decodes a Widget whose `spec` has this schema and this value. */
export function decodeSpec(schema: Json, spec: Json, setting: Setting = {}) {
  return decode(widget(spec), { kinds: kindsOf(crdOf([versionOf(schema)])), ...setting });
}

export function fields(properties: JsonObject, more: JsonObject = {}): JsonObject {
  return { type: "object", properties, ...more };
}

export function pod(container: JsonObject, spec: JsonObject = {}): JsonObject {
  const containers = [{ name: "app", image: "app", ...container }];
  return { apiVersion: "v1", kind: "Pod", metadata: { name: "a" }, spec: { containers, ...spec } };
}

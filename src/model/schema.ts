import type { Json, JsonObject } from "../base/json.ts";

export interface ValidationRule {
  readonly rule: string;
  readonly message?: string;
  readonly messageExpression?: string;
  readonly reason?: string;
  readonly fieldPath?: string;
  readonly optionalOldSelf?: boolean;
}

/** A structural schema, spelled as in a CRD. Built-in kinds have the same form, with references resolved. */
export interface Schema {
  readonly type?: string;
  readonly format?: string;
  /** For a built-in type, its name: `Container`. */
  readonly title?: string;
  /** For a built-in field that the server ignores or refuses by default, the feature gate that turns it on. */
  readonly gate?: string;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly items?: Schema;
  readonly required?: readonly string[];
  readonly nullable?: boolean;
  readonly default?: Json;
  readonly enum?: readonly Json[];
  readonly pattern?: string;
  readonly minimum?: number | bigint;
  readonly maximum?: number | bigint;
  readonly exclusiveMinimum?: boolean;
  readonly exclusiveMaximum?: boolean;
  readonly multipleOf?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly minProperties?: number;
  readonly maxProperties?: number;
  readonly allOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly not?: Schema;
  readonly "x-kubernetes-preserve-unknown-fields"?: boolean;
  readonly "x-kubernetes-embedded-resource"?: boolean;
  readonly "x-kubernetes-int-or-string"?: boolean;
  readonly "x-kubernetes-list-type"?: string;
  readonly "x-kubernetes-list-map-keys"?: readonly string[];
  readonly "x-kubernetes-map-type"?: string;
  readonly "x-kubernetes-patch-merge-key"?: string;
  readonly "x-kubernetes-patch-strategy"?: string;
  readonly "x-kubernetes-validations"?: readonly ValidationRule[];
}

export interface SchemaOrigin {
  readonly source: "bundled" | "crds-flag" | "added" | "repository" | "schema-location" | "chart" | "catalog";
  /** For people: `Kubernetes 1.34`, `crds/widget.yaml`, `cert-manager@1.16.2`. */
  readonly label: string;
  /** The file that holds the CRD, when it is in the repository. */
  readonly file?: string;
}

/** All that is known of one version of one kind. */
export interface KindSchema {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly origin: SchemaOrigin;
  readonly schema: Schema;
  /** Decoded into Go types and validated by hand-written code, not by its schema. */
  readonly builtin: boolean;
  /** Absent when the source does not say. */
  readonly namespaced?: boolean;
  /** False for a CRD's version that is not served, and for a built-in API that is off by default. */
  readonly served?: boolean;
  /** The CRD's deprecation warning; "" when it gives none. */
  readonly deprecated?: string;
  readonly statusSubresource?: boolean;
  readonly scale?: { readonly specReplicasPath?: string; readonly statusReplicasPath?: string };
  /** The storage version, when it is another one and no webhook converts to it. */
  readonly storage?: { readonly version: string; readonly schema: Schema };
  /** A JSON Schema that is not structural. Ajv checks it, in place of `schema`. */
  readonly jsonSchema?: JsonObject;
  /** A JSON Schema that may hold the descriptions of its fields. Only an editor opens it. */
  readonly descriptionsFile?: string;
}

export interface KindName {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

export interface SchemaSource {
  find(name: KindName): KindSchema | undefined;
  /** Every kind that it knows. Only asked for after `find` failed, to tell a typo from a kind that is not at hand. */
  names(): readonly KindName[];
  /** For a source that cannot name its kinds: those of the same group and version that are spelled nearly so. */
  nearKinds?(name: KindName): readonly string[];
}

/** The Kubernetes release to check against. */
export interface KubernetesRelease {
  /** 34 for 1.34: the version whose schemas and checks are used. */
  readonly minor: number;
  /** The user asked for a later one than is known, so unknown built-in fields and kinds are only warnings. */
  readonly ahead: boolean;
}

export function propertyOf({ properties }: Schema, key: string): Schema | undefined {
  return properties && Object.hasOwn(properties, key) ? properties[key] : undefined;
}

/** The schema of a map's values, when its keys are free. */
export function valuesOf({ additionalProperties }: Schema): Schema | undefined {
  return typeof additionalProperties === "object" ? additionalProperties : undefined;
}

/** The schema of a map's value or of a list's item. */
export function schemaBelow(schema: Schema, step: string | number): Schema | undefined {
  if (typeof step === "number") return schema.items;
  return propertyOf(schema, step) ?? valuesOf(schema);
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf, UsageError } from "../base/errors.ts";
import { once } from "../base/lazy.ts";
import { apiVersionOf, splitApiVersion } from "../model/object.ts";
import type { KindName, KindSchema, Schema, SchemaOrigin, SchemaSource } from "../model/schema.ts";

/** A name from SCALARS, or a struct as `core.v1.Container`; or a schema in which such names stand for subschemas. */
export type StoredType = string | StoredSchema;

export interface StoredSchema extends Omit<Schema, "items" | "additionalProperties"> {
  readonly ref?: string;
  readonly items?: StoredType;
  readonly additionalProperties?: StoredType;
}

/** `core.v1.json`: the fields of each struct of one Go package. */
export type StoredPackage = Record<string, Record<string, StoredType>>;

export interface StoredKind {
  readonly type: string;
  readonly namespaced: boolean;
  readonly status?: true;
  readonly served?: false;
}

/** `kinds.json`: by apiVersion, then by kind. */
export type StoredKinds = Record<string, Record<string, StoredKind>>;

const ANYTHING = { "x-kubernetes-preserve-unknown-fields": true } as const;

/** The types that are not structs, and those that Go reads with code of their own. */
export const SCALARS: Readonly<Record<string, Schema>> = {
  string: { type: "string" },
  boolean: { type: "boolean" },
  int32: { type: "integer", format: "int32" },
  int64: { type: "integer", format: "int64" },
  number: { type: "number" },
  bytes: { type: "string", format: "byte" },
  Time: { type: "string", format: "date-time" },
  MicroTime: { type: "string", format: "micro-time" },
  Quantity: { format: "quantity", "x-kubernetes-int-or-string": true },
  IntOrString: { format: "int-or-string", "x-kubernetes-int-or-string": true },
  Json: ANYTHING,
  JSONSchemaPropsOrArray: { format: "schema-or-list", ...ANYTHING },
  JSONSchemaPropsOrBool: { format: "schema-or-boolean", ...ANYTHING },
  JSONSchemaPropsOrStringArray: { format: "schema-or-strings", ...ANYTHING },
};

/** The built-in kinds in a folder that `builtinFilesFrom` filled. A file is read, and a struct linked, at first use. */
export function builtinSchemas(folder: string, origin: SchemaOrigin): SchemaSource {
  const files = new Map<string, unknown>();
  const structs = new Map<string, Schema>();
  const found = new Map<StoredKind, KindSchema>();

  function read<T>(name: string): T {
    if (!files.has(name)) files.set(name, readJson(join(folder, `${name}.json`)));
    return files.get(name) as T;
  }

  function struct(name: string, notes?: Schema): Schema {
    const dot = name.lastIndexOf(".");
    const title = name.slice(dot + 1);
    let properties: Record<string, Schema> | undefined;
    return {
      type: "object",
      title,
      ...notes,
      get properties() {
        if (properties) return properties;
        const fields = read<StoredPackage>(name.slice(0, dot))[title] ?? {};
        properties = Object.create(null) as Record<string, Schema>;
        for (const [key, type] of Object.entries(fields)) properties[key] = link(type);
        return properties;
      },
    };
  }

  function link(type: StoredType): Schema {
    if (typeof type === "string") {
      const schema = SCALARS[type] ?? structs.get(type) ?? struct(type);
      structs.set(type, schema);
      return schema;
    }
    const { ref, items, additionalProperties, ...notes } = type;
    if (items) return { type: "array", items: link(items), ...notes };
    if (additionalProperties) return { type: "object", additionalProperties: link(additionalProperties), ...notes };
    return ref && !SCALARS[ref] ? struct(ref, notes) : { ...SCALARS[ref ?? "Json"], ...notes };
  }

  return {
    find({ group, version, kind }) {
      const stored = own(own(read<StoredKinds>("kinds"), apiVersionOf(group, version)), kind);
      if (!stored) return undefined;
      const schema = found.get(stored) ?? {
        group,
        version,
        kind,
        origin,
        schema: link(stored.type),
        builtin: true,
        namespaced: stored.namespaced,
        served: stored.served ?? true,
        statusSubresource: stored.status ?? false,
      };
      found.set(stored, schema);
      return schema;
    },
    names: once(() =>
      Object.entries(read<StoredKinds>("kinds")).flatMap(([apiVersion, kinds]) =>
        Object.keys(kinds).map((kind): KindName => ({ ...splitApiVersion(apiVersion), kind })),
      ),
    ),
  };
}

function own<V>(record: Record<string, V> | undefined, key: string): V | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

function readJson(file: string): unknown {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    throw new UsageError(`cannot read the schemas in ${file}: ${causeOf(error)}`);
  }
}

import { UsageError } from "../base/errors.ts";
import { child, isObject, type Json, listAt, stringAt, valueAt } from "../base/json.ts";
import { compareText } from "../base/text.ts";
import { isBuiltinGroup } from "../model/groups.ts";
import { apiVersionOf } from "../model/object.ts";
import { SCALARS, type StoredKinds, type StoredPackage, type StoredSchema, type StoredType } from "./builtin.ts";

/** A server's built-in kinds, in the form in which they are stored. */
export interface BuiltinApi {
  readonly kinds: StoredKinds;
  readonly packages: Record<string, StoredPackage>;
}

type Get = (urlPath: string) => Promise<Json>;

const GROUP_VERSION = /^(?:api|apis\/([^/]+))\/v[^/]+$/;
const STRUCT = /([\w-]+\.v\w+)\.(\w+)$/;
export const FREE_FORM = ["RawExtension", "FieldsV1", "JSON"];
const KEPT = [
  "default",
  "x-kubernetes-list-type",
  "x-kubernetes-list-map-keys",
  "x-kubernetes-patch-merge-key",
  "x-kubernetes-patch-strategy",
];

/** The files for `builtinSchemas`, by name, from the OpenAPI v3 documents that `get` fetches from an API server. */
export async function builtinFilesFrom(get: Get): Promise<Map<string, string>> {
  return filesOf(await builtinApiFrom(get));
}

export async function builtinApiFrom(get: Get): Promise<BuiltinApi> {
  const api: BuiltinApi = { kinds: {}, packages: {} };
  for (const [path] of entriesAt(await get("/openapi/v3"), "paths")) {
    const match = GROUP_VERSION.exec(path);
    if (match && isBuiltinGroup(match[1] ?? "")) addDocument(api, await get(`/openapi/v3/${path}`));
  }
  if (!api.kinds.v1) throw new UsageError("the server publishes no OpenAPI v3 schemas of its built-in kinds");
  return api;
}

/** Sorted, with one line for each struct, so that a new patch release gives a short diff. */
export function filesOf({ kinds, packages }: BuiltinApi): Map<string, string> {
  const files = new Map<string, string>();
  for (const [name, content] of sortedEntries<object>({ kinds, ...packages })) {
    const lines = sortedEntries({ ...content }).map(([key, value]) => `"${key}":${JSON.stringify(value)}`);
    files.set(`${name}.json`, `{\n${lines.join(",\n")}\n}\n`);
  }
  return files;
}

function addDocument(api: BuiltinApi, document: Json): void {
  const definitions = valueAt(document, ["components", "schemas"]);
  for (const [path, operations] of entriesAt(document, "paths")) {
    // What a manifest can hold is what can be posted to a collection: not Scale, Eviction or the lists.
    const post = path.includes("{name}") ? undefined : child(operations, "post");
    const [group = "", version, kind] = ["group", "version", "kind"].map((key) =>
      stringAt(post, "x-kubernetes-group-version-kind", key),
    );
    const body = entriesAt(post, "requestBody", "content")[0]?.[1];
    const ref = stringAt(body, "schema", "$ref");
    if (!version || !kind || !ref || !isBuiltinGroup(group) || !/^\w+$/.test(version + kind)) continue;
    const apiVersion = apiVersionOf(group, version);
    api.kinds[apiVersion] = {
      ...api.kinds[apiVersion],
      [kind]: {
        type: addDefinition(api, definitions, ref),
        namespaced: path.includes("{namespace}"),
        ...(valueAt(document, ["paths", `${path}/{name}/status`]) !== undefined && { status: true }),
      },
    };
  }
}

/** Stores a definition and all that it refers to, and returns its short name. */
function addDefinition(api: BuiltinApi, definitions: Json | undefined, ref: string): string {
  const id = ref.slice(ref.lastIndexOf("/") + 1);
  const last = id.slice(id.lastIndexOf(".") + 1);
  if (Object.hasOwn(SCALARS, last)) return last;
  const definition = child(definitions, id);
  const [name, packageName, title] = STRUCT.exec(id) ?? [];
  if (stringAt(definition, "type") === "string") return "string";
  if (!name || !packageName || !title || FREE_FORM.includes(title)) return "Json";
  const structs = api.packages[packageName] ?? {};
  api.packages[packageName] = structs;
  if (Object.hasOwn(structs, title)) return name;
  const fields: Record<string, StoredType> = {};
  structs[title] = fields;
  for (const [key, field] of entriesAt(definition, "properties")) fields[key] = storedType(api, definitions, field);
  return name;
}

function storedType(api: BuiltinApi, definitions: Json | undefined, node: Json): StoredType {
  const notes = notesOf(node);
  for (const key of ["items", "additionalProperties"]) {
    const inner = child(node, key);
    if (isObject(inner)) return { [key]: storedType(api, definitions, inner), ...notes };
  }
  const ref = stringAt(listAt(node, "allOf")[0] ?? node, "$ref");
  const name = ref ? addDefinition(api, definitions, ref) : scalarName(node);
  return Object.keys(notes).length > 0 ? { ref: name, ...notes } : name;
}

/** Leaves out what says nothing: a default that is Go's zero value, and the list type that is assumed anyway. */
export function notesOf(node: Json): StoredSchema {
  const telling = (value: Json | undefined): boolean => Boolean(value) && value !== "atomic" && !isObject(value);
  return Object.fromEntries(KEPT.map((key) => [key, child(node, key)] as const).filter(([, value]) => telling(value)));
}

function scalarName(node: Json): string {
  const type = stringAt(node, "type");
  const format = stringAt(node, "format");
  if (type === "integer") return format === "int32" ? "int32" : "int64";
  if (type === "string" && format === "byte") return "bytes";
  return type === "string" || type === "boolean" || type === "number" ? type : "Json";
}

function entriesAt(value: Json | undefined, ...path: string[]): [string, Json][] {
  const found = valueAt(value, path);
  return isObject(found) ? sortedEntries<Json>(found) : [];
}

export function sortedEntries<V>(record: Readonly<Record<string, V>>): [string, V][] {
  return Object.entries(record).sort(([a], [b]) => compareText(a, b));
}

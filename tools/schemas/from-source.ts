import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "../../src/base/json.ts";
import { memoised } from "../../src/base/lazy.ts";
import { isBuiltinGroup } from "../../src/model/groups.ts";
import { apiVersionOf } from "../../src/model/object.ts";
import { SCALARS, type StoredType } from "../../src/schemas/builtin.ts";
import { type BuiltinApi, FREE_FORM, notesOf, sortedEntries } from "../../src/schemas/openapi.ts";
import { closedGateOf } from "./gate-history.ts";
import { type GoField, type GoPackage, type GoType, readGoPackage } from "./go-source.ts";

const OTHER_PACKAGES = [
  "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1",
  "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1",
];
const GO_SCALARS: Readonly<Record<string, string>> = {
  string: "string",
  bool: "boolean",
  int32: "int32",
  int64: "int64",
  int: "int32",
  float64: "number",
  "[]byte": "bytes",
  Duration: "string",
};

interface Scope {
  readonly api: BuiltinApi;
  readonly minor: number;
  readonly packageAt: (path: string) => GoPackage;
}

/** The built-in kinds of one release, from a folder that holds its `k8s.io` modules side by side. */
export function builtinApiFromSource(modules: string, minor: number): BuiltinApi {
  const packageAt = memoised((path: string) => readGoPackage(join(modules, path.replace("k8s.io/", ""))));
  const scope = { api: { kinds: {}, packages: {} }, minor, packageAt };
  const paths = readdirSync(join(modules, "api"), { recursive: true, encoding: "utf8" })
    .filter((path) => /^\w+\/v\d\w*$/.test(path))
    .map((path) => `k8s.io/api/${path}`);
  for (const path of [...paths, ...OTHER_PACKAGES]) addKinds(path, scope);
  return scope.api;
}

function addKinds(path: string, scope: Scope): void {
  const { group, types, removals } = scope.packageAt(path);
  const version = path.slice(path.lastIndexOf("/") + 1);
  for (const [kind, type] of types) {
    if (!isBuiltinGroup(group) || !canBeCreated(`${kind}.${group}/${version}`, type)) continue;
    if ((removals.get(kind) ?? Infinity) <= scope.minor) continue;
    const { markers, body } = type;
    const hasStatus = typeof body !== "string" && body.some((field) => keyOf(field) === "status");
    const apiVersion = apiVersionOf(group, version);
    scope.api.kinds[apiVersion] = {
      ...scope.api.kinds[apiVersion],
      [kind]: {
        type: String(storedType(kind, path, type, scope)),
        namespaced: !markers.has("genclient:nonNamespaced"),
        ...(hasStatus && !markers.has("genclient:noStatus") && !markers.has("genclient:onlyVerbs") && { status: true }),
        // Since 1.24, no new beta API is on by default.
        ...(!/^v\d+$/.test(version) && { served: false }),
      },
    };
  }
}

/** Where the markers for client code and the server's routes differ. */
const ROUTES: Readonly<Record<string, boolean>> = { "Binding./v1": true, "ComponentStatus./v1": false };
/** Types that are still published, and that no server has served for years. */
const ABANDONED = /^(?:\w+\.(?:rbac\.authorization|node)|PriorityClass\.scheduling)\.k8s\.io\/v1alpha1$/;

function canBeCreated(name: string, { markers }: GoType): boolean {
  return ROUTES[name] ?? (markers.has("genclient") && !markers.has("genclient:noVerbs") && !ABANDONED.test(name));
}

function keyOf({ tags }: GoField): string | undefined {
  return tags.get("json")?.split(",")[0];
}

/** `written` is a type as it stands in `owner`, a declaration of the package at `path`. */
function storedType(written: string, path: string, owner: GoType, scope: Scope): StoredType {
  const text = written.replace(/^\*/, "");
  const [name = "", alias] = text.split(".").reverse();
  const [, inner] = /^(?:\[\]|map\[[\w.]+\])(.+)$/.exec(text) ?? [];
  if (inner && text !== "[]byte") {
    return { [text.startsWith("[]") ? "items" : "additionalProperties"]: storedType(inner, path, owner, scope) };
  }
  if (FREE_FORM.includes(name)) return "Json";
  const scalar = GO_SCALARS[name] ?? (Object.hasOwn(SCALARS, name) ? name : undefined);
  if (scalar) return scalar;
  // That package has only names for strings, such as `UID`.
  if (alias && owner.imports.get(alias) === "k8s.io/apimachinery/pkg/types") return "string";
  const [home, type] = declarationOf(name, alias ? owner.imports.get(alias) : path, scope);
  if (typeof type.body === "string") return storedType(type.body, home, type, scope);
  const packageName = home.split("/").slice(-2).join(".");
  const structs = scope.api.packages[packageName] ?? {};
  scope.api.packages[packageName] = structs;
  if (!Object.hasOwn(structs, name)) {
    structs[name] = {};
    structs[name] = Object.fromEntries(sortedEntries(fieldsOf(name, home, type, scope)));
  }
  return `${packageName}.${name}`;
}

function declarationOf(name: string, path: string | undefined, { packageAt }: Scope): [string, GoType] {
  const type = path && packageAt(path).types.get(name);
  if (!path || !type) throw new Error(`${path} declares no type ${name}`);
  return [path, type];
}

function fieldsOf(struct: string, path: string, owner: GoType, scope: Scope): Record<string, StoredType> {
  const fields: Record<string, StoredType> = {};
  for (const field of typeof owner.body === "string" ? [] : owner.body) {
    const key = keyOf(field);
    if (key === undefined || key === "-") continue;
    if (key !== "")
      fields[key] = fieldType(field, closedGateOf(struct, key, field.markers, scope.minor), path, owner, scope);
    else {
      Object.assign(fields, inlinedFields(field.type, path, owner, scope));
    }
  }
  return fields;
}

function inlinedFields(written: string, path: string, owner: GoType, scope: Scope): Record<string, StoredType> {
  const [name = "", alias] = written.split(".").reverse();
  const [home, type] = declarationOf(name, alias ? owner.imports.get(alias) : path, scope);
  return typeof type.body === "string"
    ? inlinedFields(type.body, home, type, scope)
    : fieldsOf(name, home, type, scope);
}

function fieldType(field: GoField, gate: string | undefined, path: string, owner: GoType, scope: Scope): StoredType {
  const { tags, markers } = field;
  const type = storedType(field.type, path, owner, scope);
  const named = scope.packageAt(path).types.get(field.type.replace(/^\*/, ""))?.markers;
  const marked = (name: string): readonly string[] | undefined => markers.get(name) ?? named?.get(name);
  const notes = {
    ...notesOf({
      default: defaultOf(markers.get("default")?.[0], scope.packageAt(path)),
      "x-kubernetes-list-type": marked("listType")?.[0] ?? null,
      "x-kubernetes-list-map-keys": marked("listMapKey") ?? null,
      "x-kubernetes-patch-merge-key": tags.get("patchMergeKey") ?? null,
      "x-kubernetes-patch-strategy": tags.get("patchStrategy") ?? null,
    }),
    ...(gate && { gate }),
  };
  if (Object.keys(notes).length === 0) return type;
  return typeof type === "string" ? { ref: type, ...notes } : { ...type, ...notes };
}

function defaultOf(written: string | undefined, { constants }: GoPackage): Json {
  const constant = written && /^ref\((\w+)\)$/.exec(written)?.[1];
  return constant ? (constants.get(constant) ?? null) : JSON.parse(written ?? "null");
}

import { readFileSync } from "node:fs";
import { grouped } from "../base/indexing.ts";
import { once } from "../base/lazy.ts";
import { splitApiVersion } from "../model/object.ts";
import { packagePath } from "../system/package.ts";

export interface FieldDoc {
  readonly description: string;
  /** The values that it takes, or that its items take. */
  readonly choices?: readonly string[];
}

/** By struct, as `core.v1.Container`, and then by field. */
export type StoredDocs = Readonly<Record<string, Readonly<Record<string, FieldDoc>>>>;

/** Only an editor reads this file. */
const structsByTitle = once(() => {
  const docs = JSON.parse(readFileSync(packagePath("schemas", "descriptions.json"), "utf8")) as StoredDocs;
  return grouped(Object.entries(docs), ([name]) => name.slice(name.lastIndexOf(".") + 1));
});

/** What Kubernetes says of a field. `apiVersion` is the object's, and tells structs of one title apart. */
export function builtinDoc(struct: string, field: string, apiVersion: string): FieldDoc | undefined {
  const { group, version } = splitApiVersion(apiVersion);
  const own = group.split(".")[0] || "core";
  const structs = structsByTitle().get(struct) ?? [];
  const inPackage = (prefix: string): (typeof structs)[number] | undefined =>
    structs.find(([name]) => name.startsWith(prefix));
  const [, fields = {}] = inPackage(`${own}.${version}.`) ?? inPackage("core.") ?? structs[0] ?? [];
  return Object.hasOwn(fields, field) ? fields[field] : undefined;
}

import { isObject, type Json, type Path } from "../base/json.ts";
import { schemaFrom } from "../model/crd.ts";
import type { Schema } from "../model/schema.ts";
import { checkConstraints } from "./constraints.ts";
import { checkEmbeddedResource } from "./object-meta.ts";
import { prune } from "./prune.ts";
import { startWalk } from "./walk.ts";

/** Holds a CRD's default against its schema, which may be as it was written. As on the server, no default is added. */
export function checkValue(value: Json, schema: Schema): { pruned: Path[]; faults: { path: Path; message: string }[] } {
  const usable = withoutDefaults(schemaFrom(schema as Json));
  const walk = startWalk({ file: "", document: 0 });
  const kept = prune(value, usable, walk);
  checkConstraints(kept, usable, walk);
  if (usable["x-kubernetes-embedded-resource"] && isObject(kept)) checkEmbeddedResource(kept, walk);
  const rejected = walk.faults.map(({ finding }) => finding).filter(({ outcome }) => outcome === "rejected");
  return {
    pruned: walk.strays.map(({ path, key }) => [...path, key]),
    faults: rejected.map(({ at, message }) => ({ path: at.path, message })),
  };
}

function withoutDefaults(schema: Schema): Schema {
  const { properties, items, additionalProperties: values } = schema;
  const fields = Object.entries(properties ?? {}).map(([key, field]) => [key, withoutDefaults(field)] as const);
  return {
    ...schema,
    default: undefined,
    properties: properties && Object.fromEntries(fields),
    items: items && withoutDefaults(items),
    additionalProperties: typeof values === "object" ? withoutDefaults(values) : values,
  };
}

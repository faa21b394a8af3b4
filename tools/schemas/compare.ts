import { stringify } from "../../src/base/json.ts";
import type { Schema, SchemaSource } from "../../src/model/schema.ts";
import { keyOf } from "../../src/schemas/kind-key.ts";

/** Holds schemas that were made from source against a server's. Gives the number of facts, and those that differ. */
export function compareSchemas(made: SchemaSource, real: SchemaSource): { count: number; differences: string[] } {
  const [ours, theirs] = [factsOf(made), factsOf(real)];
  const keys = [...new Set([...theirs.keys(), ...ours.keys()])];
  const differing = keys.filter((key) => ours.get(key) !== theirs.get(key));
  return {
    count: keys.length,
    differences: differing.map((key) => `${key}: ${ours.get(key)}, not ${theirs.get(key)}`),
  };
}

/** Each kind's traits, and each field of each struct that it reaches. */
function factsOf(source: SchemaSource): Map<string, string> {
  const facts = new Map<string, string>();
  const visit = (schema: Schema, owner: string): void => {
    for (const [key, field] of Object.entries(schema.properties ?? {})) {
      const name = `${owner} ${schema.title}.${key}`;
      if (facts.has(name)) continue;
      const inner = [field.items, field.additionalProperties].find((it) => typeof it === "object") ?? field;
      const shallow = { properties: undefined, items: undefined, additionalProperties: undefined };
      facts.set(name, stringify([field, inner].map((it) => ({ ...it, ...shallow }))));
      visit(inner, owner);
    }
  };
  for (const name of source.names()) {
    const kind = source.find(name);
    if (!kind) continue;
    facts.set(keyOf(name), stringify([kind.namespaced, kind.served, kind.statusSubresource]));
    visit(kind.schema, `${name.group}/${name.version}`);
  }
  return facts;
}

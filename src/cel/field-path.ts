import { quoted } from "../base/text.ts";
import type { Schema } from "../model/schema.ts";
import { propertyOf, valuesOf } from "../model/schema.ts";

const STEP = /\.([^.[\]]+)|\['((?:\\[abfnrtv'\\]|[^'\\])*)'\]/y;

/** Follows `.a.b['c.d']` through a schema. The problem completes a sentence about the path. */
export function followFieldPath(text: string, root: Schema): { path: string[]; schema: Schema } | { problem: string } {
  const path: string[] = [];
  let schema = root;
  for (STEP.lastIndex = 0; STEP.lastIndex < text.length; ) {
    const match = STEP.exec(text);
    if (!match) return { problem: "must be made of steps like `.name` or `['name']`, with no list index" };
    const name = match[1] ?? (match[2] ?? "").replace(/\\(['\\])/g, "$1");
    const isMap = Object.keys(schema.properties ?? {}).length === 0 && schema.additionalProperties !== undefined;
    const next = isMap ? (valuesOf(schema) ?? {}) : propertyOf(schema, name);
    if (!next) return { problem: `names ${quoted(name)}, which the schema does not have there` };
    path.push(name);
    schema = next;
  }
  return { path, schema };
}

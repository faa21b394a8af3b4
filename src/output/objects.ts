import { type JsonObject, stringify } from "../base/json.ts";
import { asWritten } from "../model/unknown.ts";

/** Built objects as one `v1` List. */
export function jsonList(objects: readonly JsonObject[]): string {
  return `${JSON.stringify({ apiVersion: "v1", kind: "List", items: objects.map(plain) }, undefined, 2)}\n`;
}

export function yamlStream(objects: readonly JsonObject[]): string {
  const { dump } = require("js-yaml") as typeof import("js-yaml");
  return objects.map((object) => dump(plain(object), { seqNoIndent: true, lineWidth: -1 })).join("---\n");
}

/** An unknown value is printed as it is written. */
function plain(object: JsonObject): unknown {
  return JSON.parse(asWritten(stringify(object)));
}

import { child, type JsonObject, stringAt } from "../base/json.ts";
import { nearest } from "../base/spelling.ts";
import { quoted } from "../base/text.ts";
import { type Reported, reported, safeFix } from "../model/finding.ts";
import { apiVersionOf } from "../model/object.ts";
import { isUnknown } from "../model/unknown.ts";
import type { DecodeOptions } from "./options.ts";
import { preferredVersion } from "./versions.ts";

const EFFECT = "kubectl cannot tell what the object is, and refuses it";

/** What keeps `apiVersion` and `kind` from naming a kind at all. */
export function checkHeader(object: JsonObject, options: DecodeOptions): Reported[] {
  return ["apiVersion", "kind"].flatMap((key) => checkKey(object, key, options) ?? []);
}

function checkKey(object: JsonObject, key: string, options: DecodeOptions): Reported | undefined {
  const value = child(object, key);
  const at = { object: options.id, path: [key] };
  if (isUnknown(value) || (value === undefined && Object.keys(object).some(isUnknown))) {
    const message = `no schema, since ${quoted(key)} is not known before the object is applied`;
    return reported("no-schema", "unchecked", { at, message, severity: options.requireSchemas ? "error" : undefined });
  }
  if (typeof value === "string" && value !== "") {
    if (key === "kind" || value.indexOf("/") === value.lastIndexOf("/")) return undefined;
    const message = `${quoted(value)} is not an apiVersion: it may have only one \`/\`, between a group and a version`;
    return reported("unknown-kind", "rejected", {
      at,
      message,
      effect: EFFECT,
      suggestion: apiVersionFor(object, options),
    });
  }
  const misspelled = value === undefined ? Object.keys(object).find((other) => nearest(other, [key])) : undefined;
  if (misspelled !== undefined) {
    const place = { object: options.id, path: [misspelled], part: "key" } as const;
    const fix = safeFix(`rename to ${quoted(key)}`, { at: place, op: "rename", key });
    const message = `an object has no field ${quoted(misspelled)}, and needs ${quoted(key)}`;
    return reported("unknown-field", "rejected", { at: place, message, effect: EFFECT, suggestion: key, fix });
  }
  const likely = key === "apiVersion" ? apiVersionFor(object, options) : undefined;
  const finding = { at, effect: EFFECT, help: likely && `write \`apiVersion: ${likely}\`` };
  return (value ?? "") === ""
    ? reported("missing-field", "rejected", { ...finding, message: `${quoted(key)} is required` })
    : reported("wrong-type", "rejected", { ...finding, message: `${quoted(key)} must be a string` });
}

function apiVersionFor(object: JsonObject, { schemas }: DecodeOptions): string | undefined {
  const kind = stringAt(object, "kind");
  const [group, another] = new Set(schemas.names().flatMap((name) => (name.kind === kind ? [name.group] : [])));
  const found =
    kind && group !== undefined && another === undefined ? preferredVersion(group, kind, schemas) : undefined;
  return found && apiVersionOf(found.group, found.version);
}

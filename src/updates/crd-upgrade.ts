import { type JsonObject, jsonEquals, type Path } from "../base/json.ts";
import { listed, quoted } from "../base/text.ts";
import { decodeCustomResource } from "../decode/custom-resource.ts";
import { startWalk } from "../decode/walk.ts";
import { type KindSchema, propertyOf, type Schema, valuesOf } from "../model/schema.ts";
import { valueInWords } from "./wording.ts";

/** One way in which a CRD's new schema takes less than its old one. */
export interface Narrowing {
  /** In the new `openAPIV3Schema`. */
  readonly at: Path;
  /** In a resource, with `[]` for any item or entry. */
  readonly field: string;
  /** Completes the field's name. Absent when the field is gone. */
  readonly how?: string;
  /** For a field that is gone, the only one that is new beside it. */
  readonly successor?: string;
}

interface Place {
  readonly at: Path;
  readonly field: string;
}

const LOWER_BOUNDS = ["minimum", "minLength", "minItems", "minProperties"] as const;
const UPPER_BOUNDS = ["maximum", "maxLength", "maxItems", "maxProperties"] as const;
/** The server reads these itself, or a controller writes them anew. */
const NOT_THE_USERS = ["apiVersion", "kind", "metadata", "status"];

export function narrowingsOf(before: Schema, after: Schema, place: Place = { at: [], field: "" }): Narrowing[] {
  const below = (field: string, ...steps: Path): Place => ({ at: [...place.at, ...steps], field });
  const isAnyType = !after.type || (before.type === "integer" && after.type === "number");
  if (before.type && before.type !== after.type && !isAnyType) {
    return [
      {
        ...below(place.field, "type"),
        how: `was of type ${quoted(before.type)}, and is now ${quoted(after.type ?? "")}`,
      },
    ];
  }
  const found = constraintsOf(before, after).map(
    ([keyword, how]): Narrowing => ({ ...below(place.field, keyword), how }),
  );
  const nameOf = (key: string): string => (place.field ? `${place.field}.${key}` : key);
  const isTheUsers = (key: string): boolean => place.field !== "" || !NOT_THE_USERS.includes(key);
  for (const [index, key] of (after.required ?? []).entries()) {
    if (before.required?.includes(key) || !isTheUsers(key) || propertyOf(after, key)?.default !== undefined) continue;
    if (propertyOf(before, key)?.default === undefined)
      found.push({ ...below(nameOf(key), "required", index), how: "is now required" });
  }
  const added = Object.keys(after.properties ?? {}).filter((key) => !propertyOf(before, key));
  const keepsAll = after["x-kubernetes-preserve-unknown-fields"] || after.additionalProperties;
  for (const [key, old] of Object.entries(before.properties ?? {}).filter(([name]) => isTheUsers(name))) {
    const next = propertyOf(after, key);
    const successor = added.length === 1 && propertyOf(after, added[0] ?? "")?.type === old.type ? added[0] : undefined;
    if (next) found.push(...narrowingsOf(old, next, below(nameOf(key), "properties", key)));
    else if (!keepsAll)
      found.push({ ...below(nameOf(key), "properties", ...(successor ? [successor] : [])), successor });
  }
  const inner = [
    ["items", before.items, after.items],
    ["additionalProperties", valuesOf(before), valuesOf(after)],
  ] as const;
  for (const [keyword, old, next] of inner) {
    if (old && next) found.push(...narrowingsOf(old, next, below(`${place.field}[]`, keyword)));
  }
  return found;
}

/** Whether a pattern or a CEL rule takes less cannot be told from its text, so only a resource that it refuses shows that. */
function constraintsOf(before: Schema, after: Schema): [keyword: string, how: string][] {
  const found: [string, string][] = [];
  const lost = before.enum?.filter((old) => after.enum?.every((value) => !jsonEquals(value, old))) ?? [];
  if (lost.length > 0) found.push(["enum", `no longer takes ${listed(lost.slice(0, 5).map(valueInWords))}`]);
  if (after.enum && !before.enum)
    found.push([
      "enum",
      `now takes only ${listed(after.enum.slice(0, 5).map(valueInWords))}${after.enum.length > 5 ? ", among others" : ""}`,
    ]);
  for (const keyword of [...LOWER_BOUNDS, ...UPPER_BOUNDS]) {
    const isLower = keyword.startsWith("min");
    const [old, next] = [before[keyword], after[keyword]];
    const free = isLower ? (keyword === "minimum" ? -Infinity : 0) : Infinity;
    if (next === undefined || (isLower ? next <= (old ?? free) : next >= (old ?? free))) continue;
    found.push([keyword, `has a ${quoted(keyword)} of ${next}, where it had ${old ?? "none"}`]);
  }
  return found;
}

/** What a schema does to a resource as it is written. */
export function fateOf(resource: JsonObject, kind: KindSchema, minor: number): { refusal?: string; lost: string[] } {
  const walk = startWalk({ file: "", document: 0 });
  decodeCustomResource(resource, kind, walk, minor);
  const refusal = walk.faults.find(({ finding }) => finding.outcome === "rejected")?.finding.message;
  return { refusal, lost: walk.strays.map(({ path, key }) => fieldOf([...path, key], kind.schema)) };
}

function fieldOf(path: Path, root: Schema): string {
  let [field, schema] = ["", root];
  for (const step of path) {
    const any = typeof step === "number" ? schema.items : valuesOf(schema);
    field += any ? "[]" : `${field && "."}${step}`;
    schema = any ?? propertyOf(schema, String(step)) ?? {};
  }
  return field;
}

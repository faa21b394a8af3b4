import {
  child,
  defineRule,
  type Finding,
  formatPath,
  isList,
  isObject,
  isUnknown,
  type Json,
  type JsonObject,
  LAST_APPLIED,
  nearest,
  type Path,
  parseJson,
  type Schema,
  schemaBelow,
  stringAt,
  valueAt,
} from "../../src/api/index.ts";

// The server rewrites or discards these by design. A Secret's `stringData` is stored as `data`.
const NOT_STORED = new Set(["apiVersion", "kind", "metadata", "status", "stringData"]);
const MOST_REPORTED = 100;

interface Loss {
  readonly path: Path;
  /** The schema of the map that lacks it, when there is one. */
  readonly schema?: Schema;
}

export default defineRule({
  id: "lost-field",
  outcome: "dropped",
  summary: "An object exported from a cluster lacks a field that was applied to it.",
  why: "`kubectl apply` records what it sent in an annotation. What the record has and the object lacks was dropped by the server, most often for its spelling.",
  cure: "Correct the field in the manifest that was applied, and apply it again. If the field was taken out on purpose, remove the annotation too.",
  kinds: "*",
  check(object, { sent, schema, header, report }) {
    const applied = lastApplied(sent);
    // Another version of the kind may have other fields.
    if (applied?.apiVersion !== header.apiVersion || applied.kind !== header.kind) return;
    const content = Object.fromEntries(Object.entries(applied).filter(([key]) => !NOT_STORED.has(key)));
    const record = object.get("metadata").get("annotations").get(LAST_APPLIED);
    for (const loss of lossesOf(content, sent, schema?.schema, []).slice(0, MOST_REPORTED)) {
      report({ at: record.keyLocation, ...describe(loss, sent) });
    }
  },
});

function lastApplied(sent: JsonObject): JsonObject | undefined {
  const text = stringAt(sent, "metadata", "annotations", LAST_APPLIED);
  const applied = text === undefined ? undefined : parseJson(text);
  return isObject(applied) ? applied : undefined;
}

function lossesOf(applied: Json, stored: Json | undefined, schema: Schema | undefined, path: Path): Loss[] {
  if (isList(applied) && isList(stored)) {
    // Once something has added, removed or moved an item, there is no telling which is which.
    const aligned = (item: Json, index: number): boolean => child(item, "name") === child(stored[index], "name");
    if (applied.length !== stored.length || !applied.every(aligned)) return [];
    return applied.flatMap((item, index) => lossesOf(item, stored[index], schema?.items, [...path, index]));
  }
  if (!isObject(applied) || !isObject(stored) || Object.keys(stored).some(isUnknown)) return [];
  return Object.entries(applied).flatMap(([key, value]) => {
    if (Object.hasOwn(stored, key))
      return lossesOf(value, stored[key], schema && schemaBelow(schema, key), [...path, key]);
    return isBlank(value, path.length) ? [] : [{ path: [...path, key], schema }];
  });
}

/** Controllers leave out `false`, 0 and empty values when they write an object back, so their absence proves nothing. */
function isBlank(value: Json, depth: number): boolean {
  if (typeof value !== "object" || value === null) return !value;
  return depth < 200 && Object.values(value).every((part) => isBlank(part, depth + 1));
}

function describe({ path, schema }: Loss, sent: JsonObject): Omit<Finding, "at"> {
  const key = String(path.at(-1));
  const message = `\`${formatPath(path)}\` was applied, and the object does not have it`;
  if (schema && schemaBelow(schema, key)) {
    const effect = "its schema has the field, so it was removed later, or the cluster's schema is older";
    return { message, effect, severity: "warning" };
  }
  const present = valueAt(sent, path.slice(0, -1));
  const meant = nearest(key, Object.keys(schema?.properties ?? {}));
  const suggestion = meant !== undefined && child(present, meant) === undefined ? meant : undefined;
  return { message, effect: "the server dropped it when the object was applied", suggestion };
}

import {
  type Checks,
  checkValue,
  formatPath,
  holdsUnknown,
  isList,
  isObject,
  type Json,
  type Path,
  quoted,
  type Schema,
  schemaBelow,
  verdictsOnDefault,
} from "../../../src/api/index.ts";
import { EMBEDDED, INT_OR_STRING, LIST_TYPE } from "./keywords.ts";
import type { Place } from "./structure.ts";

interface Fault {
  readonly path: Path;
  readonly message: string;
  readonly outcome?: "rejected" | "unchecked";
}

/** The server does not look at defaults beneath `additionalProperties`. */
function defaultAt({ schema, inMap }: Place): Json | undefined {
  const { value } = schema.at("default");
  return inMap || holdsUnknown(value) ? undefined : value;
}

function report({ schema }: Place, { path, message, outcome = "rejected" }: Fault, check: Checks): void {
  const { object, path: start } = schema.at("default").location;
  const text = outcome === "rejected" ? `the default is not valid: ${message.replace(/^the object /, "it ")}` : message;
  check.context.report({ at: { object, path: [...start, ...path] }, message: text, outcome });
}

/** A default must be valid as it stands: the defaults of its own fields are not filled in first. */
export function checkDefault(place: Place, own: Schema, check: Checks): void {
  const value = defaultAt(place);
  if (value === undefined) return;
  const schema = place.isRoot ? { ...own, [EMBEDDED]: true } : own;
  const { pruned, faults } = checkValue(value, loosened(schema));
  const strays = (place.inHeader ? [] : pruned)
    .filter((path) => !isInEmbeddedMetadata(path, schema))
    .map((path) => ({ path, message: `the schema has no ${quoted(formatPath(path))}` }));
  for (const fault of [...faults, ...strays, ...unrepairedFaults(value, schema, [])]) report(place, fault, check);
  if (place.inHeader === "embedded" && faults.length === 0)
    for (const fault of headerFaults(value, place.inResource ?? [])) report(place, fault, check);
}

/** Beneath an embedded object's `apiVersion`, `kind` or `metadata`, a default must also be valid as that field. */
function headerFaults(value: Json, steps: Path): Fault[] {
  const header = steps.reduceRight<Json>(
    (inner, step) => (typeof step === "number" ? [inner] : { [step]: inner }),
    value,
  );
  if (!isObject(header)) return [];
  const { faults } = checkValue({ apiVersion: "v1", kind: "Any", ...header }, { type: "object", [EMBEDDED]: true });
  return faults.map(({ path, message }) => ({ path: path.slice(steps.length), message }));
}

export function checkDefaultAgainstRules(place: Place, schema: Schema, check: Checks): void {
  const value = defaultAt(place);
  if (value === undefined) return;
  for (const verdict of verdictsOnDefault(value, schema, check.context.minor)) report(place, verdict, check);
}

/** A default is not held to these two extensions: it may repeat the items of a set, though no object may. */
function loosened(schema: Schema): Schema {
  const { properties, items, additionalProperties: values } = schema;
  return {
    ...schema,
    [LIST_TYPE]: undefined,
    [INT_OR_STRING]: undefined,
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([key, inner]) => [key, loosened(inner)])),
    items: items && loosened(items),
    additionalProperties: typeof values === "object" ? loosened(values) : values,
  };
}

function isInEmbeddedMetadata([step, ...rest]: Path, schema: Schema | undefined): boolean {
  if (!schema || step === undefined) return false;
  return (step === "metadata" && schema[EMBEDDED] === true) || isInEmbeddedMetadata(rest, schemaBelow(schema, step));
}

/** In an object the server drops a null field. In a default it does not. */
function unrepairedFaults(value: Json, schema: Schema | undefined, path: Path): Fault[] {
  if (!schema) return [];
  if (isList(value)) return value.flatMap((item, index) => unrepairedFaults(item, schema.items, [...path, index]));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => {
    const inner = schemaBelow(schema, key);
    if (item !== null || !inner?.type || inner.nullable) return unrepairedFaults(item, inner, [...path, key]);
    return [{ path: [...path, key], message: `${quoted(key)} is null, and is not \`nullable\`` }];
  });
}

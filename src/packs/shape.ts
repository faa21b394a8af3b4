import { child, formatPath, isList, isObject, type Json, type Path } from "../base/json.ts";
import { didYouMean } from "../base/spelling.ts";
import { listed, quoted } from "../base/text.ts";

export interface PackFault {
  readonly path: Path;
  readonly message: string;
  readonly part?: "key";
}

/** The few keywords that schemas/pack.schema.json uses. */
interface Shape {
  readonly type?: string | readonly string[];
  readonly enum?: readonly string[];
  readonly required?: readonly string[];
  readonly properties?: Readonly<Record<string, Shape | undefined>>;
  readonly additionalProperties?: Shape | boolean;
  readonly items?: Shape;
  readonly minItems?: number;
  readonly minLength?: number;
}

const TYPE_NAMES: Readonly<Record<string, string>> = { array: "a list", object: "a mapping", boolean: "true or false" };

function nameOf(path: Path): string {
  if (path.length < 2) return path.length === 0 ? "a pack" : "a rule";
  return quoted(formatPath(path.slice(1)));
}

/** A misspelled key comes before the required one that it stands for. */
export function shapeFaults(value: Json, shape: Shape, path: Path): PackFault[] {
  const wanted = unmet(value, shape);
  if (wanted) return [{ path, message: `${nameOf(path)} must ${wanted}` }];
  const { items, properties = {}, additionalProperties = true, required = [] } = shape;
  if (isList(value)) return items ? value.flatMap((item, index) => shapeFaults(item, items, [...path, index])) : [];
  if (!isObject(value)) return [];
  // One item may stand for a list of them.
  if (items) return shapeFaults(value, items, path);
  const faults = Object.entries(value).flatMap(([key, item]): PackFault[] => {
    const inner = (Object.hasOwn(properties, key) && properties[key]) || additionalProperties;
    if (inner) return inner === true ? [] : shapeFaults(item, inner, [...path, key]);
    const message = `${nameOf(path)} has no key ${quoted(key)}${didYouMean(key, Object.keys(properties))}`;
    return [{ path: [...path, key], message, part: "key" }];
  });
  const missing = required.filter((key) => child(value, key) === undefined);
  return [...faults, ...missing.map((key) => ({ path, message: `${nameOf(path)} needs ${quoted(key)}` }))];
}

function unmet(value: Json, { type, enum: allowed, minItems, minLength }: Shape): string | undefined {
  if (allowed && !allowed.some((word) => word === value)) {
    return `be ${listed(allowed.map(quoted))}${typeof value === "string" ? didYouMean(value, allowed) : ""}`;
  }
  const types = [type ?? []].flat();
  const actual = isList(value) ? "array" : value === null ? "null" : typeof value;
  if (type && !types.includes(actual)) return `be ${listed(types.map((name) => TYPE_NAMES[name] ?? `a ${name}`))}`;
  const isEmpty = isList(value) ? value.length < (minItems ?? 0) : value === "" && minLength;
  return isEmpty ? "not be empty" : undefined;
}

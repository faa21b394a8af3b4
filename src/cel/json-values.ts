import { child, identityOf, isList, isObject, type Json, type JsonObject, setKey } from "../base/json.ts";
import type { Schema } from "../model/schema.ts";
import { propertyOf, valuesOf } from "../model/schema.ts";
import { holdsUnknown, isUnknown } from "../model/unknown.ts";
import { PER_CHARACTER, spend } from "./budget.ts";
import { escapeName, unescapeName } from "./escapes.ts";
import { fail, GaveUp, UnknownRead } from "./failure.ts";
import { textOf } from "./library/conversions.ts";
import { schemaDuration, schemaTimestamp } from "./library/time-text.ts";
import { asSeenByRules } from "./schema-types.ts";
import { fingerprint, List, Mapping, numberOf, Optional, type Value } from "./values.ts";

/** A value as CEL sees it. Without a schema, a whole number is an `int`. Nothing beneath it is read until needed. */
export function fromJson(json: Json, schema?: Schema): Value {
  if (typeof json === "string") return fromString(json, schema);
  if (typeof json === "number") return schema?.type !== "number" && Number.isInteger(json) ? BigInt(json) : json;
  if (typeof json === "bigint") return schema?.type === "number" ? Number(json) : json;
  if (isList(json)) {
    return new List(
      json.length,
      (index) => fromJson(json[index] ?? null, schema?.items),
      schema && identifierOf(schema),
    );
  }
  return isObject(json) ? new JsonMap(json, schema && asSeenByRules(schema)) : json;
}

function fromString(text: string, schema: Schema | undefined): Value {
  if (isUnknown(text)) throw new UnknownRead();
  if (schema?.format === undefined || schema["x-kubernetes-int-or-string"]) return text;
  const read = readerOf(schema.format);
  if (!read) return text;
  spend(text.length * PER_CHARACTER);
  return read(text) ?? fail(`a field of format \`${schema.format}\` cannot be read as one`);
}

function readerOf(format: string): ((text: string) => Value | undefined) | undefined {
  if (format === "duration") return schemaDuration;
  if (format === "date") return (text) => schemaTimestamp(`${text}T00:00:00Z`);
  if (format === "date-time") return schemaTimestamp;
  // Validation wants the standard alphabet, but CEL is given what the URL-safe one makes of it.
  if (format === "byte") return (text) => (/[+/]/.test(text) ? undefined : Buffer.from(text, "base64"));
  return undefined;
}

function identifierOf(schema: Schema): List["identify"] {
  const type = schema["x-kubernetes-list-type"];
  if (type !== "map") return type === "set" ? fingerprint : undefined;
  const keys = schema["x-kubernetes-list-map-keys"] ?? [];
  return (item) => keys.map((key) => fingerprint((item instanceof Mapping ? item.find(key) : null) ?? null)).join();
}

const FEW_KEYS = 16;

/** Asking for every absent key of a large map whether some other key is unknown would be quadratic. */
const doubts = new WeakMap<JsonObject, { size: number; keys: boolean; values: boolean }>();

class JsonMap extends Mapping {
  constructor(
    private readonly json: JsonObject,
    private readonly schema: Schema | undefined,
  ) {
    super();
  }

  get size(): number {
    const { size, keys, values } = this.survey();
    if (keys || values) throw new UnknownRead();
    return size;
  }

  keys(): string[] {
    const { keys, undeclared } = this.compared();
    if (undeclared) throw new GaveUp("it goes through fields that have no schema");
    return keys;
  }

  override compared(): { keys: string[]; undeclared: string } {
    spend(this.size);
    const { json, schema } = this;
    const keys = Object.keys(json);
    if (!schema) return { keys: keys.filter((key) => json[key] !== null), undeclared: "" };
    if (valuesOf(schema)) return { keys, undeclared: "" };
    const others = Object.entries(json).filter(([key]) => !propertyOf(schema, key));
    if (holdsUnknown(others)) throw new UnknownRead();
    const undeclared = others.length > 0 ? identityOf(Object.fromEntries(others)) : "";
    spend(undeclared.length * PER_CHARACTER);
    return { keys: keys.filter((key) => propertyOf(schema, key)).map((key) => escapeName(key) ?? key), undeclared };
  }

  /** A null property counts as absent, but a map's null value does not. */
  find(key: Value): Value | undefined {
    if (typeof key !== "string") return undefined;
    const { schema } = this;
    const values = schema && valuesOf(schema);
    const name = schema && !values ? unescapeName(key) : key;
    const found = child(this.json, name);
    if (found === undefined) {
      if (this.hasUnknownKey()) throw new UnknownRead();
      return undefined;
    }
    if (!schema) return found === null ? undefined : fromJson(found);
    const inner = values ?? (found !== null && propertyOf(schema, name));
    return inner ? fromJson(found, inner) : undefined;
  }

  private hasUnknownKey(): boolean {
    const surveyed = doubts.get(this.json);
    if (surveyed) return surveyed.keys;
    let count = 0;
    for (const key in this.json) {
      if (isUnknown(key)) return true;
      if (++count > FEW_KEYS) return this.survey().keys;
    }
    return false;
  }

  private survey(): { size: number; keys: boolean; values: boolean } {
    let survey = doubts.get(this.json);
    if (!survey) {
      const keys = Object.keys(this.json);
      survey = { size: keys.length, keys: keys.some(isUnknown), values: keys.some((key) => isUnknown(this.json[key])) };
      doubts.set(this.json, survey);
    }
    return survey;
  }
}

/** A type that JSON lacks becomes the text that `string()` gives, and an empty optional becomes null. */
export function toJson(value: Value): Json {
  if (value instanceof Optional) return toJson(value.value ?? null);
  if (value instanceof List) return value.items().map(toJson);
  if (value instanceof Mapping) {
    const object: Record<string, Json> = {};
    for (const key of value.keys()) setKey(object, textOf(key), toJson(value.find(key) ?? null));
    return object;
  }
  const amount = numberOf(value);
  if (amount !== undefined) return Number.isSafeInteger(Number(amount)) ? Number(amount) : amount;
  return value === null || typeof value === "boolean" ? value : textOf(value);
}

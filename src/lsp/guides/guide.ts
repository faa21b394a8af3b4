import { child, isObject, type Json, listAt, type Path, stringAt, stringsAt, valueAt } from "../../base/json.ts";
import { pointerKeys } from "../../base/pointer.ts";
import type { Schema } from "../../model/schema.ts";
import { builtinDoc } from "../../schemas/descriptions.ts";

/** What may be written at one place. Schemas, kustomize's settings and charts' values all take this form. */
export interface Guide {
  /** Its type, default and limits. */
  readonly schema: Schema;
  readonly description?: string;
  readonly choices?: readonly Json[];
  readonly isRequired?: boolean;
  keys(): readonly string[];
  at(step: string | number): Guide | undefined;
}

const DEEPEST_JUNCTOR = 4;

export function guideAt(root: Guide | undefined, path: Path): Guide | undefined {
  return path.reduce((guide, step) => guide?.at(step), root);
}

/** All that several say. Where they differ, the first wins. */
export function merged(...all: (Guide | undefined)[]): Guide | undefined {
  const guides = all.filter((guide) => guide !== undefined);
  if (guides.length <= 1) return guides[0];
  const schemas = guides.map(({ schema }) => schema).reverse();
  const choices = guides.flatMap((guide) => guide.choices ?? []);
  return {
    schema: Object.assign({}, ...schemas),
    description: guides.find(({ description }) => description)?.description,
    choices: choices.length > 0 ? [...new Set(choices)] : undefined,
    isRequired: guides.some(({ isRequired }) => isRequired),
    keys: () => [...new Set(guides.flatMap((guide) => guide.keys()))],
    at: (step) => merged(...guides.map((guide) => guide.at(step))),
  };
}

/** A map with just these keys. */
export function guideWith(fields: Readonly<Record<string, Guide | undefined>>): Guide {
  return {
    schema: {},
    keys: () => Object.keys(fields),
    at: (step) => (Object.hasOwn(fields, step) ? fields[step] : undefined),
  };
}

export function listOf(item: Guide | undefined): Guide {
  return { schema: { type: "array" }, keys: () => [], at: (step) => (typeof step === "number" ? item : undefined) };
}

/** Of a CRD's schema or a JSON Schema. A `$ref` starts at `root`. */
export function schemaGuide(written: Json | Schema | undefined, root = written as Json, depth = 0): Guide | undefined {
  if (!isObject(written) || depth > DEEPEST_JUNCTOR) return undefined;
  const required = stringsAt(written, "required");
  const own: Guide = {
    schema: written,
    description: stringAt(written, "description"),
    choices: written.const === undefined ? listAt(written, "enum") : [written.const],
    keys: () => Object.keys(isObject(written.properties) ? written.properties : {}),
    at(step) {
      const field = typeof step === "number" ? written.items : child(written.properties, step);
      const guide = schemaGuide(field ?? (typeof step === "string" ? written.additionalProperties : undefined), root);
      return guide && { ...guide, isRequired: required.includes(String(step)) };
    },
  };
  const reference = stringAt(written, "$ref");
  const target = reference?.startsWith("#/") ? valueAt(root, pointerKeys(reference)) : undefined;
  const parts = [target, ...listAt(written, "allOf")].map((part) => schemaGuide(part, root, depth + 1));
  const options = [...listAt(written, "anyOf"), ...listAt(written, "oneOf")].map((option) =>
    schemaGuide(isObject(option) ? { ...option, required: [] } : option, root, depth + 1),
  );
  return merged(own, ...parts, ...options.map((option) => option && { ...option, schema: {} }));
}

/** Of a built-in type. */
export function builtinGuide(schema: Schema, apiVersion: string, choices?: readonly string[]): Guide {
  const { properties = {}, items, additionalProperties: values, title = "" } = schema;
  return {
    schema,
    choices: items ? undefined : choices,
    keys: () => Object.keys(properties),
    at(step) {
      if (typeof step === "number") return items && builtinGuide(items, apiVersion, choices);
      const field = Object.hasOwn(properties, step) ? properties[step] : undefined;
      if (!field) return typeof values === "object" ? builtinGuide(values, apiVersion) : undefined;
      const doc = builtinDoc(title, step, apiVersion);
      return {
        ...builtinGuide(field, apiVersion, doc?.choices),
        description: doc?.description,
        isRequired: doc?.isRequired,
      };
    },
  };
}

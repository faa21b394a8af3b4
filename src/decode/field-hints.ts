import { child, formatPath, isObject, type Json, type Path } from "../base/json.ts";
import { isSureSlip, nearest, rivalOf, wordsOf } from "../base/spelling.ts";
import { quoted } from "../base/text.ts";
import type { ApplierName } from "../model/applier.ts";
import type { KindSchema, Schema, SchemaSource } from "../model/schema.ts";
import { propertyOf, schemaBelow } from "../model/schema.ts";
import { asWritten } from "../model/unknown.ts";
import { homeOf, withResourceFields } from "./misplaced.ts";
import { suits } from "./value-types.ts";
import { nameAt, type Stray } from "./walk.ts";

/** What a stray key was meant as. */
export interface Hint {
  /** Another spelling, in the same map. */
  readonly suggestion?: string;
  /** The suggestion is the only sensible reading. */
  readonly certain?: boolean;
  /** The paths that its value, or the values beneath it, should have had. */
  readonly targets?: readonly Path[];
  readonly help?: string;
}

export interface HintContext {
  readonly root: Json;
  readonly kind: KindSchema;
  /** The bundled versions after the one being checked against, oldest first. */
  readonly newer: readonly SchemaSource[];
  readonly applier?: ApplierName;
}

/** Spaces that web pages and word processors put in text. */
const INVISIBLE = /[\xA0\u2000-\u200B\u202F\u3000\uFEFF]/;

function retype(character: string): string {
  const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  return `the key holds the invisible character U+${code}, which is no space to YAML: retype it and its indentation`;
}

export function hintFor(stray: Stray, context: HintContext): Hint {
  const isResource = stray.path.length === 0 || stray.schema["x-kubernetes-embedded-resource"];
  const schema = isResource ? withResourceFields(stray.schema) : stray.schema;
  const value = child(stray.parent, stray.key);
  const invisible = INVISIBLE.exec(stray.key)?.[0];
  if (invisible) return { help: retype(invisible) };
  const later = laterVersion(stray, context);
  if (later) return later;
  if (!schema.properties && !context.kind.builtin) {
    return { help: "its schema lists no fields here: the CRD needs them, or `x-kubernetes-preserve-unknown-fields`" };
  }

  const fields = Object.keys(schema.properties ?? {});
  const spelling = nearest(stray.key, fields);
  const free = spelling !== undefined && !Object.hasOwn(stray.parent, spelling) ? spelling : undefined;
  const home = homeOf(stray, context.root, context.kind.schema);
  const renamed = (suggestion: string, certain: boolean): Hint => ({
    suggestion,
    certain,
    targets: [[...stray.path, suggestion]],
  });
  if (free && suits(value, propertyOf(schema, free) ?? {})) {
    const others = fields.filter((name) => !Object.hasOwn(stray.parent, name));
    const rival = rivalOf(stray.key, free, others);
    const hint = renamed(free, (!home || home.cost > 1) && isSureSlip(stray.key, free, others));
    return rival ? { ...hint, help: `write ${quoted(free)} or ${quoted(rival)}, whichever is meant` } : hint;
  }
  if (home) return { targets: [[...home.path, stray.key]], help: `it belongs ${describePlace(home.path)}` };
  if (free) return renamed(free, false);
  // A catalog may lag, and then a longer name is likely to be a newer field.
  const relative = context.kind.origin.source === "catalog" ? undefined : longerOrShorterName(stray, schema);
  return wrongLevel(stray, schema) ?? (relative ? renamed(relative, false) : {});
}

function describePlace(path: Path): string {
  if (path.length === 0) return "at the top level";
  const inList = typeof path.at(-1) === "number";
  const text = asWritten(formatPath(inList ? path.slice(0, -1) : path));
  return inList ? `in an item of \`${text}\`` : `under \`${text}\``;
}

function laterVersion({ path, key }: Stray, { kind, newer }: HintContext): Hint | undefined {
  for (const source of kind.builtin ? newer : []) {
    const later = source.find(kind);
    const field = [...path, key].reduce<Schema | undefined>((at, step) => at && schemaBelow(at, step), later?.schema);
    const gate = field?.gate ? `, behind the feature gate ${field.gate}` : "";
    if (field) return { help: `it is new in ${later?.origin.label}${gate}; see --kubernetes-version` };
  }
  return undefined;
}

/** A level too many, as in a Secret's `spec.data`, or one too few, as in `podSelector: {app: web}`. */
function wrongLevel({ path, key, parent }: Stray, schema: Schema): Hint | undefined {
  const value = child(parent, key);
  if (typeof value === "string" && propertyOf(schema, "matchLabels")) {
    return { targets: [[...path, "matchLabels"]], help: "labels belong under `matchLabels`" };
  }
  const inner = isObject(value) ? Object.keys(value) : [];
  const belongsHere = (name: string): boolean => {
    const field = propertyOf(schema, name);
    return field !== undefined && !Object.hasOwn(parent, name) && suits(child(value, name), field);
  };
  if (inner.length === 0 || !inner.every(belongsHere)) return undefined;
  const place = path.length === 0 ? "at the top level" : `directly under ${nameAt(path)}`;
  return {
    targets: inner.map((name) => [...path, name]),
    help: `leave out ${quoted(key)}: what it holds belongs ${place}`,
  };
}

/** `storageClass` for `storageClassName`, or `updateStrategy` for `strategy`: whole words were added or left out. */
function longerOrShorterName({ key, parent, path }: Stray, schema: Schema): string | undefined {
  const value = child(parent, key);
  const written = wordsOf(key).join(" ");
  const candidates = Object.entries(schema.properties ?? {}).filter(([name, field]) => {
    const known = wordsOf(name).join(" ");
    if (known === `${String(path.at(-1))} ${written}`) return suits(value, field);
    const [short, long] = known.length < written.length ? [known, written] : [written, known];
    // One word says too little, unless the field is required or the keys beneath it agree.
    const agrees = isObject(value) && Object.keys(value).length > 0 && field.properties !== undefined;
    const overlaps = long === `${short} name` || long.endsWith(` ${short}`);
    return overlaps && (short.includes(" ") || agrees || schema.required?.includes(name)) && suits(value, field);
  });
  const name = candidates.length === 1 ? candidates[0]?.[0] : undefined;
  return name !== undefined && !Object.hasOwn(parent, name) ? name : undefined;
}

import { formatPath, type Json, type JsonObject, type Path, setKey } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { type Finding, type Location, type Reported, reported } from "../model/finding.ts";
import { type ObjectId, PATCH_DIRECTIVE } from "../model/object.ts";
import type { Schema } from "../model/schema.ts";
import { asWritten, unknownValue } from "../model/unknown.ts";

/** Far more than are listed. An object can hold a million, which would fill the heap. */
const MOST_FAULTS = 10_000;

/** A key that its schema does not have. */
export interface Stray {
  /** The path of the map that holds it. */
  readonly path: Path;
  readonly key: string;
  readonly parent: JsonObject;
  readonly schema: Schema;
  /** The server drops it with no warning, even in strict mode. */
  readonly silent: boolean;
}

export interface Fault {
  readonly finding: Reported;
  /** The value whose schema asks for it. Only while that value changes does the server mind it in an update. */
  readonly site?: Path;
  /** The server then runs no CEL rule. */
  readonly blocksCel: boolean;
  /** Absent fields that would cure it. A stray key that was meant as one of them is the real mistake. */
  readonly wants?: readonly Path[];
  /** The value is like none of its enum's. */
  readonly isNewChoice?: boolean;
}

/** The state of one pass over one object. */
export interface Walk {
  readonly id: ObjectId;
  /** Where the walk is. It is copied only for a finding. */
  readonly path: (string | number)[];
  readonly faults: Fault[];
  readonly strays: Stray[];
  /** The object is a patch: it may hold directives and nulls. */
  readonly partial: boolean;
  /** Who applies the object, when that is known to be done server-side. */
  readonly serverSide?: string;
}

export function startWalk(id: ObjectId, partial = false, serverSide?: string): Walk {
  return { id, path: [], faults: [], strays: [], partial, serverSide };
}

export function here(walk: Walk, ...steps: Path): Location {
  return { object: walk.id, path: [...walk.path, ...steps] };
}

/** The last step of a path in a message: `port`, or `args[0]` for a list item. */
export function nameAt(path: Path): string {
  const last = path.at(-1);
  if (last === undefined) return "the object";
  return quoted(asWritten(typeof last === "number" ? formatPath(path.slice(-2)) : last));
}

export function addFault(
  walk: Walk,
  rule: string,
  finding: Finding,
  { blocksCel = false, wants, isNewChoice }: Partial<Omit<Fault, "finding">> = {},
): void {
  if (walk.faults.length >= MOST_FAULTS) return;
  walk.faults.push({
    finding: reported(rule, "rejected", finding),
    site: [...walk.path],
    blocksCel,
    wants,
    isNewChoice,
  });
}

export function addStray(walk: Walk, parent: JsonObject, key: string, schema: Schema, silent = false): void {
  const directive = walk.partial && PATCH_DIRECTIVE.test(key);
  if (!directive) walk.strays.push({ path: [...walk.path], key, parent, schema, silent });
}

export type Draft = Record<string, Json>;

/** Changes one key of a copy, which is made at the first change: most maps pass through a walk untouched. */
export function revise(draft: Draft | undefined, original: JsonObject, key: string, value: Json | undefined): Draft {
  const copy = draft ?? copyOf(original);
  if (value === undefined) delete copy[key];
  else setKey(copy, key, value);
  return copy;
}

/** A key that is unknown may be any field, so none of them is known to be absent. */
export function withAbsentUnknown(object: JsonObject, schema: Schema): JsonObject {
  const absent = Object.keys(schema.properties ?? {}).filter((key) => !Object.hasOwn(object, key));
  return { ...object, ...Object.fromEntries(absent.map((key) => [key, unknownValue()])) };
}

/** A spread copy would get a hidden class of its own, and so slow down all that reads it. */
function copyOf(original: JsonObject): Draft {
  const copy: Draft = {};
  for (const key in original) setKey(copy, key, original[key] ?? null);
  return copy;
}

import type { Collector } from "../api/batch-rule.ts";
import { fieldsAt } from "../api/paths.ts";
import { type Listing, MAKINGS, type Making, PARTS } from "../api/references/facts.ts";
import { patternOf } from "../api/references/view.ts";
import type { Kinds } from "../api/rule.ts";
import { isObject, type Json, type Path, stringAt } from "../base/json.ts";
import type { Field } from "../model/field.ts";
import { dataKey } from "../model/names.ts";
import { isUnknown } from "../model/unknown.ts";
import type { MakesEntry, PackEntry, PartPaths } from "./entry.ts";
import { holdsAny, passes } from "./guards.ts";

const PLACEHOLDER = /\{(self|object\.[^{}]+|\^[^{}]*)\}/g;
const MOST_PLACES = 3;

/** The collector of an entry with `makes` or `has`. */
export function makerOf(entry: PackEntry, kinds: Kinds): Collector<Listing[], Json> {
  const { id, makes = [], has } = entry;
  return {
    id,
    pool: (has ? PARTS : MAKINGS).id,
    kinds,
    collect(object, { implied }) {
      if (implied || !passes(entry, object, object)) return undefined;
      const found = has ? [partsOf(has, object, object)] : makes.flatMap((made) => makingsOf(made, object));
      return found.length > 0 ? found : undefined;
    },
  };
}

function makingsOf(made: MakesEntry, object: Field<Json>): Making[] {
  const selves = [made.at ?? "metadata.name"].flat().flatMap((path) => fieldsAt(path, object));
  return selves.flatMap((self) => {
    const name = passes(made, object, self) ? filled(made.name, object, self) : undefined;
    if (name === undefined) return [];
    const written = filled(made.namespace ?? [], object, self);
    const namespace = written?.includes("*") ? "*" : (written ?? stringAt(object.raw, "metadata", "namespace"));
    const isKnown = (made.has || made.fixed) && !holdsAny(made.open, object, self);
    const listing = isKnown ? partsOf(made.has ?? {}, object, self, made.fixed) : undefined;
    return [made.kind]
      .flat()
      .map((kind) => ({ kind, name, namespace, path: self.path, ...listing, isUnsure: made.maybe }));
  });
}

/** The first of some templates whose fields are all there. What is not known, or is a template itself, may be any text. */
function filled(templates: string | readonly string[], object: Field<Json>, self: Field<Json>): string | undefined {
  for (const template of [templates].flat()) {
    let isWhole = true;
    const text = template.replace(PLACEHOLDER, (_, path: string) => {
      const [field] = fieldsAt(path.replace(/^object\./, ""), object, self);
      const value = field && !isSecretValue(field, object) ? field.raw : undefined;
      isWhole &&= typeof value === "string" && value !== "";
      return patternOf(String(value)).replace(/\{\{.*\}\}/, "*");
    });
    if (isWhole) return text;
  }
  return undefined;
}

/** Facts are cached, and so never hold a Secret's values. */
function isSecretValue({ path }: Field<Json>, object: Field<Json>): boolean {
  return stringAt(object.raw, "kind") === "Secret" && path[0] !== "metadata";
}

/** An object with no part of a sort is a stand-in that something fills, so nothing is known of that sort. */
function partsOf(has: PartPaths, object: Field<Json>, self: Field<Json>, fixed: MakesEntry["fixed"] = {}): Listing {
  const namesIn = (field: Field<Json>): (string | undefined)[] | undefined => {
    // A key that no Secret can have may be a value that has slipped into its place.
    const isShown = (key: string): boolean => !isSecretValue(field, object) || !dataKey(key);
    if (isObject(field.raw)) return Object.keys(field.raw).map((key) => (isShown(key) ? key : undefined));
    return isSecretValue(field, object) ? undefined : [String(field.raw)];
  };
  const parts: Record<string, string[]> = {};
  const listedAt = new Map<string, Path>();
  for (const part of Object.keys({ ...has, ...fixed })) {
    const fields = [has[part] ?? []].flat().flatMap((path) => fieldsAt(path, object, self));
    for (const { path } of fields) {
      const item = path.findLastIndex((step) => typeof step === "number");
      const list = item < 0 ? path : path.slice(0, item);
      listedAt.set(list.join(), list);
    }
    const names = fields.flatMap(namesIn);
    const known = names.filter(
      (name): name is string => name !== undefined && !isUnknown(name) && !name.includes("{{"),
    );
    const all = [...(fixed[part] ?? []), ...known];
    if (all.length > 0 && known.length === names.length) parts[part] = [...new Set(all)];
  }
  return { parts, listedAt: [...listedAt.values()].slice(0, MOST_PLACES) };
}

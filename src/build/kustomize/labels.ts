import { child, isObject } from "../../base/json.ts";
import type { Writer } from "../../model/built.ts";
import { isUnknown } from "../../model/unknown.ts";
import { mergeSpecs } from "./configurations.ts";
import type { Fields } from "./default-fields.ts";
import { type Edit, edited, editFields, type FieldSpec, fieldSpec, fieldSpecsOf, Misfit } from "./field-specs.ts";
import type { Setting } from "./setting.ts";
import type { Site, Transformer } from "./site.ts";

export const OWN_LABELS = fieldSpec({ group: "", version: "", kind: "" }, "metadata/labels", true);

export function addingPairs(pairs: readonly (readonly [string, string])[]): Edit {
  const added = Object.fromEntries(pairs);
  return {
    blank: {},
    apply(value, path) {
      if (value === null || isUnknown(value)) return value;
      if (!isObject(value)) throw new Misfit(path, "must be a map");
      return pairs.every(([key, text]) => child(value, key) === text) ? value : { ...value, ...added };
    },
  };
}

/** Adds labels or annotations. */
export function pairsTransformer(setting: Setting, specs: readonly FieldSpec[], site: Site): Transformer {
  const pairs = new Map(setting.entries());
  if (pairs.size === 0) return (resources) => resources;
  const edit = addingPairs([...pairs].map(([key, { text }]) => [key, text]));
  const writer: Writer = (path, part) => {
    const pair = pairs.get(String(path.at(-1)));
    return { ...(pair ? pair.where(part) : setting.where()), isVerbatim: false };
  };
  const change = { site, setting, writer, purpose: "add labels or annotations" };
  return (resources) =>
    resources.map((resource) => edited(resource, change, (value) => editFields(value, resource.id, specs, edit)));
}

/** One entry of `labels`. */
export function labelsTransformer(entry: Setting, fields: Fields, site: Site): Transformer {
  const more = entry.at("includeSelectors").isTrue
    ? [fields.commonLabels]
    : [entry.at("includeTemplates").isTrue ? fields.templateLabels : [], [OWN_LABELS]];
  const specs = [fields.labels, ...more].reduce<readonly FieldSpec[]>(
    (all, list) => mergeSpecs(all, list, site),
    fieldSpecsOf(entry.at("fields")),
  );
  return pairsTransformer(entry.at("pairs"), specs, site);
}

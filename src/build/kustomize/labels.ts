import { child, isObject, type Json, type JsonObject, type Path } from "../../base/json.ts";
import type { Writer } from "../../model/built.ts";
import { isUnknown } from "../../model/unknown.ts";
import { needsQuotes, withBareKey } from "./bare-keys.ts";
import { edited } from "./changes.ts";
import { mergeSpecs } from "./configurations.ts";
import type { Fields } from "./default-fields.ts";
import { editFields, type FieldSpec, fieldSpec, fieldSpecsOf, Misfit } from "./field-specs.ts";
import type { Resource } from "./resource.ts";
import type { Setting } from "./setting.ts";
import type { Site, Transformer } from "./site.ts";

const OWN_LABELS = fieldSpec({ group: "", version: "", kind: "" }, "metadata/labels", true);

/** Adds labels or annotations. */
export function pairsTransformer(setting: Setting, specs: readonly FieldSpec[], site: Site): Transformer {
  const pairs = new Map(setting.entries());
  if (pairs.size === 0) return (resources) => resources;
  const texts = [...pairs].map(([key, { text }]) => [key, text] as const);
  const added = Object.fromEntries(texts);
  const bareKeys = [...pairs].filter(([key]) => needsQuotes(key));
  const writer: Writer = (path, part) => {
    const pair = pairs.get(String(path.at(-1)));
    return { ...(pair ? pair.where(part) : setting.where()), isVerbatim: false };
  };
  const change = { site, setting, writer, purpose: "add labels or annotations" };
  function addTo(resource: Resource): Resource {
    const maps: { path: Path; before: JsonObject }[] = [];
    const apply = (map: Json, path: Path): Json => {
      if (map === null || isUnknown(map)) return map;
      if (!isObject(map)) throw new Misfit(path, "must be a map");
      maps.push({ path: [...path], before: map });
      return texts.every(([key, text]) => child(map, key) === text) ? map : { ...map, ...added };
    };
    const labelled = edited(resource, change, (value) => editFields(value, resource.id, specs, { blank: {}, apply }));
    const bare = bareKeys.find(([key]) => maps.some(({ before }) => child(before, key) === undefined));
    const result = withBareKey(labelled, bare?.[1].where("key"));
    if (maps.length < 2) return result;
    const ties = texts
      .map(([key]) => maps.filter(({ before }) => child(before, key) === undefined).map(({ path }) => [...path, key]))
      .filter((tie) => tie.length > 1);
    return { ...result, ties: [...result.ties, ...ties] };
  }
  return (resources) => resources.map(addTo);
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

import { once } from "../../base/lazy.ts";
import { quoted } from "../../base/text.ts";
import { builtInFields, FIELD_LISTS, type Fields, type NameReference } from "./default-fields.ts";
import { type FieldSpec, fieldSpecsOf, gvkOf } from "./field-specs.ts";
import { isOfKind } from "./identity.ts";
import type { Loader } from "./loader.ts";
import { compareKinds } from "./order.ts";
import type { Setting } from "./setting.ts";
import { loadSettings } from "./settings-file.ts";
import { shapeFindings } from "./shape-check.ts";
import { shapes } from "./shapes.ts";
import type { Site } from "./site.ts";

const DECODING = { owner: "a file under `configurations`", refusesUnknownKeys: true, coerces: true };

/** Each list in kustomize's order of kinds, which decides what is merged with what. */
export function fieldsOf(
  listOf: (name: (typeof FIELD_LISTS)[number]) => readonly FieldSpec[],
  nameReference: readonly NameReference[],
): Fields {
  const lists = FIELD_LISTS.map((name) => [name, listOf(name).toSorted(compareKinds)]);
  return { ...Object.fromEntries(lists), nameReference: nameReference.toSorted(compareKinds) } as Fields;
}

export const defaultFields = once(() => {
  const fields = builtInFields();
  return fieldsOf((name) => fields[name], fields.nameReference);
});

/** A new spec is dropped when one with its path is there for any of its kinds, even if it has other kinds too. */
export function mergeSpecs(own: readonly FieldSpec[], more: readonly FieldSpec[], site: Site): readonly FieldSpec[] {
  if (own === more || more.length === 0) return own;
  const merged = [...own];
  for (const spec of more) {
    const twin = merged.find((other) => other.path === spec.path && isOfKind(other, spec));
    if (!twin) merged.push(spec);
    else if (twin.creates !== spec.creates) reportConflict(spec, twin, site);
  }
  return merged;
}

function reportConflict(spec: FieldSpec, twin: FieldSpec, site: Site): void {
  const [written, other] = spec.setting ? [spec, twin] : [twin, spec];
  if (!written.setting) return;
  const whose = other.setting ? "another" : "one of kustomize's own";
  site.fail({
    at: written.setting.where(),
    message: `the field spec for ${quoted(spec.path)} conflicts with ${whose}, which has \`create: ${other.creates}\``,
    related: other.setting && [{ at: other.setting.where(), label: "the other field spec" }],
  });
}

/** Even a merge into nothing drops specs: one for all kinds goes when one for a single kind has its path. */
export function mergeFields(own: Fields | undefined, more: Fields, site: Site): Fields {
  if (more === defaultFields() && (own ?? more) === more) return more;
  const references = [...(own?.nameReference ?? [])];
  for (const reference of more.nameReference) {
    const isSame = (other: NameReference): boolean => compareKinds(other, reference) === 0;
    const index = references.findIndex(isSame);
    const known = references[index];
    if (known) references[index] = { ...known, referrers: mergeSpecs(known.referrers, reference.referrers, site) };
    else references.push(reference);
  }
  return fieldsOf((name) => mergeSpecs(own?.[name] ?? [], more[name], site), references);
}

/** kustomize's own fields, with those of a kustomization's `configurations`. */
export function configuredFields(paths: Setting, loader: Loader): Fields {
  let custom: Fields | undefined;
  for (const path of paths.items()) {
    const root = loadSettings(path, loader);
    if (!root) continue;
    loader.log.add(shapeFindings(root, shapes().configuration, DECODING));
    const references = root
      .at("nameReference")
      .items()
      .map((item) => ({ ...gvkOf(item), referrers: fieldSpecsOf(item.at("fieldSpecs")) }));
    const fields = fieldsOf((name) => fieldSpecsOf(root.at(name)), references);
    custom = mergeFields(custom, fields, loader);
  }
  return custom ? mergeFields(defaultFields(), custom, loader) : defaultFields();
}

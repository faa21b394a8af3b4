import { edited } from "./changes.ts";
import { type Edit, editFields, type FieldSpec, mustBeScalar } from "./field-specs.ts";
import { type Identity, isOfKind, textOf } from "./identity.ts";
import { originalId, type Resource, remembered } from "./resource.ts";
import type { Setting } from "./setting.ts";
import type { Site, Transformer } from "./site.ts";

function keepsName({ kind, group }: Identity): boolean {
  if (kind === "APIService") return group === "apiregistration.k8s.io";
  return kind === "CustomResourceDefinition" || kind === "Namespace";
}

/** `namePrefix` and `nameSuffix`. */
export function affixTransformer(
  side: "prefixes" | "suffixes",
  setting: Setting,
  specs: readonly FieldSpec[],
  site: Site,
): Transformer {
  const { text } = setting;
  const change = { site, setting, purpose: "add to a name", adds: true };
  const edit: Edit = {
    blank: "",
    apply(value, path) {
      mustBeScalar(value, path);
      return side === "prefixes" ? text + textOf(value) : textOf(value) + text;
    },
  };
  function rename(resource: Resource): Resource {
    const original = originalId(resource);
    if (keepsName(original)) return resource;
    let renamed = resource;
    for (const spec of specs) {
      if (!isOfKind(original, spec)) continue;
      if (spec.path === "metadata/name" && text) renamed = { ...remembered(renamed), [side]: [...renamed[side], text] };
      renamed = edited(renamed, change, (value) => editFields(value, resource.id, [spec], edit));
    }
    return renamed;
  }
  return (resources) => resources.map(rename);
}

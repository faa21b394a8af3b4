import { valueAt } from "../../base/json.ts";
import { nearest } from "../../base/spelling.ts";
import { listed, quoted } from "../../base/text.ts";
import { type Finding, valueFix } from "../../model/finding.ts";
import { edited } from "./changes.ts";
import { nameOf } from "./duplicates.ts";
import { type Edit, editFields, type FieldSpec, mustBeScalar } from "./field-specs.ts";
import { isOfKind } from "./identity.ts";
import { identitiesOf, type Resource } from "./resource.ts";
import type { Setting } from "./setting.ts";
import type { Site, Transformer } from "./site.ts";

/** One entry of `replicas`. */
export function replicasTransformer(entry: Setting, specs: readonly FieldSpec[], site: Site): Transformer {
  const [name, count] = [entry.at("name"), entry.at("count")];
  const change = { site, setting: count.isSet ? count : entry, purpose: "set the number of replicas" };
  const edit: Edit = {
    blank: 0,
    apply(value, path) {
      mustBeScalar(value, path);
      return count.isSet && typeof count.value !== "number" ? value : (count.value ?? 0);
    },
  };
  return (resources) => {
    let hasMatched = false;
    const result = resources.map((resource) => {
      const ids = identitiesOf(resource).filter((id) => id.name === name.text);
      const own = specs.filter((spec) => ids.some((id) => isOfKind(id, spec)));
      hasMatched ||= own.length > 0;
      return edited(resource, change, (value) => editFields(value, resource.id, own, edit));
    });
    if (!hasMatched && !site.lacksObjects) site.fail(noMatch(name, specs, resources));
    return result;
  };
}

function noMatch(name: Setting, specs: readonly FieldSpec[], resources: readonly Resource[]): Finding {
  const at = name.where();
  const kinds = listed([...new Set(specs.map(({ kind }) => kind || "object"))]) || "object";
  const scalable = resources.filter(({ id }) => specs.some((spec) => isOfKind(id, spec)));
  const suggestion = nearest(
    name.text,
    scalable.map(({ id }) => id.name),
  );
  const namesake = resources.find(
    ({ id, built }) => id.name === name.text && valueAt(built.value, ["spec", "template"]),
  );
  return {
    at,
    message: `\`replicas\` names ${quoted(name.text)}, and the build has no ${kinds} of that name`,
    suggestion,
    fix: valueFix(at, suggestion),
    related: namesake && [{ at: nameOf(namesake), label: `this is a ${namesake.id.kind}` }],
  };
}

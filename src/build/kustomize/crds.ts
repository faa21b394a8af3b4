import { child, isObject } from "../../base/json.ts";
import { quoted } from "../../base/text.ts";
import { fieldsOf } from "./configurations.ts";
import type { Fields, NameReference } from "./default-fields.ts";
import { type FieldSpec, fieldSpec } from "./field-specs.ts";
import type { Loader } from "./loader.ts";
import type { Setting } from "./setting.ts";
import { loadSettings } from "./settings-file.ts";

const MARKS = {
  "x-kubernetes-annotation": "commonAnnotations",
  "x-kubernetes-label-selector": "commonLabels",
  "x-kubernetes-identity": "namePrefix",
};
/** Types that refer to each other many times over would otherwise have no end of paths. */
const MOST_PROPERTIES = 100_000;

/** The fields that the OpenAPI definitions in a file under `crds` mark for kustomize. */
export function markedFields(path: Setting, loader: Loader): Fields | undefined {
  const root = loadSettings(path, loader);
  if (!root) return undefined;
  const types = new Map(root.entries());
  if (
    (root.isSet && !isObject(root.value)) ||
    [...types.values()].some((type) => type.isSet && !isObject(type.value))
  ) {
    const message = `${quoted(path.text)} must hold OpenAPI definitions by their type names`;
    const isManifest = child(root.value, "kind") !== undefined;
    loader.fail({ at: path.where(), message, help: isManifest ? "list a manifest under `resources`" : undefined });
    return undefined;
  }
  const propertiesOf = (type: string): [string, Setting][] =>
    types.get(type)?.at("schema").at("properties").entries() ?? [];
  const lists = new Map<string, FieldSpec[]>(Object.values(MARKS).map((list) => [list, []]));
  const references: NameReference[] = [];
  let budget = MOST_PROPERTIES;

  function visit(kind: string, within: readonly string[], above: string): void {
    for (const [name, property] of budget > 0 ? propertiesOf(within.at(-1) ?? "") : []) {
      budget--;
      const spec = (steps: string): FieldSpec => fieldSpec({ group: "", version: "", kind }, steps, false, property);
      const mark = (key: string): string | undefined => {
        const { value } = property.at(key);
        return typeof value === "string" ? value : undefined;
      };
      for (const [key, list] of Object.entries(MARKS)) {
        if (mark(key) !== undefined) lists.get(list)?.push(spec(above + name));
      }
      const [version, target, nameKey = "name"] = ["api-version", "kind", "name-key"].map((key) =>
        mark(`x-kubernetes-object-ref-${key}`),
      );
      if (version !== undefined && target !== undefined) {
        references.push({ group: "", version, kind: target, referrers: [spec(`${above}${name}/${nameKey}`)] });
      }
      const type = mark("$ref");
      if (type && !within.includes(type)) visit(kind, [...within, type], `${above}${name}/`);
    }
  }

  for (const type of types.keys()) {
    const properties = new Map(propertiesOf(type));
    const isKind = ["apiVersion", "kind", "metadata"].every((name) => properties.has(name));
    if (isKind) visit(type.slice(type.lastIndexOf(".") + 1), [type], "");
  }
  return fieldsOf((name) => lists.get(name) ?? [], references);
}

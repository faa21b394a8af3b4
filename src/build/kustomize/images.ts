import { isList, isObject, type Json, type JsonObject, type Path } from "../../base/json.ts";
import { withItems, withKey } from "../../base/json-edit.ts";
import { compileRegex, type Regex } from "../../base/regex.ts";
import { quoted } from "../../base/text.ts";
import { isUnknown } from "../../model/unknown.ts";
import { edited } from "./changes.ts";
import { type Edit, editFields, type FieldSpec, Misfit, mustBeScalar } from "./field-specs.ts";
import { textOf } from "./identity.ts";
import type { Setting } from "./setting.ts";
import type { Site, Transformer } from "./site.ts";

/** The name is a regular expression. One with no sign but `.` is safe to hand to JavaScript's engine. */
function patternFor(name: string): Regex | { error: string } {
  const source = String.raw`^${name}(:[\w.{}-]*)?(@sha256:[\w.{}-]*)?$`;
  return /^[\w./:@-]*$/.test(name) ? new RegExp(source) : compileRegex(source);
}

/** A colon before the first slash belongs to the registry's port. */
function partsOf(image: string): { name: string; tag: string; digest: string } {
  const [, name = "", tag = "", digest = ""] = /^((?:[^/]+\/)?[^:@]*)(?::([^@]*))?(?:@(.*))?$/s.exec(image) ?? [];
  return { name, tag, digest };
}

function rewritten(image: string, entry: Setting): string {
  const [newName, newTag, newDigest, suffix] = ["newName", "newTag", "digest", "tagSuffix"].map(
    (key) => entry.at(key).text,
  );
  const old = partsOf(image);
  const isReplaced = newTag || newDigest;
  const tag = isReplaced ? newTag : old.tag + suffix;
  const digest = isReplaced || suffix ? newDigest : old.digest;
  return `${newName || old.name}${tag ? `:${tag}` : ""}${digest ? `@${digest}` : ""}`;
}

/** Every list named `containers` or `initContainers` counts, in any kind and at any depth. */
function inContainers(object: JsonObject, edit: Edit): JsonObject {
  const path: (string | number)[] = [];
  const inContainer = (container: Json, index: number): Json => {
    if (container === null || isUnknown(container)) return container;
    if (!isObject(container)) throw new Misfit([...path, index], "must be a map");
    const { image } = container;
    return image === undefined ? container : withKey(container, "image", edit.apply(image, [...path, index, "image"]));
  };
  const below = (value: Json, step: string | number): Json => {
    if (typeof value !== "object" || value === null) return value;
    path.push(step);
    let result = isList(value) ? withItems(value, below) : inMap(value);
    if (isList(result) && (step === "containers" || step === "initContainers")) result = withItems(result, inContainer);
    path.pop();
    return result;
  };
  function inMap(map: JsonObject): JsonObject {
    let result = map;
    for (const key in map) {
      const value = map[key] ?? null;
      const next = below(value, key);
      if (next !== value) result = withKey(result, key, next);
    }
    return result;
  }
  return inMap(object);
}

/** One entry of `images`. A pod's images are reached twice, so they get a `tagSuffix` twice, as in kustomize. */
export function imageTransformer(entry: Setting, specs: readonly FieldSpec[], site: Site): Transformer {
  const name = entry.at("name");
  const pattern = patternFor(name.text);
  let hasFailed = false;
  const edit: Edit = {
    apply(value: Json, path: Path) {
      mustBeScalar(value, path);
      if ("test" in pattern) return pattern.test(textOf(value)) ? rewritten(textOf(value), entry) : value;
      const message = `kustomize reads an image's \`name\` as a regular expression, and ${quoted(name.text)} is not one`;
      if (!hasFailed) site.fail({ at: name.where(), message });
      hasFailed = true;
      return value;
    },
  };
  const [only, second] = ["newName", "newTag", "digest", "tagSuffix"]
    .map((key) => entry.at(key))
    .filter(({ text }) => text);
  const change = { site, setting: only && !second ? only : entry, purpose: "set images" };
  return (resources) =>
    resources.map((resource) =>
      resource.id.kind === "CustomResourceDefinition"
        ? resource
        : edited(resource, change, (value) => editFields(inContainers(value, edit), resource.id, specs, edit)),
    );
}

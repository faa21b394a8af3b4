import type { Json, Path } from "../../base/json.ts";
import { isEmpty } from "../../base/json.ts";
import { nearest } from "../../base/spelling.ts";
import { quoted } from "../../base/text.ts";
import { type Gap, wholeGap } from "../../model/built.ts";
import { type Finding, valueFix } from "../../model/finding.ts";
import { describeObject } from "../../model/object.ts";
import { nameOf } from "./duplicates.ts";
import { lookUp, stepsOf } from "./field-paths.ts";
import { gvkOf } from "./field-specs.ts";
import { describe, isOfKind, textOf } from "./identity.ts";
import { identitiesOf, type Resource } from "./resource.ts";
import { writtenScalar } from "./resources-scalars.ts";
import type { Setting } from "./setting.ts";
import type { Site } from "./site.ts";

export interface Source {
  readonly value: Json;
  /** As it is written, such as `1.10`. Empty for a map or a list. */
  readonly text: string;
  /** What the objects that get it are left with. */
  readonly gap?: Gap;
}

export const UNKNOWN_SOURCE: Gap = { path: [], reason: "remote", message: "it gets a value that is not known" };
const SECRET_SOURCE: Gap = {
  path: [],
  reason: "variable",
  message: "it gets a Secret's value, which no finding may show",
};

/** For a field that is copied from one object into others. */
export function gapOfCopy({ built, id }: Resource, [top]: Path): Gap | undefined {
  if (id.kind === "Secret" && (top === "data" || top === "stringData")) return SECRET_SOURCE;
  return wholeGap(built) && UNKNOWN_SOURCE;
}

/** What a replacement copies. Nothing when that is out of view, or fails the build. */
export function sourceOf(replacement: Setting, resources: readonly Resource[], site: Site): Source | undefined {
  const [source, literal] = [replacement.at("source"), replacement.at("sourceValue")];
  if (literal.isSet) {
    if (source.isSet)
      site.fail({ at: literal.where("key"), message: "a replacement has a `source` or a `sourceValue`, not both" });
    return { value: literal.text, text: literal.text };
  }
  const resource = selected(source, resources, site);
  if (!resource) return undefined;

  const fail = (at: Setting, message: string): undefined => {
    if (!wholeGap(resource.built))
      site.fail({ at: at.where(), message, related: [{ at: nameOf(resource), label: "the source" }] });
    return undefined;
  };
  const path = source.at("fieldPath");
  const field = quoted(path.text || "metadata.name");
  const { value = null, path: place = [] } = lookUp(resource.built.value, stepsOf(path.text || "metadata.name")) ?? {};
  if (isEmpty(value)) {
    // Whoever takes a Component in may have given its objects a namespace.
    if (site.lacksObjects && path.text === "metadata.namespace") return undefined;
    return fail(path, `${describe(resource.id)} has no ${field} for the replacement to copy`);
  }
  const [delimiter, index] = [source.at("options").at("delimiter"), source.at("options").at("index")];
  const mayBeRespelled = typeof value !== "object" && (typeof value !== "string" || /^\d{4}-/.test(value));
  const text = mayBeRespelled ? writtenScalar(site.tree, resource.built, place).text : textOf(value);
  const gap = gapOfCopy(resource, place);
  if (!delimiter.text) return { value, text, gap };
  if (typeof value === "object") return fail(delimiter, `${field} is no single value that a \`delimiter\` could split`);
  const part = text.split(delimiter.text)[Number(index.text)];
  return part === undefined ? fail(index, `${field} has no part ${index.text}`) : { value: part, text: part, gap };
}

/** Unlike a target, a source is named exactly, and must be one object. */
function selected(source: Setting, resources: readonly Resource[], site: Site): Resource | undefined {
  const [gvk, name, namespace] = [gvkOf(source), source.at("name").text, source.at("namespace").text];
  const matches = resources.filter((resource) =>
    identitiesOf(resource).some(
      (id) =>
        (!name || id.name === name) && (!namespace || (id.namespace || "default") === namespace) && isOfKind(id, gvk),
    ),
  );
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) {
    const related = matches
      .slice(0, 3)
      .map((match) => ({ at: nameOf(match), label: `it selects ${describe(match.id)}` }));
    site.fail({
      at: source.where(),
      message: "the source of a replacement must select one object, not several",
      related,
    });
  } else if (!site.lacksObjects) site.fail(notFound(source, "the replacement's source", resources));
  return undefined;
}

/** For a setting that names an object by its `kind`, `name` and `namespace`. */
export function notFound(setting: Setting, subject: string, resources: readonly Resource[]): Finding {
  const [kind, name] = [setting.at("kind").text, setting.at("name")];
  const at = name.isSet ? name.where() : setting.where();
  const names = resources
    .filter(({ id }) => !kind || id.kind === kind)
    .flatMap(identitiesOf)
    .map((id) => id.name);
  const suggestion = names.includes(name.text) ? undefined : nearest(name.text, names);
  const wanted = describeObject({
    kind: kind || "the object",
    name: name.text,
    namespace: setting.at("namespace").text,
  });
  return {
    at,
    message: `${subject}, ${wanted}, is not in the build`,
    help: names.includes(name.text)
      ? "an object of that name is there: compare its API version and namespace"
      : undefined,
    suggestion,
    fix: valueFix(at, suggestion),
  };
}

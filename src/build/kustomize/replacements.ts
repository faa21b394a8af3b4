import { formatPath, isList, isObject } from "../../base/json.ts";
import { quoted } from "../../base/text.ts";
import { wholeGap } from "../../model/built.ts";

import { nameOf } from "./duplicates.ts";
import { editPath, stepsOf } from "./field-paths.ts";
import { Misfit } from "./field-specs.ts";
import { describe } from "./identity.ts";
import type { Loader } from "./loader.ts";
import { type Source, sourceOf, UNKNOWN_SOURCE } from "./replacement-source.ts";
import { selectorOf } from "./replacement-targets.ts";
import { copying } from "./replacement-values.ts";
import { changed, obscured, type Resource } from "./resource.ts";
import { writtenScalar } from "./resources-scalars.ts";
import type { Setting } from "./setting.ts";
import { loadSettings } from "./settings-file.ts";
import { shapeFindings } from "./shape-check.ts";
import { shapes } from "./shapes.ts";
import type { Site, Transformer } from "./site.ts";

const DECODING = { owner: "a replacement", refusesUnknownKeys: false, coerces: true };

export function replacementsTransformer(list: Setting, loader: Loader): Transformer {
  const replacements = list.items().flatMap((entry) => (entry.at("path").text ? inFile(entry, loader) : [entry]));
  return (resources) => replacements.reduce((all, replacement) => replace(all, replacement, loader), resources);
}

function inFile(entry: Setting, loader: Loader): Setting[] {
  const path = entry.at("path");
  if (entry.at("source").isSet || entry.at("targets").items().length > 0) {
    loader.fail({
      at: path.where("key"),
      message: "a replacement has a `path`, or a `source` and `targets`, not both",
    });
  }
  const root = loadSettings(path, loader);
  if (!root) return [];
  if (typeof root.value !== "object" || !root.isSet) {
    loader.fail({ at: path.where(), message: `${quoted(path.text)} must hold a replacement, or a list of them` });
    return [];
  }
  const { replacement } = shapes();
  loader.noteFaults(shapeFindings(root, isList(root.value) ? [replacement] : replacement, DECODING));
  return isList(root.value) ? root.items() : [root];
}

function replace(resources: readonly Resource[], replacement: Setting, site: Site): readonly Resource[] {
  const targets = replacement.at("targets");
  // A kustomization's own settings are written out for the transformer, and an empty list is lost on the way.
  const isOwn = replacement.path[0] === "replacements" && replacement.object.value.apiVersion !== "builtin";
  const hasTargets = isOwn ? targets.items().length > 0 : targets.isSet;
  if (!hasTargets || !(replacement.at("source").isSet || replacement.at("sourceValue").isSet)) {
    site.fail({ at: replacement.where(), message: "a replacement must have a `source` and `targets`" });
    return resources;
  }
  const source = sourceOf(replacement, resources, site);
  return targets.items().reduce((all, target) => {
    const selects = selectorOf(target, site);
    const paths = target.at("fieldPaths").items();
    return all.map((resource) => {
      if (!selects(resource)) return resource;
      if (!source) return obscured(resource, UNKNOWN_SOURCE);
      const copied = (paths.length > 0 ? paths : [undefined]).reduce(
        (one, path) => copy(source, one, target, path, site),
        resource,
      );
      return source.gap ? obscured(copied, source.gap) : copied;
    });
  }, resources);
}

function copy(source: Source, resource: Resource, target: Setting, path: Setting | undefined, site: Site): Resource {
  const options = target.at("options");

  const fieldPath = path?.text ?? "metadata.name";
  const setting = path ?? target;
  const edit = copying(source, options, (at) => writtenScalar(site.tree, resource.built, at).text);
  let problem = `${describe(resource.id)} has no field ${quoted(fieldPath)} for the replacement to set`;
  let help = edit.creates ? undefined : "correct the path, narrow `select`, or add `options: {create: true}`";
  try {
    const value = editPath(resource.built.value, stepsOf(fieldPath), edit);
    if (isObject(value)) return changed(resource, value, setting.writer);
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    const field = quoted(formatPath(error.path));
    problem = `the replacement cannot set ${quoted(fieldPath)}: ${field} of ${describe(resource.id)} ${error.message}`;
    help = undefined;
  }
  if (!wholeGap(resource.built)) {
    site.fail({
      at: setting.where(),
      message: problem,
      help,
      related: [{ at: nameOf(resource), label: "the target" }],
    });
  }
  return resource;
}

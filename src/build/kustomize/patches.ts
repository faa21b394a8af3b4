import { stringAt } from "../../base/json.ts";
import { withGaps } from "../../model/built.ts";
import { reported } from "../../model/finding.ts";
import { OPERATIONS } from "../../patch/json-patch.ts";
import { identify } from "./identity.ts";
import { noteNamedPatch } from "./overwrites.ts";
import { inlinePatches, type Patches, patchesInFile } from "./patch-files.ts";
import { applyJsonPatch, type JsonPatch, unknownOperation } from "./patch-json.ts";
import { copiedPatch, type MergePatch, mergeInto } from "./patch-merge.ts";
import { namedTarget, selectTargets } from "./patch-targets.ts";
import { type Resource, remembered } from "./resource.ts";
import type { Setting } from "./setting.ts";
import type { Site, Transformer } from "./site.ts";

const UNCHANGED: Transformer = (resources) => resources;

/** An entry of `patches`, or a PatchTransformer. */
export function patchTransformer(settings: Setting, site: Site): Transformer {
  const [inline, target, options] = [settings.at("patch"), settings.at("target"), settings.at("options")];
  const patches = load(settings, inline, inline.text.trim(), site);
  if (patches?.json) {
    if (target.isSet) return jsonTransformer(patches.json, target, remembered, site);
    site.fail({ at: settings.where(), message: "a JSON patch needs a `target`" });
  }
  const allowsNameChange = options.at("allowNameChange").isTrue;
  const allowsKindChange = options.at("allowKindChange").isTrue;
  const merges = (patches?.merges ?? []).map((patch) => ({ ...patch, allowsNameChange, allowsKindChange }));
  const [first, second] = merges;
  if (!target.isSet || !first) return namedTransformer(merges, site);
  if (second) {
    const help = "remove `target`, or give each patch an entry of its own";
    site.fail({ at: target.where("key"), message: "a `target` takes one merge patch, and this has several", help });
    return UNCHANGED;
  }
  const patch = copiedPatch(first, site);
  return (resources) => {
    const selected = selectTargets(target, resources, site);
    // Beside a `target`, a patch's own kind counts for nothing.
    if (selected.length === 0 && target.at("kind").text === patch.value.kind) checkAlone(first, site);
    return replaced(resources, selected, (resource) => mergeInto(resource, patch, site));
  };
}

/** An entry of `patchesJson6902`, or a PatchJson6902Transformer. */
export function patchJson6902(settings: Setting, site: Site): Transformer {
  const target = settings.at("target");
  const inline = settings.at(settings.at("jsonOp").isSet ? "jsonOp" : "patch");
  const patches = load(settings, inline, inline.text, site);
  if (target.at("name").text === "") {
    const help = "name the object, or move the entry to `patches`";
    site.fail({ at: target.where("key"), message: "this patch needs a `target` with a `name`", help });
  }
  if (patches?.json && target.isSet) return jsonTransformer(patches.json, target, (resource) => resource, site);
  if (patches?.isComplete && !patches.json) {
    const message =
      patches.merges.length > 0 ? "this is a merge patch, not a list of operations" : "the patch is empty";
    site.fail({ at: (inline.isSet ? inline : settings.at("path")).where(), message });
  }
  return UNCHANGED;
}

/** The list `patchesStrategicMerge`, or the `paths` and `patches` of a PatchStrategicMergeTransformer. */
export function patchStrategicMerge(paths: Setting, site: Site, inline?: Setting): Transformer {
  const entries = [...paths.items(), ...(inline?.text ? [inline] : [])];
  let isComplete = true;
  const merges = entries.flatMap((entry) => {
    const isText = entry === inline || /^\s*(?:[{#]|$)|\n\s*\S/.test(entry.text);
    const patches = isText ? inlinePatches(entry) : patchesInFile(entry, site);
    for (const finding of patches?.findings ?? []) site.report(finding);
    if (patches?.json) {
      const help = "move it to `patches`, with a `target`";
      site.fail({ at: entry.where(), message: "this is a JSON patch, not a merge patch", help });
    }
    isComplete &&= patches?.isComplete === true && !patches.json;
    return patches?.merges ?? [];
  });
  if (merges.length === 0 && isComplete && (entries.length > 0 || inline)) {
    site.fail({ at: paths.where("key"), message: "there is no patch here: kustomize needs at least one" });
  }
  const copies = merges.map((patch) => copiedPatch(patch, site));
  return namedTransformer(copies, site);
}

/** The patches of an entry that has a `path` or the text itself. */
function load(settings: Setting, inline: Setting, text: string, site: Site): Patches | undefined {
  const path = settings.at("path");
  if ((text === "") === (path.text === "")) {
    const message = text ? "a patch takes `path` or `patch`, and not both" : "a patch needs `path` or `patch`";
    site.fail({ at: text ? path.where("key") : settings.where(), message });
    if (!text) return undefined;
  }
  const patches = text ? inlinePatches(inline, text) : patchesInFile(path, site);
  for (const finding of patches?.findings ?? []) site.report(finding);
  return patches;
}

/** Applies merge patches that each name their object. */
function namedTransformer(patches: readonly MergePatch[], site: Site): Transformer {
  return (resources) =>
    patches.reduce((list, patch) => {
      const target = identify(patch.value).name ? namedTarget(patch, list, site) : undefined;
      if (!target) checkAlone(patch, site);
      return replaced(list, target ? [target] : [], (resource) => {
        const result = mergeInto(resource, patch, site);
        if (result) noteNamedPatch(result.built, () => patch.writer(["metadata", "name"]), site);
        return result;
      });
    }, resources);
}

function jsonTransformer(patch: JsonPatch, target: Setting, prepare: (resource: Resource) => Resource, site: Site) {
  return (resources: readonly Resource[]) => {
    const selected = selectTargets(target, resources, site);
    for (const [index, operation] of selected.length === 0 && site.lacksObjects ? patch.operations.entries() : []) {
      if (OPERATIONS.includes(stringAt(operation, "op") ?? "")) continue;
      const effect = "kustomize fails if the target matches an object";
      const finding = { at: patch.where([index, "op"]), ...unknownOperation(operation), effect };
      site.report(reported("patch-ignored", "dropped", { ...finding, severity: "warning" }));
    }
    return replaced(resources, selected, (resource) => applyJsonPatch(prepare(resource), patch, site));
  };
}

function checkAlone({ built }: MergePatch, site: Site): void {
  if (typeof built.value.apiVersion !== "string") return;
  site.notePatch(withGaps(built, [{ path: [], reason: "patch", message: "its object is out of view" }]));
}

function replaced(
  resources: readonly Resource[],
  targets: readonly Resource[],
  change: (resource: Resource) => Resource | undefined,
): readonly Resource[] {
  if (targets.length === 0) return resources;
  const chosen = new Set(targets);
  return resources.flatMap((resource) => (chosen.has(resource) ? (change(resource) ?? []) : resource));
}

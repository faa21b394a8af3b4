import { affixTransformer } from "./affixes.ts";
import type { Fields } from "./default-fields.ts";
import { imageTransformer } from "./images.ts";
import { labelsTransformer, pairsTransformer } from "./labels.ts";
import type { Loader } from "./loader.ts";
import { namespaceTransformer } from "./namespace.ts";
import { patchJson6902, patchStrategicMerge, patchTransformer } from "./patches.ts";
import { replacementsTransformer } from "./replacements.ts";
import { replicasTransformer } from "./replicas.ts";
import { Setting } from "./setting.ts";
import type { Transformer } from "./site.ts";

/** A transformer that is yet to read its settings. */
export interface Step {
  /** kustomize's name for it. */
  readonly kind: string;
  readonly setting: Setting;
  configure(): Transformer;
}

/** kustomize 4 took a bare path. That now fails the build, and the patch is still applied to find its other faults. */
function asPatchEntry(entry: Setting): Setting {
  return typeof entry.value === "string" ? new Setting(entry.object, entry.path, { path: entry.value }) : entry;
}

/** What a kustomization's own settings do, in kustomize's order. */
export function ownSteps(root: Setting, fields: Fields, loader: Loader): Step[] {
  const steps: Step[] = [];
  const add = (kind: string, settings: Setting[], configure: (setting: Setting) => Transformer): void => {
    for (const setting of settings)
      steps.push({ kind: `${kind}Transformer`, setting, configure: () => configure(setting) });
  };
  const each = (key: string): Setting[] => root.at(key).items();
  const whole = (key: string): Setting[] =>
    [root.at(key)].filter(({ value }) => value !== null && Object.keys(value).length > 0);
  const labels = each("labels");

  add("PatchStrategicMerge", whole("patchesStrategicMerge"), (paths) => patchStrategicMerge(paths, loader));
  add("Patch", each("patches"), (entry) => patchTransformer(asPatchEntry(entry), loader));
  add("Namespace", whole("namespace"), (name) => namespaceTransformer(name, fields.namespace, loader));
  add("Prefix", whole("namePrefix"), (text) => affixTransformer("prefixes", text, fields.namePrefix, loader));
  add("Suffix", whole("nameSuffix"), (text) => affixTransformer("suffixes", text, fields.nameSuffix, loader));
  add("Label", labels, (entry) => labelsTransformer(entry, fields, loader));
  add("Label", labels.length > 0 ? [root.at("commonLabels")] : whole("commonLabels"), (pairs) =>
    pairsTransformer(pairs, fields.commonLabels, loader),
  );
  add("Annotations", whole("commonAnnotations"), (pairs) => pairsTransformer(pairs, fields.commonAnnotations, loader));
  add("PatchJson6902", each("patchesJson6902"), (entry) => patchJson6902(entry, loader));
  add("ReplicaCount", each("replicas"), (entry) => replicasTransformer(entry, fields.replicas, loader));
  add("ImageTag", [...each("images"), ...each("imageTags")], (entry) => imageTransformer(entry, fields.images, loader));
  add("Replacement", whole("replacements"), (list) => replacementsTransformer(list, loader));
  return steps;
}

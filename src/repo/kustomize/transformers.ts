import { child, isObject, type Json, type JsonObject, listAt, stringAt } from "../../base/json.ts";
import type { Change } from "../context.ts";
import { withUnknowns } from "../unknowns.ts";
import { fieldSpecChanges, type Listing, type Loader, patchChanges, replacementChanges } from "./patches.ts";
import { objectsAt, stringsAt } from "./references.ts";

export const OPAQUE: Change = { op: "opaque" };

/** What a kustomization's own settings do to its objects, in the order in which kustomize does it. */
export function transformerChanges(written: JsonObject, load: Loader, listed?: Listing): Change[] {
  const settings = withUnknowns(written);
  const patches = (key: string): Change[] =>
    listAt(written, key).flatMap((entry, index) =>
      patchChanges(entry, load, listed && { ...listed, at: [...listed.at, key, index] }),
    );
  const namespace = stringAt(settings, "namespace");
  const [prefix, suffix] = [stringAt(settings, "namePrefix") ?? "", stringAt(settings, "nameSuffix") ?? ""];
  const images = listAt(settings, "images");
  const { commonAnnotations } = settings;
  const renaming: (Change | false)[] = [
    !!namespace && { op: "namespace", namespace },
    !!(prefix || suffix) && {
      op: "affix",
      prefix,
      suffix,
      source: listed?.at.length === 0 ? { file: listed.file, ordinal: 0 } : undefined,
    },
    ...labelChanges(settings),
    isObject(commonAnnotations) && { op: "annotations", pairs: commonAnnotations, reach: "templates" },
  ];
  return [
    ...patches("patchesStrategicMerge"),
    ...patches("patches"),
    ...renaming.filter((change) => change !== false),
    ...stringsAt(written, "configurations").flatMap(load).flatMap(configurationChanges),
    ...patches("patchesJson6902"),
    ...objectsAt(settings, "replicas").map(replicaChange),
    ...(images.length > 0 ? [{ op: "images", images } as const] : []),
    ...replacementChanges(objectsAt(written, "replacements"), load),
    ...stringsAt(written, "transformers").flatMap((given) => pluginChanges(given, load)),
  ];
}

function labelChanges(settings: JsonObject): Change[] {
  const common = { pairs: settings.commonLabels ?? null, includeSelectors: true };
  return [...objectsAt(settings, "labels"), common].flatMap((entry: JsonObject): Change[] => {
    if (!isObject(entry.pairs)) return [];
    const reach = entry.includeSelectors ? "selectors" : entry.includeTemplates ? "templates" : "metadata";
    return [{ op: "labels", pairs: entry.pairs, reach }, ...fieldSpecChanges(objectsAt(entry, "fields"))];
  });
}

function replicaChange(replica: Json | undefined): Change {
  const target = { kind: "Deployment|ReplicaSet|ReplicationController|StatefulSet", name: stringAt(replica, "name") };
  return { op: "merge", target, patch: { spec: { replicas: child(replica, "count") ?? 0 } } };
}

/** A configuration teaches the built-in transformers more fields, mostly those of custom resources. */
function configurationChanges(configuration: Json): Change[] {
  const keys = ["namespace", "commonLabels", "templateLabels", "commonAnnotations", "namePrefix", "nameSuffix"];
  return fieldSpecChanges(keys.flatMap((key) => objectsAt(configuration, key)));
}

function pluginChanges(given: string, load: Loader): Change[] {
  const direct = load(given);
  const inFolder = (): Json[] =>
    stringsAt(load(`${given}/kustomization.yaml`)[0], "resources").flatMap((file) => load(`${given}/${file}`));
  const plugins = direct.length > 0 ? direct : inFolder();
  if (plugins.length === 0) return [OPAQUE];
  return plugins.flatMap((plugin) =>
    isObject(plugin) && plugin.apiVersion === "builtin" ? builtinChanges(plugin, load) : OPAQUE,
  );
}

function builtinChanges(plugin: JsonObject, load: Loader): Change[] {
  switch (plugin.kind) {
    case "PatchTransformer":
      return patchChanges(plugin, load);
    case "PatchJson6902Transformer":
      return patchChanges({ ...plugin, patch: plugin.jsonOp ?? null }, load);
    case "PatchStrategicMergeTransformer":
      return [...listAt(plugin, "paths"), plugin.patches ?? null].flatMap((entry) => patchChanges(entry, load));
    case "ReplacementTransformer":
      return replacementChanges(objectsAt(plugin, "replacements"), load);
    case "NamespaceTransformer": {
      const namespace = stringAt(withUnknowns(plugin), "metadata", "namespace");
      if (!namespace) return [];
      const subjects = [{ kind: "(?:Cluster)?RoleBinding", path: "subjects/*/namespace", create: true }];
      const bindings = plugin.setRoleBindingSubjects === "allServiceAccounts" ? fieldSpecChanges(subjects) : [];
      return [{ op: plugin.unsetOnly ? "default-namespace" : "namespace", namespace }, ...bindings];
    }
    case "ImageTagTransformer":
      return [{ op: "images", images: [plugin.imageTag ?? null] }];
    case "ReplicaCountTransformer":
      return [replicaChange(plugin.replica)];
    default:
      return plugin.fieldSpecs ? fieldSpecChanges(objectsAt(plugin, "fieldSpecs")) : [OPAQUE];
  }
}

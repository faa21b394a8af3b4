import { type Shape, type Struct, shapes } from "../../build/kustomize/shapes.ts";
import { dotted } from "../cursor.ts";
import { type Guide, listOf } from "./guide.ts";

/** By path, or else by key. */
const DESCRIPTIONS = new Map(
  Object.entries({
    resources: "The files, folders with a kustomization, and URLs whose objects are built.",
    components: "Folders with a Component. Each adds to, and may change, what has been gathered so far.",
    bases: "Deprecated: list them under `resources`.",
    namespace: "The namespace of every namespaced object.",
    namePrefix: "Goes before the name of each object, and of the references to it that kustomize knows.",
    nameSuffix: "Goes after the name of each object, and of the references to it that kustomize knows.",
    labels: "Labels to add.",
    commonLabels: "Deprecated: use `labels`. These also go into selectors, which cannot change later.",
    commonAnnotations: "Annotations for every object and pod template.",
    includeSelectors: "Also add the labels to selectors and pod templates. A workload's selector cannot change later.",
    includeTemplates: "Also add the labels to pod templates.",
    patches: "Strategic merge patches and JSON patches, applied in order.",
    "patches.*.path": "The file that holds the patch.",
    patch: "The patch itself, as text.",
    target: "The objects to patch. A JSON patch needs one. Names and kinds are regular expressions.",
    patchesStrategicMerge: "Deprecated: use `patches`.",
    patchesJson6902: "Deprecated: use `patches`, with a `target`.",
    images: "Changes the name, the tag or the digest of container images.",
    "images.*.name": "The image to change, as the containers name it, without its tag.",
    replicas: "Sets the replicas of workloads, by their names.",
    replacements: "Copies a field of one object into fields of others.",
    vars: "Deprecated: use `replacements`.",
    configMapGenerator: "ConfigMaps to make. Each name gains a hash of the content, so pods restart when it changes.",
    secretGenerator: "Secrets to make. Each name gains a hash of the content, so pods restart when it changes.",
    generatorOptions: "Settings for every generated ConfigMap and Secret.",
    behavior: "What to do with the object of this name that a base has.",
    literals: "Entries, each as `KEY=value`.",
    files: "Files that each become one entry, as `path` or `key=path`.",
    envs: "Files of `KEY=value` lines.",
    disableNameSuffixHash: "Keep the name as it is written.",
    helmCharts: "Charts to render. kustomize needs `--enable-helm` for them.",
    valuesInline: "Values for the chart.",
    configurations: "Files that tell the transformers about more fields, such as a custom resource's references.",
    generators: "Settings of plugins that make objects.",
    transformers: "Settings of plugins that change objects.",
    sortOptions: "The order of the output.",
  }),
);

const CHOICES = new Map(
  Object.entries({
    apiVersion: ["kustomize.config.k8s.io/v1beta1", "kustomize.config.k8s.io/v1alpha1"],
    kind: ["Kustomization", "Component"],
    "configMapGenerator.*.behavior": ["create", "merge", "replace"],
    "secretGenerator.*.behavior": ["create", "merge", "replace"],
    "sortOptions.order": ["legacy", "fifo"],
    "helmCharts.*.valuesMerge": ["override", "merge", "replace"],
    "buildMetadata.*": ["managedByLabel", "originAnnotations", "transformerAnnotations"],
  }),
);

const REQUIRED =
  /^(?:apiVersion|kind|resources|(?:images|replicas|helmCharts|\w+Generator)\.\*\.name|labels\.\*\.pairs)$/;

export function kustomizationGuide(): Guide {
  return shapeGuide(shapes().kustomization, []);
}

function shapeGuide(shape: Shape, path: readonly (string | number)[]): Guide {
  const place = dotted(path);
  const isOwnKey = path.length === 1 || !/^(?:namespace|labels)$/.test(String(path.at(-1)));
  const notes = {
    description: DESCRIPTIONS.get(place) ?? (isOwnKey ? DESCRIPTIONS.get(String(path.at(-1))) : undefined),
    choices: CHOICES.get(place),
    isRequired: REQUIRED.test(place),
  };
  if (Array.isArray(shape)) return { ...listOf(shapeGuide(shape[0], [...path, 0])), ...notes };
  const fields = typeof shape === "string" ? {} : (shape as Struct);
  return {
    ...notes,
    schema: { type: typeof shape !== "string" || shape === "strings" || shape === "map" ? "object" : shape },
    keys: () => Object.keys(fields),
    at(step) {
      const field = Object.hasOwn(fields, step) ? fields[step] : undefined;
      return field && shapeGuide(field, [...path, step]);
    },
  };
}

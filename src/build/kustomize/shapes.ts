import { keyInAnyCase } from "../../base/json.ts";
import { once } from "../../base/lazy.ts";

/** A scalar's type, a map of strings, any map, a list of one shape, or a struct. */
export type Shape = "string" | "boolean" | "integer" | "strings" | "map" | readonly [Shape] | Struct;
export interface Struct {
  readonly [key: string]: Shape;
}

function each(shape: Shape, keys: string): Struct {
  return Object.fromEntries(keys.split(" ").map((key) => [key, shape]));
}

/** Every key that kustomize 5.8 takes in its own files. */
export const shapes = once(() => {
  const gvk = each("string", "group version kind");
  const id = { ...gvk, ...each("string", "name namespace") };
  const selector = { ...id, ...each("string", "labelSelector annotationSelector") };
  const patch = {
    ...each("string", "path patch"),
    target: selector,
    options: each("boolean", "allowNameChange allowKindChange"),
  };
  const options = { ...each("strings", "labels annotations"), ...each("boolean", "disableNameSuffixHash immutable") };
  const generator = {
    ...each("string", "name namespace behavior env"),
    ...each(["string"], "literals files envs"),
    options,
  };
  const secret: Struct = { ...generator, type: "string" };
  const part: Struct = { ...each("string", "delimiter encoding"), index: "integer", create: "boolean" };
  const replacement: Struct = {
    sourceValue: "string",
    source: { ...id, fieldPath: "string", options: part },
    targets: [{ select: selector, reject: [selector], fieldPaths: ["string"], options: part }],
  };
  const replacements: Shape = [{ ...replacement, path: "string" }];
  const fieldSpecs: Shape = [{ ...gvk, path: "string", create: "boolean" }];
  const image = each("string", "name newName newTag tagSuffix digest");
  const replica: Struct = { name: "string", count: "integer" };
  const helmGlobals = each("string", "chartHome configHome");
  const chart: Struct = {
    ...each("string", "name version repo releaseName namespace valuesFile valuesMerge kubeVersion nameTemplate"),
    ...each(["string"], "additionalValuesFiles apiVersions"),
    ...each("boolean", "includeCRDs skipHooks skipTests debug devel"),
    valuesInline: "map",
  };
  const legacyChart: Struct = {
    ...each("string", "chartName chartVersion chartRepoUrl chartHome chartRepoName helmBin helmHome"),
    ...each("string", "values valuesMerge releaseName releaseNamespace"),
    valuesLocal: "map",
    extraArgs: ["string"],
  };
  const kustomization: Struct = {
    ...each("string", "apiVersion kind namespace namePrefix nameSuffix"),
    ...each(["string"], "resources bases components crds patchesStrategicMerge buildMetadata"),
    ...each(["string"], "configurations generators transformers validators"),
    ...each("strings", "commonLabels commonAnnotations openapi"),
    ...each([patch], "patches patchesJson6902"),
    ...each([image], "images imageTags"),
    metadata: { ...each("string", "name namespace"), ...each("strings", "labels annotations") },
    labels: [{ pairs: "strings", ...each("boolean", "includeSelectors includeTemplates"), fields: fieldSpecs }],
    replacements,
    replicas: [replica],
    vars: [{ name: "string", objref: { ...id, apiVersion: "string" }, fieldref: { fieldPath: "string" } }],
    sortOptions: { order: "string", legacySortOptions: each(["string"], "orderFirst orderLast") },
    configMapGenerator: [generator],
    secretGenerator: [secret],
    generatorOptions: options,
    helmGlobals,
    helmCharts: [chart],
    helmChartInflationGenerator: [legacyChart],
  };
  const configuration: Struct = {
    ...each(fieldSpecs, "namePrefix nameSuffix namespace commonLabels labels templateLabels commonAnnotations"),
    ...each(fieldSpecs, "varReference images replicas"),
    nameReference: [{ ...gvk, fieldSpecs }],
  };
  const valueTargets: Shape = [{ selector, fieldPath: "string", filePathPosition: "integer" }];
  const builtins: Readonly<Record<string, Struct>> = {
    AnnotationsTransformer: { annotations: "strings", fieldSpecs },
    ConfigMapGenerator: generator,
    HashTransformer: {},
    HelmChartInflationGenerator: { ...helmGlobals, ...chart },
    IAMPolicyGenerator: {
      cloud: "string",
      kubernetesService: each("string", "name namespace"),
      serviceAccount: each("string", "name projectId"),
    },
    ImageTagTransformer: { imageTag: image, fieldSpecs },
    LabelTransformer: { labels: "strings", fieldSpecs },
    NamespaceTransformer: { unsetOnly: "boolean", setRoleBindingSubjects: "string", fieldSpecs },
    PatchJson6902Transformer: { ...each("string", "path jsonOp"), target: selector },
    PatchStrategicMergeTransformer: { paths: ["string"], patches: "string" },
    PatchTransformer: patch,
    PrefixSuffixTransformer: { ...each("string", "prefix suffix"), fieldSpecs },
    PrefixTransformer: { prefix: "string", fieldSpecs },
    ReplacementTransformer: { replacements },
    ReplicaCountTransformer: { replica, fieldSpecs },
    SecretGenerator: secret,
    SuffixTransformer: { suffix: "string", fieldSpecs },
    ValueAddTransformer: { ...each("string", "value targetFilePath"), targets: valueTargets },
  };
  return { kustomization, configuration, replacement, builtins };
});

export function fieldOf(struct: Struct, key: string): Shape | undefined {
  const name = keyInAnyCase(struct, key);
  return Object.hasOwn(struct, name) ? struct[name] : undefined;
}

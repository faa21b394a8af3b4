import { absolute } from "../../base/paths.ts";
import { nearest } from "../../base/spelling.ts";
import { listed, quoted } from "../../base/text.ts";
import { valueFix } from "../../model/finding.ts";
import { isListed } from "../../model/tree-walk.ts";
import type { BuildContext } from "../builder.ts";
import { affixTransformer } from "./affixes.ts";
import { inflate } from "./charts.ts";
import { type FieldSpec, fieldSpecsOf } from "./field-specs.ts";
import { type Generated, generate, generateAccount } from "./generators.ts";
import { withHashes } from "./hash.ts";
import { imageTransformer } from "./images.ts";
import { pairsTransformer } from "./labels.ts";
import type { Loader } from "./loader.ts";
import { namespaceTransformer, SUBJECT_MODES } from "./namespace.ts";
import { patchJson6902, patchStrategicMerge, patchTransformer } from "./patches.ts";
import { replacementsTransformer } from "./replacements.ts";
import { replicasTransformer } from "./replicas.ts";
import type { Resource } from "./resource.ts";
import { Setting } from "./setting.ts";
import { shapeFindings } from "./shape-check.ts";
import { shapes } from "./shapes.ts";
import type { Transformer } from "./site.ts";
import type { Step } from "./steps.ts";
import { valueAddTransformer } from "./value-add.ts";

const GENERATORS: Readonly<Record<string, (config: Setting, loader: Loader, context: BuildContext) => Generated[]>> = {
  ConfigMapGenerator: (config, loader) => generate("ConfigMap", config, loader),
  SecretGenerator: (config, loader) => generate("Secret", config, loader),
  IAMPolicyGenerator: generateAccount,
  HelmChartInflationGenerator: (config, loader, context) =>
    inflate(config, config.at("chartHome"), "", context, loader),
};

const TRANSFORMERS: Readonly<Record<string, (config: Setting, loader: Loader) => Transformer>> = {
  AnnotationsTransformer: (config, loader) => pairsTransformer(config.at("annotations"), specsOf(config), loader),
  HashTransformer: () => withHashes,
  ImageTagTransformer: (config, loader) => imageTransformer(config.at("imageTag"), specsOf(config), loader),
  LabelTransformer: (config, loader) => pairsTransformer(config.at("labels"), specsOf(config), loader),
  NamespaceTransformer: namespaces,
  PatchJson6902Transformer: patchJson6902,
  PatchStrategicMergeTransformer: (config, loader) =>
    patchStrategicMerge(config.at("paths"), loader, config.at("patches")),
  PatchTransformer: patchTransformer,
  PrefixSuffixTransformer: (config, loader) => affixes(config, loader, "prefix", "suffix"),
  PrefixTransformer: (config, loader) => affixes(config, loader, "prefix"),
  ReplacementTransformer: (config, loader) => replacementsTransformer(config.at("replacements"), loader),
  ReplicaCountTransformer: (config, loader) => replicasTransformer(config.at("replica"), specsOf(config), loader),
  SuffixTransformer: (config, loader) => affixes(config, loader, "suffix"),
  ValueAddTransformer: valueAddTransformer,
};

/** One that is given as an object has only the field specs that it lists. */
function specsOf(config: Setting): FieldSpec[] {
  return fieldSpecsOf(config.at("fieldSpecs"));
}

function affixes(config: Setting, loader: Loader, ...keys: ("prefix" | "suffix")[]): Transformer {
  if (!config.at("fieldSpecs").isSet) {
    const help = "add `fieldSpecs: [{path: metadata/name}]`";
    loader.fail({
      at: config.at("kind").where(),
      message: `a ${config.at("kind").text} must have \`fieldSpecs\``,
      help,
    });
  }
  const transformers = keys.map((key) => affixTransformer(`${key}es`, config.at(key), specsOf(config), loader));
  return (resources) => transformers.reduce((all, transform) => transform(all), resources);
}

function namespaces(config: Setting, loader: Loader): Transformer {
  const subjects = config.at("setRoleBindingSubjects");
  if (subjects.text && !SUBJECT_MODES.includes(subjects.text)) {
    loader.fail({
      at: subjects.where(),
      message: `\`setRoleBindingSubjects\` must be ${listed(SUBJECT_MODES.map(quoted))}`,
    });
  }
  const options = { subjects: subjects.text, unsetOnly: config.at("unsetOnly").isTrue };
  return namespaceTransformer(config.at("metadata").at("namespace"), specsOf(config), loader, options);
}

/** What runs a built-in plugin. Any other is a program, which is never run. */
function builtIn<T>(config: Setting, table: Readonly<Record<string, T>>, role: string, loader: Loader): T | undefined {
  const kind = config.at("kind");
  if (config.at("apiVersion").text !== "builtin") {
    loader.leaveOut(kind, "plugin", `${quoted(kind.text)} is a plugin, and kubevet runs none`);
    return undefined;
  }
  if (!Object.hasOwn(table, kind.text)) {
    const at = kind.where();
    const suggestion = nearest(kind.text, Object.keys(table));
    const fix = valueFix(at, suggestion);
    loader.fail({ at, message: `kustomize has no built-in ${role} ${quoted(kind.text)}`, suggestion, fix });
    return undefined;
  }
  const shape = { apiVersion: "string", kind: "string", metadata: "map", ...shapes().builtins[kind.text] } as const;
  loader.noteFaults(
    shapeFindings(config, shape, { owner: `a ${kind.text}`, refusesUnknownKeys: false, coerces: true }),
  );
  return table[kind.text];
}

/** KSOPS is not run, but it fails on a file that is not there. Its paths start at the kustomization. */
function findEncrypted(config: Setting, loader: Loader): void {
  for (const file of config.at("files").items()) {
    if (!isListed(loader.tree, absolute(loader.folder, file.text))) loader.find(file);
  }
}

export function runGenerator({ built }: Resource, loader: Loader, context: BuildContext): Generated[] {
  const config = new Setting(built);
  if (config.at("kind").text === "ksops") findEncrypted(config, loader);
  const run = builtIn(config, GENERATORS, "generator", loader);
  loader.log.lacksObjects ||= !run;
  return run?.(config, loader, context) ?? [];
}

export function pluginStep({ built, id }: Resource, loader: Loader): Step {
  const setting = new Setting(built);
  const configure = (): Transformer =>
    builtIn(setting, TRANSFORMERS, "transformer", loader)?.(setting, loader) ?? ((resources) => resources);
  return { kind: id.kind, setting, configure };
}

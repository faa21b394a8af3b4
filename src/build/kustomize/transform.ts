import { baseName } from "../../base/paths.ts";
import type { BuildContext } from "../builder.ts";
import { absorb } from "./behavior.ts";
import { generatedBy, ownOrigin, pluginOrigin, type Trail, trailTo, transformedBy } from "./build-metadata.ts";
import { inflate } from "./charts.ts";
import type { Fields } from "./default-fields.ts";
import { type Generated, generate } from "./generators.ts";
import type { Loader } from "./loader.ts";
import { selectTargets } from "./patch-targets.ts";
import { pluginStep, runGenerator } from "./plugins.ts";
import { obscured, type Resource } from "./resource.ts";
import type { Setting } from "./setting.ts";
import { ownSteps, type Step } from "./steps.ts";

/** One kustomization, while it is built. */
export interface Layer {
  readonly root: Setting;
  readonly loader: Loader;
  readonly context: BuildContext;
  readonly trail: Trail;
  /** Its own, or else that of the nearest overlay that has one. Only charts take it before the overlay runs. */
  readonly namespace: string;
}

function originIn({ trail, root }: Layer, kind: string): string | undefined {
  return ownOrigin(trailTo(trail, baseName(root.object.id.file)), kind);
}

export function runGenerators(
  before: readonly Resource[],
  plugins: readonly Resource[],
  layer: Layer,
): readonly Resource[] {
  const { root, loader, context, namespace } = layer;
  let resources = before;
  const take = (objects: readonly Generated[], origin: string | undefined): void => {
    for (const { resource, entry } of objects) {
      const keepsOrigin = entry.at("behavior").text === "merge";
      resources = absorb(
        resources,
        { resource: keepsOrigin ? resource : generatedBy(resource, origin), entry },
        loader,
      );
    }
  };
  for (const [key, kind] of [
    ["configMapGenerator", "ConfigMap"],
    ["secretGenerator", "Secret"],
  ] as const) {
    for (const entry of root.at(key).items()) {
      take(generate(kind, entry, loader, root.at("generatorOptions")), originIn(layer, `${kind}Generator`));
    }
  }
  for (const entry of [...root.at("helmCharts").items(), ...root.at("helmChartInflationGenerator").items()]) {
    const home = (root.at("helmGlobals").isSet ? root.at("helmGlobals") : entry).at("chartHome");
    take(inflate(entry, home, namespace, context, loader), originIn(layer, "HelmChartInflationGenerator"));
  }
  for (const plugin of plugins) take(runGenerator(plugin, loader, context), pluginOrigin(plugin));
  return resources;
}

/** A step that cannot be read leaves a gap in all that it may change: what its `target` selects, or everything. */
function run(step: Step, before: readonly Resource[], loader: Loader): readonly Resource[] {
  const [transform, gap] = loader.watch(() => step.configure());
  if (!gap) return transform(before);
  const target = step.setting.at("target");
  const isAimed = target.isSet && gap.reason !== "plugin";
  const reached = new Set(isAimed ? selectTargets(target, before, loader) : before);
  loader.log.lacksObjects ||= !isAimed;
  return transform(before.map((resource) => (reached.has(resource) ? obscured(resource, gap) : resource)));
}

export function runOwnTransformers(before: readonly Resource[], fields: Fields, layer: Layer): readonly Resource[] {
  return ownSteps(layer.root, fields, layer.loader).reduce(
    (resources, step) => transformedBy(run(step, resources, layer.loader), originIn(layer, step.kind)),
    before,
  );
}

export function runPlugins(
  before: readonly Resource[],
  plugins: readonly Resource[],
  loader: Loader,
): readonly Resource[] {
  return plugins.reduce(
    (resources, plugin) => transformedBy(run(pluginStep(plugin, loader), resources, loader), pluginOrigin(plugin)),
    before,
  );
}

export function runValidators(resources: readonly Resource[], plugins: readonly Resource[], loader: Loader): void {
  for (const plugin of plugins) {
    const step = pluginStep(plugin, loader);
    const after = step.configure()(resources);
    if (after.length !== resources.length || after.some(({ built }, index) => built !== resources[index]?.built)) {
      const message = "a validator must change no object, and this one does";
      loader.fail({ at: step.setting.at("kind").where(), message, help: "list it under `transformers`" });
    }
  }
}

import {
  child,
  isObject,
  type Json,
  type JsonObject,
  keyInAnyCase,
  listAt,
  type Path,
  stringAt,
} from "../base/json.ts";
import { absolute, isWithin } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { isListed, kustomizationFile } from "../model/tree-walk.ts";
import { objectsIn } from "../yaml/objects.ts";
import { readEntries } from "../yaml/read.ts";

export type Purpose = "resource" | "component" | "patch" | "generator-input" | "plugin" | "kustomize-config";

/** A path of the repository that a kustomization names. It need not exist. */
export interface Link {
  readonly path: string;
  readonly purpose: Purpose;
}

/** Where paths are named. `*` is every item of a list. */
type Place = readonly [Purpose | "secret-input", ...string[]];

const inputsOf = (purpose: Place[0], ...steps: string[]): Place[] => [
  [purpose, ...steps, "files", "*"],
  [purpose, ...steps, "envs", "*"],
  [purpose, ...steps, "env"],
];

const PLACES: readonly Place[] = [
  ["resource", "resources", "*"],
  ["resource", "bases", "*"],
  ["component", "components", "*"],
  ["patch", "patches", "*"],
  ["patch", "patches", "*", "path"],
  ["patch", "patchesStrategicMerge", "*"],
  ["patch", "patchesJson6902", "*", "path"],
  ...inputsOf("generator-input", "configMapGenerator", "*"),
  ...inputsOf("secret-input", "secretGenerator", "*"),
  ["generator-input", "helmCharts", "*", "valuesFile"],
  ["generator-input", "helmCharts", "*", "additionalValuesFiles", "*"],
  ["generator-input", "helmChartInflationGenerator", "*", "values"],
  ["kustomize-config", "configurations", "*"],
  ["kustomize-config", "crds", "*"],
  ["kustomize-config", "openapi", "path"],
  ["kustomize-config", "replacements", "*", "path"],
];

const PLUGIN_KEYS = ["generators", "transformers", "validators"];

/** A plugin's paths start at the kustomization that runs it, wherever its own settings are. */
const PLUGIN_PLACES: ReadonlyMap<string, readonly Place[]> = new Map([
  ["PatchTransformer", [["patch", "path"]]],
  ["PatchJson6902Transformer", [["patch", "path"]]],
  ["PatchStrategicMergeTransformer", [["patch", "paths", "*"]]],
  ["ReplacementTransformer", [["kustomize-config", "replacements", "*", "path"]]],
  ["ValueAddTransformer", [["kustomize-config", "targetFilePath"]]],
  ["HelmChartInflationGenerator", [["generator-input", "valuesFile"]]],
  ["ConfigMapGenerator", inputsOf("generator-input")],
  ["SecretGenerator", inputsOf("secret-input")],
]);

export const REMOTE =
  /^(?:[a-z][a-z\d+]*:(?:\/\/|:)|[\w-]+@[\w.-]+[:/]|(?:github\.com|gitlab\.com|bitbucket\.org)[/:])|\?(?:ref|version)=/i;
/** Patches and plugins' settings may stand where a path would. */
const INLINE = /\n|: |^\s*[[{]/;

/** A folder's kustomization as it is written. Empty when it cannot be read. */
export function kustomizationIn(tree: Tree, folder: string): JsonObject {
  const file = kustomizationFile(tree, folder);
  return (file && objectsIn(tree, file)[0]?.value) || {};
}

export function readLinks(tree: Tree, folder: string): Link[] {
  const kustomization = kustomizationIn(tree, folder);
  const links = linksAt(tree, folder, kustomization, PLACES);
  for (const written of PLUGIN_KEYS.flatMap((key) => textsAt(kustomization, [key, "*"]))) {
    const path = INLINE.test(written) || REMOTE.test(written) ? undefined : absolute(folder, written);
    if (path) links.push({ path: tree.real(path), purpose: "plugin" });
    const plugins = path ? pluginsAt(tree, path) : Array.from(readEntries(written), ({ value }) => value);
    for (const plugin of plugins) {
      links.push(...linksAt(tree, folder, plugin, PLUGIN_PLACES.get(stringAt(plugin, "kind") ?? "") ?? []));
    }
  }
  return links;
}

/** What the text at a place in a kustomization is the path of, if it is one. */
export function purposeAt(path: Path): Place[0] | undefined {
  const steps = path.map((step) => (typeof step === "number" ? "*" : step)).join();
  const places: readonly Place[] = [...PLACES, ...PLUGIN_KEYS.map((key): Place => ["plugin", key, "*"])];
  return places.find(([, ...own]) => own.join() === steps)?.[0];
}

function pluginsAt(tree: Tree, path: string): JsonObject[] {
  const listed = (): string[] => textsAt(kustomizationIn(tree, path), ["resources", "*"]);
  const files = tree.typeOf(path) === "folder" ? listed().map((name) => absolute(path, name)) : [path];
  return files.flatMap((file) => objectsIn(tree, file).map(({ value }) => value));
}

function linksAt(tree: Tree, folder: string, settings: Json | undefined, places: readonly Place[]): Link[] {
  return places.flatMap(([purpose, ...steps]) =>
    textsAt(settings, steps).flatMap((text): Link[] => {
      // A generator's file may be given as `key=path`.
      const written = steps.at(-2) === "files" ? text.slice(text.indexOf("=") + 1) : text;
      if (!written || INLINE.test(written) || REMOTE.test(written)) return [];
      const path = absolute(folder, written);
      if (purpose !== "secret-input") return [{ path: tree.real(path), purpose }];
      return isWithin(tree.root, path) && isListed(tree, path)
        ? [{ path: tree.real(path), purpose: "generator-input" }]
        : [];
    }),
  );
}

function textsAt(value: Json | undefined, [step, ...rest]: readonly string[]): string[] {
  if (step === undefined) return typeof value === "string" ? [value] : [];
  if (step === "*") return listAt(value).flatMap((item) => textsAt(item, rest));
  return isObject(value) ? textsAt(child(value, keyInAnyCase(value, step)), rest) : [];
}

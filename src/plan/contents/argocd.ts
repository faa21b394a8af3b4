import { globPattern } from "../../base/glob.ts";
import { child, isList, isObject, type Json, type JsonObject, listAt, type Path, stringAt } from "../../base/json.ts";
import { ALWAYS } from "../../base/memo.ts";
import { mergePatch } from "../../base/merge-patch.ts";
import { absolute, inFolder, relativeTo } from "../../base/paths.ts";
import { type Built, revise } from "../../model/built.ts";
import type { Location } from "../../model/finding.ts";
import { below } from "../../model/finding.ts";
import { trace } from "../../model/trace.ts";
import type { Tree } from "../../model/tree.ts";
import { isChart, kustomizationFile, walk } from "../../model/tree-walk.ts";
import type { ArgoSource, Declaration } from "../../model/unit.ts";
import { isUnknown } from "../../model/unknown.ts";
import { objectsIn } from "../../yaml/objects.ts";
import { readEntries } from "../../yaml/read.ts";

const TOOLS = ["kustomize", "helm", "directory", "plugin"] as const;
export type Tool = (typeof TOOLS)[number];
export type Part = ArgoSource["parts"][number];

/** What one source of an Argo CD Application takes in. */
export interface ArgoContents {
  readonly tool: Tool;
  /** The tools that the source has settings for. Argo CD refuses more than one. */
  readonly named: readonly Tool[];
  /** The source, after the `.argocd-source` files of its folder. */
  readonly settings: JsonObject;
  /** Where a setting is written. */
  placeOf(path: Path): Location;
  /** The manifests of a `directory`. */
  readonly files: readonly string[];
  /** The files of a `directory` that Argo CD evaluates. */
  readonly jsonnet: readonly string[];
  /** They need not exist. */
  readonly components: readonly string[];
}

export function argoContents(tree: Tree, part: Part, declaration: Declaration): ArgoContents {
  const { folder } = part;
  const source = withOverrides(tree, part, declaration);
  const settings = source.value;
  const named = TOOLS.filter((name) => (name === "plugin" ? isObject(settings.plugin) : !isZero(settings[name])));
  const detected = kustomizationFile(tree, folder) ? "kustomize" : isChart(tree, folder) ? "helm" : "directory";
  const tool = runsKustomize(settings) && detected === "kustomize" ? detected : (named[0] ?? detected);
  const found = tool === "directory" ? filesOf(tree, folder, settings.directory) : [];
  return {
    tool,
    named,
    settings,
    placeOf: (path) => trace(source, path).at,
    files: found.filter((file) => !file.endsWith(".jsonnet") && !isPassedOver(tree, file)),
    jsonnet: found.filter((file) => file.endsWith(".jsonnet")),
    components: listAt(settings, "kustomize", "components").flatMap((path) =>
      typeof path === "string" && !isUnknown(path) ? [absolute(folder, path)] : [],
    ),
  };
}

/** Most plugins only give kustomize a flag, or fill in its output, and are named for it. */
export function runsKustomize(settings: JsonObject): boolean {
  return /kustomize/i.test(stringAt(settings, "plugin", "name") ?? "");
}

/** Argo CD forgets a tool whose settings are all empty, as in `directory: {recurse: false}`. */
function isZero(settings: Json | undefined): boolean {
  if (isList(settings)) return settings.length === 0;
  return isObject(settings) ? Object.values(settings).every(isZero) : !settings;
}

function withOverrides(tree: Tree, { folder, settings, path }: Part, { object, at }: Declaration): Built {
  let source: Built = {
    value: isObject(settings) ? settings : {},
    id: at.object,
    writer: (inner, part) => ({ ...below(at, ...path, ...inner), part }),
  };
  for (const name of [".argocd-source.yaml", `.argocd-source-${stringAt(object, "metadata", "name")}.yaml`]) {
    const file = inFolder(folder, name);
    const [override] = tree.typeOf(file) === "file" ? objectsIn(tree, file) : [];
    if (!override) continue;
    const merged = mergePatch(source.value, override.value);
    source = revise(source, merged, (inner, part) => ({ object: override.id, path: inner, part }));
  }
  return source;
}

function filesOf(tree: Tree, folder: string, directory: Json | undefined): string[] {
  const [include, exclude] = ["include", "exclude"].map((key) => stringAt(directory, key) || undefined);
  if (isUnknown(include) || isUnknown(exclude)) return [];
  const [included, excluded] = [include, exclude].map((glob) => (glob ? globPattern(glob, ".*") : undefined));
  const takesAnyName = child(directory, "disableExtensionFilter") === true;
  const isWanted = (file: string): boolean => {
    const path = relativeTo(folder, file);
    if (included?.test(path) === false || excluded?.test(path)) return false;
    return takesAnyName || /\.(?:ya?ml|json|jsonnet)$/.test(file);
  };
  return walk(tree, folder, () => (child(directory, "recurse") === true ? "enter" : "skip"), isWanted);
}

/** A YAML file whose first document is no object is taken for another tool's, unless it has the words of a manifest. */
function isPassedOver(tree: Tree, file: string): boolean {
  const passes = (): boolean => {
    const text = tree.text(file);
    if (text === undefined) return false;
    if (text.includes("+argocd:skip-file-rendering")) return true;
    if (file.endsWith(".json") || ["apiVersion:", "kind:", "metadata:"].every((key) => text.includes(key)))
      return false;
    const [first] = readEntries(text);
    return !stringAt(first?.value, "kind");
  };
  return tree.memo.get("argocd-passes-over", file, passes, ALWAYS);
}

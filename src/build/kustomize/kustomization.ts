import { isList, isObject } from "../../base/json.ts";
import { absolute } from "../../base/paths.ts";
import { nearest } from "../../base/spelling.ts";
import { quoted } from "../../base/text.ts";
import { type Reported, valueFix } from "../../model/finding.ts";
import type { Tree } from "../../model/tree.ts";
import { kustomizationFile } from "../../model/tree-walk.ts";
import { unreadableFinding } from "../../yaml/problems.ts";
import { failure } from "./loader.ts";
import type { Setting } from "./setting.ts";
import { readSettings, type SettingsFile } from "./settings-file.ts";
import { shapeFindings } from "./shape-check.ts";
import { shapes } from "./shapes.ts";

const VERSIONS = { Kustomization: "kustomize.config.k8s.io/v1beta1", Component: "kustomize.config.k8s.io/v1alpha1" };
const DECODING = { owner: "a kustomization", refusesUnknownKeys: true, coerces: false };
/** kustomize moves what these hold to their successors before it asks whether anything is set. */
const LEGACY_LISTS = ["bases", "imagetags", "helmchartinflationgenerator"];
export const DEEPEST_NESTING = 100;

export function readKustomization(tree: Tree, file: string): SettingsFile {
  return tree.memo.get("kustomization", file, () => {
    const content = tree.read(file);
    if ("problem" in content) return { findings: [unreadableFinding(file, content)] };
    const { root, findings } = readSettings(file, content.text);
    return { root, findings: root ? [...findings, ...kustomizationFindings(root)] : findings };
  });
}

/** What kustomize refuses before it follows any path. */
export function kustomizationFindings(root: Setting): Reported[] {
  const findings = [...headerFindings(root), ...shapeFindings(root, shapes().kustomization, DECODING)];
  if (!setsNothing(root)) return findings;
  const message = "the kustomization sets nothing, and kustomize refuses an empty one";
  return [...findings, failure({ at: root.where(), message, help: "list its resources, or write `resources: []`" })];
}

export function isComponent(root: Setting): boolean {
  return root.at("kind").text === "Component";
}

export function resourceEntries(root: Setting): Setting[] {
  return [...root.at("resources").items(), ...root.at("bases").items()];
}

function setsNothing(root: Setting): boolean {
  if (root.isSet && !isObject(root.value)) return false;
  return root.entries().every(([written, { value }]) => {
    const key = written.toLowerCase();
    if (value === null || value === "" || key === "kind" || key === "apiversion") return true;
    return LEGACY_LISTS.includes(key) && isList(value) && value.length === 0;
  });
}

function headerFindings(root: Setting): Reported[] {
  const wrong = (setting: Setting, message: string, suggestion: string | undefined): Reported[] => {
    const at = setting.where();
    const fix = valueFix(at, suggestion);
    return [failure({ at, message, suggestion, fix })];
  };
  const [kind, apiVersion] = [root.at("kind"), root.at("apiVersion")];
  if (typeof kind.value === "string" && kind.text && !Object.hasOwn(VERSIONS, kind.text)) {
    const message = `\`kind\` is ${quoted(kind.text)}, and must be \`Kustomization\` or \`Component\``;
    return wrong(kind, message, nearest(kind.text, Object.keys(VERSIONS)));
  }
  const wanted = isComponent(root) ? VERSIONS.Component : VERSIONS.Kustomization;
  if (typeof apiVersion.value !== "string" || !apiVersion.text || apiVersion.text === wanted) return [];
  return wrong(apiVersion, `\`apiVersion\` is ${quoted(apiVersion.text)}, and must be ${quoted(wanted)}`, wanted);
}

function foldersNamedBy(tree: Tree, folder: string): readonly string[] {
  return tree.memo.get("kustomization-links", folder, () => {
    const file = kustomizationFile(tree, folder);
    const root = file === undefined ? undefined : readKustomization(tree, file).root;
    if (!root) return [];
    return ["resources", "bases", "components", "generators", "transformers", "validators"]
      .flatMap((key) => root.at(key).items())
      .filter(({ text }) => text !== "" && !/\n|:\/\//.test(text))
      .map(({ text }) => absolute(folder, text))
      .filter((path) => tree.typeOf(path) === "folder")
      .map((path) => tree.real(path));
  });
}

/**
 * A folder and all that it takes in, or nothing when they nest too deeply. Cycles are found from this, and not from the
 * way that a build came, so that a base is built alike whichever overlay asks first.
 */
export function foldersReached(tree: Tree, folder: string): ReadonlySet<string> | undefined {
  return tree.memo.get("kustomization-reach", folder, () => {
    const seen = new Set([folder]);
    let level = [folder];
    for (let depth = 0; level.length > 0; depth++) {
      if (depth === DEEPEST_NESTING) return undefined;
      level = level.flatMap((one) => foldersNamedBy(tree, one)).filter((one) => !seen.has(one) && seen.add(one));
    }
    return seen;
  });
}

/** The other folders of the cycle that leads from one folder through another. None when there is no such cycle. */
export function cycleThrough(tree: Tree, from: string, through: string): string[] {
  const reached = foldersReached(tree, through);
  return reached?.has(from) ? [...reached].filter((one) => one !== from && foldersReached(tree, one)?.has(from)) : [];
}

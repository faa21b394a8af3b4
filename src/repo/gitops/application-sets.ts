import { child, isList, isObject, type Json, type JsonObject, stringAt, valueAt } from "../../base/json.ts";
import { asWritten, unknownValue } from "../../model/unknown.ts";
import { objectsAt } from "../kustomize/references.ts";
import { baseName, foldersMatching, globPattern, shown } from "../paths.ts";
import type { Tree } from "../tree.ts";

type Parameters = (name: string) => Json | undefined;

/** The Applications of list and Git directory generators. Any other generator's parameters are unknown values. */
export function generatedApplications(set: JsonObject, tree: Tree): Json[] {
  const template = valueAt(set, ["spec", "template"]) ?? null;
  const generators = objectsAt(set, "spec", "generators").flatMap((generator) => {
    const inner = [...objectsAt(generator, "matrix", "generators"), ...objectsAt(generator, "merge", "generators")];
    return inner.length > 0 ? [inner.find((one) => isKnown(one, tree)) ?? generator] : [generator];
  });
  return generators
    .flatMap((generator) => parametersOf(generator, tree) ?? [() => undefined])
    .map((given) => filled(template, given));
}

function isKnown(generator: JsonObject, tree: Tree): boolean {
  return parametersOf(generator, tree) !== undefined;
}

function parametersOf(generator: JsonObject, tree: Tree): Parameters[] | undefined {
  const elements = objectsAt(generator, "list", "elements");
  if (elements.length > 0) return elements.map((element) => (name) => valueAt(element, name.split(".")));
  const directories = objectsAt(generator, "git", "directories");
  if (directories.length === 0) return undefined;
  const globs = (exclude: boolean): string[] =>
    directories.flatMap((entry) => ((entry.exclude === true) === exclude ? (stringAt(entry, "path") ?? []) : []));
  const excluded = globs(true).map((glob) => globPattern(glob, "[^/]*"));
  return globs(false)
    .flatMap((glob) => foldersMatching(tree, tree.root, glob).map((folder) => shown(tree, folder)))
    .filter((path) => !excluded.some((pattern) => pattern.test(path)))
    .map((path) => {
      const name = baseName(path);
      return (key) => child({ path, "path.path": path, "path.basename": name, "path.basenameNormalized": name }, key);
    });
}

function filled(template: Json, given: Parameters): Json {
  if (isList(template)) return template.map((item) => filled(item, given));
  if (isObject(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, filled(value, given)]));
  }
  if (typeof template !== "string" || !template.includes("{{")) return template;
  const text = asWritten(template).replace(/\{\{\s*\.?([\w.]+)\s*\}\}/g, (whole, name: string) => {
    const value = given(name);
    return typeof value === "string" ? value : whole;
  });
  return /\{\{|\$\{/.test(text) ? unknownValue(text) : text;
}

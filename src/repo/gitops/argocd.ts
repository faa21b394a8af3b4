import { child, isObject, type Json, stringAt, valueAt } from "../../base/json.ts";
import { asWritten } from "../../model/unknown.ts";
import { chartContent, isChart } from "../charts.ts";
import type { Change } from "../context.ts";
import { objectsAt, stringsAt } from "../kustomize/references.ts";
import { transformerChanges } from "../kustomize/transformers.ts";
import { globPattern, resolve, walk } from "../paths.ts";
import type { Inclusion, Repository } from "../routes.ts";
import type { Tree } from "../tree.ts";
import { generatedApplications } from "./application-sets.ts";
import type { Declaration, DeclaredRoot } from "./declarations.ts";
import { type Claim, foldersFor, ownSources, repositoryName } from "./sources.ts";

interface Source extends Claim {
  readonly settings: Json;
}

/** The roots of those Applications, written or generated, that have a source in this repository. */
export function argoRoots(declarations: readonly Declaration[], repository: Repository): DeclaredRoot[] {
  const { tree } = repository;
  const applications = declarations.flatMap((declaration) => {
    const { object } = declaration;
    const made = object.kind === "ApplicationSet" ? generatedApplications(object, tree) : [object];
    return made.map((application, index) => ({
      declaration,
      application,
      index,
      sources: sourcesOf(application, tree),
    }));
  });
  const own = ownSources(applications.flatMap(({ sources }) => sources).filter(({ source }) => source));
  return applications.flatMap(({ declaration, application, index, sources }) => {
    const here = sources.filter(({ source, folders }) => own.has(source) && folders.length > 0);
    // A path with a parameter in it stands for one Application a folder.
    const several = here.find(({ folders }) => folders.length > 1);
    return (several?.folders ?? here[0]?.folders ?? []).map((first) => {
      const placed = here.map((source) => ({
        ...source,
        folder: source === several ? first : (source.folders[0] ?? first),
      }));
      const charts = placed.some(({ folder }) => isChart(tree, folder) && chartContent(tree, folder).incomplete);
      const batch = batchOf(application, `${declaration.id} ${index} ${first}`, charts || here.length < sources.length);
      const inclusions = placed.flatMap(({ settings, folder }) =>
        inclusionsOf(application, settings, folder, repository),
      );
      return { batch, anchor: `${first}/kustomization.yaml`, inclusions, declaration };
    });
  });
}

function sourcesOf(application: Json, tree: Tree): Source[] {
  const several = objectsAt(application, "spec", "sources");
  const sources = several.length > 0 ? several : [valueAt(application, ["spec", "source"]) ?? null];
  return sources.map((settings) => {
    const path = stringAt(settings, "path");
    // What a plugin makes of the files is anyone's guess.
    if (!path || child(settings, "chart") || child(settings, "plugin"))
      return { source: "", path: "", folders: [], settings };
    const source = repositoryName(stringAt(settings, "repoURL") ?? "");
    return { source, path, folders: foldersFor(tree, tree.root, path), settings };
  });
}

function batchOf(application: Json, id: string, incomplete: boolean): DeclaredRoot["batch"] {
  const syncOptions = stringsAt(application, "spec", "syncPolicy", "syncOptions");
  const destination = stringAt(application, "spec", "destination", "namespace");
  return {
    id,
    kind: "argocd",
    label: asWritten(`Argo CD Application ${stringAt(application, "metadata", "name") ?? ""}`),
    applier: "argocd",
    incomplete,
    syncOptions,
    createdNamespace: syncOptions.includes("CreateNamespace=true") ? destination : undefined,
  };
}

function inclusionsOf(application: Json, settings: Json, folder: string, repository: Repository): Inclusion[] {
  const { tree, kustomizations } = repository;
  const namespace = stringAt(application, "spec", "destination", "namespace");
  const placing: Change[] = namespace ? [{ op: "default-namespace", namespace }] : [];
  const each = (paths: readonly string[]): Inclusion[] => paths.map((path) => ({ path, changes: placing }));
  if (isChart(tree, folder) && !child(settings, "kustomize")) return each(chartContent(tree, folder).files);
  if (!kustomizations.at(folder)) return each(plainFiles(child(settings, "directory"), folder, tree));

  const options = child(settings, "kustomize");
  const own = isObject(options) ? transformerChanges(options, kustomizations.loader(folder)) : [];
  const components = stringsAt(options, "components").map((path) => resolve(folder, path));
  const from = (index: number): Change[] => [...kustomizations.effectOf(components.slice(index)), ...own, ...placing];
  return [folder, ...components].map((path, index) => ({ path, changes: from(index) }));
}

function plainFiles(directory: Json | undefined, folder: string, tree: Tree): string[] {
  const [include, exclude] = ["include", "exclude"].map((key) => {
    const glob = stringAt(directory, key);
    return glob ? globPattern(glob, ".*") : undefined;
  });
  return walk(tree, folder, () => (child(directory, "recurse") === true ? "enter" : "skip")).filter((file) => {
    const path = file.slice(folder.length + 1);
    if (include?.test(path) === false || exclude?.test(path)) return false;
    return !tree.text(file)?.includes("+argocd:skip-file-rendering");
  });
}

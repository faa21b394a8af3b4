import { grouped } from "../../base/indexing.ts";
import { child, isObject, type Json, type JsonObject, jsonEquals, stringAt, valueAt } from "../../base/json.ts";
import { once } from "../../base/lazy.ts";
import { describeObject, headerOf } from "../../model/object.ts";
import { asWritten, isUnknown } from "../../model/unknown.ts";
import { isChart } from "../charts.ts";
import type { Change } from "../context.ts";
import type { Listing } from "../kustomize/patches.ts";
import { objectsAt, stringsAt } from "../kustomize/references.ts";
import { OPAQUE, transformerChanges } from "../kustomize/transformers.ts";
import { baseName, foldersAbove, kustomizationFile, resolve, shown, walk } from "../paths.ts";
import type { Inclusion, Repository } from "../routes.ts";
import type { Tree } from "../tree.ts";
import { withUnknowns } from "../unknowns.ts";
import { type Declaration, type DeclaredRoot, writtenObjects } from "./declarations.ts";
import { type Claim, foldersFor, isTop, ownSources, repositoryName } from "./sources.ts";

/** The name that `flux bootstrap` gives the repository that it writes to. */
const BOOTSTRAP = "flux-system";

/** Makes the roots of those Flux Kustomizations whose source is this repository. */
export function fluxReader(repository: Repository): (declarations: readonly Declaration[]) => DeclaredRoot[] {
  const { tree } = repository;
  const foreign = once(() => foreignSources(tree));
  const artifacts = once(() => {
    const generators = writtenObjects(tree, "source.extensions.fluxcd.io", "ArtifactGenerator");
    return grouped(
      generators.flatMap(({ object }) => objectsAt(object, "spec", "artifacts")),
      ({ name }) => name,
    );
  });

  function claimOf({ file, object }: Declaration): Claim {
    const [kind, source = ""] = ["kind", "name"].map((key) => stringAt(object, "spec", "sourceRef", key));
    const path = stringAt(object, "spec", "path") ?? ".";
    if (!source || (kind === "GitRepository" && foreign().has(source))) return { source, path, folders: [] };
    const copies =
      kind === "ExternalArtifact" ? (artifacts().get(source) ?? []).flatMap((made) => objectsAt(made, "copy")) : [];
    const origins = [...new Set(copies.flatMap((copy) => originOf(path, copy) ?? []))];
    const folders = (origins.length > 0 ? origins : [path]).flatMap((origin) => findFolders(tree, file, origin));
    return { source, path: origins[0] ?? path, folders };
  }

  return (declarations) => {
    const claims = declarations.map((declaration) => ({ declaration, ...claimOf(declaration) }));
    const own = ownSources(claims).add(BOOTSTRAP);
    return claims
      .filter(({ source }) => own.has(source))
      .flatMap(({ declaration, folders }) => folders.map((folder) => rootOf(declaration, folder, repository)));
  };
}

/** An artifact, or a repository kept inside this one, has its top in some folder on the way down to the file. */
function findFolders(tree: Tree, file: string, path: string): string[] {
  for (const top of isTop(path) ? [tree.root] : foldersAbove(tree, file).reverse()) {
    const folders = foldersFor(tree, top, path);
    if (folders.length > 0) return folders;
  }
  return [];
}

/** The names of GitRepositories whose URL is not the bootstrapped one's. */
function foreignSources(tree: Tree): Set<string> {
  const sources = writtenObjects(tree, "source.toolkit.fluxcd.io", "GitRepository").map(({ object }) => ({
    name: stringAt(object, "metadata", "name") ?? "",
    url: stringAt(object, "spec", "url") ?? "",
  }));
  const home = sources.filter(({ name }) => name === BOOTSTRAP).map(({ url }) => url);
  if (home.length === 0 || home.some(isUnknown)) return new Set();
  const names = new Set(home.map(repositoryName));
  return new Set(
    sources.filter(({ url }) => !isUnknown(url) && !names.has(repositoryName(url))).map(({ name }) => name),
  );
}

/** Where a path in a generated artifact was copied from: `{from: "@repo/apps/**", to: "@artifact/base/"}`. */
function originOf(path: string, copy: Json): string | undefined {
  const [from = "", to = ""] = ["from", "to"].map((key) => stringAt(copy, key)?.replace(/^@[^/]*/, ""));
  const [wanted, target] = [resolve("/", path), resolve("/", to)];
  if (!/\/(?:\*\*)?$/.test(from) || !`${wanted}/`.startsWith(`${target}/`)) return undefined;
  return from.replace(/\/\**$/, "") + wanted.slice(target.length);
}

function rootOf(declaration: Declaration, folder: string, repository: Repository): DeclaredRoot {
  const { tree, kustomizations } = repository;
  const { spec } = declaration.object;
  const own = specChanges(declaration, folder, repository);
  const components = stringsAt(spec, "components").map((path) => (isUnknown(path) ? undefined : resolve(folder, path)));
  const kustomization = kustomizations.at(folder);
  const changes = [...kustomizations.effectOf(components), ...own];
  // Flux adds its components to the folder's kustomization, whose settings therefore reach them.
  const fromComponents = components.flatMap((path, index): Inclusion[] => {
    if (!path || !kustomizations.at(path)) return [];
    const later = kustomizations.effectOf(components.slice(index + 1));
    return [{ path, changes: [...later, ...(kustomization?.ownChanges() ?? []), ...own] }];
  });
  const paths = kustomization ? [folder] : scan(tree, folder);
  const label = asWritten(`Flux ${describeObject(headerOf(declaration.object))}`);
  return {
    batch: { id: `${declaration.id} ${folder}`, kind: "flux", label, applier: "flux" },
    anchor: `${folder}/kustomization.yaml`,
    inclusions: [...paths.map((path) => ({ path, changes })), ...fromComponents],
    declaration,
  };
}

/** Nothing when a parent has patched the patches, so that they are no longer the written ones. */
function listingOf({ file, object }: Declaration, tree: Tree): Listing | undefined {
  const patchesOf = (one: JsonObject): Json | undefined => valueAt(one, ["spec", "patches"]);
  if (!patchesOf(object)) return undefined;
  const isSame = (written: JsonObject): boolean =>
    headerOf(written).name === headerOf(object).name && jsonEquals(patchesOf(withUnknowns(written)), patchesOf(object));
  const holder = tree.objects(file).findIndex(isSame);
  return holder < 0 ? undefined : { file, holder, at: ["spec"] };
}

function specChanges(declaration: Declaration, folder: string, { tree, kustomizations }: Repository): Change[] {
  const { spec } = declaration.object;
  if (!isObject(spec)) return [];
  if (isUnknown(spec.patches) || isUnknown(spec.components)) return [OPAQUE];
  const { targetNamespace = null, commonMetadata, ...settings } = spec;
  const changes = transformerChanges(
    { ...settings, namespace: targetNamespace },
    kustomizations.loader(folder),
    listingOf(declaration, tree),
  );
  for (const op of ["labels", "annotations"] as const) {
    const pairs = child(commonMetadata, op);
    if (isObject(pairs)) changes.push({ op, pairs, reach: "metadata" });
  }
  return changes;
}

/** With no kustomization, Flux takes every YAML file beneath the folder, and leaves a kustomization's folder to it. */
function scan(tree: Tree, top: string): string[] {
  const rules = tree.text(`${tree.root}/.sourceignore`);
  const ignore = rules === undefined ? undefined : (require("ignore") as typeof import("ignore"))().add(rules);
  const found = walk(tree, top, (folder) => {
    if (kustomizationFile(tree, folder)) return "take";
    return baseName(folder).startsWith(".") || isChart(tree, folder) ? "skip" : "enter";
  });
  return found.filter((path) => {
    if (tree.typeOf(path) === "folder") return !ignore?.ignores(`${shown(tree, path)}/`);
    return /\.ya?ml$/.test(path) && !ignore?.ignores(shown(tree, path));
  });
}

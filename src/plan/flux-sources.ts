import { child, isObject, type Json, type JsonObject, objectsAt, stringAt, valueAt } from "../base/json.ts";
import { ALWAYS } from "../base/memo.ts";
import { isWithin } from "../base/paths.ts";
import { GIT_REPOSITORY } from "../model/gitops-kinds.ts";
import { headerOf } from "../model/object.ts";
import type { Tree } from "../model/tree.ts";
import { foldersAbove } from "../model/tree-walk.ts";
import { asWritten, isUnknown } from "../model/unknown.ts";
import { objectsIn } from "../yaml/objects.ts";
import type { Applied, Reading } from "./reading.ts";
import { branchOf, type Claim, folderAt, foldersFor, isTop, repositoryOf } from "./sources.ts";

/** The name that `flux bootstrap` gives the repository that it writes to. */
const BOOTSTRAP = "flux-system";

interface GitSource {
  readonly repository?: string;
  readonly branch?: string;
  readonly ignore?: string;
}

/** What a Flux Kustomization says of its source, and the source's own `spec.ignore`. */
export function fluxClaim(applied: Applied, reading: Reading): { claim: Claim; ignore?: string } | undefined {
  const { tree } = reading.graph;
  const { object, at } = applied.declaration;
  const [kind = "", name] = ["kind", "name"].map((key) => stringAt(object, "spec", "sourceRef", key));
  if (!name) return undefined;
  const { file } = at.object;
  const git = kind === "GitRepository" ? gitSourceOf(name, applied, reading) : undefined;
  const written = stringAt(object, "spec", "path") ?? ".";
  const path = (kind === "ExternalArtifact" && originOf(tree, name, written)) || written;
  const isBootstrap = name === BOOTSTRAP;
  // An artifact, or a repository kept inside this one, has its top on the way down to the file. One step is found by chance.
  const mayBeNested = isBootstrap || !git || /[^./]\/[^/]/.test(path);
  const tops = mayBeNested && !isTop(path) ? foldersAbove(tree, file).reverse() : [tree.root];
  const claim: Claim = {
    applier: "flux",
    source: git?.repository ?? `${kind} ${name}`,
    hasUrl: git?.repository !== undefined,
    isBootstrap,
    branch: git?.branch,
    path,
    file,
    top: tops.find((top) => foldersFor(tree, top, path).length > 0),
    voter: folderAt("/", asWritten(path)),
  };
  return { claim, ignore: git?.ignore };
}

function gitSourceOf(name: string, { declaration, cluster, maker }: Applied, reading: Reading): GitSource {
  const { tree } = reading.graph;
  const { object, at } = declaration;
  const namespace = stringAt(object, "spec", "sourceRef", "namespace") ?? headerOf(object).namespace;
  const built = reading.lookup({ groupKind: GIT_REPOSITORY, name, namespace, cluster, maker, digest: readGitSource });
  if (built) return built;
  // Whoever sets a cluster up applies the first one by hand. The one meant is the nearest.
  const files = reading.filesGiving("GitRepository", name);
  const home = foldersAbove(tree, at.object.file).find((folder) => files.some((file) => isWithin(folder, file)));
  const file = home && files.find((other) => isWithin(home, other));
  if (!file) return { branch: "" };
  const written = (): GitSource => {
    const values = objectsIn(tree, file).map(({ value }) => value);
    return readGitSource(values.find((one) => one.kind === "GitRepository" && headerOf(one).name === name) ?? {});
  };
  return tree.memo.get("git-source", `${name} ${file}`, written, ALWAYS);
}

function readGitSource({ spec }: JsonObject): GitSource {
  const url = stringAt(spec, "url");
  const ref = child(spec, "ref");
  const isPinned = isUnknown(ref) || (isObject(ref) && !!(ref.tag || ref.semver || ref.commit));
  const hasIncludes = objectsAt(spec, "include").length > 0;
  return {
    repository: url && !isUnknown(url) && !url.includes("${") ? repositoryOf(url) : undefined,
    branch: isPinned || hasIncludes ? undefined : branchOf(stringAt(ref, "name") ?? stringAt(ref, "branch") ?? ""),
    ignore: stringAt(spec, "ignore"),
  };
}

/** Where a path in a generated artifact was copied from. */
function originOf(tree: Tree, artifact: string, path: string): string | undefined {
  return tree
    .mentioning("ArtifactGenerator")
    .flatMap((file) => objectsIn(tree, file).flatMap(({ value }) => objectsAt(value, "spec", "artifacts")))
    .flatMap((made) => (valueAt(made, ["name"]) === artifact ? objectsAt(made, "copy") : []))
    .flatMap((copy) => copiedFrom(path, copy) ?? [])[0];
}

/** A copy reads `{from: "@repo/apps/**", to: "@artifact/base/"}`. */
function copiedFrom(path: string, copy: Json): string | undefined {
  const [from = "", to = ""] = ["from", "to"].map((key) => stringAt(copy, key)?.replace(/^@[^/]*/, ""));
  const [wanted, target] = [folderAt("/", path), folderAt("/", to)];
  if (!/\/(?:\*\*)?$/.test(from) || !isWithin(target, wanted)) return undefined;
  return `${from.replace(/\/\**$/, "")}/${wanted.slice(target.length)}`;
}

import { child, isObject, type Json, listAt, type Path, setKey, stringAt, stringsAt, valueAt } from "../base/json.ts";
import { inFolder } from "../base/paths.ts";
import { APPLICATION_SET } from "../model/gitops-kinds.ts";
import { describeObject, headerOf, idText } from "../model/object.ts";
import type { Tree } from "../model/tree.ts";
import { shown } from "../model/tree-walk.ts";
import type { ArgoSource, ClusterId, Declaration, Unit } from "../model/unit.ts";
import { asWritten, holdsUnknown, isUnknown } from "../model/unknown.ts";
import { expandApplicationSet } from "./application-sets/index.ts";
import { valueFilesOf } from "./contents/value-files.ts";
import { type Applied, placesOf, type Reading } from "./reading.ts";
import { branchOf, type Claim, folderAt, foldersFor, repositoryOf } from "./sources.ts";

const IN_CLUSTER = /^(?:in-cluster|https:\/\/kubernetes\.default\.svc(?:\.cluster\.local)?(?::443)?\/?)$/;

/** The units of an Application, or of all that an ApplicationSet makes, as far as their sources are this repository. */
export function argoUnits(applied: Applied, reading: Reading): Unit<ArgoSource>[] {
  const { declaration, cluster } = applied;
  if (headerOf(declaration.object).groupKind !== APPLICATION_SET) return unitsOf(declaration, cluster, reading);
  const { tree } = reading.graph;
  const topOf = (url: string): string | undefined =>
    reading.sources.verdicts.get(repositoryOf(url)) === false ? undefined : tree.root;
  const { applications } = expandApplicationSet(declaration, tree, topOf);
  return applications.flatMap((application) => unitsOf(application, cluster, reading, declaration));
}

function unitsOf(declaration: Declaration, home: ClusterId, reading: Reading, set?: Declaration): Unit<ArgoSource>[] {
  const { tree } = reading.graph;
  const { object } = declaration;
  const refs: Record<string, string> = {};
  const sources = sourcesOf(object).flatMap(({ settings, path }) => {
    const ref = stringAt(settings, "ref");
    if (ref && reading.sources.verdicts.get(repositoryOf(urlOf(settings)))) setKey(refs, ref, tree.root);
    const claim = claimOf(tree, settings, declaration, set);
    for (const values of ref ? valueClaims(tree, settings, declaration) : []) reading.note(values);
    if (!claim && ref && !child(settings, "chart")) return [];
    return { settings, path, places: claim ? placesOf(claim, reading) : [] };
  });
  const here = sources.filter(({ places }) => places.length > 0);
  const choices = (here.find(({ places }) => places.length > 1) ?? here[0])?.places ?? [];
  const label = asWritten(`Argo CD ${describeObject({ ...headerOf(object), namespace: undefined })}`);
  return choices.map(({ folder: first, choice }) => {
    const parts = here.flatMap(({ settings, path, places }) => {
      const place = places.find((other) => other.choice === choice || other.choice === "");
      return place ? { folder: place.folder, settings, path } : [];
    });
    const cluster = destinationCluster(object, home) + choice;
    return {
      id: `${cluster} > ${label}`,
      label,
      cluster,
      source: {
        kind: "argocd",
        declaration,
        parts,
        hasOthers: parts.length < sources.length,
        refs,
        home: cluster === home ? undefined : home,
      },
      anchor: inFolder(first, "kustomization.yaml"),
      applier: "argocd",
      ...syncPolicyOf(object),
    };
  });
}

export function sourcesOf(application: Json): { settings: Json; path: Path }[] {
  const several = listAt(application, "spec", "sources");
  if (several.length > 0) return several.map((settings, index) => ({ settings, path: ["spec", "sources", index] }));
  return [{ settings: valueAt(application, ["spec", "source"]) ?? null, path: ["spec", "source"] }];
}

/** An Application whose chart is from elsewhere names this repository only by `$ref/values.yaml`. */
function valueClaims(tree: Tree, referred: Json, declaration: Declaration): Claim[] {
  const refs = { [stringAt(referred, "ref") ?? ""]: tree.root };
  return sourcesOf(declaration.object).flatMap(({ settings }) => {
    const isOptional = valueAt(settings, ["helm", "ignoreMissingValueFiles"]) === true;
    return valueFilesOf(tree, settings, { refs }).flatMap(({ here }) => {
      if (!here || !isObject(referred) || (isOptional && here.found.length === 0)) return [];
      const claim = claimOf(tree, { ...referred, path: shown(tree, here.path) }, declaration);
      return claim ? { ...claim, top: here.found.length > 0 ? tree.root : undefined, values: here.found } : [];
    });
  });
}

function urlOf(settings: Json): string {
  return stringAt(settings, "repoURL") ?? "";
}

function claimOf(tree: Tree, settings: Json, { at }: Declaration, set?: Declaration): Claim | undefined {
  const [url, path] = [urlOf(settings), stringAt(settings, "path")];
  if (!url || !path || child(settings, "chart")) return undefined;
  const hasUrl = !isUnknown(url) && !/\$\{|\{\{/.test(url);
  const isGit = hasUrl && !url.startsWith("oci://");
  return {
    source: repositoryOf(url),
    hasUrl,
    applier: "argocd",
    isBootstrap: false,
    branch: isGit ? branchOf(stringAt(settings, "targetRevision") ?? "") : undefined,
    path,
    file: at.object.file,
    top: foldersFor(tree, tree.root, path).length > 0 ? tree.root : undefined,
    voter: set ? idText(set.at.object) : folderAt("/", asWritten(path)),
  };
}

/** An Application that is sent to a cluster, and names that cluster, is at home. */
export function destinationCluster(application: Json, home: ClusterId): ClusterId {
  const destination = destinationOf(application);
  return home.endsWith(destination) ? home : home + destination;
}

/** What a destination adds to the id of the cluster that Argo CD runs in: nothing, for that cluster itself. */
function destinationOf(application: Json): string {
  const named = ["name", "server"].map((key) => stringAt(application, "spec", "destination", key)).find(Boolean);
  return !named || IN_CLUSTER.test(named) ? "" : ` > ${asWritten(named).replace(/^.*@|\{\{[\s.]*|[\s}]/g, "")}`;
}

export function syncPolicyOf(application: Json): Pick<Unit, "prunes" | "syncOptions" | "createdNamespace"> {
  const policy = valueAt(application, ["spec", "syncPolicy"]);
  const automated = child(policy, "automated");
  const options = stringsAt(policy, "syncOptions");
  const isKnown = !isUnknown(policy) && !holdsUnknown(child(policy, "syncOptions"));
  const creates = !isKnown || options.includes("CreateNamespace=true");
  return {
    prunes: child(automated, "prune") === true && child(automated, "enabled") !== false,
    syncOptions: isKnown ? options : undefined,
    createdNamespace: creates ? stringAt(application, "spec", "destination", "namespace") : undefined,
  };
}

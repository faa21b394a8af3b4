import { grouped } from "../base/indexing.ts";
import { identityOf, stringAt } from "../base/json.ts";
import { ALWAYS } from "../base/memo.ts";
import { baseName } from "../base/paths.ts";
import { remoteArgoReleases } from "../build/helm/argocd.ts";
import { type ClusterView, type Found, fluxRelease, sourceIn } from "../build/helm/flux.ts";
import { resourcesOfSet } from "../build/helm/resource-sets.ts";
import { wholeGap } from "../model/built.ts";
import { APPLICATION, APPLICATION_SET, HELM_RELEASE, RESOURCE_SET } from "../model/gitops-kinds.ts";
import { headerOf, splitGroupKind } from "../model/object.ts";
import type { DeclaredRelease } from "../model/release.ts";
import type { Tree } from "../model/tree.ts";
import { isKustomizationName } from "../model/tree-walk.ts";
import type { ClusterId, Declaration, Unit, UnitId } from "../model/unit.ts";
import { expandApplicationSet } from "../plan/application-sets/index.ts";
import { destinationCluster } from "../plan/argocd.ts";
import { filesGiving, mayBeSame } from "../plan/lookup.ts";
import type { Plan } from "../plan/plan.ts";
import type { Builds } from "./builds.ts";

export const DECLARING_RELEASES = [HELM_RELEASE, APPLICATION, APPLICATION_SET, RESOURCE_SET];

/** The Helm releases of a repository. They hold values, so they are never kept on disk. */
export interface Releases {
  /** The units that may have releases: those of one cluster, or all. Nothing is built to tell. */
  unitsWithReleases(cluster?: ClusterId): readonly UnitId[];
  /** Those of them that name values files. */
  unitsTakingFiles(): readonly UnitId[];
  /** Those that a unit's HelmReleases ask for, and its Applications, of charts from elsewhere. */
  declaredBy(unit: UnitId): readonly DeclaredRelease[];
  /** Also those that its own build installs: a chart of the repository, or kustomize's `helmCharts`. */
  of(unit: UnitId): readonly DeclaredRelease[];
}

type Wanted = readonly [groupKind: string, name: string, namespace: string | undefined];

/** The cluster that gets a release's objects. `unit` declares it. */
export function clusterOfRelease(unit: Unit, { declaration }: DeclaredRelease): ClusterId {
  return declaration ? destinationCluster(declaration.object, unit.cluster) : unit.cluster;
}

function declaringFiles(tree: Tree): string[] {
  return DECLARING_RELEASES.flatMap((kind) => tree.mentioning(splitGroupKind(kind).kind));
}

function filesWithReleases(tree: Tree, hasCharts: (file: string) => boolean): string[] {
  const building = tree
    .files()
    .filter((file) => baseName(file) === "Chart.yaml" || (isKustomizationName(file) && hasCharts(file)));
  return [...declaringFiles(tree), ...building];
}

export function openReleases(tree: Tree, plan: Plan, builds: Builds): Releases {
  const { memo } = tree;
  const giving = filesGiving(tree);
  const hasCharts = memo.define("has-charts", (file) => Boolean(tree.text(file)?.includes("helmChart")), ALWAYS);
  const unitsOf = (files: readonly string[]): Unit[] =>
    [...new Set(files.flatMap((file) => plan.unitsOf(file)))]
      .flatMap((id) => plan.unit(id) ?? [])
      .filter((unit) => !unit.isUmbrella);
  const byCluster = memo.define("release-units-by-cluster", () =>
    grouped(unitsOf(filesWithReleases(tree, hasCharts)), ({ cluster }) => cluster),
  );
  const unitsIn = memo.define(
    "release-units",
    (cluster) =>
      (cluster ? (byCluster("").get(cluster) ?? []) : [...byCluster("").values()].flat()).map(({ id }) => id),
    ALWAYS,
  );

  const namesFiles = memo.define("names-value-files", (file) => /\bvalues?Files\b/.test(tree.text(file) ?? ""), ALWAYS);
  const takingFiles = memo.define(
    "units-taking-files",
    () => unitsOf(declaringFiles(tree).filter(namesFiles)).map(({ id }) => id),
    ALWAYS,
  );

  const objectsOf = memo.define("objects-by-kind", (id) => {
    const unit = plan.unit(id);
    const objects = (unit ? builds.whole(unit).objects : []).map((built, index) => ({
      built,
      at: { object: built.id, path: [], built: { unit: id, index } },
    }));
    return grouped(
      [...objects.filter(({ built }) => wholeGap(built)?.reason !== "patch"), ...objects.flatMap(resourcesOfSet)],
      ({ built }) => headerOf(built.value).groupKind,
    );
  });

  function among(units: readonly Unit[], [groupKind, name, namespace]: Wanted): Found[] {
    const named = units
      .flatMap(({ id }) => objectsOf(id).get(groupKind) ?? [])
      .filter(({ built }) => headerOf(built.value).name === name);
    const exact = named.filter(({ built }) => headerOf(built.value).namespace === namespace);
    return exact.length > 0
      ? exact
      : named.filter(({ built }) => mayBeSame(headerOf(built.value).namespace, namespace));
  }

  function elsewhere(home: ClusterId, wanted: Wanted): Found | undefined {
    const [groupKind, name] = wanted;
    const givers = unitsOf(giving(splitGroupKind(groupKind).kind, name));
    const near = among(
      givers.filter(({ cluster }) => cluster === home),
      wanted,
    );
    // Whatever joins the two may live in another repository. A source is taken only when all of its name agree.
    const found = near.length > 0 || groupKind === "ConfigMap" ? near : among(givers, wanted);
    const contents = new Set(found.map(({ built: { value } }) => identityOf(value.spec ?? value.data)));
    return contents.size === 1 ? found[0] : undefined;
  }

  /** Sources mostly lie in a cluster's largest unit, which an edit of a release should not build again. */
  const sourceElsewhere = memo.define(
    "chart-source",
    (key) => {
      const [home, groupKind, name, namespace] = JSON.parse(key) as [ClusterId, string, string, string | null];
      return sourceIn(elsewhere(home, [groupKind, name, namespace ?? undefined])) ?? null;
    },
    (source) => !/[@?]/.test(stringAt(source, "spec", "url") ?? ""),
  );

  const declaredBy = memo.define("declared-releases", (id): DeclaredRelease[] => {
    const unit = plan.unit(id);
    if (!unit) return [];
    const declared = (groupKind: string): Declaration[] =>
      (objectsOf(id).get(groupKind) ?? []).flatMap(({ built, at }) =>
        wholeGap(built) ? [] : { object: built.value, at },
      );
    const cluster: ClusterView = {
      tree,
      configMap: (...named) =>
        among([unit], ["ConfigMap", ...named])[0] ?? elsewhere(unit.cluster, ["ConfigMap", ...named]),
      source(...wanted) {
        const [own] = among([unit], wanted);
        return own ? sourceIn(own) : (sourceElsewhere(JSON.stringify([unit.cluster, ...wanted])) ?? undefined);
      },
      isOwn: (url) => plan.topOf(url) !== undefined,
    };
    const generated = declared(APPLICATION_SET).flatMap(
      (set) => expandApplicationSet(set, tree, (url) => plan.topOf(url)).applications,
    );
    return [
      ...declared(HELM_RELEASE).map((release) => fluxRelease(release, cluster)),
      ...[...declared(APPLICATION), ...generated].flatMap((application) => remoteArgoReleases(tree, application)),
    ];
  });

  return {
    unitsWithReleases: (cluster = "") => unitsIn(cluster),
    unitsTakingFiles: () => takingFiles(""),
    declaredBy,
    of(id) {
      const unit = plan.unit(id);
      return [...declaredBy(id), ...((unit && builds.whole(unit).releases) ?? [])];
    },
  };
}

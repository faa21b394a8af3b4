import type { Implied } from "../api/rule.ts";
import { grouped } from "../base/indexing.ts";
import { child, isObject, type JsonObject, valueAt } from "../base/json.ts";
import { perObject } from "../base/lazy.ts";
import { ALWAYS } from "../base/memo.ts";
import { mergeLayers } from "../build/helm/layers.ts";
import { loadChart, missingDependencies } from "../charts/chart.ts";
import { isSupplied } from "../charts/crds.ts";
import { chartFiles } from "../charts/files.ts";
import { mayHoldMore, mergeValues, UNKNOWN_VALUES } from "../charts/merge.ts";
import type { ChartPin, PulledCharts } from "../model/chart.ts";
import type { DeclaredRelease } from "../model/release.ts";
import type { KindName, KindSchema } from "../model/schema.ts";
import type { Tree } from "../model/tree.ts";
import type { ClusterId, Unit } from "../model/unit.ts";
import { keyOf } from "../schemas/kind-key.ts";
import { withoutCredentials } from "../system/url.ts";
import { clusterOfRelease } from "./releases.ts";
import type { Repository } from "./repository.ts";

/** Gateway API's and the like. Many charts carry a copy, and Helm leaves alone the one that the cluster has. */
const SHARED_GROUP = /(?:^|\.)(?:x-)?k8s\.io$/;

/** The CRDs that one pulled chart brings to a cluster. */
interface Supply {
  readonly cluster: ClusterId;
  readonly pin: ChartPin;
  /** Its settings say which lock has the chart. */
  readonly file: string;
  /** The object that declares the release: its place in its unit, and the path of its chart's name. */
  readonly declarer?: { readonly index: number; readonly path: Implied["at"] };
  readonly kinds: readonly (KindName & { readonly isCertain: boolean })[];
}

/** The kinds that pulled charts define, for the clusters that install them. */
export interface ChartKinds {
  find(unit: Unit, file: string, name: KindName): KindSchema | undefined;
  /** The CRDs that a unit's HelmReleases and Applications install, by each one's place in the unit. */
  installedBy(unit: Unit): ReadonlyMap<number, readonly Implied[]>;
}

export function openChartKinds({ tree, plan, releases, settings }: Repository): ChartKinds {
  const chartsFor = (file: string): PulledCharts => settings.environmentOf(file).stored.charts;
  const suppliesOf = tree.memo.define(
    "chart-supplies",
    (id): Supply[] => {
      const unit = plan.unit(id);
      return unit ? releases.of(id).flatMap((release) => suppliesOfRelease(unit, release)) : [];
    },
    ALWAYS,
  );

  function suppliesOfRelease(unit: Unit, release: DeclaredRelease): Supply[] {
    const { at, declaration, skipsCrds } = release;
    if (valueAt(declaration?.object, ["spec", "kubeConfig"])) return [];
    const { file } = at.object;
    const built = declaration?.at.path.length === 0 ? declaration.at.built : undefined;
    return pinsWithValues(tree, release).flatMap(({ pin, values, isWanted }) => {
      const kinds = (chartsFor(file).find(pin)?.kinds ?? []).flatMap(({ group, version, kind, ...supply }) => {
        const state = skipsCrds && supply.isEarly ? false : isSupplied(supply, values);
        const isCertain = state === true && isWanted && !SHARED_GROUP.test(group);
        return state === false ? [] : { group, version, kind, isCertain };
      });
      const declarer = built && { index: built.index, path: at.path };
      const bare = { ...pin, repository: withoutCredentials(pin.repository) };
      return kinds.length > 0 ? { cluster: clusterOfRelease(unit, release), pin: bare, file, declarer, kinds } : [];
    });
  }

  const byKind = tree.memo.define("chart-kinds", (cluster) => {
    // An Application may be declared in one cluster, and install into another.
    const homes = cluster.split(" > ").map((_step, index, steps) => steps.slice(0, index + 1).join(" > "));
    const supplies = homes.flatMap((home) => releases.unitsWithReleases(home)).flatMap(suppliesOf);
    const kinds = supplies.flatMap((supply) =>
      supply.cluster === cluster ? supply.kinds.map((kind) => ({ kind, supply })) : [],
    );
    return grouped(kinds, ({ kind }) => keyOf(kind));
  });

  return {
    find(unit, file, name) {
      const found = chartsFor(file).isEmpty ? [] : (byKind(unit.cluster).get(keyOf(name)) ?? []);
      const certain = found.filter(({ kind }) => kind.isCertain);
      const charts = (certain.length > 0 ? certain : found).map(({ supply }) =>
        chartsFor(supply.file).find(supply.pin),
      );
      // Of two charts that bring one CRD, either may have been first.
      const schema = charts.every((chart) => chart?.digest === charts[0]?.digest)
        ? charts[0]?.schemaOf(name)
        : undefined;
      return schema && certain.length === 0 ? asGuess(schema) : schema;
    },
    installedBy(unit) {
      const installed = new Map<number, Implied[]>();
      if (chartsFor(unit.anchor).isEmpty || !releases.unitsWithReleases(unit.cluster).includes(unit.id))
        return installed;
      for (const { declarer, kinds, pin, cluster } of suppliesOf(unit.id)) {
        if (!declarer || cluster !== unit.cluster) continue;
        const crds = new Map(
          kinds.flatMap(({ group, kind, isCertain }) =>
            isCertain ? [[`${kind}.${group}`, { group, names: { kind } }]] : [],
          ),
        );
        const implied = Array.from(crds.values(), (spec) => ({
          object: { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", spec },
          at: declarer.path,
          by: "Helm",
          installer: pin.name,
        }));
        installed.set(declarer.index, [...(installed.get(declarer.index) ?? []), ...implied]);
      }
      return installed;
    },
  };
}

/** The cluster may have the CRD from elsewhere, so it counts for as much as a catalog's. */
const asGuess = perObject(
  (schema: KindSchema): KindSchema => ({ ...schema, origin: { ...schema.origin, source: "catalog" } }),
);

/** The charts from elsewhere that a release installs: its own or, for a chart of the repository, its dependencies. */
function pinsWithValues(
  tree: Tree,
  release: DeclaredRelease,
): { pin: ChartPin; values: JsonObject; isWanted: boolean }[] {
  const { given } = mergeLayers(tree, release);
  if (release.pin) return [{ pin: release.pin, values: given, isWanted: true }];
  const files = release.folder ? chartFiles(tree, release.folder) : undefined;
  if (!files) return [];
  const { defaults = UNKNOWN_VALUES, subcharts } = loadChart(files);
  const all = mergeValues(defaults, given);
  return missingDependencies(files).flatMap((pin) =>
    subcharts.flatMap(({ link: { name, key, conditions, tags } }) => {
      const state = conditions.map((path) => valueAt(all, path)).find((value) => value !== undefined);
      if (name !== pin.name || state === false) return [];
      const own = child(all, key);
      const values = { ...(mayHoldMore(all) && UNKNOWN_VALUES), ...(isObject(own) && own), global: all.global ?? {} };
      return { pin, values, isWanted: state === true || conditions.length + tags.length === 0 };
    }),
  );
}

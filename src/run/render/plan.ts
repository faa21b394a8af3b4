import { grouped } from "../../base/indexing.ts";
import { inFolder } from "../../base/paths.ts";
import { listed } from "../../base/text.ts";
import { chartPaths } from "../../charts/files.ts";
import { HELM_RELEASE } from "../../model/gitops-kinds.ts";
import { describeObject, headerOf } from "../../model/object.ts";
import type { DeclaredRelease } from "../../model/release.ts";
import type { Tree } from "../../model/tree.ts";
import { shown } from "../../model/tree-walk.ts";
import type { ChartSource, Unit, UnitId } from "../../model/unit.ts";
import { asWritten } from "../../model/unknown.ts";
import { syncPolicyOf } from "../../plan/argocd.ts";
import { splitPartId } from "../../plan/parts.ts";
import type { Plan } from "../../plan/plan.ts";
import type { FileSettings } from "../file-settings.ts";
import { clusterOfRelease, type Releases } from "../releases.ts";
import { configuredReleases } from "./settings.ts";

/** Begins the id of every unit that only `--render` has. */
const RELEASE = "release:";

export function isReleaseUnit(id: UnitId): boolean {
  return id.startsWith(RELEASE);
}

/** A release that is a unit of its own. */
interface ReleaseUnit {
  readonly unit: Unit;
  /** The chart, when it is in the repository. */
  readonly folder?: string;
  /** Its values files. */
  readonly files: readonly string[];
}

interface Stages {
  readonly tree: Tree;
  readonly settings: FileSettings;
  readonly releases: Releases;
}

/** A plan in which each release that Helm is run for is a unit. A chart that has releases is no longer one by itself. */
export function withReleases(plan: Plan, { tree, settings, releases }: Stages, flagged: readonly string[]): Plan {
  const configured = tree.memo.define("configured-releases", () => {
    tree.memo.volatile();
    const configs = new Set(tree.files().flatMap((file) => settings.of(file).config ?? []));
    return [...configs]
      .flatMap((config) => configuredReleases(config, tree))
      .map((source, index) => configuredUnit(tree, source, index));
  });
  const isAtHand = ({ folder, pin, at }: DeclaredRelease): boolean =>
    folder
      ? !configured("").some((other) => other.folder === folder)
      : !!pin && settings.environmentOf(at.object.file).stored.charts.find(pin) !== undefined;
  // Nothing installs a chart that is a unit by itself, nor what it declares.
  const homes = (): Unit[] =>
    releases
      .unitsWithReleases()
      .flatMap((id) => plan.unit(id) ?? [])
      .filter(({ source }) => source.kind !== "chart");
  const declared = (): ReleaseUnit[] =>
    homes().flatMap((home) =>
      releases
        .declaredBy(home.id)
        .flatMap((release, index) => (isAtHand(release) ? declaredUnit(home, release, index) : [])),
    );
  /** The charts that a unit's own build renders, as kustomize's `helmCharts` does. */
  const inflated = (): ReleaseUnit[] =>
    homes().flatMap((home) =>
      releases
        .of(home.id)
        .flatMap(({ folder, declaration }) => (folder && !declaration ? { unit: home, folder, files: [] } : [])),
    );
  const index = tree.memo.define("release-units-by-id", () => {
    const own = [...configured(""), ...declared()];
    const units = own.map(({ unit }) => unit);
    const all = [...own, ...inflated()];
    const readers = all.flatMap(({ unit, folder, files }) =>
      [...files, ...(folder ? [...chartPaths(tree, folder).values(), ...flagged] : [])].map((file) => ({ file, unit })),
    );
    return {
      byId: new Map(units.map((unit) => [unit.id, unit])),
      byFile: grouped(readers, ({ file }) => file),
      byHome: grouped(units, ({ source }) => source.kind === "release" && source.unit),
      byCluster: grouped(units, ({ cluster }) => cluster),
      charts: new Set(all.map(({ folder }) => folder)),
    };
  });
  const isReplaced = (id: UnitId): boolean => id.startsWith("chart:") && index("").charts.has(splitPartId(id).path);
  const idsOf = (units: readonly Unit[] = []): UnitId[] => units.map(({ id }) => id);

  function unit(id: UnitId): Unit | undefined {
    if (!isReleaseUnit(id)) return plan.unit(id);
    const found = index("").byId.get(id);
    return found?.source.kind === "chart"
      ? { ...found, applier: settings.applierOf(found.anchor) ?? found.applier }
      : found;
  }

  function unitsOf(file: string): UnitId[] {
    const { byFile, byHome } = index("");
    const own = plan.unitsOf(file).filter((id) => !isReplaced(id));
    const reading = byFile.get(file)?.map(({ unit: { id } }) => id) ?? [];
    return [...new Set([...own, ...own.flatMap((id) => idsOf(byHome.get(id))), ...reading])];
  }

  return {
    ...plan,
    unit,
    unitsOf,
    units: () => [
      ...plan.units().filter(({ id }) => !isReplaced(id)),
      ...[...index("").byId.keys()].flatMap((id) => unit(id) ?? []),
    ],
    unitsIn: (cluster) => [
      ...(isReleaseUnit(cluster) ? [] : plan.unitsIn(cluster)),
      ...idsOf(index("").byCluster.get(cluster)),
    ],
    roleOf(file) {
      const isValues = flagged.includes(file) || configured("").some(({ files }) => files.includes(file));
      return isValues ? "chart-file" : plan.roleOf(file);
    },
  };
}

function declaredUnit(home: Unit, release: DeclaredRelease, index: number): ReleaseUnit {
  const { declaration, folder, values = [], at, namespace } = release;
  const header = headerOf(declaration?.object);
  const label = asWritten(describeObject(header));
  const applier =
    header.groupKind === HELM_RELEASE
      ? ({ applier: "helm", prunes: true, createdNamespace: namespace } as const)
      : ({ applier: "argocd", ...syncPolicyOf(declaration?.object ?? null) } as const);
  const unit: Unit = {
    id: `${RELEASE}${home.id} > ${label} ${at.path.join(".")}`,
    label,
    cluster: clusterOfRelease(home, release),
    source: { kind: "release", unit: home.id, index },
    anchor: at.object.file,
    ...applier,
  };
  return { unit, folder, files: values.flatMap((source) => ("file" in source ? source.file : [])) };
}

function configuredUnit(tree: Tree, source: ChartSource, index: number): ReleaseUnit {
  const { folder, namespace: createdNamespace } = source;
  const files = source.values?.map(({ file }) => file) ?? [];
  const names = files.map((file) => shown(tree, file));
  const label = `chart ${shown(tree, folder)}${names.length > 0 ? ` with ${listed(names, "and")}` : ""}`;
  const id = `${RELEASE}${index}`;
  const anchor = inFolder(folder, "Chart.yaml");
  return {
    folder,
    files,
    unit: { id, label, cluster: id, source, anchor, applier: "helm", prunes: true, createdNamespace },
  };
}

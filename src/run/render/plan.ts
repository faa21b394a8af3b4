import { grouped } from "../../base/indexing.ts";
import { inFolder } from "../../base/paths.ts";
import { listed } from "../../base/text.ts";
import { chartPaths } from "../../charts/files.ts";
import type { Tree } from "../../model/tree.ts";
import { shown } from "../../model/tree-walk.ts";
import type { ChartSource, Unit, UnitId } from "../../model/unit.ts";
import { splitPartId } from "../../plan/parts.ts";
import type { Plan } from "../../plan/plan.ts";
import type { FileSettings } from "../file-settings.ts";
import { configuredReleases } from "./settings.ts";

/** Begins the id of every unit that only `--render` has. */
const RELEASE = "release:";

export function isReleaseUnit(id: UnitId): boolean {
  return id.startsWith(RELEASE);
}

/** A release that is a unit of its own. */
export interface ReleaseUnit {
  readonly unit: Unit;
  /** The chart, when it is in the repository. */
  readonly folder?: string;
  /** The files that declare it, or give it values. */
  readonly files: readonly string[];
}

/** A plan in which each release that Helm is run for is a unit. A chart that has releases is no longer one by itself. */
export function withReleases(plan: Plan, tree: Tree, settings: FileSettings, flagged: readonly string[]): Plan {
  const configured = tree.memo.define("configured-releases", () => {
    tree.memo.volatile();
    const configs = new Set(tree.files().flatMap((file) => settings.of(file).config ?? []));
    return [...configs]
      .flatMap((config) => configuredReleases(config, tree))
      .map((source, index) => configuredUnit(tree, source, index));
  });
  const index = tree.memo.define("releases", () => {
    const all = configured("");
    const readers = all.flatMap((release) => {
      const chart = release.folder ? chartPaths(tree, release.folder).values() : [];
      return [...release.files, ...chart].map((file) => ({ file, id: release.unit.id }));
    });
    return {
      byId: new Map(all.map(({ unit }) => [unit.id, unit])),
      byFile: grouped(readers, ({ file }) => file),
      charts: new Set(all.map(({ folder }) => folder)),
    };
  });
  const isReplaced = (id: UnitId): boolean => id.startsWith("chart:") && index("").charts.has(splitPartId(id).path);
  const isValues = (file: string): boolean =>
    flagged.includes(file) || configured("").some(({ files }) => files.includes(file));

  function unit(id: UnitId): Unit | undefined {
    if (!isReleaseUnit(id)) return plan.unit(id);
    const found = index("").byId.get(id);
    return found && { ...found, applier: settings.applierOf(found.anchor) ?? found.applier };
  }

  return {
    ...plan,
    unit,
    units: () => [
      ...plan.units().filter(({ id }) => !isReplaced(id)),
      ...[...index("").byId.keys()].flatMap((id) => unit(id) ?? []),
    ],
    unitsOf(file) {
      const releases = new Set(
        index("")
          .byFile.get(file)
          ?.map(({ id }) => id),
      );
      return [...plan.unitsOf(file).filter((id) => !isReplaced(id)), ...releases];
    },
    unitsIn: (cluster) => (isReleaseUnit(cluster) ? [cluster] : plan.unitsIn(cluster)),
    roleOf: (file) => (isValues(file) ? "chart-file" : plan.roleOf(file)),
  };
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

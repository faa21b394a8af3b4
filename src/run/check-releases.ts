import { grouped } from "../base/indexing.ts";
import { stringify } from "../base/json.ts";
import { memoised } from "../base/lazy.ts";
import { ALWAYS } from "../base/memo.ts";
import { inFolder } from "../base/paths.ts";
import { syntaxErrorsOf } from "../build/helm/index.ts";
import { mergeLayers } from "../build/helm/layers.ts";
import { unseenValues } from "../build/helm/values.ts";
import { internalError } from "../engine/failure.ts";
import { checkRelease, type ReleaseSubject } from "../engine/release.ts";
import type { Location } from "../model/finding.ts";
import type { DeclaredRelease } from "../model/release.ts";
import type { Tree } from "../model/tree.ts";
import { filesIn } from "../model/tree-walk.ts";
import type { Unit, UnitId } from "../model/unit.ts";
import type { Found } from "../report/merge.ts";
import { type Traced, traceFinding, traceLocation } from "../report/trace.ts";
import { blockAt, createLocator } from "../yaml/locate.ts";
import type { EachCheck } from "./check-each.ts";
import { chartOfRelease } from "./release-charts.ts";
import { DECLARING_RELEASES } from "./releases.ts";
import type { Repository } from "./repository.ts";
import { openSetups } from "./setups.ts";

/** The findings about the values of the releases that these units may be part of. */
export type ReleaseCheck = (units: readonly Unit[]) => Found[];

const sourceKey = ({ object, path }: Location): string =>
  stringify([object.file, path.length > 0 && object.document, path]);

/** A chart's other values files, each as a release that may get more. */
function examplesOf(tree: Tree, { folder, at }: DeclaredRelease): DeclaredRelease[] {
  if (!folder) return [];
  const files = [
    ...filesIn(tree, folder, /^values[-_.](?!schema\.|.*\.(?:tmpl|tpl)\.).*\.ya?ml$/),
    ...filesIn(tree, inFolder(folder, "ci"), /values.*\.ya?ml$/),
  ];
  return files
    .filter((file) => !tree.ignored(file))
    .map((file) => ({ folder, at, values: [unseenValues(at), { file }] }));
}

export function openReleaseCheck(repository: Repository, each: EachCheck): ReleaseCheck {
  const { tree, plan, releases, objects } = repository;
  const setups = openSetups(repository);

  const sharedIn = tree.memo.define(
    "shared-values",
    (cluster) => {
      const takings = releases
        .unitsWithReleases(cluster)
        .flatMap((id) => releases.of(id))
        .flatMap(({ values = [], chartName, folder }) =>
          values.map((source) => ({
            chart: folder ?? chartName,
            key: sourceKey("file" in source ? { object: { file: source.file, document: 0 }, path: [] } : source.at),
          })),
        );
      return [...grouped(takings, ({ key }) => key)].flatMap(([key, all]) =>
        all.some(({ chart }) => chart !== all[0]?.chart) ? key : [],
      );
    },
    ALWAYS,
  );

  function check(unit: Unit, release: DeclaredRelease, textAt: ReleaseSubject["textAt"]): Traced[] {
    const { folder, at, values, parameters } = release;
    const merged = mergeLayers(tree, release, folder && inFolder(folder, "values.yaml"));
    const isBare = folder !== undefined && at.object.file === inFolder(folder, "Chart.yaml") && !values?.length;
    if (isBare && !parameters && Object.keys(merged.written).length === 0) return [];
    const isShared: ReleaseSubject["isShared"] = (layer) =>
      layer.origin === "values" && sharedIn(unit.cluster).includes(sourceKey(layer.at));
    const subject = { release, merged, chart: chartOfRelease(repository, release), isBare, textAt, isShared };
    // The build has those of a chart in the repository, and Flux fills in a generator's file before Helm reads it.
    const unparsed = !folder && release.declaration?.object.kind === "Application" ? syntaxErrorsOf(release, tree) : [];
    return [...unparsed, ...checkRelease(subject, setups(unit, at.object.file))].map((finding) =>
      traceFinding(finding, objects),
    );
  }

  const checkUnit = (id: UnitId): Traced[] => {
    const unit = plan.unit(id);
    if (!unit || unit.isUmbrella) return [];
    const locatorOf = memoised((file: string) => createLocator(tree.text(file) ?? ""));
    const textAt: ReleaseSubject["textAt"] = (place, part) => {
      const at = traceLocation(place, objects);
      const locator = locatorOf(at.object.file);
      const { line, column, endColumn } = locator.spanOf(at);
      return part === "key" ? blockAt(locator, line) : locator.lineText(line).slice(column - 1, endColumn - 1);
    };
    try {
      const own = releases.of(id);
      const examples = unit.source.kind === "chart" ? own.flatMap((release) => examplesOf(tree, release)) : [];
      return [...own, ...examples].flatMap((release) => check(unit, release, textAt));
    } catch (error) {
      const at = { object: { file: unit.anchor, document: 0 }, path: [] };
      return [traceFinding(internalError(`the releases of ${unit.label}`, at, error), objects)];
    }
  };
  const findingsOf = tree.memo.define("checked-releases", checkUnit, ALWAYS);
  const hasReleases = tree.memo.define(
    "has-releases",
    (id): boolean => {
      const { records, installsCharts } = each.recordsOf(id);
      return installsCharts === true || records.some(({ header }) => DECLARING_RELEASES.includes(header.groupKind));
    },
    ALWAYS,
  );
  const unitsIn = tree.memo.define(
    "units-with-releases",
    (cluster) => plan.unitsIn(cluster).filter(hasReleases),
    ALWAYS,
  );
  // The values file of a chart from elsewhere is a lone file with no objects, and any cluster may take it.
  const mayBeValues = ({ id, source }: Unit): boolean =>
    source.kind === "file" && each.recordsOf(id).records.length === 0;

  return (units) => {
    if (repository.literal) return [];
    const clusters = [...new Set(units.map(({ cluster }) => cluster))];
    const ids = [...clusters.flatMap(unitsIn), ...(units.some(mayBeValues) ? releases.unitsTakingFiles() : [])];
    return [...new Set(ids)].map((id) => ({ unit: plan.unit(id), findings: findingsOf(id) }));
  };
}

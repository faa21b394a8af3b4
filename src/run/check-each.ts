import type { Implied } from "../api/rule.ts";
import { ALWAYS, NEVER } from "../base/memo.ts";
import { folderOf, isWithin } from "../base/paths.ts";
import { coverageOf } from "../engine/built.ts";
import { impliedRecord } from "../engine/object.ts";
import type { ObjectRecord } from "../engine/results.ts";
import type { BatchTraits } from "../model/batch.ts";
import type { Built } from "../model/built.ts";
import { firstFew, reported } from "../model/finding.ts";
import type { ObjectId } from "../model/object.ts";
import type { Coverage } from "../model/report.ts";
import type { Unit, UnitId } from "../model/unit.ts";
import { type Traced, traceFinding } from "../report/trace.ts";
import { wholeLine } from "../yaml/problems.ts";
import { isPlain } from "./builds.ts";
import { openChartKinds } from "./chart-kinds.ts";
import { checkOnce } from "./equal-objects.ts";
import { type Target, targetsOf } from "./idle-targets.ts";
import type { Repository } from "./repository.ts";
import { openSetups, type Setups, type UnitSetup } from "./setups.ts";

// Past these, what is kept of one unit no longer fits a heap of 512 MiB.
const MOST_FINDINGS = 200_000;
const MOST_FINDINGS_OF_OBJECT = 2000;
/** In a smaller unit, to check the unchanged objects again costs less than to read their results. */
const LARGE_UNIT = 40;

/** What rules about several objects get to know of a unit. */
export interface UnitRecords extends BatchTraits {
  /** Its own build has releases. */
  readonly installsCharts?: boolean;
  readonly records: readonly ObjectRecord[];
}

export interface FileOutcome {
  /** By the place of each written object in the file. */
  readonly coverage: Record<string, Coverage>;
  /** Why nothing in it was read. */
  skipped?: string;
  /** It may hold suppression comments. */
  readonly suppresses?: boolean;
}

/** All that leaves a unit. It is plain data, so that it can be cached. */
export interface CheckedUnit extends UnitRecords {
  readonly findings: readonly Traced[];
  readonly files: Readonly<Record<string, FileOutcome>>;
  readonly targets?: readonly Target[];
}

export interface EachCheck {
  readonly setups: Setups;
  resultOf(unit: UnitId): CheckedUnit;
  /** Most edits leave these as they were, and so need no check across. */
  recordsOf(unit: UnitId): UnitRecords;
}

/** Builds a unit, and checks each of its objects by itself. */
export function openEachCheck(repository: Repository): EachCheck {
  const { tree, plan } = repository;
  const charts = openChartKinds(repository);
  const setups = openSetups(repository, charts);
  const resultOf = tree.memo.define(
    "checked",
    (id): CheckedUnit => {
      const unit = plan.unit(id);
      return unit
        ? checkUnit(unit, repository, (file) => setups(unit, file), charts.installedBy(unit))
        : { records: [], findings: [], files: {} };
    },
    ALWAYS,
  );
  const recordsOf = tree.memo.define(
    "records",
    (id): UnitRecords => {
      const { records, incomplete, isKustomized, crdFiles, installsCharts } = resultOf(id);
      return { records, incomplete, isKustomized, crdFiles, installsCharts };
    },
    NEVER,
  );
  return { setups, resultOf, recordsOf };
}

function checkUnit(
  unit: Unit,
  repository: Repository,
  setupFor: (file: string) => UnitSetup,
  installed: ReadonlyMap<number, readonly Implied[]>,
): CheckedUnit {
  const { tree, builds, objects } = repository;
  const build = builds.once(unit);
  const findings: Traced[] = [];
  const records: ObjectRecord[] = [];
  const files = new Map<string, FileOutcome>();
  const outcomeOf = (file: string): FileOutcome => {
    if (!files.has(file))
      files.set(file, { coverage: {}, suppresses: mayHoldSuppressions(tree.text(file)) || undefined });
    return files.get(file) as FileOutcome;
  };
  let current: { file: string; setup: UnitSetup; outcome: FileOutcome } | undefined;
  const isLarge = Array.isArray(build.objects) && build.objects.length >= LARGE_UNIT;
  let index = -1;
  let cut: ObjectId | undefined;
  for (const built of build.objects) {
    index++;
    const { file, document, item } = built.id;
    if (findings.length + build.findings.length >= MOST_FINDINGS) {
      findings.push(traceFinding(cutShort(built), objects, built));
      cut = built.id;
      break;
    }
    if (current?.file !== file) current = { file, setup: setupFor(file), outcome: outcomeOf(file) };
    const result = checkOnce(built, unit, current.setup, repository, isLarge);
    const place = item === undefined ? String(document) : `${document}.${item}`;
    current.outcome.coverage[place] = worstOf(current.outcome.coverage[place], coverageOf(result));
    const isAsWritten = isPlain(unit) || (!built.previous && !built.writer);
    const crds = result.records[0] && installed.get(index)?.map((crd) => impliedRecord({ built }, crd, setupFor(file)));
    for (const record of crds ? [...result.records, ...crds] : result.records)
      records.push(isAsWritten ? record : { ...record, index });
    for (const finding of firstFew(result.findings, MOST_FINDINGS_OF_OBJECT)) {
      findings.push(traceFinding(finding, objects, built));
    }
  }
  for (const finding of build.findings) {
    if (finding.at.object.file === cut?.file && finding.at.object.document >= cut.document) continue;
    const traced = traceFinding(finding, objects);
    findings.push(build.fails ? withVictim(traced, unit, repository) : traced);
  }
  for (const [file, reason] of build.skipped ?? []) outcomeOf(file).skipped = reason;
  const { isComplete, fails, isKustomized, crdFiles } = build;
  const incomplete = !isComplete || fails || undefined;
  const targets = build.uses?.length ? targetsOf(build, unit, repository) : undefined;
  const installsCharts = Boolean(build.releases?.length) || undefined;
  return {
    findings,
    // A list that has grown by `push` has room for 16 more, and a run may hold 100,000 of them.
    records: records.slice(),
    targets,
    files: Object.fromEntries(files),
    incomplete,
    isKustomized,
    crdFiles,
    installsCharts,
  };
}

/** A base that cannot be built, or a file that does not parse, is a fault of the kustomization that lists it too. */
function withVictim(finding: Traced, { anchor }: Unit, { tree }: Repository): Traced {
  const home = finding.rule === "invalid-yaml" ? anchor : folderOf(anchor);
  const isInside = ({ at }: Pick<Traced, "at">): boolean => isWithin(home, at.object.file);
  const isFatal = finding.severity === "error" && finding.outcome !== "dropped";
  if (!isFatal || isInside(finding) || finding.related?.some(isInside) || tree.typeOf(anchor) !== "file")
    return finding;
  const victim = { at: wholeLine(anchor, 1), label: "so this cannot be built" };
  return { ...finding, related: [...(finding.related ?? []), victim] };
}

export function mayHoldSuppressions(text: string | undefined): boolean {
  return !!text?.includes("kubevet-");
}

const COVERAGES: readonly Coverage[] = ["unchecked", "partlyChecked", "checked"];

export function worstOf(known: Coverage | undefined, other: Coverage): Coverage {
  return known && COVERAGES.indexOf(known) < COVERAGES.indexOf(other) ? known : other;
}

function cutShort({ id }: Built): ReturnType<typeof reported> {
  const message = "not checked from here on: the input is past the limit of 200,000 findings";
  return reported("limit-exceeded", "unchecked", { at: { object: id, path: [] }, severity: "error", message });
}

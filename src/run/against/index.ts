import type { Removed } from "../../api/batch-rule.ts";
import { addTo } from "../../base/indexing.ts";
import { jsonEquals, stringAt } from "../../base/json.ts";
import { type Reported, reported } from "../../model/finding.ts";
import type { ObjectId } from "../../model/object.ts";
import type { ClusterId, Unit } from "../../model/unit.ts";
import { unlistedAmong } from "../../plan/unlisted.ts";
import type { Found } from "../../report/merge.ts";
import { type Traced, traceFinding } from "../../report/trace.ts";
import { isConsented } from "../../updates/consent.ts";
import { REJUDGED } from "../../updates/custom-resource.ts";
import { mayHoldData } from "../../updates/data.ts";
import { wholeLine } from "../../yaml/problems.ts";
import type { Project } from "../project.ts";
import type { Earlier } from "./earlier.ts";
import { lostData } from "./lost-data.ts";
import { type Departure, pairObjects } from "./pairs.ts";
import { type Reach, type Reached, reachOf } from "./reach.ts";
import { deletionOf, isStillSent, placeOfRemoval } from "./removals.ts";
import type { Sent } from "./side.ts";
import { judgePair } from "./updates.ts";

/** What a change does, as far as it concerns some files. */
export interface Change {
  readonly found: readonly Found[];
  /** Findings of the check of each object that do not hold for one that is already stored. */
  readonly forgiven: readonly Traced[];
  readonly removed: ReadonlyMap<ClusterId, readonly Removed[]>;
  /** The objects whose update could be judged only in part. */
  readonly doubts: readonly ObjectId[];
}

/** `given` holds the files that were asked for, also those that are gone; `units` are those that read them. */
export function changeOf(
  project: Project,
  earlier: Earlier,
  given: ReadonlySet<string>,
  units: readonly Unit[],
): Change {
  const changed = earlier.changed();
  const change = {
    found: [] as Found[],
    forgiven: [] as Traced[],
    removed: new Map<ClusterId, Removed[]>(),
    doubts: [] as ObjectId[],
  };
  const report = (findings: readonly Reported[], unit?: Unit, subject?: Sent): void => {
    if (findings.length > 0)
      change.found.push({ unit, findings: findings.map((one) => traceFinding(one, project.objects, subject?.built)) });
  };
  if ("problem" in changed) {
    const [file = project.tree.root] = given;
    report([unchecked(file, `the change since \`${earlier.ref}\` was not judged`, changed.problem)]);
  }
  if ("problem" in changed || changed.length === 0) return change;

  const files = changed.filter((file) => !project.streams.has(file));
  const all = reachOf(project, project.each.setups, earlier, files);
  const reach = { ...all, units: [...all.units, ...refusing(project, units, all)] };
  const ids = new Set(units.map(({ id }) => id));
  const concerns = (unit: Unit | undefined, causes: readonly string[]): boolean =>
    !!unit &&
    !project.settings.of(unit.anchor).freshCluster &&
    (ids.has(unit.id) || causes.some((file) => given.has(file)));
  const isAllowed = ({ header, unit }: Sent): boolean =>
    isConsented(header, project.settings.of(unit.anchor).allowDeletion);
  const { pairs, departures } = pairObjects(reach);

  for (const pair of pairs) {
    const { before, after, causes } = pair;
    if (!concerns(after.unit, causes)) continue;
    if (jsonEquals(before.built.value, after.built.value) && !hasRefusals(project, after.unit)) continue;
    const { findings, forgiven } = judgePair(pair, reach, isAllowed(before));
    const disabled = stringAt(after.built.value, "metadata", "annotations", "kubevet.dev/disable")?.split(/[\s,]+/);
    report(
      findings.filter(({ rule }) => !disabled?.includes(rule)),
      after.unit,
      after,
    );
    change.forgiven.push(...forgiven.map((one) => traceFinding(one, project.objects, after.built)));
    if (findings.some(({ outcome }) => outcome === "unchecked")) change.doubts.push(after.built.id);
  }
  for (const { before, after, causes } of reach.units) {
    const [file] = causes.filter((cause) => given.has(cause));
    if (!before || !after || !file || !reach.before.isBroken(before) || reach.after.isBroken(after)) continue;
    report([unchecked(file, `the change to ${after.label} was not judged: it did not build at \`${earlier.ref}\``)]);
  }

  const gone = departures.filter(({ before, from }) => concerns(before.unit, from.causes));
  const fates = gone.map((departure) => fateOf(departure, reach, project));
  const namespaces = new Set(
    fates.flatMap(({ departure: { before }, deletion }) =>
      deletion && before.header.groupKind === "Namespace" ? `${before.unit.cluster} ${before.header.name}` : [],
    ),
  );
  for (const { departure, deletion, isGone } of fates) {
    const { before, from } = departure;
    const goesWithNamespace = namespaces.has(`${before.unit.cluster} ${before.header.namespace}`);
    if (deletion && mayHoldData(before.header.groupKind) && !goesWithNamespace && !isAllowed(before)) {
      const finding = lostData(departure, deletion, reach);
      if (finding) report([finding]);
    }
    if (!isGone) continue;
    const at = placeOfRemoval(departure, deletion?.pruned ?? before, deletion?.pruner ?? from.after, reach);
    const deleted = from.causes.find((file) => file === before.built.id.file && !project.tree.typeOf(file));
    const evidence = deleted && !given.has(at.object.file) ? wholeLine(deleted, 1) : at;
    addTo(change.removed, before.unit.cluster, { header: before.header, at: evidence, isPruned: !!deletion });
  }

  const added = files.filter((file) => given.has(file) && !earlier.tree.typeOf(file) && project.tree.typeOf(file));
  if (!project.literal && added.length > 0) report(unlistedAmong(added, project.tree, earlier.tree, project.plan));
  return change;
}

function fateOf(departure: Departure, reach: Reach, project: Project) {
  const { before, successor } = departure;
  const isGone = !successor && !isStillSent(before, project);
  return { departure, isGone, deletion: isGone || successor ? deletionOf(before, reach) : undefined };
}

/** A changed CRD reaches the resources that it now refuses, in whatever unit. */
function refusing(project: Project, units: readonly Unit[], { units: reached, before }: Reach): Reached[] {
  const known = new Set(reached.map(({ after }) => after?.id));
  const others = units.filter((unit) => !known.has(unit.id) && hasRefusals(project, unit));
  return others.map((after) => ({ before: before.plan.unit(after.id), after, causes: [] }));
}

function hasRefusals({ each }: Project, unit: Unit): boolean {
  return each.resultOf(unit.id).findings.some(({ rule, outcome }) => outcome === "rejected" && REJUDGED.includes(rule));
}

function unchecked(file: string, message: string, help?: string): Reported {
  return reported("change-unchecked", "unchecked", { at: wholeLine(file, 1), message, help });
}

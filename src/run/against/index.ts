import type { Removed } from "../../api/batch-rule.ts";
import { jsonEquals } from "../../base/json.ts";
import { memoised } from "../../base/lazy.ts";
import { disabledOn } from "../../engine/built.ts";
import { type Reported, reported } from "../../model/finding.ts";
import type { ObjectId } from "../../model/object.ts";
import type { ClusterId, Unit } from "../../model/unit.ts";
import { droppedPlugins, unlistedAmong } from "../../plan/unlisted/index.ts";
import type { Found } from "../../report/merge.ts";
import { type Traced, traceFinding } from "../../report/trace.ts";
import { isConsented } from "../../updates/consent.ts";
import { REJUDGED } from "../../updates/custom-resource.ts";
import { wholeLine } from "../../yaml/problems.ts";
import type { Project } from "../project.ts";
import { type Altered, alteredAmong } from "./altered.ts";
import type { Earlier } from "./earlier.ts";
import { lostData } from "./lost-data.ts";
import { pairObjects } from "./pairs.ts";
import { type Reach, reachOf } from "./reach.ts";
import { fatesOf, removedBy } from "./removals.ts";
import type { Sent } from "./side.ts";
import { judgePair } from "./updates.ts";

/** What a change does, as far as it concerns some files. */
export interface Change {
  readonly found: readonly Found[];
  /** Findings of the check of each object that do not hold for one that is already stored. */
  readonly forgiven: readonly Traced[];
  readonly removed: ReadonlyMap<ClusterId, readonly Removed[]>;
  readonly altered: Altered;
  /** The objects whose update could be judged only in part. */
  readonly doubts: readonly ObjectId[];
}

const NO_CHANGE: Change = { found: [], forgiven: [], removed: new Map(), altered: new Map(), doubts: [] };

/** `given` holds the files that were asked for, also those that are gone; `units` are those that read them. */
export function changeOf(
  project: Project,
  earlier: Earlier,
  given: ReadonlySet<string>,
  units: readonly Unit[],
): Change {
  const { tree, settings } = project;
  const traced = (findings: readonly Reported[], subject?: Sent): Traced[] =>
    findings.map((finding) => traceFinding(finding, project.objects, subject?.built));
  const changed = earlier.changed();
  if ("problem" in changed) {
    const [file = tree.root] = given;
    const finding = unchecked(file, `the change since \`${earlier.ref}\` was not judged: ${changed.problem}`);
    return { ...NO_CHANGE, found: [{ findings: traced([finding]) }] };
  }
  const files = changed.filter((file) => !project.streams.has(file));
  if (files.length === 0) return NO_CHANGE;

  const isRefusing = memoised((id: string) =>
    project.each.resultOf(id).findings.some(({ rule, outcome }) => outcome === "rejected" && REJUDGED.includes(rule)),
  );
  const reach = reachOf(project, project.each.setups, earlier, files, () => units.filter(({ id }) => isRefusing(id)));
  const ids = new Set(units.map(({ id }) => id));
  const concerns = (unit: Unit, causes: readonly string[]): boolean =>
    !settings.of(unit.anchor).freshCluster && (ids.has(unit.id) || causes.some((file) => given.has(file)));
  const isAllowed = ({ header, unit }: Sent): boolean => isConsented(header, settings.of(unit.anchor).allowDeletion);
  const { pairs, departures } = pairObjects(reach);

  const updates = pairs
    .filter(({ after, causes }) => concerns(after.unit, causes))
    .filter(({ before, after }) => !jsonEquals(before.built.value, after.built.value) || isRefusing(after.unit.id))
    .map((pair) => {
      const { findings, forgiven } = judgePair(pair, reach, isAllowed(pair.before));
      const disabled = disabledOn(pair.after.built.value);
      return {
        ...pair,
        subject: pair.after,
        findings: findings.filter(({ rule }) => !disabled?.includes(rule)),
        forgiven,
      };
    });
  const fates = fatesOf(
    departures.filter(({ before, from }) => concerns(before.unit, from.causes)),
    reach,
    project,
  );
  const asked = files.filter((file) => given.has(file));
  const added = project.literal ? [] : asked.filter((file) => !earlier.tree.typeOf(file) && tree.typeOf(file));
  const others = [
    ...lostData(fates, reach, isAllowed),
    ...(project.literal
      ? []
      : droppedPlugins(
          asked.filter((file) => tree.typeOf(file)),
          tree,
          earlier.tree,
          project.plan,
        )),
    ...unjudged(asked, reach, earlier),
    ...(added.length > 0 ? unlistedAmong(added, tree, earlier.tree, project.plan) : []),
  ];
  return {
    found: [
      ...updates.map(({ subject, findings }) => ({ unit: subject.unit, findings: traced(findings, subject) })),
      { findings: traced(others) },
    ],
    forgiven: updates.flatMap(({ subject, forgiven }) => traced(forgiven, subject)),
    removed: removedBy(fates, updates, reach, given),
    altered: alteredAmong(pairs.filter(({ after, causes }) => concerns(after.unit, causes))),
    doubts: updates.flatMap(({ subject, findings }) =>
      findings.some(({ outcome }) => outcome === "unchecked") ? subject.built.id : [],
    ),
  };
}

/** The changes whose earlier side could not be read, did not build, or may not have been applied. */
function unjudged(asked: readonly string[], reach: Reach, { tree, ref }: Earlier): Reported[] {
  const [wanted, read] = [new Set(asked), new Set(reach.units.flatMap(({ causes }) => causes))];
  const unread = asked.flatMap((file) => {
    const content = read.has(file) && tree.typeOf(file) === "file" ? tree.read(file) : undefined;
    const isLacking = content && "problem" in content && content.rule === "unreadable-file";
    return isLacking ? unchecked(file, `the change since \`${ref}\` was not judged: ${content.problem}`) : [];
  });
  const unbuilt = reach.units.flatMap(({ before, after, causes }) => {
    const file = causes.find((cause) => wanted.has(cause));
    if (!before || !after || !file || reach.after.isBroken(after)) return [];
    const lead = `the change to ${after.label} was not judged`;
    if (reach.before.isBroken(before)) return unchecked(file, `${lead}: it did not build at \`${ref}\``);
    const isIdle = reach.before.sentBy(before).size > 0 && reach.before.isAside(before);
    return isIdle ? unchecked(file, `${lead}: nothing in the repository applies it, and no \`applier\` is set`) : [];
  });
  return [...unread, ...unbuilt];
}

function unchecked(file: string, message: string): Reported {
  return reported("change-unchecked", "unchecked", { at: wholeLine(file, 1), message });
}

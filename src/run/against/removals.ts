import type { Removed } from "../../api/batch-rule.ts";
import { addTo } from "../../base/indexing.ts";
import { memoised } from "../../base/lazy.ts";
import type { Location } from "../../model/finding.ts";
import { below } from "../../model/finding.ts";
import type { Header } from "../../model/object.ts";
import { isKustomizationName } from "../../model/tree-walk.ts";
import type { ClusterId, Unit } from "../../model/unit.ts";
import { isUnknown } from "../../model/unknown.ts";
import { wholeLine } from "../../yaml/problems.ts";
import type { Project } from "../project.ts";
import { type Deletion, deletionFinder } from "./deletion.ts";
import type { Departure, Pair } from "./pairs.ts";
import type { Reach } from "./reach.ts";
import type { Sent } from "./side.ts";

/** What becomes of an object that has left its unit, and that no other unit sent as well. */
export interface Fate extends Departure {
  readonly deletion?: Deletion;
  /** Where to point, since it is no longer written: at what took its place, at the edit, or at who prunes. */
  readonly at: Location;
}

export function fatesOf(departures: readonly Departure[], reach: Reach, project: Project): Fate[] {
  const deletionOf = deletionFinder(reach);
  const isStillSent = survivalTest(project);
  const placeOf = placeFinder(reach);
  return departures.flatMap((departure) => {
    const { before, from, successor } = departure;
    if (!successor && isStillSent(before)) return [];
    const deletion = deletionOf(before);
    return {
      ...departure,
      deletion,
      at: placeOf(deletion?.pruned ?? before, deletion?.pruner ?? from.after, from.causes),
    };
  });
}

export function removedBy(
  fates: readonly Fate[],
  updates: readonly Pair[],
  reach: Reach,
  given: ReadonlySet<string>,
): Map<ClusterId, Removed[]> {
  const removed = new Map<ClusterId, Removed[]>();
  const removeMade = (maker: Sent, at: Location, kept: readonly Header[] = []): void => {
    for (const header of reach.before.madeFor(maker)) {
      if (kept.some(({ groupKind, name }) => groupKind === header.groupKind && name === header.name)) continue;
      addTo(removed, maker.unit.cluster, { header, at, isPruned: false, maker: maker.header });
    }
  };
  for (const { before, after } of updates) {
    const at = { object: after.built.id, path: ["spec"], built: { unit: after.unit.id, index: after.index } };
    removeMade(before, at, reach.after.madeFor(after));
  }
  for (const { before, successor, deletion, at } of fates) {
    const { file } = before.built.id;
    const evidence = given.has(at.object.file) || reach.after.tree.typeOf(file) ? at : wholeLine(file, 1);
    if (!successor) addTo(removed, before.unit.cluster, { header: before.header, at: evidence, isPruned: !!deletion });
    if (!successor) removeMade(before, evidence);
  }
  return removed;
}

/** Whether some unit of the cluster still sends an object that may be this one. */
function survivalTest({ plan, across }: Project): (sent: Sent) => boolean {
  const clusterOf = memoised((id: ClusterId) => {
    const group = across.groupOf(plan.unitsIn(id));
    return {
      group,
      unnamed: memoised((groupKind: string) => group.ofKind(groupKind).filter(({ header }) => isUnknown(header.name))),
    };
  });
  const mayEqual = (a: string | undefined, b: string | undefined): boolean =>
    !a || !b || a === b || isUnknown(a) !== isUnknown(b);
  return ({ header: { groupKind, name = "", namespace }, unit }) => {
    const { group, unnamed } = clusterOf(unit.cluster);
    const alike = isUnknown(name) ? group.ofKind(groupKind) : [...group.find(groupKind, name), ...unnamed(groupKind)];
    return alike.some(
      ({ header, implied }) =>
        !implied && header.name && mayEqual(header.name, name) && mayEqual(header.namespace, namespace),
    );
  };
}

function placeFinder({
  before,
  after,
}: Reach): (gone: Sent, unit: Unit | undefined, causes: readonly string[]) => Location {
  const sortOf = ({ header, built }: Sent): string => `${header.groupKind} ${built.id.file}`;
  /** The new objects of a unit, by kind and file. */
  const heirsIn = memoised((id: string) => {
    const [then, now] = [before, after].map((side) => side.plan.unit(id));
    const known = then && before.sentBy(then);
    const sent = now ? [...after.sentBy(now).values()] : [];
    return new Map(
      sent
        .filter(({ identity }) => !known?.has(identity))
        .reverse()
        .map((heir) => [sortOf(heir), heir]),
    );
  });
  const editsAmong = memoised((causes: readonly string[]) =>
    causes.filter((file) => after.tree.typeOf(file) === "file"),
  );

  return (gone, unit, causes) => {
    const heir = unit && (after.sentBy(unit).get(gone.identity) ?? heirsIn(unit.id).get(sortOf(gone)));
    if (heir) {
      const hasMoved = heir.header.name === gone.header.name && heir.header.namespace !== gone.header.namespace;
      const built = { unit: heir.unit.id, index: heir.index };
      return { object: heir.built.id, path: ["metadata", hasMoved ? "namespace" : "name"], built };
    }
    const [edited, { file }] = [editsAmong(causes), gone.built.id];
    if (edited.includes(file)) return wholeLine(file, 1);
    const listers = edited.filter((one) => isKustomizationName(one));
    const [nearest] = listers.sort((a, b) => sharedLength(b, file) - sharedLength(a, file));
    if (nearest) return { object: { file: nearest, document: 0 }, path: ["resources"], part: "key" };
    return (unit && placeOfPruning(unit)) ?? wholeLine(edited[0] ?? file, 1);
  };
}

export function placeOfPruning({ source }: Unit): Location | undefined {
  if (source.kind !== "flux" && source.kind !== "argocd") return undefined;
  const { at } = source.declaration;
  const path = source.kind === "flux" ? ["spec", "prune"] : ["spec", "syncPolicy", "automated", "prune"];
  return below(at, ...path);
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

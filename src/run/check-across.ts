import type { Group, Member, Removed } from "../api/batch-rule.ts";
import { isObject, type JsonObject, stringify } from "../base/json.ts";
import { memoised, once } from "../base/lazy.ts";
import { ALWAYS, NEVER } from "../base/memo.ts";
import { maskPlaceholders } from "../build/placeholders.ts";
import { decodeObject } from "../decode/object.ts";
import { type Checked, checkGroup, groupOf } from "../engine/groups.ts";
import type { ObjectKey, Reported } from "../model/finding.ts";
import { splitGroupKind } from "../model/object.ts";
import type { ClusterId, UnitId } from "../model/unit.ts";
import { type Altered, alteredKey } from "./against/altered.ts";
import type { EachCheck } from "./check-each.ts";
import { installedCrds } from "./installed-crds.ts";
import { openMentions } from "./mentions.ts";
import type { Repository } from "./repository.ts";
import { openSetups } from "./setups.ts";

export interface AcrossCheck {
  /** What the rules about several objects find in a cluster, and in each of its batches. It is not yet traced. */
  findingsIn(cluster: ClusterId): readonly Reported[];
  /** What they found when they last ran, if they have. */
  lastFindingsIn(cluster: ClusterId): readonly Reported[] | undefined;
  /** The objects of some units, in the order in which they are sent. */
  groupOf(units: Iterable<UnitId>): Group;
  /** Says which units `--fresh-cluster` takes for all that the cluster gets. */
  setInput(units: readonly UnitId[]): void;
  /** Says what the change under `--against` takes from each cluster, and what it alters. */
  setChange(change: { removed: ReadonlyMap<ClusterId, readonly Removed[]>; altered: Altered }): void;
}

export function openAcrossCheck(repository: Repository, each: EachCheck): AcrossCheck {
  const { tree, plan, settings, streams, objects } = repository;
  let inputUnits: readonly UnitId[] = [];
  const input = tree.memo.input(
    "input",
    () => inputUnits,
    (units) => units.join("\0"),
  );
  let removed: ReadonlyMap<ClusterId, readonly Removed[]> = new Map();
  const removedFrom = tree.memo.input(
    "removed",
    (cluster) => removed.get(cluster) ?? [],
    (objects) => JSON.stringify(objects),
  );
  let altered: Altered = new Map();
  const earlierForm = tree.memo.input(
    "altered",
    (key) => altered.get(key),
    (value) => stringify(value ?? null),
  );
  const checkedOf = (id: UnitId): Checked[] => {
    const unit = plan.unit(id);
    if (!unit || unit.isUmbrella) return [];
    const { source } = unit;
    if (source.kind === "file" && settings.ignores(source.file)) return [];
    const { records, ...traits } = each.recordsOf(id);
    const kind = source.kind === "file" && streams.has(source.file) ? "stdin" : source.kind;
    return [{ batch: { ...unit, ...traits, kind }, records }];
  };
  const batchesOf = (units: Iterable<UnitId>): Checked[] => [...new Set(units)].flatMap(checkedOf);
  const writtenIn = (files: readonly string[]): Group => {
    const wanted = new Set(files);
    const batches = batchesOf(files.flatMap((file) => plan.unitsOf(file)));
    return groupOf(batches, ({ id }) => wanted.has(id.file));
  };

  const builtValue = (key: ObjectKey): JsonObject => objects.built(key)?.value ?? {};
  /** An edit of another object in its unit leaves the check across valid. */
  const sentAt = tree.memo.define(
    "sent",
    (key) => builtValue({ index: Number.parseInt(key, 10), unit: key.slice(key.indexOf(" ") + 1) }),
    NEVER,
  );
  const sent = (member: Member): JsonObject => {
    const { built } = member.at();
    if (built) return member.header.kind === "Secret" ? builtValue(built) : sentAt(`${built.index} ${built.unit}`);
    const value = objects.written(member.id);
    return isObject(value) ? maskPlaceholders({ value, id: member.id }).value : {};
  };

  const mayMention = openMentions(tree);
  const setups = openSetups(repository);
  const decoded = (member: Member, form = sent(member)): ReturnType<typeof decodeObject> => {
    const { id, batch } = member;
    return decodeObject(form, { ...setups(batch, id.file), id, applier: batch.applier, partial: false });
  };

  const checkCluster = (cluster: ClusterId): Reported[] => {
    const findings: Reported[] = [];
    const world = {
      tree,
      sent,
      mayMention,
      decoded,
      earlier: ({ batch, header }: Member) => earlierForm(alteredKey(batch.id, header)),
      objectsIn: memoised((other: ClusterId) => groupOf(batchesOf(plan.unitsIn(other)))),
      topOf: plan.topOf,
      removed: () => removedFrom(cluster),
      input: once(() => groupOf(batchesOf(input("")))),
      objectsOf: memoised((file: string) => writtenIn([file])),
      everywhere: memoised((groupKind: string) => writtenIn(tree.mentioning(splitGroupKind(groupKind).kind))),
    };
    const run = (batches: readonly Checked[], scopes: Parameters<typeof checkGroup>[2]): void => {
      const batch = batches[0]?.batch;
      if (!batch) return;
      const { rulebook, release, settings: own } = settings.environmentOf(batch.anchor);
      const installed = (groupKind: string): boolean => installedCrds(repository, own.crds).defines(groupKind);
      const context = { ...world, batch, installed, minor: release.minor, freshCluster: own.freshCluster };
      checkGroup(batches, rulebook.batchRules, scopes, context, findings);
    };
    const all = batchesOf(plan.unitsIn(cluster));
    const isLone = ({ batch }: Checked): boolean => batch.kind === "file";
    for (const one of all) run([one], isLone(one) ? ["batch"] : ["batch", "related"]);
    run(all.filter(isLone), ["related"]);
    run(all, ["cluster"]);
    return findings;
  };
  return {
    findingsIn: tree.memo.define("across", checkCluster, ALWAYS),
    lastFindingsIn: (cluster) => tree.memo.last("across", cluster),
    groupOf: (units) => groupOf(batchesOf(units)),
    setInput(units) {
      inputUnits = units;
      tree.memo.refresh("input");
    },
    setChange(change) {
      ({ removed, altered } = change);
      tree.memo.refresh("removed");
      tree.memo.refresh("altered");
    },
  };
}

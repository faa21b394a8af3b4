import { type Reported, reported } from "../../model/finding.ts";
import { APPLICATION_SET } from "../../model/gitops-kinds.ts";
import { describeObject } from "../../model/object.ts";
import { asWritten } from "../../model/unknown.ts";
import { consentTo } from "../../updates/consent.ts";
import { type Loss, lossOf, mayHoldData } from "../../updates/data.ts";
import { keepingMark } from "../../updates/pruning.ts";
import type { Deletion } from "./deletion.ts";
import type { Reach } from "./reach.ts";
import { type Fate, placeOfPruning } from "./removals.ts";
import type { Sent } from "./side.ts";

interface Casualty extends Fate {
  readonly deletion: Deletion;
  readonly loss: Loss;
}

/** The deletions that take data with them. A Namespace stands for what goes with it. */
export function lostData(
  fates: readonly Fate[],
  { before: side }: Reach,
  isAllowed: (sent: Sent) => boolean,
): Reported[] {
  const casualties = fates.flatMap(({ deletion, ...fate }): Casualty[] => {
    const { before } = fate;
    if (!deletion || !mayHoldData(before.header.groupKind)) return [];
    const loss = lossOf(before.built.value, side.setupOf(before).lookUp);
    return loss && side.isStored(before) ? [{ ...fate, deletion, loss }] : [];
  });
  const keyOf = ({ before, successor }: Casualty, namespace: string | undefined): string =>
    JSON.stringify([before.unit.cluster, namespace, !!successor]);
  const namespaces = new Set(
    casualties.flatMap((one) =>
      one.before.header.groupKind === "Namespace" ? keyOf(one, one.before.header.name) : [],
    ),
  );
  return casualties
    .filter((one) => !namespaces.has(keyOf(one, one.before.header.namespace)) && !isAllowed(one.before))
    .map(findingOf);
}

function findingOf({ before, successor, at, loss, deletion: { pruner, pruned, isCertain } }: Casualty): Reported {
  const object = asWritten(describeObject(before.header));
  const cause =
    pruned === before
      ? `${object} leaves ${pruner.label}, which deletes it`
      : `${before.unit.label} goes, which deletes ${object}`;
  const race = successor ? `, unless ${successor.unit.label} takes it over first` : "";
  const pruning = pruned.header.groupKind === APPLICATION_SET ? undefined : placeOfPruning(pruner);
  const keep = `to keep it, first commit the annotation \`${keepingMark(before.unit)}\` on the ${before.header.kind}`;
  return reported("data-deleted", "breaks", {
    at,
    message: `${cause}${race}`,
    effect: `deleted, and with it ${loss.what}`,
    severity: loss.isCertain && isCertain && !successor ? "error" : "warning",
    help: `${keep}; ${consentTo(before.header)}`,
    related: pruning && pruning.object !== at.object ? [{ at: pruning, label: "pruned because of this" }] : undefined,
  });
}

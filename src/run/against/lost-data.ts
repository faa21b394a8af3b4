import { type Reported, reported } from "../../model/finding.ts";
import { describeObject } from "../../model/object.ts";
import { asWritten } from "../../model/unknown.ts";
import { consentTo } from "../../updates/consent.ts";
import { lossOf } from "../../updates/data.ts";
import { keepingMark } from "../../updates/pruning.ts";
import type { Departure } from "./pairs.ts";
import type { Reach } from "./reach.ts";
import { type Deletion, placeOfPruning, placeOfRemoval } from "./removals.ts";

/** The finding for an object that is deleted, when data goes with it. */
export function lostData(
  departure: Departure,
  { pruner, pruned, isCertain }: Deletion,
  reach: Reach,
): Reported | undefined {
  const { before, successor } = departure;
  const loss = lossOf(before.built.value, reach.before.setupOf(before).lookUp);
  if (!loss || !reach.before.isStored(before)) return undefined;
  const object = asWritten(describeObject(before.header));
  const cause =
    pruned === before
      ? `${object} leaves ${pruner.label}, which deletes it`
      : `${before.unit.label} goes, which deletes ${object}`;
  const race = successor ? `, unless ${successor.unit.label} takes it over first` : "";
  const pruning = pruned.header.kind === "ApplicationSet" ? undefined : placeOfPruning(pruner);
  const at = placeOfRemoval(departure, pruned, pruner, reach);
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

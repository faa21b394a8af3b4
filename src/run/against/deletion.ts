import { type JsonObject, valueAt } from "../../base/json.ts";
import { memoised, once } from "../../base/lazy.ts";
import { APPLICATION_SET } from "../../model/gitops-kinds.ts";
import type { Unit } from "../../model/unit.ts";
import { cascades, prunes } from "../../updates/pruning.ts";
import type { Reach } from "./reach.ts";
import type { Sent } from "./side.ts";

/** How an object that has left its unit comes to be deleted. */
export interface Deletion {
  /** The unit that stays, and prunes it or what declares its unit. */
  readonly pruner: Unit;
  /** What that unit prunes: the object itself, or a Flux Kustomization or an Application above it. */
  readonly pruned: Sent;
  /** All that the pruner gets is in view. */
  readonly isCertain: boolean;
}

const DEEPEST_PARENT = 12;

/** Follows an object that has left its unit up to the one that stays, and asks each on the way whether it deletes. */
export function deletionFinder({ before, after }: Reach): (sent: Sent) => Deletion | undefined {
  const declarerOf = memoised((unit: Unit) => before.declarerOf(unit));
  const labels = once(() => new Set(after.plan.units().map(({ label }) => label)));
  const declarers = once(() => new Set(after.plan.units().map((unit) => after.declarerOf(unit))));

  function deletionOf(sent: Sent, depth: number): Deletion | undefined {
    const { unit, built } = sent;
    const now = after.plan.unit(unit.id);
    if (now) return pruningBy(now, sent);
    const declarer = depth < DEEPEST_PARENT ? declarerOf(unit) : undefined;
    if (!declarer) return undefined;
    const isSet = declarer.header.groupKind === APPLICATION_SET;
    if (!cascades(isSet ? asMadeBy(declarer.built.value, unit) : unit, built.value)) return undefined;
    const maker = isSet ? after.plan.unit(declarer.unit.id) : undefined;
    const set = maker && after.sentBy(maker).get(declarer.identity);
    return set ? deletionBySet(set, unit) : deletionOf(declarer, depth + 1);
  }

  function pruningBy(unit: Unit, sent: Sent): Deletion | undefined {
    const { objects, isComplete, skipped } = after.builds.whole(unit);
    if (after.isBroken(unit) || unit.cluster !== sent.unit.cluster || after.sentBy(unit).has(sent.identity))
      return undefined;
    // It may have moved into what cannot be built, such as a template.
    if (!isComplete && skipped?.size) return undefined;
    const isPruned = prunes(unit, sent.built.value, isComplete && objects.length === 0);
    return isPruned ? { pruner: unit, pruned: sent, isCertain: isComplete } : undefined;
  }

  /** A set that stays deletes an Application that it no longer makes, as far as the controller's own policy allows. */
  function deletionBySet(set: Sent, { source, label }: Unit): Deletion | undefined {
    const policy = valueAt(set.built.value, ["spec", "syncPolicy", "applicationsSync"]);
    if (policy === "create-only" || policy === "create-update" || labels().has(label)) return undefined;
    // One that makes none at all may have a generator that cannot be followed.
    const isFolderGone = source.kind === "argocd" && source.parts.every(({ folder }) => !after.tree.typeOf(folder));
    return isFolderGone || declarers().has(set) ? { pruner: set.unit, pruned: set, isCertain: false } : undefined;
  }

  return (sent) => deletionOf(sent, 0);
}

/** Unless it is told to preserve resources, an ApplicationSet gives each Application the finalizer. */
function asMadeBy(set: JsonObject, unit: Unit): Unit {
  const { source } = unit;
  const preserves = valueAt(set, ["spec", "syncPolicy", "preserveResourcesOnDeletion"]) === true;
  if (source.kind !== "argocd" || preserves) return unit;
  const { object } = source.declaration;
  if (valueAt(object, ["metadata", "finalizers"])) return unit;
  const metadata = { finalizers: ["resources-finalizer.argocd.argoproj.io"] };
  return { ...unit, source: { ...source, declaration: { ...source.declaration, object: { ...object, metadata } } } };
}

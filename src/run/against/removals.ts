import { type JsonObject, valueAt } from "../../base/json.ts";
import { baseName } from "../../base/paths.ts";
import type { Location } from "../../model/finding.ts";
import { KUSTOMIZATION_NAMES } from "../../model/tree-walk.ts";
import type { Unit } from "../../model/unit.ts";
import { isUnknown } from "../../model/unknown.ts";
import { cascades, prunes } from "../../updates/pruning.ts";
import { wholeLine } from "../../yaml/problems.ts";
import type { Project } from "../project.ts";
import type { Departure } from "./pairs.ts";
import type { Reach } from "./reach.ts";
import { isDeclared, type Sent } from "./side.ts";

/** How an object that has left its unit comes to be deleted. */
export interface Deletion {
  /** The unit that stays, and prunes it or what declares its unit. */
  readonly pruner: Unit;
  /** What that unit prunes: the object itself, or a Flux Kustomization or an Application above it. */
  readonly pruned: Sent;
  /** All that the pruner and those below it get is in view. */
  readonly isCertain: boolean;
}

const APPLICATION_SET = "ApplicationSet.argoproj.io";
const DEEPEST_PARENT = 12;

export function deletionOf(sent: Sent, reach: Reach, depth = 0): Deletion | undefined {
  const { before, after } = reach;
  const { unit, built } = sent;
  const now = after.plan.unit(unit.id);
  if (now) {
    const { objects, isComplete } = after.builds.whole(now);
    const stays = after.isBroken(now) || now.cluster !== unit.cluster || after.sentBy(now).has(sent.identity);
    const isChartGone = now.source.kind === "chart" && !after.tree.typeOf(now.anchor);
    if (stays || isChartGone || !prunes(now, built.value, isComplete && objects.length === 0)) return undefined;
    // It may have moved into what cannot be built, such as a template.
    if (!isComplete && after.builds.whole(now).skipped?.size) return undefined;
    return { pruner: now, pruned: sent, isCertain: isComplete };
  }
  const declarer = depth < DEEPEST_PARENT ? before.declarerOf(unit) : undefined;
  if (!declarer) return undefined;
  if (declarer.header.groupKind !== APPLICATION_SET) {
    return cascades(unit, built.value) ? deletionOf(declarer, reach, depth + 1) : undefined;
  }
  return cascades(asMadeBy(declarer.built.value, unit), built.value)
    ? deletionBySet(declarer, unit, reach, depth)
    : undefined;
}

/** Unless it is told to preserve resources, an ApplicationSet gives each Application the finalizer. */
function asMadeBy(set: JsonObject, unit: Unit): Unit {
  const { source } = unit;
  if (source.kind !== "argocd" || valueAt(set, ["spec", "syncPolicy", "preserveResourcesOnDeletion"]) === true)
    return unit;
  const { object } = source.declaration;
  if (valueAt(object, ["metadata", "finalizers"])) return unit;
  const metadata = { finalizers: ["resources-finalizer.argocd.argoproj.io"] };
  return { ...unit, source: { ...source, declaration: { ...source.declaration, object: { ...object, metadata } } } };
}

/** A set that stays deletes an Application that it no longer makes, as far as the controller's own policy allows. */
function deletionBySet(set: Sent, unit: Unit, reach: Reach, depth: number): Deletion | undefined {
  const { after } = reach;
  const maker = after.plan.unit(set.unit.id);
  const now = maker && after.sentBy(maker).get(set.identity);
  if (!now) return deletionOf(set, reach, depth + 1);
  const policy = valueAt(now.built.value, ["spec", "syncPolicy", "applicationsSync"]);
  const { source } = unit;
  const isFolderGone = source.kind === "argocd" && source.parts.every(({ folder }) => !after.tree.typeOf(folder));
  const makesOthers = after.plan.units().some((other) => after.declarerOf(other) === now);
  const isStillMade = after.plan.units().some(({ label }) => label === unit.label);
  if (policy === "create-only" || policy === "create-update" || isStillMade || !(isFolderGone || makesOthers))
    return undefined;
  return { pruner: now.unit, pruned: now, isCertain: false };
}

/** Whether some unit of the cluster still sends an object that may be this one. */
export function isStillSent({ header, unit }: Sent, { plan, across }: Project): boolean {
  const cluster = across.groupOf(plan.unitsIn(unit.cluster));
  const mayEqual = (a: string | undefined, b: string | undefined): boolean =>
    !a || !b || a === b || isUnknown(a) !== isUnknown(b);
  return cluster
    .ofKind(header.groupKind)
    .some(
      ({ header: other, implied }) =>
        !implied && other.name && mayEqual(other.name, header.name) && mayEqual(other.namespace, header.namespace),
    );
}

/** Where to point for something that is no longer written: at what took its place, at the edit, or at who prunes. */
export function placeOfRemoval({ from }: Departure, gone: Sent, unit: Unit | undefined, reach: Reach): Location {
  const { before, after } = reach;
  const then = before.sentBy(gone.unit);
  const now = unit ? [...after.sentBy(unit).values()] : [];
  const heirs = now.filter(({ header, identity }) => header.groupKind === gone.header.groupKind && !then.has(identity));
  const heir =
    heirs.find(({ built }) => built.id.file === gone.built.id.file) ??
    now.find(({ identity }) => identity === gone.identity);
  if (heir) {
    const key = { unit: heir.unit.id, index: after.builds.whole(heir.unit).objects.indexOf(heir.built) };
    const field =
      heir.header.name === gone.header.name && heir.header.namespace !== gone.header.namespace ? "namespace" : "name";
    return { object: heir.built.id, path: ["metadata", field], built: key };
  }
  const edited = from.causes.filter((file) => after.tree.typeOf(file) === "file");
  const listers = edited.filter((file) => KUSTOMIZATION_NAMES.includes(baseName(file)));
  const folderOfObject = gone.built.id.file;
  const nearest = listers.toSorted((a, b) => sharedLength(b, folderOfObject) - sharedLength(a, folderOfObject))[0];
  if (edited.includes(gone.built.id.file)) return wholeLine(gone.built.id.file, 1);
  if (nearest) return { object: { file: nearest, document: 0 }, path: ["resources"], part: "key" };
  return (unit && placeOfPruning(unit)) ?? wholeLine(edited[0] ?? gone.built.id.file, 1);
}

export function placeOfPruning(unit: Unit): Location | undefined {
  const { source } = unit;
  if (!isDeclared(unit) || !("declaration" in source)) return undefined;
  const { at } = source.declaration;
  const path = source.kind === "flux" ? ["spec", "prune"] : ["spec", "syncPolicy", "automated", "prune"];
  return { ...at, path: [...at.path, ...path] };
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

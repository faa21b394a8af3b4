import { formatPath, type JsonObject, jsonEquals, valueAt, withoutIndexes } from "../../base/json.ts";
import { once } from "../../base/lazy.ts";
import { checkBuilt } from "../../engine/built.ts";
import { schemaOf } from "../../engine/object.ts";
import { judgeUpdate } from "../../engine/update.ts";
import { wholeGap } from "../../model/built.ts";
import { type Reported, reported } from "../../model/finding.ts";
import { consentTo } from "../../updates/consent.ts";
import { REJUDGED } from "../../updates/custom-resource.ts";
import { type Loss, lossOf } from "../../updates/data.ts";
import { withStringDataMerged } from "../../updates/defaulted.ts";
import { type Delivery, deliveryOf, wayOut } from "../../updates/delivery.ts";
import { keepsAsStored } from "../../updates/ignored-fields.ts";
import { FLUX } from "../../updates/marks.ts";
import type { Pair } from "./pairs.ts";
import type { Reach } from "./reach.ts";

export interface Judged {
  /** Their paths are those of the new object. */
  readonly findings: readonly Reported[];
  /** What is found in the new object by itself, and does not hold for one that is already stored. */
  readonly forgiven: readonly Reported[];
}

const NOTHING: Judged = { findings: [], forgiven: [] };
/** Admission or the client refuses these, and an applier forces only what validation does. */
const NEVER_FORCED = ["claim-not-expandable", "merge-key-missing"];
const HAS_OWN_WAY_OUT = [...NEVER_FORCED, "claim-shrunk", "left-behind", "stored-version-removed"];

/** What the applier and the server make of one object's change. */
export function judgePair(pair: Pair, reach: Reach, isAllowed: boolean): Judged {
  const { before, after } = pair;
  const { unit, built, header } = after;
  if (wholeGap(before.built) || wholeGap(built) || reach.after.builds.whole(unit).crdFiles?.includes(built.id.file))
    return NOTHING;
  const delivery = deliveryOf({ unit, id: built.id, before: before.built.value, after: built.value });
  const isChanged = !jsonEquals(before.built.value, built.value);
  const lost = (): Loss | undefined => lossOf(before.built.value, reach.before.setupOf(before).lookUp);
  const deletion = (cause?: Reported): Reported[] => {
    const loss = isAllowed ? undefined : lost();
    return loss && reach.before.isStored(before) ? [recreation(pair, delivery, loss, cause)] : [];
  };
  if (delivery.recreates === "always") return { findings: isChanged ? deletion() : [], forgiven: [] };
  if (delivery.methods.length === 0) return NOTHING;
  if (before.header.apiVersion !== header.apiVersion) return acrossVersions(pair, reach);

  const { fresh, forgiven, own } = besideCreation(refusalsOf(pair, reach, delivery), pair, reach);
  if (fresh.length + forgiven.length === 0 || !reach.before.isStored(before)) return NOTHING;

  const isForced = ({ outcome, rule }: Reported): boolean =>
    !!delivery.recreates && outcome === "rejected" && !NEVER_FORCED.includes(rule);
  const forcing = fresh.find(isForced);
  if (forcing) return { findings: deletion(forcing), forgiven: [] };
  const findings = fresh.map((found) =>
    found.outcome === "rejected" ? withWayOut(found, pair, lost() !== undefined) : found,
  );
  // A mark that was meant to force the update is part of the same mistake, and the way out gives the right one.
  const isIdleMark = ({ at }: Reported): boolean => at.path[2] === `${FLUX}/force`;
  const absorbed = findings.some(({ outcome }) => outcome === "rejected") ? own.filter(isIdleMark) : [];
  const related = absorbed.map(({ at, message }) => ({ at, label: message }));
  const told = findings.map((found) =>
    related.length > 0 ? { ...found, related: [...(found.related ?? []), ...related] } : found,
  );
  return { findings: [...told, ...forgiven.map(ratcheted)], forgiven: [...forgiven, ...absorbed] };
}

/** Holds what the server has against an update beside what it has against the same object as a new one. */
function besideCreation(
  onUpdate: readonly Reported[],
  { before, after }: Pair,
  reach: Reach,
): Record<"fresh" | "forgiven" | "own", readonly Reported[]> {
  const { unit, header } = after;
  const isCustom = schemaOf(header, reach.after.setupOf(after))?.builtin === false;
  const own = isCustom || onUpdate.length > 0 ? reach.after.findingsOf(after) : [];
  const [ownKeys, updateKeys] = [own, onUpdate].map((list) => new Set(list.map(keyOf)));
  const refusals = own.filter(({ outcome, rule }) => outcome === "rejected" && REJUDGED.includes(rule));
  const faultOf = ({ rule, at }: Reported): string => `${rule} ${withoutIndexes(formatPath(at.path))}`;
  const oldFaults = once(() => new Set(reach.after.findingsOf({ ...after, built: before.built }).map(faultOf)));
  // A null passes where the stored resource has a default beneath it.
  const mayBeForgiven = (one: Reported): boolean =>
    valueAt(after.built.value, one.at.path) === null || oldFaults().has(faultOf(one));
  const forgiven = refusals.filter((one) => isCustom && !updateKeys?.has(keyOf(one)) && mayBeForgiven(one));
  // What is wrong with the object by itself has been said, with the weight that its schema's source has.
  const isSaid = (found: Reported): boolean =>
    !!ownKeys?.has(keyOf(found)) || (REJUDGED.includes(found.rule) && forgiven.length < refusals.length);
  const fresh = onUpdate.filter((found) => !isSaid(found) && !keepsAsStored(unit, header, found.at.path));
  return { fresh, forgiven, own };
}

function keyOf({ rule, at, message }: Reported): string {
  return `${rule} ${formatPath(at.path)} ${message}`;
}

/** Where it is not known how an update is sent, only what holds for every way. */
function refusalsOf({ before, after }: Pair, reach: Reach, { methods }: Delivery): Reported[] {
  const setup = reach.after.setupOf(after);
  const { unit, built } = after;
  const sent = (object: JsonObject): JsonObject =>
    unit.applier === "flux" && object.kind === "Secret" ? withStringDataMerged(object) : object;
  const update = {
    id: built.id,
    before: sent(before.built.value),
    after: sent(built.value),
    earlier: reach.before.setupOf(before),
    setup,
    check: (value: JsonObject) => checkBuilt({ value, id: built.id }, undefined, setup).findings,
  };
  const [method = "client-side", ...others] = methods;
  const first = judgeUpdate(update, method);
  const rest = first.length > 0 ? others.map((other) => judgeUpdate(update, other)) : [];
  return first.flatMap((found): Reported[] => {
    const isSame = ({ rule, at }: Reported): boolean => rule === found.rule && jsonEquals(at.path, found.at.path);
    if (rest.every((list) => list.some(isSame))) return [found];
    const effect = "rejected by Helm 4, unless Helm 3 installed the release";
    return unit.applier === "helm" && found.outcome === "rejected" ? [{ ...found, severity: "warning", effect }] : [];
  });
}

function withWayOut(found: Reported, { before, after }: Pair, losesData: boolean): Reported {
  if (HAS_OWN_WAY_OUT.includes(found.rule)) return found;
  const help = [found.help, wayOut(after.unit, after.header.kind, losesData)].filter(Boolean).join("; ");
  const seconds = valueAt(before.built.value, ["spec", "ttlSecondsAfterFinished"]);
  if (after.header.groupKind !== "Job.batch" || typeof seconds !== "number") return { ...found, help };
  const effect = `rejected while the Job is there, which is until ${seconds} seconds after it has finished`;
  return { ...found, help, effect, severity: "warning" };
}

function recreation(
  { before, after }: Pair,
  { forcedAt }: Delivery,
  loss: Loss,
  cause: Reported | undefined,
): Reported {
  const applier = after.unit.applier === "flux" || !forcedAt?.path.join().includes("argocd") ? "Flux" : "Argo CD";
  const deletes = `${applier} deletes the ${before.header.kind} to create it anew, and with it ${loss.what}`;
  return reported("data-deleted", "breaks", {
    at: cause?.at ?? forcedAt ?? { object: after.built.id, path: [] },
    message: cause ? `${deletes}: ${cause.message}` : deletes,
    severity: loss.isCertain && cause?.severity !== "warning" ? "error" : "warning",
    help: `undo the change; ${consentTo(before.header)}`,
    related: cause && forcedAt ? [{ at: forcedAt, label: "forced by this" }] : undefined,
  });
}

function ratcheted({ at, message, schema }: Reported): Reported {
  const effect = "accepted for as long as the resource is stored and this value stays; refused by a new cluster";
  return { ...reported("ratcheted", "breaks", { at, message, effect, severity: "warning" }), schema };
}

/** A webhook may convert any field to any other. */
function acrossVersions({ before, after }: Pair, reach: Reach): Judged {
  if (schemaOf(after.header, reach.after.setupOf(after))?.builtin !== false) return NOTHING;
  const message = `the update from \`${before.header.apiVersion}\` was not judged, since the two versions may differ in any field`;
  const at = { object: after.built.id, path: ["apiVersion"] };
  return { findings: [reported("change-unchecked", "unchecked", { at, message })], forgiven: [] };
}

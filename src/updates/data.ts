import { type JsonObject, listAt, stringAt, valueAt } from "../base/json.ts";
import { listed } from "../base/text.ts";
import { CRD, describeObject, groupKindOf, headerOf } from "../model/object.ts";
import { asWritten, isUnknown } from "../model/unknown.ts";
import { classOfClaim, STORAGE_CLASS } from "./storage-classes.ts";

/** What goes with an object when it is deleted, and that no manifest brings back. */
export interface Loss {
  /** Completes "and with it". */
  readonly what: string;
  /** Nothing out of view could save it. */
  readonly isCertain: boolean;
}

/** The objects of one `Kind.group` that the cluster holds. */
export type LookUp = (groupKind: string) => readonly JsonObject[];

const CLAIM = "PersistentVolumeClaim";
const MOST_NAMED = 3;
/** The server refuses to delete these. */
const IMMORTAL = ["default", "kube-public", "kube-system"];

const LOSSES: Readonly<Record<string, (object: JsonObject, lookUp: LookUp) => Loss | undefined>> = {
  [CLAIM]: lossOfClaim,
  [CRD]: lossOfCrd,
  Namespace: lossOfNamespace,
  "StatefulSet.apps": lossOfStatefulSet,
  // The operator makes each claim with the Cluster as its owner.
  "Cluster.postgresql.cnpg.io": (cluster, lookUp) => {
    const storageClassName = stringAt(cluster, "spec", "storage", "storageClass");
    const loss = lossOfClaim({ spec: storageClassName ? { storageClassName } : {} }, lookUp);
    return loss && { ...loss, what: "the volumes of its database" };
  },
  "ObjectBucketClaim.objectbucket.io": (claim, lookUp) => {
    const loss = lossOfClaim(claim, lookUp);
    return loss && { ...loss, what: "its bucket" };
  },
};

export function mayHoldData(groupKind: string): boolean {
  return Object.hasOwn(LOSSES, groupKind);
}

export function lossOf(object: JsonObject, lookUp: LookUp): Loss | undefined {
  const { groupKind } = headerOf(object);
  return mayHoldData(groupKind) ? LOSSES[groupKind]?.(object, lookUp) : undefined;
}

/** A volume that was written by hand is kept by default, and one that a class made is not. */
function lossOfClaim(claim: JsonObject, lookUp: LookUp): Loss | undefined {
  const size = stringAt(claim, "spec", "resources", "requests", "storage");
  const what = `the data on its volume${size && !isUnknown(size) ? ` of ${size}` : ""}`;
  const { name, found } = classOfClaim(claim, lookUp(STORAGE_CLASS));
  const volumes = lookUp("PersistentVolume").filter((volume) => mayBind(volume, claim, name));
  const policies =
    volumes.length > 0
      ? volumes.map((volume) => stringAt(volume, "spec", "persistentVolumeReclaimPolicy") ?? "Retain")
      : found.map((one) => stringAt(one, "reclaimPolicy") ?? "Delete");
  const volumeName = stringAt(claim, "spec", "volumeName");
  const isStatic = name === "" || (!!volumeName && !volumeName.startsWith("pvc-"));
  if (policies.includes("Retain") || (isStatic && volumes.length === 0)) return undefined;
  const isCertain = policies.length > 0 && !policies.some(isUnknown);
  return { what: isCertain ? what : `${what}, unless its StorageClass retains volumes`, isCertain };
}

function mayBind(volume: JsonObject, claim: JsonObject, className: string | undefined): boolean {
  const [wanted, reserved] = [stringAt(claim, "spec", "volumeName"), stringAt(volume, "spec", "claimRef", "name")];
  if (wanted) return headerOf(volume).name === wanted;
  if (reserved) return reserved === headerOf(claim).name;
  return (stringAt(volume, "spec", "storageClassName") ?? "") === (className ?? "");
}

function lossOfStatefulSet(set: JsonObject, lookUp: LookUp): Loss | undefined {
  if (valueAt(set, ["spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted"]) !== "Delete") return undefined;
  const losses = listAt(set, "spec", "volumeClaimTemplates").flatMap(
    (claim) => lossOfClaim({ spec: valueAt(claim, ["spec"]) ?? {} }, lookUp) ?? [],
  );
  const what = "the claims of its pods and their data, since `whenDeleted` is `Delete`";
  return losses.length > 0 ? { what, isCertain: losses.some(({ isCertain }) => isCertain) } : undefined;
}

function lossOfNamespace(namespace: JsonObject, lookUp: LookUp): Loss | undefined {
  const { name = "" } = headerOf(namespace);
  if (IMMORTAL.includes(name)) return undefined;
  const claims = lookUp(CLAIM).filter((claim) => headerOf(claim).namespace === name && lossOfClaim(claim, lookUp));
  const what = `all that is in it${claims.length > 0 ? `, such as ${named(claims)}` : ""}`;
  return { what, isCertain: claims.some((claim) => lossOfClaim(claim, lookUp)?.isCertain) };
}

function lossOfCrd(crd: JsonObject, lookUp: LookUp): Loss {
  const [group = "", kind = ""] = [stringAt(crd, "spec", "group"), stringAt(crd, "spec", "names", "kind")];
  const resources = lookUp(groupKindOf(group, kind));
  const what = `every ${asWritten(kind)} in the cluster${resources.length > 0 ? `, such as ${named(resources)}` : ""}`;
  return { what, isCertain: resources.length > 0 };
}

/** `Queue shop/a, Queue shop/b and 2 more`. */
export function named(objects: readonly JsonObject[]): string {
  const names = [...new Set(objects.map((object) => asWritten(describeObject(headerOf(object)))))];
  const rest = names.length - MOST_NAMED;
  return listed(rest > 1 ? [...names.slice(0, MOST_NAMED), `${rest} more`] : names, "and");
}

import type { CSINode, CSINodeDriver, PersistentVolume, PersistentVolumeClaim } from "../../schemas/types.d.ts";
import {
  BOUND_VOLUME,
  child,
  DEFAULT_CLASS,
  type Difference,
  defaultClassAmong,
  type Field,
  identityOf,
  isUnknown,
  type Json,
  STORAGE_CLASS,
  stringAt,
} from "../../src/api/index.ts";
import { type Changes, isUnder, unlessItIs } from "./changes.ts";

const OLD_STYLE_CLASS = "volume.beta.kubernetes.io/storage-class";
const PROVISIONED_NAME = /^pvc-[\da-f]{8}-/;

export function checkClaim(changes: Changes<PersistentVolumeClaim>): void {
  const { object, old, context } = changes;
  const spec = object.at("spec");
  const annotation = object.at("metadata").at("annotations").get(OLD_STYLE_CLASS);
  const earlier = old.at("metadata").at("annotations").get(OLD_STYLE_CLASS).raw;
  const movesToField =
    earlier !== undefined &&
    old.at("spec").at("storageClassName").absent &&
    spec.at("storageClassName").raw === earlier &&
    (annotation.absent || annotation.raw === earlier);
  if (!movesToField) changes.frozen(annotation);

  const found = context.differences(spec).filter((change) => {
    if (isUnder(change, "spec.storageClassName")) return !movesToField;
    if (isUnder(change, "spec.volumeAttributesClassName")) return !change.after && Boolean(change.before);
    return !isUnder(change, "spec.resources.requests.storage");
  });
  const rule = "only the size and `volumeAttributesClassName` can change";
  const known = found.flatMap((change) => resolved(change, changes));
  const [only, ...others] = known.filter((change) => !change.isUnsure || isPinning(change));
  if (only && others.length === 0 && isPinning(only)) {
    changes.refuse([only], rule, unlessItIs("the volume that the claim is bound to"));
  } else changes.refuse(known, rule);
}

/** A name that a provisioner made was read off the cluster. */
function isPinning({ before, after }: Difference): boolean {
  return before === BOUND_VOLUME && typeof after === "string" && !isUnknown(after) && !PROVISIONED_NAME.test(after);
}

/** Settles, where it can be, a change from a value that the cluster gave. */
function resolved(change: Difference, { context }: Changes<PersistentVolumeClaim>): Difference[] {
  if (change.before === BOUND_VOLUME && change.after === undefined) return [{ ...change, isUnsure: false }];
  if (change.before !== DEFAULT_CLASS || isUnknown(change.after)) return [change];
  const given = stringAt(defaultClassAmong(context.lookUpEarlier(STORAGE_CLASS)), "metadata", "name");
  if (given === undefined) return [change];
  return given === change.after ? [] : [{ ...change, before: given, isUnsure: false }];
}

export const FREE_IN_A_VOLUME = [
  "accessModes",
  "capacity",
  "claimRef",
  "mountOptions",
  "nodeAffinity",
  "persistentVolumeReclaimPolicy",
  "storageClassName",
  "volumeAttributesClassName",
  "volumeMode",
];

const RENAMED_LABELS: Readonly<Record<string, string>> = {
  "failure-domain.beta.kubernetes.io/zone": "topology.kubernetes.io/zone",
  "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
  "beta.kubernetes.io/instance-type": "node.kubernetes.io/instance-type",
  "beta.kubernetes.io/os": "kubernetes.io/os",
  "beta.kubernetes.io/arch": "kubernetes.io/arch",
};

export function checkVolume(changes: Changes<PersistentVolume>): void {
  const [spec, old] = [changes.object.at("spec"), changes.old.at("spec")];
  const isFree = (change: Difference): boolean =>
    FREE_IN_A_VOLUME.includes(String(change.path[1])) ||
    (isUnder(change, "spec.csi.controllerExpandSecretRef") && change.path.length === 3 && change.before === undefined);
  changes.refuse(
    changes.context.differences(spec).filter((change) => !isFree(change)),
    "the source of the storage cannot change",
  );
  const isRenaming = ({ before, after }: Difference): boolean =>
    typeof before === "string" && after !== undefined && RENAMED_LABELS[before] === after;
  if (!old.at("nodeAffinity").absent) changes.frozen(spec.at("nodeAffinity"), "once it is set", isRenaming);
  const attributes = spec.at("volumeAttributesClassName");
  if (attributes.absent) changes.refuse(changes.context.differences(attributes), "it cannot be removed");
}

/** A driver's entry may come and go, but not change. */
export function checkCsiNode(changes: Changes<CSINode>): void {
  const drivers = (node: Field<CSINode>): Field<CSINodeDriver>[] => node.at("spec").at("drivers").items();
  const earlier = new Map(drivers(changes.old).map((driver) => [driver.at("name").raw, driver.raw]));
  const keys = changes.context.minor < 35 ? ["nodeID", "topologyKeys", "allocatable"] : ["nodeID", "topologyKeys"];
  for (const driver of drivers(changes.object)) {
    const was: Json | undefined = earlier.get(driver.at("name").raw);
    const found = keys.map((key) => ({
      path: [...driver.path, key],
      before: child(was, key),
      after: child(driver.raw, key),
    }));
    const changed = found.filter(({ before, after }) => was && identityOf(before) !== identityOf(after));
    changes.refuse(changed, "a driver's entry cannot change");
  }
}

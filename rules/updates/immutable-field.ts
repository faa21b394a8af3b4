import { defineUpdateRule, type Field } from "../../src/api/index.ts";
import { Changes, isUnder } from "./changes.ts";
import { checkCrd, checkData, checkNode, checkQuota, checkServiceCidr } from "./cluster.ts";
import { LIMITS, type Limit, NEVER } from "./limits.ts";
import { checkPod } from "./pod.ts";
import { checkService } from "./service.ts";
import { checkClaim, checkCsiNode, checkVolume } from "./storage.ts";
import { checkJob, checkStatefulSet } from "./workloads.ts";

/** The fields that can never change. */
const FROZEN: Readonly<Record<string, string>> = {
  "CSIDriver.storage.k8s.io": "spec.attachRequired spec.volumeLifecycleModes",
  "CSIStorageCapacity.storage.k8s.io": "nodeTopology storageClassName",
  "ClusterRoleBinding.rbac.authorization.k8s.io": "roleRef",
  "ControllerRevision.apps": "data",
  "DaemonSet.apps": "spec.selector",
  "Deployment.apps": "spec.selector",
  "EndpointSlice.discovery.k8s.io": "addressType",
  "Event.events.k8s.io":
    "action deprecatedCount deprecatedFirstTimestamp deprecatedLastTimestamp deprecatedSource eventTime note reason regarding related reportingController reportingInstance type",
  "IPAddress.networking.k8s.io": "spec.parentRef",
  "IngressClass.networking.k8s.io": "spec.controller",
  "Job.batch":
    "spec.backoffLimitPerIndex spec.completionMode spec.managedBy spec.podFailurePolicy spec.selector spec.successPolicy",
  PersistentVolume: "spec.volumeMode",
  "PriorityClass.scheduling.k8s.io": "value preemptionPolicy",
  "ReplicaSet.apps": "spec.selector",
  "ResourceClaim.resource.k8s.io": "spec",
  "ResourceClaimTemplate.resource.k8s.io": "spec",
  "ResourceSlice.resource.k8s.io": "spec.driver spec.nodeName spec.pool.name",
  "RoleBinding.rbac.authorization.k8s.io": "roleRef",
  "RuntimeClass.node.k8s.io": "handler",
  Secret: "type",
  "StorageClass.storage.k8s.io": "parameters provisioner reclaimPolicy volumeBindingMode",
  "VolumeAttachment.storage.k8s.io": "spec",
  "VolumeAttributesClass.storage.k8s.io": "driverName parameters",
};

/** The kinds in which it depends. */
const CHECKS: Readonly<Record<string, (changes: Changes<never>) => void>> = {
  "CSINode.storage.k8s.io": checkCsiNode,
  ConfigMap: checkData,
  "CustomResourceDefinition.apiextensions.k8s.io": checkCrd,
  "Job.batch": checkJob,
  Node: checkNode,
  PersistentVolume: checkVolume,
  PersistentVolumeClaim: checkClaim,
  Pod: checkPod,
  ResourceQuota: checkQuota,
  Secret: checkData,
  Service: checkService,
  "ServiceCIDR.networking.k8s.io": checkServiceCidr,
  "StatefulSet.apps": checkStatefulSet,
};

export default defineUpdateRule<never>({
  id: "immutable-field",
  outcome: "rejected",
  summary: "A change alters a field that cannot change once its object exists.",
  why: "The server compares the stored object with the result of the apply, both with their defaults. So removing a line is a change when it restores another default, and writing a default out is none.",
  cure: "Undo the change, give the object a new name, or have it deleted and created again. The finding says how under its applier.",
  source: "https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/apis/core/validation/validation.go",
  kinds: [...new Set([...Object.keys(FROZEN), ...Object.keys(CHECKS)])],
  checkUpdate(object, context) {
    const changes = new Changes(object, context);
    const { groupKind } = context.header;
    for (const path of FROZEN[groupKind]?.split(" ") ?? []) {
      changes.frozen(path.split(".").reduce<Field<unknown>>((field, key) => field.get(key), object));
    }
    CHECKS[groupKind]?.(changes);
  },
  limitOn(groupKind, path) {
    const limits: Limit[] = [...(LIMITS[groupKind] ?? []), [FROZEN[groupKind] ?? "", NEVER]];
    return limits.find(([patterns]) => patterns.split(" ").some((pattern) => isUnder({ path }, pattern)))?.[1];
  },
});

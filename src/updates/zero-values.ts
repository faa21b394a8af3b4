import { isList, isObject, type Json } from "../base/json.ts";
import { words } from "../base/text.ts";
import { readQuantity } from "../model/quantity.ts";
import type { Schema } from "../model/schema.ts";

/** The scalars that Go holds by pointer, so that `0`, `false` or `""` differs from no value: by name, or `Type.name`. */
const SCALAR_POINTERS = new Set(
  words(`
  activeDeadlineSeconds adminAccess allNodes allocateLoadBalancerNodePorts allowMultipleAllocations
  allowPrivilegeEscalation allowVolumeExpansion appProtocol attachRequired automountServiceAccountToken backoffLimit
  backoffLimitPerIndex bindsToNode blockOwnerDeletion completions defaultMode deletionGracePeriodSeconds enableServiceLinks
  expirationSeconds failedJobsHistoryLimit fsGroup gmsaCredentialSpec gmsaCredentialSpecName hostProcess hostUsers
  immutable ingressClassName localhostProfile manualSelector maxFailedIndexes maxSurge maxUnavailable minAvailable
  minDomains minReplicas optional parallelism podInfoOnMount privileged progressDeadlineSeconds readOnlyRootFilesystem
  replicas requiresRepublish resourceClaimName resourceClaimTemplateName revisionHistoryLimit runAsGroup runAsNonRoot
  runAsUser runAsUserName runtimeClassName seLinuxMount setHostnameAsFQDN shareProcessNamespace sizeLimit
  startingDeadlineSeconds storageCapacity succeededCount successfulJobsHistoryLimit suspend
  terminationGracePeriodSeconds tolerationSeconds ttlSecondsAfterFinished volumeAttributesClassName
  EndpointConditions.ready EndpointConditions.serving EndpointConditions.terminating stabilizationWindowSeconds
  AzureDiskVolumeSource.fsType AzureDiskVolumeSource.readOnly AzureFilePersistentVolumeSource.secretNamespace
  CSIVolumeSource.fsType CSIVolumeSource.readOnly Container.restartPolicy DownwardAPIVolumeFile.mode
  FCVolumeSource.lun GlusterfsPersistentVolumeSource.endpointsNamespace ISCSIPersistentVolumeSource.initiatorName
  ISCSIVolumeSource.initiatorName KeyToPath.mode LocalVolumeSource.fsType OwnerReference.controller
  PersistentVolumeClaimSpec.storageClassName PodDNSConfigOption.value
  PodFailurePolicyOnExitCodesRequirement.containerName PodSpec.priority
  RollingUpdateStatefulSetStrategy.partition TypedLocalObjectReference.apiGroup TypedObjectReference.apiGroup
  TypedObjectReference.namespace VolumeNodeResources.count`),
);

/** The structs that Go holds by value, so that an empty one is the same as none. */
const STRUCT_VALUES = new Set(
  words(`
  metadata spec status podAffinityTerm preference strategy template updateStrategy Container.resources
  EphemeralContainer.resources PersistentVolumeClaimSpec.resources ResourceClaimSpec.devices Event.deprecatedSource
  Event.regarding`),
);

/** Whether a field of a built-in type is, with this value, the same to the server as when it is left out. */
export function meansUnset(value: Json, owner: Schema, key: string, field: Schema): boolean {
  if (value === null) return true;
  if (isList(value)) return value.length === 0;
  const isAmong = (names: ReadonlySet<string>): boolean => names.has(key) || names.has(`${owner.title}.${key}`);
  if (isObject(value)) return Object.keys(value).length === 0 && (!field.title || isAmong(STRUCT_VALUES));
  const isZero = field.format === "quantity" && value !== true && value ? readQuantity(value) === 0n : !value;
  return isZero && !isAmong(SCALAR_POINTERS);
}

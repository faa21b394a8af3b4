import type { Markers } from "./go-source.ts";

const LATER = Number.POSITIVE_INFINITY;

/** For each gate of a field that is off by default in 1.34 or after: the first version in which it is on. */
const ON_SINCE: Readonly<Record<string, number>> = {
  CSIServiceAccountTokenSecrets: 35,
  ContainerRestartRules: 35,
  EnvFiles: 35,
  HPAConfigurableTolerance: 35,
  HostnameOverride: 35,
  ImageVolume: 35,
  MutableCSINodeAllocatableCount: 35,
  DRAConsumableCapacity: 36,
  DRADeviceBindingConditions: 36,
  DRADeviceTaints: 36,
  DRAExtendedResource: 36,
  DRAPartitionableDevices: 36,
  ClusterTrustBundleProjection: LATER,
  ContainerStopSignals: LATER,
  CoordinatedLeaderElection: LATER,
  CrossNamespaceVolumeDataSource: LATER,
  DRAListTypeAttributes: LATER,
  DRANodeAllocatableResources: LATER,
  GenericWorkload: LATER,
  MaxUnavailableStatefulSet: LATER,
  PodCertificateRequest: LATER,
  VolumeLimitScaling: LATER,
};

/** Fields whose marker is missing, or names no real gate. */
const UNMARKED: Readonly<Record<string, string>> = {
  "Lifecycle.stopSignal": "ContainerStopSignals",
  "RollingUpdateStatefulSetStrategy.maxUnavailable": "MaxUnavailableStatefulSet",
  "VolumeProjection.podCertificate": "PodCertificateRequest",
};

/** The gate that keeps a default server of this version from storing a field. */
export function closedGateOf(struct: string, key: string, markers: Markers, minor: number): string | undefined {
  // No manifest's status is stored at all.
  if (/Status$|Result$/.test(struct)) return undefined;
  const marked = (markers.get("featureGate") ?? []).flatMap((text) => text.split(/[,| ]/));
  return [UNMARKED[`${struct}.${key}`] ?? "", ...marked].find((gate) => (ON_SINCE[gate] ?? 0) > minor);
}

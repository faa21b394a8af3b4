import type { Json, JsonObject, Path } from "../../src/base/json.ts";

/** A valid object that uses a field which has been behind a feature gate. */
export interface Probe {
  readonly gate: string;
  /** The resource's name in a URL. */
  readonly resource: string;
  /** The object into which `value` is put, at `path`. */
  readonly base: JsonObject;
  readonly path: Path;
  readonly value: Json;
}

type Prober = (gate: string, path: string, value: Json, extra?: JsonObject) => Probe;

function prober(apiVersion: string, kind: string, resource: string, body: JsonObject): Prober {
  return (gate, path, value, extra) => ({
    gate,
    resource,
    base: { apiVersion, kind, metadata: { name: "probe" }, ...body, ...extra },
    path: path.split(".").map((step) => (step === "0" ? 0 : step)),
    value,
  });
}

const container = { name: "app", image: "app" };
const labels = { app: "probe" };
const template = { metadata: { labels }, spec: { containers: [container] } };
const podWith = (spec: JsonObject, inContainer?: JsonObject): JsonObject => ({
  spec: { containers: [{ ...container, ...inContainer }], ...spec },
});
const pod = prober("v1", "Pod", "pods", podWith({}));
const scratch = { volumes: [{ name: "v", emptyDir: {} }] };
const projected = podWith({ volumes: [{ name: "v", projected: { sources: [{}] } }] });
// `source` is the form before 1.31. The server ignores the one that it does not know.
const resourceClaims = [{ name: "gpu", resourceClaimName: "gpu", source: { resourceClaimName: "gpu" } }];
const TERM = "spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution";
const term = { labelSelector: { matchLabels: labels }, topologyKey: "zone" };
const affine = podWith({ affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } });

const POD_PROBES = [
  pod("UserNamespacesSupport", "spec.hostUsers", false),
  pod("HostnameOverride", "spec.hostnameOverride", "probe.example"),
  pod("PodLevelResources", "spec.resources", { limits: { cpu: "1" } }),
  pod("DynamicResourceAllocation", "spec.resourceClaims", resourceClaims),
  pod(
    "DynamicResourceAllocation",
    "spec.containers.0.resources.claims",
    [{ name: "gpu" }],
    podWith({ resourceClaims }),
  ),
  pod("SupplementalGroupsPolicy", "spec.securityContext.supplementalGroupsPolicy", "Strict"),
  pod("SELinuxChangePolicy", "spec.securityContext.seLinuxChangePolicy", "Recursive"),
  pod("MatchLabelKeysInPodAffinity", `${TERM}.0.matchLabelKeys`, ["tier"], affine),
  pod("MatchLabelKeysInPodAffinity", `${TERM}.0.mismatchLabelKeys`, ["tier"], affine),
  pod("ImageVolume", "spec.volumes.0.image", { reference: "data:1" }, podWith({ volumes: [{ name: "v" }] })),
  pod(
    "ClusterTrustBundleProjection",
    "spec.volumes.0.projected.sources.0.clusterTrustBundle",
    { name: "roots", path: "roots.pem" },
    projected,
  ),
  pod(
    "PodCertificateRequest",
    "spec.volumes.0.projected.sources.0.podCertificate",
    { signerName: "example.com/signer", keyType: "ED25519", credentialBundlePath: "bundle.pem" },
    projected,
  ),
  pod("ProcMountType", "spec.containers.0.securityContext.procMount", "Unmasked", podWith({ hostUsers: false })),
  pod("InPlacePodVerticalScaling", "spec.containers.0.resizePolicy", [
    { resourceName: "cpu", restartPolicy: "NotRequired" },
  ]),
  pod("PodLifecycleSleepAction", "spec.containers.0.lifecycle.preStop.sleep", { seconds: 5 }),
  pod("ContainerStopSignals", "spec.containers.0.lifecycle.stopSignal", "SIGUSR1", podWith({ os: { name: "linux" } })),
  pod(
    "ContainerRestartRules",
    "spec.containers.0.restartPolicyRules",
    [{ action: "Restart", exitCodes: { operator: "In", values: [42] } }],
    podWith({}, { restartPolicy: "Never" }),
  ),
  pod(
    "RecursiveReadOnlyMounts",
    "spec.containers.0.volumeMounts.0.recursiveReadOnly",
    "Enabled",
    podWith(scratch, { volumeMounts: [{ name: "v", mountPath: "/v", readOnly: true }] }),
  ),
  pod(
    "EnvFiles",
    "spec.containers.0.env.0.valueFrom.fileKeyRef",
    { volumeName: "v", path: "env", key: "A" },
    podWith(scratch, { env: [{ name: "A" }] }),
  ),
];

const job = prober("batch/v1", "Job", "jobs", {
  spec: { completionMode: "Indexed", completions: 2, template: podWith({ restartPolicy: "Never" }) },
});
const statefulSet = prober("apps/v1", "StatefulSet", "statefulsets", {
  spec: { selector: { matchLabels: labels }, template, updateStrategy: { type: "RollingUpdate" } },
});
const autoscaler = prober("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers", {
  spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "probe" } },
});
const service = prober("v1", "Service", "services", { spec: { clusterIP: "None", ports: [{ port: 80 }] } });
const endpointSlice = prober("discovery.k8s.io/v1", "EndpointSlice", "endpointslices", {
  addressType: "IPv4",
  endpoints: [{ addresses: ["192.0.2.1"] }],
});
const claimSpec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
const claim = prober("v1", "PersistentVolumeClaim", "persistentvolumeclaims", { spec: claimSpec });
const volume = prober("v1", "PersistentVolume", "persistentvolumes", {
  spec: {
    accessModes: ["ReadWriteOnce"],
    capacity: { storage: "1Gi" },
    csi: { driver: "a.example", volumeHandle: "a" },
  },
});
const driver = prober("storage.k8s.io/v1", "CSIDriver", "csidrivers", {});
const lease = prober("coordination.k8s.io/v1", "Lease", "leases", { spec: { strategy: "OldestEmulationVersion" } });
const crd = prober("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions", {
  metadata: { name: "probes.example.com" },
  spec: {
    group: "example.com",
    scope: "Cluster",
    names: { kind: "Probe", plural: "probes" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", properties: { colour: { type: "string" } } } },
      },
    ],
  },
});

const DEVICES = "resource.k8s.io/v1";
const request = { name: "gpu", deviceClassName: "gpu" };
const deviceClass = prober(DEVICES, "DeviceClass", "deviceclasses", {});
const deviceClaim = prober(DEVICES, "ResourceClaim", "resourceclaims", {
  spec: { devices: { requests: [{ name: "gpu", exactly: { deviceClassName: "gpu" } }] } },
});
const alternatives = { spec: { devices: { requests: [{ name: "any", firstAvailable: [request] }] } } };
const pool = { driver: "gpu.example.com", pool: { name: "pool", resourceSliceCount: 1 } };
const sliceWith = (device: JsonObject): JsonObject => ({
  spec: { ...pool, nodeName: "node", devices: [{ name: "gpu", ...device }] },
});
const slice = prober(DEVICES, "ResourceSlice", "resourceslices", sliceWith({}));
const binding = sliceWith({ bindingConditions: ["Ready"], bindingFailureConditions: ["Failed"] });
const perDevice = { spec: { ...pool, perDeviceNodeSelection: true, devices: [{ name: "gpu", nodeName: "node" }] } };
const tolerations = [{ operator: "Exists" }];
const capacity = { requests: { memory: "1Gi" } };

const DEVICE_PROBES = [
  deviceClass("DRAExtendedResource", "spec.extendedResourceName", "example.com/gpu"),
  deviceClaim("DRADeviceTaints", "spec.devices.requests.0.exactly.tolerations", tolerations),
  deviceClaim("DRADeviceTaints", "spec.devices.requests.0.firstAvailable.0.tolerations", tolerations, alternatives),
  deviceClaim("DRAConsumableCapacity", "spec.devices.requests.0.exactly.capacity", capacity),
  deviceClaim("DRAConsumableCapacity", "spec.devices.requests.0.firstAvailable.0.capacity", capacity, alternatives),
  deviceClaim("DRAConsumableCapacity", "spec.devices.constraints.0.distinctAttribute", "example.com/slot"),
  slice("DRADeviceTaints", "spec.devices.0.taints", [{ key: "broken", effect: "NoSchedule" }]),
  slice("DRADeviceBindingConditions", "spec.devices.0.bindsToNode", true),
  slice("DRADeviceBindingConditions", "spec.devices.0.bindingConditions", ["Ready"], binding),
  slice("DRADeviceBindingConditions", "spec.devices.0.bindingFailureConditions", ["Failed"], binding),
  slice("DRAConsumableCapacity", "spec.devices.0.allowMultipleAllocations", true),
  slice("DRAPartitionableDevices", "spec.perDeviceNodeSelection", true, perDevice),
  slice("DRAPartitionableDevices", "spec.devices.0.nodeName", "node", perDevice),
  slice("DRAPartitionableDevices", "spec.sharedCounters", [{ name: "set", counters: { memory: { value: "1Gi" } } }]),
];

/** For a new Kubernetes version, add one for each new field whose description names a gate or says "alpha". */
export const PROBES: readonly Probe[] = [
  ...POD_PROBES,
  ...DEVICE_PROBES,
  job("JobManagedBy", "spec.managedBy", "example.com/queue"),
  job("JobSuccessPolicy", "spec.successPolicy", { rules: [{ succeededCount: 1 }] }),
  statefulSet("MaxUnavailableStatefulSet", "spec.updateStrategy.rollingUpdate.maxUnavailable", 2),
  autoscaler("HPAConfigurableTolerance", "spec.behavior.scaleUp.tolerance", "50m"),
  service("ServiceTrafficDistribution", "spec.trafficDistribution", "PreferClose"),
  endpointSlice("PreferSameTrafficDistribution", "endpoints.0.hints.forNodes", [{ name: "node" }]),
  claim("VolumeAttributesClass", "spec.volumeAttributesClassName", "fast"),
  claim("CrossNamespaceVolumeDataSource", "spec.dataSourceRef.namespace", "other", {
    spec: { ...claimSpec, dataSourceRef: { kind: "PersistentVolumeClaim", name: "source" } },
  }),
  volume("VolumeAttributesClass", "spec.volumeAttributesClassName", "fast"),
  driver("MutableCSINodeAllocatableCount", "spec.nodeAllocatableUpdatePeriodSeconds", 60),
  lease("CoordinatedLeaderElection", "spec.strategy", "OldestEmulationVersion"),
  lease("CoordinatedLeaderElection", "spec.preferredHolder", "node"),
  crd("CustomResourceFieldSelectors", "spec.versions.0.selectableFields", [{ jsonPath: ".colour" }]),
];

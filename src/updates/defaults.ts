import { type JsonObject, listAt, valueAt } from "../base/json.ts";
import { type Defaults, type Fields, POD_DEFAULTS } from "./pod-defaults.ts";

const RBAC = "rbac.authorization.k8s.io";
const LARGEST_INT32 = 2 ** 31 - 1;

const rolling = ({ type = "RollingUpdate" }: JsonObject): Fields => ({
  type,
  rollingUpdate: type === "RollingUpdate" ? {} : undefined,
});

const deviceCount: Defaults = ({ allocationMode = "ExactCount" }) => ({
  allocationMode,
  count: allocationMode === "ExactCount" ? 1 : undefined,
});

const WEBHOOK = {
  failurePolicy: "Fail",
  matchPolicy: "Equivalent",
  namespaceSelector: {},
  objectSelector: {},
  timeoutSeconds: 10,
};
const CPU_METRIC = {
  type: "Resource",
  resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 80 } },
};

/** By the name of the Go type. A default that is itself a struct gets that struct's defaults in turn. */
export const DEFAULTS: Readonly<Record<string, Defaults>> = {
  ...POD_DEFAULTS,
  CSIDriver: { spec: {} },
  CSIDriverSpec: {
    attachRequired: true,
    fsGroupPolicy: "ReadWriteOnceWithFSType",
    podInfoOnMount: false,
    requiresRepublish: false,
    seLinuxMount: false,
    storageCapacity: false,
    volumeLifecycleModes: ["Persistent"],
  },
  CronJobSpec: { concurrencyPolicy: "Allow", failedJobsHistoryLimit: 1, successfulJobsHistoryLimit: 3, suspend: false },
  CustomResourceDefinitionNames: ({ kind }) =>
    typeof kind === "string" ? { listKind: `${kind}List`, singular: kind.toLowerCase() } : {},
  CustomResourceDefinitionSpec: { conversion: { strategy: "None" } },
  DaemonSetSpec: { revisionHistoryLimit: 10, updateStrategy: {} },
  DaemonSetUpdateStrategy: rolling,
  DeploymentSpec: { progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10, strategy: {} },
  DeploymentStrategy: rolling,
  DeviceSubRequest: deviceCount,
  DeviceToleration: { operator: "Equal" },
  EndpointPort: { protocol: "TCP" },
  ExactDeviceRequest: deviceCount,
  HorizontalPodAutoscalerSpec: { metrics: [CPU_METRIC], minReplicas: 1, targetCPUUtilizationPercentage: 80 },
  MutatingWebhook: { ...WEBHOOK, reinvocationPolicy: "Never" },
  NetworkPolicyPort: { protocol: "TCP" },
  NetworkPolicySpec: (spec) => ({
    policyTypes: listAt(spec, "egress").length > 0 ? ["Ingress", "Egress"] : ["Ingress"],
  }),
  PodFailurePolicyOnPodConditionsPattern: { status: "True" },
  PriorityClass: { preemptionPolicy: "PreemptLowerPriority" },
  ReplicaSetSpec: { replicas: 1 },
  ReplicationControllerSpec: (spec) => ({ replicas: 1, selector: valueAt(spec, ["template", "metadata", "labels"]) }),
  RoleRef: { apiGroup: RBAC },
  RollingUpdateDaemonSet: { maxSurge: 0, maxUnavailable: 1 },
  RollingUpdateDeployment: { maxSurge: "25%", maxUnavailable: "25%" },
  RollingUpdateStatefulSetStrategy: { partition: 0 },
  RuleWithOperations: { scope: "*" },
  Secret: { type: "Opaque" },
  ServicePort: ({ port }) => ({ protocol: "TCP", targetPort: port }),
  ServiceSpec: (spec) => {
    const { type = "ClusterIP" } = spec;
    return {
      type,
      allocateLoadBalancerNodePorts: type === "LoadBalancer" ? true : undefined,
      externalTrafficPolicy: isExternal({ ...spec, type }) ? "Cluster" : undefined,
      internalTrafficPolicy: type === "ExternalName" ? undefined : "Cluster",
      sessionAffinity: "None",
    };
  },
  StatefulSetPersistentVolumeClaimRetentionPolicy: { whenDeleted: "Retain", whenScaled: "Retain" },
  StatefulSetSpec: {
    persistentVolumeClaimRetentionPolicy: {},
    podManagementPolicy: "OrderedReady",
    replicas: 1,
    revisionHistoryLimit: 10,
    updateStrategy: {},
  },
  // Unlike the others, a written `type` brings no `rollingUpdate` with it.
  StatefulSetUpdateStrategy: (strategy) => (strategy.type === undefined ? rolling(strategy) : {}),
  StorageClass: { reclaimPolicy: "Delete", volumeBindingMode: "Immediate" },
  Subject: ({ kind }) => ({ apiGroup: kind === "User" || kind === "Group" ? RBAC : undefined }),
  ValidatingWebhook: WEBHOOK,
};

/** Whether a Service can be reached from outside the cluster. */
export function isExternal({ type, externalIPs }: JsonObject): boolean {
  return type === "LoadBalancer" || type === "NodePort" || (type === "ClusterIP" && externalIPs !== undefined);
}

/** What a Job gets, and a CronJob's template does not. */
export function withJobOnlyDefaults(spec: JsonObject): JsonObject {
  return {
    ...(spec.parallelism === undefined && { completions: 1 }),
    backoffLimit: spec.backoffLimitPerIndex === undefined ? 6 : LARGEST_INT32,
    completionMode: "NonIndexed",
    manualSelector: false,
    parallelism: 1,
    podReplacementPolicy: spec.podFailurePolicy === undefined ? "TerminatingOrFailed" : "Failed",
    suspend: false,
    ...spec,
  };
}

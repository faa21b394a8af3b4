import { child, isObject, type JsonObject, valueAt } from "../base/json.ts";

/** A version of some built-in kinds that Kubernetes has removed, or will. Versions are minors: 25 is 1.25. */
export interface Retirement {
  readonly removed: number;
  /** The apiVersion to use instead. */
  readonly replacement?: string;
  /** What else has to change. Absent when the object means the same under the replacement. */
  readonly change?: string;
  /** The change does not concern this object. */
  readonly spares?: (object: JsonObject) => boolean;
}

type Row = readonly [apiVersions: string, kinds: string, retirement: Retirement];

const WORKLOADS = "Deployment DaemonSet ReplicaSet StatefulSet";
const RBAC = "Role ClusterRole RoleBinding ClusterRoleBinding";
const WEBHOOKS = "MutatingWebhookConfiguration ValidatingWebhookConfiguration";
const FLOW = "flowcontrol.apiserver.k8s.io";
const POD_SECURITY = "use Pod Security Admission, or an admission policy";
const INGRESS = "each path needs a `pathType`, and a backend is now `service.name` and `service.port`";
const SHARES = "`assuredConcurrencyShares` is now `nominalConcurrencyShares`, and 0 no longer stands for 30";

const to = (removed: number, replacement: string, change?: string, spares?: Retirement["spares"]): Retirement => ({
  removed,
  replacement,
  change,
  spares,
});

function selectsSomePods(object: JsonObject): boolean {
  const selector = valueAt(object, ["spec", "selector"]);
  const filled = (key: string): boolean => Object.keys(child(selector, key) ?? {}).length > 0;
  return isObject(selector) && (filled("matchLabels") || filled("matchExpressions"));
}

const HISTORY: readonly Row[] = [
  [
    "extensions/v1beta1 apps/v1beta1",
    WORKLOADS,
    to(16, "apps/v1", "`spec.selector` is required, and the defaults for updates differ"),
  ],
  ["apps/v1beta2", WORKLOADS, to(16, "apps/v1")],
  ["apps/v1beta1 apps/v1beta2", "ControllerRevision", to(16, "apps/v1")],
  ["extensions/v1beta1", "NetworkPolicy", to(16, "networking.k8s.io/v1")],
  ["extensions/v1beta1", "PodSecurityPolicy", { removed: 16, change: POD_SECURITY }],
  ["auditregistration.k8s.io/v1alpha1", "AuditSink", { removed: 19 }],
  ["settings.k8s.io/v1alpha1", "PodPreset", { removed: 20 }],
  ["batch/v2alpha1", "CronJob", to(21, "batch/v1")],
  [
    "admissionregistration.k8s.io/v1beta1",
    WEBHOOKS,
    to(
      22,
      "admissionregistration.k8s.io/v1",
      "`sideEffects` and `admissionReviewVersions` are required, and `failurePolicy` now defaults to `Fail`",
    ),
  ],
  [
    "apiextensions.k8s.io/v1beta1",
    "CustomResourceDefinition",
    to(22, "apiextensions.k8s.io/v1", "each item of `spec.versions` needs a structural schema of its own"),
  ],
  ["apiregistration.k8s.io/v1beta1", "APIService", to(22, "apiregistration.k8s.io/v1")],
  ["authentication.k8s.io/v1beta1", "TokenReview", to(22, "authentication.k8s.io/v1")],
  [
    "authorization.k8s.io/v1beta1",
    "SubjectAccessReview LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview",
    to(22, "authorization.k8s.io/v1", "`spec.group` is now `spec.groups`"),
  ],
  [
    "certificates.k8s.io/v1beta1",
    "CertificateSigningRequest",
    to(22, "certificates.k8s.io/v1", "`signerName` and `usages` are required"),
  ],
  ["coordination.k8s.io/v1beta1", "Lease", to(22, "coordination.k8s.io/v1")],
  ["extensions/v1beta1 networking.k8s.io/v1beta1", "Ingress", to(22, "networking.k8s.io/v1", INGRESS)],
  ["networking.k8s.io/v1beta1", "IngressClass", to(22, "networking.k8s.io/v1")],
  ["rbac.authorization.k8s.io/v1beta1", RBAC, to(22, "rbac.authorization.k8s.io/v1")],
  [
    "rbac.authorization.k8s.io/v1alpha1",
    RBAC,
    to(23, "rbac.authorization.k8s.io/v1", "a subject has an `apiGroup` in place of an `apiVersion`"),
  ],
  ["scheduling.k8s.io/v1beta1", "PriorityClass", to(22, "scheduling.k8s.io/v1")],
  ["scheduling.k8s.io/v1alpha1", "PriorityClass", to(23, "scheduling.k8s.io/v1")],
  ["storage.k8s.io/v1beta1", "CSIDriver CSINode StorageClass VolumeAttachment", to(22, "storage.k8s.io/v1")],
  ["batch/v1beta1", "CronJob", to(25, "batch/v1")],
  [
    "discovery.k8s.io/v1beta1",
    "EndpointSlice",
    to(25, "discovery.k8s.io/v1", "an endpoint has `nodeName` and `zone` in place of `topology`"),
  ],
  [
    "events.k8s.io/v1beta1",
    "Event",
    to(25, "events.k8s.io/v1", "`eventTime`, `action`, `reason` and the reporting fields are required"),
  ],
  ["autoscaling/v2beta1", "HorizontalPodAutoscaler", to(25, "autoscaling/v2", "each metric needs a `target` map")],
  [
    "policy/v1beta1",
    "PodDisruptionBudget",
    to(25, "policy/v1", "an empty selector selected no pod, and now selects every pod", selectsSomePods),
  ],
  ["policy/v1beta1", "PodSecurityPolicy", { removed: 25, change: POD_SECURITY }],
  ["node.k8s.io/v1beta1", "RuntimeClass", to(25, "node.k8s.io/v1")],
  ["autoscaling/v2beta2", "HorizontalPodAutoscaler", to(26, "autoscaling/v2")],
  ["storage.k8s.io/v1beta1", "CSIStorageCapacity", to(27, "storage.k8s.io/v1")],
  [`${FLOW}/v1beta1`, "FlowSchema", to(26, `${FLOW}/v1`)],
  [`${FLOW}/v1beta2`, "FlowSchema", to(29, `${FLOW}/v1`)],
  [`${FLOW}/v1beta3`, "FlowSchema", to(32, `${FLOW}/v1`)],
  [`${FLOW}/v1beta1`, "PriorityLevelConfiguration", to(26, `${FLOW}/v1`, SHARES)],
  [`${FLOW}/v1beta2`, "PriorityLevelConfiguration", to(29, `${FLOW}/v1`, SHARES)],
  [
    `${FLOW}/v1beta3`,
    "PriorityLevelConfiguration",
    to(
      32,
      `${FLOW}/v1`,
      "a `nominalConcurrencyShares` of 0 no longer stands for 30",
      (object) => valueAt(object, ["spec", "limited", "nominalConcurrencyShares"]) !== 0,
    ),
  ],
];

export function retirementOf(apiVersion: string, kind: string): Retirement | undefined {
  return HISTORY.find(
    ([versions, kinds]) => versions.split(" ").includes(apiVersion) && kinds.split(" ").includes(kind),
  )?.[2];
}

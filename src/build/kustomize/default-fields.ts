import { type FieldSpec, fieldSpec } from "./field-specs.ts";
import type { Gvk } from "./identity.ts";

/** The fields that hold the name of an object of one kind. */
export interface NameReference extends Gvk {
  readonly referrers: readonly FieldSpec[];
}

export const FIELD_LISTS = [
  "namePrefix",
  "nameSuffix",
  "namespace",
  "commonLabels",
  "labels",
  "templateLabels",
  "commonAnnotations",
  "varReference",
  "images",
  "replicas",
] as const;

/** Where each transformer acts: what `configurations` adds to. */
export type Fields = Readonly<Record<(typeof FIELD_LISTS)[number], readonly FieldSpec[]>> & {
  readonly nameReference: readonly NameReference[];
};

const RBAC = "rbac.authorization.k8s.io";
const ADMISSION = "admissionregistration.k8s.io";
const POD_SPECS: Readonly<Record<string, string>> = {
  Pod: "spec",
  PodTemplate: "template/spec",
  CronJob: "spec/jobTemplate/spec/template/spec",
};

/** `Kind`, `Kind.group`, `Kind@version` or `Kind.group@version`. `*` is every kind. */
function gvk(text: string): Gvk {
  const [, kind = "", group = "", version = ""] = /^\*?([^.@]*)\.?([^@]*)@?(.*)$/.exec(text) ?? [];
  return { group, version, kind };
}

function at(kinds: string, ...paths: string[]): FieldSpec[] {
  return kinds.split(" ").flatMap((kind) => paths.map((path) => fieldSpec(gvk(kind), path)));
}

function creating(kinds: string, ...paths: string[]): FieldSpec[] {
  return at(kinds, ...paths).map((spec) => ({ ...spec, creates: true }));
}

function inPods(kinds: string, ...paths: string[]): FieldSpec[] {
  return kinds.split(" ").flatMap((kind) => {
    const podSpec = POD_SPECS[gvk(kind).kind] ?? "spec/template/spec";
    return at(kind, ...paths.map((path) => `${podSpec}/${path}`));
  });
}

function inContainers(...paths: string[]): string[] {
  return ["containers", "initContainers"].flatMap((list) => paths.map((path) => `${list}/${path}`));
}

function namesOf(kind: string, ...referrers: FieldSpec[][]): NameReference {
  return { ...gvk(kind), referrers: referrers.flat() };
}

function metadataMaps(key: "labels" | "annotations", statefulSet: string): FieldSpec[] {
  const workloads = `ReplicationController@v1 Deployment ReplicaSet DaemonSet ${statefulSet} Job.batch`;
  return [
    ...creating("*", `metadata/${key}`),
    ...creating(workloads, `spec/template/metadata/${key}`),
    ...creating("CronJob.batch", `spec/jobTemplate/metadata/${key}`, `spec/jobTemplate/spec/template/metadata/${key}`),
  ];
}

function selectors(): FieldSpec[] {
  const terms = ["podAffinity", "podAntiAffinity"].flatMap((affinity) => [
    `affinity/${affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
    `affinity/${affinity}/requiredDuringSchedulingIgnoredDuringExecution`,
  ]);
  const placements = [...terms, "topologySpreadConstraints"].map((term) => `${term}/labelSelector/matchLabels`);
  const peers = ["spec", "spec/ingress/from", "spec/egress/to"].map((peer) => `${peer}/podSelector/matchLabels`);
  return [
    ...creating("Service@v1 ReplicationController@v1", "spec/selector"),
    ...creating("Deployment ReplicaSet DaemonSet StatefulSet.apps", "spec/selector/matchLabels"),
    ...inPods("Deployment.apps StatefulSet.apps", ...placements),
    ...at("Job.batch PodDisruptionBudget.policy", "spec/selector/matchLabels"),
    ...at("CronJob.batch", "spec/jobTemplate/spec/selector/matchLabels"),
    ...at("NetworkPolicy.networking.k8s.io", ...peers),
  ];
}

/** The gaps are kustomize's: it follows no ConfigMap of a ReplicationController, and no account of a ReplicaSet. */
function nameReferences(): NameReference[] {
  const mounters = "Pod@v1 PodTemplate Deployment ReplicaSet DaemonSet StatefulSet Job CronJob";
  const runners = "Pod StatefulSet Deployment ReplicationController CronJob Job DaemonSet";
  const sources = (kind: string): string[] => [
    ...inContainers(`env/valueFrom/${kind}KeyRef/name`, `envFrom/${kind}Ref/name`),
    `volumes/projected/sources/${kind}/name`,
  ];
  const annotation = (key: string): string => `metadata/annotations/${key.replace("/", "\\/")}`;
  const nginx = (key: string): string => annotation(`nginx.ingress.kubernetes.io/${key}`);
  const granted = at("Role ClusterRole", "rules/resourceNames");
  const bindings = `RoleBinding.${RBAC} ClusterRoleBinding.${RBAC}`;
  const webhooks = `ValidatingWebhookConfiguration.${ADMISSION} MutatingWebhookConfiguration.${ADMISSION}`;
  const backends = ["rules/http/paths/backend/serviceName", "backend/serviceName"];
  const services = ["rules/http/paths/backend/service/name", "defaultBackend/service/name"];
  const parameters = ["secretName", "adminSecretName", "userSecretName", "secretRef"];
  return [
    ...["Deployment", "ReplicationController", "ReplicaSet", "StatefulSet"].map((kind) =>
      namesOf(kind, at("HorizontalPodAutoscaler", "spec/scaleTargetRef/name")),
    ),
    namesOf(
      "ConfigMap@v1",
      inPods(mounters, "volumes/configMap/name", ...sources("configMap")),
      at("Node", "spec/configSource/configMap"),
      granted,
      at("Ingress", nginx("fastcgi-params-configmap")),
    ),
    namesOf(
      "Secret@v1",
      inPods(mounters, "volumes/secret/secretName", "imagePullSecrets/name", ...sources("secret")),
      at("Ingress", "spec/tls/secretName", annotation("ingress.kubernetes.io/auth-secret")),
      at("Ingress", nginx("auth-secret"), nginx("auth-tls-secret")),
      at("ServiceAccount", "imagePullSecrets/name"),
      at("StorageClass", ...parameters.map((key) => `parameters/${key}`)),
      granted,
      inPods("Service.serving.knative.dev@v1", "containers/env/valueFrom/secretKeyRef/name"),
      at("PersistentVolume", "spec/azureFile/secretName"),
    ),
    namesOf(
      "Service@v1",
      at("StatefulSet.apps", "spec/serviceName"),
      at("Ingress", ...[...backends, ...services].map((path) => `spec/${path}`)),
      at("APIService.apiregistration.k8s.io", "spec/service/name"),
      at(webhooks, "webhooks/clientConfig/service"),
    ),
    namesOf(`Role.${RBAC}`, at(`RoleBinding.${RBAC}`, "roleRef/name")),
    namesOf(`ClusterRole.${RBAC}`, at(bindings, "roleRef/name")),
    namesOf("ServiceAccount@v1", at(bindings, "subjects"), inPods(runners, "serviceAccountName")),
    namesOf("PersistentVolumeClaim@v1", inPods(runners, "volumes/persistentVolumeClaim/claimName")),
    namesOf(
      "PersistentVolume@v1",
      at("PersistentVolumeClaim", "spec/volumeName"),
      at("ClusterRole", "rules/resourceNames"),
    ),
    namesOf(
      "StorageClass.storage.k8s.io@v1",
      at("PersistentVolume PersistentVolumeClaim", "spec/storageClassName"),
      at("StatefulSet", "spec/volumeClaimTemplates/spec/storageClassName"),
    ),
    namesOf("PriorityClass.scheduling.k8s.io@v1", inPods(runners, "priorityClassName")),
    namesOf(
      `ValidatingAdmissionPolicy.${ADMISSION}`,
      at(`ValidatingAdmissionPolicyBinding.${ADMISSION}`, "spec/policyName"),
    ),
  ];
}

function varReferences(): FieldSpec[] {
  const inContainer = inContainers("args", "command", "env/value", "volumeMounts/mountPath");
  return [
    ...inPods("CronJob DaemonSet Deployment Job Pod ReplicaSet StatefulSet", ...inContainer),
    ...inPods("DaemonSet Deployment Job Pod ReplicaSet", "volumes/nfs/server"),
    ...at("CronJob", "spec/jobTemplate/spec/template/volumes/nfs/server"),
    ...at("StatefulSet", "spec/volumeClaimTemplates/spec/nfs/server"),
    ...at("PersistentVolume", "spec/nfs/server"),
    ...at("Deployment", "spec/template/metadata/annotations"),
    ...at("Ingress", "spec/rules/host", "spec/tls/hosts", "spec/tls/secretName"),
    ...at("Service", "spec/ports/port", "spec/ports/targetPort"),
    ...at("*", "metadata/labels", "metadata/annotations"),
  ];
}

/** What kustomize 5.8 has built in. */
export function builtInFields(): Fields {
  const templateLabels = [
    ...metadataMaps("labels", "StatefulSet.apps"),
    ...creating("StatefulSet.apps", "spec/volumeClaimTemplates[]/metadata/labels"),
  ];
  const images = ["containers[]/image", "initContainers[]/image", "volumes[]/image/reference"];
  return {
    namePrefix: at("*", "metadata/name"),
    nameSuffix: at("*", "metadata/name"),
    namespace: [
      ...creating("Namespace", "metadata/name"),
      ...creating("APIService.apiregistration.k8s.io", "spec/service/namespace"),
      ...at("CustomResourceDefinition.apiextensions.k8s.io", "spec/conversion/webhook/clientConfig/service/namespace"),
    ],
    commonLabels: [...selectors(), ...templateLabels],
    labels: [],
    templateLabels,
    commonAnnotations: metadataMaps("annotations", "StatefulSet"),
    varReference: varReferences(),
    images: creating("*", ...["spec", "spec/template/spec"].flatMap((pod) => images.map((path) => `${pod}/${path}`))),
    replicas: creating("Deployment ReplicationController ReplicaSet StatefulSet", "spec/replicas"),
    nameReference: nameReferences(),
  };
}

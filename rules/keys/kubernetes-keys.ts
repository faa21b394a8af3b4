import { exactlyTrue, type Family, integer, oneOf } from "./family.ts";

const reader = "Kubernetes";
const NODE_FACTS = "arch os instance-type";

/** https://kubernetes.io/docs/reference/labels-annotations-taints/ */
export const KUBERNETES_KEYS: readonly Family[] = [
  {
    reader,
    domains: ["kubernetes.io"],
    annotations: "ingress.class service-account.name ingress-bandwidth egress-bandwidth tls-acme",
    labels: "service-name",
    either: `hostname arch os metadata.name change-cause description service-account.uid enforce-mountable-secrets
      cluster-service name role bootstrapping ingress.allow-http ingress.global-static-ip-name
      ingress.regional-static-ip-name legacy-token-last-used limit-ranger config.source config.hash config.mirror`,
  },
  { reader, domains: ["beta.kubernetes.io"], either: NODE_FACTS },
  {
    reader: "tools that group objects",
    domains: ["app.kubernetes.io"],
    either: "name instance version component part-of managed-by created-by",
  },
  { reader, domains: ["node-role.kubernetes.io"], either: "control-plane master worker infra", isOpen: true },
  { reader, domains: ["topology.kubernetes.io", "failure-domain.beta.kubernetes.io"], either: "zone region" },
  {
    reader,
    domains: ["node.kubernetes.io"],
    either: `instance-type windows-build exclude-from-external-load-balancers not-ready unreachable unschedulable
      memory-pressure disk-pressure pid-pressure network-unavailable out-of-service`,
  },
  {
    reader: "Pod Security admission",
    domains: ["pod-security.kubernetes.io"],
    labels: "enforce audit warn enforce-version audit-version warn-version",
    either: "exempt enforce-policy audit-violations",
  },
  { reader, domains: ["resource.kubernetes.io"], labels: "admin-access", values: { "admin-access": exactlyTrue } },
  {
    reader,
    domains: ["storageclass.kubernetes.io", "storageclass.beta.kubernetes.io", "ingressclass.kubernetes.io"],
    annotations: "is-default-class",
    values: { "is-default-class": exactlyTrue },
  },
  {
    reader: "the snapshot controller",
    domains: ["snapshot.storage.kubernetes.io"],
    annotations: "is-default-class allow-volume-mode-change",
    values: { "is-default-class": exactlyTrue },
  },
  {
    reader,
    domains: ["rbac.authorization.k8s.io"],
    labels: "aggregate-to-admin aggregate-to-edit aggregate-to-view aggregate-to-cluster-reader",
  },
  { reader, domains: ["service.kubernetes.io"], annotations: "topology-mode", either: "topology-aware-hints headless" },
  { reader, domains: ["statefulset.kubernetes.io"], either: "pod-name" },
  {
    reader,
    domains: ["controller.kubernetes.io"],
    annotations: "pod-deletion-cost",
    values: { "pod-deletion-cost": integer },
  },
  {
    reader: "kubectl",
    domains: ["kubectl.kubernetes.io"],
    annotations: "default-container default-logs-container restartedAt last-applied-configuration",
  },
  {
    reader: "the cluster autoscaler",
    domains: ["cluster-autoscaler.kubernetes.io"],
    annotations: "safe-to-evict safe-to-evict-local-volumes scale-down-disabled enable-ds-eviction",
    onPods: "safe-to-evict safe-to-evict-local-volumes",
    values: { "safe-to-evict": oneOf("true false on-completion") },
  },
  {
    reader: "the CSI provisioner",
    domains: ["csi.storage.k8s.io"],
    either: [
      "fstype secret-name secret-namespace",
      ...["provisioner", "controller-publish", "controller-expand", "controller-modify", "node-stage", "node-publish"]
        .concat("node-expand", "snapshotter", "snapshotter-list", "snapshotter-get", "group-snapshotter")
        .map((step) => `${step}-secret-name ${step}-secret-namespace`),
    ].join(" "),
  },
];

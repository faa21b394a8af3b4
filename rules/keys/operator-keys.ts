import { type Family, integer, oneOf } from "./family.ts";

export const OPERATOR_KEYS: readonly Family[] = [
  {
    reader: "Reloader",
    domains: ["reloader.stakater.com"],
    annotations: "auto search match ignore rollout-strategy",
  },
  {
    reader: "Reloader",
    domains: ["secret.reloader.stakater.com", "configmap.reloader.stakater.com"],
    annotations: "reload auto",
  },
  { reader: "Prometheus", domains: ["prometheus.io"], either: "scrape scrape_slow port path scheme probe" },
  { reader: "VolSync", domains: ["volsync.backube"], annotations: "privileged-movers" },
  {
    reader: "Sealed Secrets",
    domains: ["sealedsecrets.bitnami.com"],
    annotations: "cluster-wide namespace-wide managed patch skip-set-owner-references",
  },
  {
    reader: "Reflector",
    domains: ["reflector.v1.k8s.emberstack.com"],
    annotations:
      "reflection-allowed reflection-allowed-namespaces reflection-auto-enabled reflection-auto-namespaces reflects",
  },
  {
    reader: "KEDA",
    domains: ["autoscaling.keda.sh"],
    annotations: "paused paused-replicas paused-scale-in paused-scale-out",
    values: { "paused-replicas": integer },
  },
  {
    reader: "CloudNativePG",
    domains: ["cnpg.io"],
    annotations: "hibernation skipEmptyWalArchiveCheck skipWalArchiving reconciliationLoop fencedInstances",
    labels: "reload",
    values: { hibernation: oneOf("on off") },
  },
  {
    reader: "Velero",
    domains: ["backup.velero.io"],
    annotations: "backup-volumes backup-volumes-excludes",
    onPods: "backup-volumes backup-volumes-excludes",
  },
  { reader: "Velero", domains: ["velero.io"], labels: "exclude-from-backup" },
  { reader: "Multus", domains: ["k8s.v1.cni.cncf.io"], annotations: "networks resourceName", onPods: "networks" },
  { reader: "Istio", domains: ["sidecar.istio.io"], either: "inject", onPods: "inject" },
  { reader: "Istio", domains: ["istio.io"], labels: "dataplane-mode use-waypoint" },
  {
    reader: "Linkerd",
    domains: ["linkerd.io"],
    annotations: "inject",
    onPods: "inject",
    values: { inject: oneOf("enabled disabled ingress") },
  },
  { reader: "Vault's injector", domains: ["vault.hashicorp.com"], annotations: "agent-inject", onPods: "agent-inject" },
  { reader: "EKS", domains: ["eks.amazonaws.com"], annotations: "role-arn" },
  { reader: "GKE", domains: ["iam.gke.io"], annotations: "gcp-service-account" },
  { reader: "OpenShift", domains: ["openshift.io"], labels: "cluster-monitoring", annotations: "node-selector" },
  { reader: "OpenShift", domains: ["config.openshift.io"], labels: "inject-trusted-cabundle" },
  {
    reader: "OpenShift",
    domains: ["service.beta.openshift.io", "service.alpha.openshift.io"],
    annotations: "serving-cert-secret-name inject-cabundle",
  },
];

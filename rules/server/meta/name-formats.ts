import {
  dnsLabel,
  dnsSubdomain,
  type Format,
  type Header,
  pathSegment,
  serviceName,
  splitGroupKind,
} from "../../../src/api/index.ts";

const LONGEST_CRON_JOB = 52;

const FORMATS = new Map<string, Format>([
  ["Namespace", dnsLabel],
  ["Service", serviceName],
  ["StatefulSet.apps", dnsLabel],
  ["Event", pathSegment],
  ["PodDisruptionBudget.policy", pathSegment],
  ["Role.rbac.authorization.k8s.io", pathSegment],
  ["RoleBinding.rbac.authorization.k8s.io", pathSegment],
  ["ClusterRole.rbac.authorization.k8s.io", pathSegment],
  ["ClusterRoleBinding.rbac.authorization.k8s.io", pathSegment],
  ["CertificateSigningRequest.certificates.k8s.io", pathSegment],
  // These names must spell out the rest of the object, which the kind's own rule checks.
  ["APIService.apiregistration.k8s.io", pathSegment],
  ["ClusterTrustBundle.certificates.k8s.io", pathSegment],
  ["IPAddress.networking.k8s.io", pathSegment],
  ["LeaseCandidate.coordination.k8s.io", pathSegment],
]);

/** Whether the kind is a question to the server and is never stored, so that it needs no name. */
export function isRequest({ groupKind }: Header): boolean {
  return (
    groupKind === "Binding" ||
    (/\.(?:authentication|authorization)\.k8s\.io$/.test(groupKind) && !FORMATS.has(groupKind))
  );
}

export function nameFormatOf({ groupKind }: Header): Format {
  // OpenShift serves these groups from its own API server, with names such as `system:admin` and `app:latest`.
  if (splitGroupKind(groupKind).group.endsWith(".openshift.io")) return pathSegment;
  return FORMATS.get(groupKind) ?? dnsSubdomain;
}

/** What a kind asks of its whole name, beyond its format. */
export function lengthProblem({ groupKind }: Header, name: string): string | undefined {
  if (groupKind !== "CronJob.batch" || name.length <= LONGEST_CRON_JOB) return undefined;
  return `has ${name.length} characters, and may have at most ${LONGEST_CRON_JOB}, as its Jobs' names add 11`;
}

import { type Field, type Finding, type Group, type Member, type Path, WORKLOADS } from "../../src/api/index.ts";

/** Where a workload has its pods' `metadata` and `spec`. */
export function templatePath({ header }: Member): Path {
  if (header.kind === "Pod") return [];
  return header.kind === "CronJob" ? ["spec", "jobTemplate", "spec", "template"] : ["spec", "template"];
}

export function makesPods({ header }: Member): boolean {
  return header.kind !== "Pod" && WORKLOADS.includes(header.groupKind);
}

/** How many pods it has at once: 0 while it is scaled down or suspended, and 1 for a DaemonSet or when it is not known. */
export function podCount(workload: Field<unknown>): number {
  const own = workload.get("spec");
  const spec = own.get("jobTemplate").present ? own.get("jobTemplate").get("spec") : own;
  if (own.get("suspend").value === true || spec.get("suspend").value === true) return 0;
  const [replicas, parallelism = 1, completions = Infinity] = ["replicas", "parallelism", "completions"].map((key) => {
    const { value } = spec.get(key);
    return typeof value === "number" ? value : undefined;
  });
  return replicas ?? Math.min(parallelism, completions);
}

export interface Refusal {
  /** The refused object is one that the member's controller makes. */
  readonly made?: "pods" | "claims";
  /** Something out of view could excuse it, or nothing is made just now. */
  readonly isUnsure?: boolean;
}

/** Admission judges the pod, and never its workload: that is stored, and stays without pods. */
export function refused(
  { header }: Member,
  { made, isUnsure }: Refusal,
): Pick<Finding, "outcome" | "severity" | "effect"> {
  return {
    outcome: made ? "breaks" : "rejected",
    severity: isUnsure ? "warning" : "error",
    effect: made
      ? `the ${header.kind} is stored, and the server refuses its ${made}`
      : `the server refuses the ${header.kind}`,
  };
}

const MUTATORS = [
  "MutatingWebhookConfiguration.admissionregistration.k8s.io",
  "MutatingAdmissionPolicy.admissionregistration.k8s.io",
  "ClusterPolicy.kyverno.io",
  "Policy.kyverno.io",
  "MutatingPolicy.policies.kyverno.io",
  "Assign.mutations.gatekeeper.sh",
  "AssignMetadata.mutations.gatekeeper.sh",
];

/** Whether something in view may change an object before it is judged. */
export function mayBeMutated(objects: Group): boolean {
  return MUTATORS.some((kind) => objects.ofKind(kind).length > 0);
}

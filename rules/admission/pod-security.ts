import {
  containersOf,
  defineBatchRule,
  Field,
  type Finding,
  type Group,
  grouped,
  type KnownNamespace,
  listed,
  type Member,
  namespaceLabels,
  namespacesIn,
  once,
  podTemplateOf,
  quoted,
  WORKLOADS,
} from "../../src/api/index.ts";
import { BASELINE } from "./baseline.ts";
import type { Violation } from "./pod-checks.ts";
import { makesPods, mayBeMutated, podCount, refused } from "./pods.ts";
import { RESTRICTED } from "./restricted.ts";

const ENFORCE = "pod-security.kubernetes.io/enforce";

interface Standard {
  readonly level: "baseline" | "restricted";
  readonly version: number;
  readonly name: string;
}

export default defineBatchRule({
  id: "pod-security",
  outcome: "breaks",
  summary: "A pod does not meet the Pod Security level that its Namespace enforces.",
  why: "The server refuses such a Pod. A workload is stored with no more than a warning, and its controller then cannot create its pods.",
  cure: "Change the pod as the finding says, or give the Namespace a lower level.",
  source: "https://kubernetes.io/docs/concepts/security/pod-security-standards/",
  scope: "cluster",
  kinds: WORKLOADS,
  collectors: [namespaceLabels],
  check(objects, { decoded, minor, report }) {
    const namespaceNamed = namespacesIn(objects);
    const isOpenShift = once(() => runsOpenShift(objects));
    for (const member of WORKLOADS.flatMap((kind) => objects.ofKind(kind))) {
      const namespace = member.implied ? undefined : namespaceNamed(member.header.namespace);
      const standard = namespace && standardOf(namespace, minor);
      const value = standard && decoded(member).value;
      if (!value) continue;
      const workload = Field.root(value, member.id);
      // Distributions exempt the system's own namespace, whatever its labels say.
      const isUnsure = podCount(workload) === 0 || member.header.namespace === "kube-system";
      for (const violations of grouped(violationsOf(workload, standard), (one) =>
        one.isMissing ? one.field : one,
      ).values()) {
        const isMissing = violations.some((one) => one.isMissing);
        if (isMissing && isOpenShift()) continue;
        report({
          ...wordsFor(member, violations, standard),
          ...refused(member, {
            made: makesPods(member) ? "pods" : undefined,
            isUnsure: isUnsure || (isMissing && mayBeMutated(objects)),
          }),
          related: [{ at: namespace.at(ENFORCE), label: "the namespace enforces it" }],
        });
      }
    }
  },
});

/** A version that the server does not have yet means its own. A Namespace with a bad label is refused, and reported. */
function standardOf({ labels }: KnownNamespace, minor: number): Standard | undefined {
  const { [ENFORCE]: level, [`${ENFORCE}-version`]: pin = "latest" } = labels;
  const pinned = pin === "latest" ? minor : Number(/^v1\.(\d+)$/.exec(pin)?.[1]);
  if ((level !== "baseline" && level !== "restricted") || Number.isNaN(pinned)) return undefined;
  return { level, version: Math.min(pinned, minor), name: pin === "latest" ? level : `${level}:${pin}` };
}

function violationsOf(workload: Field<unknown>, { level, version }: Standard): Violation[] {
  const template = podTemplateOf(workload);
  const [spec, containers] = [template.get("spec"), containersOf(workload)];
  const contexts = [spec, ...containers].map((owner) => owner.get("securityContext"));
  return [...BASELINE, ...(level === "restricted" ? RESTRICTED : [])]
    .filter(({ since = 0 }) => version >= since)
    .flatMap((check) => check.violations({ template, spec, containers, contexts }, version));
}

/** Its security context constraints fill in all that `restricted` needs. */
function runsOpenShift({ members }: Group): boolean {
  return members.some(({ header }) => /\.openshift\.io$|^Subscription\.operators\.coreos\.com$/.test(header.groupKind));
}

function wordsFor(
  member: Member,
  violations: readonly Violation[],
  { name }: Standard,
): Pick<Finding, "at" | "message"> {
  const [first] = violations;
  const what = listed(
    violations.map((one) => one.what),
    "and",
  );
  const path = first?.field.path ?? [];
  if (!first?.isMissing)
    return { at: member.at(...path), message: `the Pod Security level ${quoted(name)} forbids ${what}` };
  return {
    at: member.at(...path, ...(first.field.get("securityContext").present ? ["securityContext"] : ["name"])),
    message: `the Pod Security level ${quoted(name)} needs ${what} in this container's \`securityContext\``,
  };
}

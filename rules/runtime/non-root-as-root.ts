import { containersOf, defineRule, podTemplateOf, quoted, WORKLOADS } from "../../src/api/index.ts";

export default defineRule({
  id: "non-root-as-root",
  outcome: "breaks",
  // Policies that set a pod's user as it is created are common, and out of view.
  severity: "warning",
  summary: "A container has `runAsNonRoot: true` and user 0, its own or the pod's.",
  why: "The server stores the pod, and the kubelet refuses to start the container with `CreateContainerConfigError`.",
  cure: "Give it another user, or set `runAsNonRoot: false` on that container.",
  source: "https://kubernetes.io/docs/reference/kubernetes-api/workload-resources/pod-v1/#security-context-1",
  kinds: WORKLOADS,
  check(workload, { report }) {
    const pod = podTemplateOf(workload).at("spec").at("securityContext");
    const reported = new Set<string>();
    for (const container of containersOf(workload)) {
      const own = container.at("securityContext");
      const [user, nonRoot] = ["runAsUser", "runAsNonRoot"].map((key) => (own.get(key).absent ? pod : own).get(key));
      if (user?.value !== 0 || nonRoot?.value !== true || reported.has(user.path.join())) continue;
      reported.add(user.path.join());
      const name = container.at("name").value;
      report({
        at: user.location,
        message: `the container ${name ? `${quoted(name)} ` : ""}runs as user 0, and has \`runAsNonRoot\``,
        effect: "the kubelet does not start it",
        related: [{ at: nonRoot.location, label: "forbids user 0" }],
      });
    }
  },
});

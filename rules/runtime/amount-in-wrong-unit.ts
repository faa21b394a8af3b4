import { containersOf, defineRule, ONE, quoted, readQuantity, suggesting, WORKLOADS } from "../../src/api/index.ts";

/** No runtime can start a process within a mebibyte. */
const LEAST_MEMORY = 1024n * 1024n * ONE;

export default defineRule({
  id: "amount-in-wrong-unit",
  outcome: "breaks",
  summary: "A memory limit has no unit, or CPU is asked for in `M`, `Mi` or `Gi`.",
  why: "`memory: 512` is 512 bytes, in which no container starts. `cpu: 100M` is a hundred million cores, which no node has.",
  cure: "Write memory as `512Mi`, and CPU as `100m`.",
  source: "https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/#resource-units-in-kubernetes",
  kinds: WORKLOADS,
  check(workload, { report }) {
    for (const container of containersOf(workload)) {
      const resources = container.at("resources");
      if (!resources.present) continue;
      const [requests, limits] = [resources.get("requests"), resources.get("limits")];
      const memory = limits.get<string>("memory");
      const bytes = /^[\d.]+$/.test(String(memory.value)) ? readQuantity(memory.value) : undefined;
      // The server refuses a request above its limit.
      if (bytes && bytes < LEAST_MEMORY && (readQuantity(requests.get<string>("memory").value) ?? 0n) <= bytes) {
        const message = `the memory limit is ${memory.value} bytes`;
        report({
          at: memory.location,
          message,
          effect: "the container cannot start",
          help: "add a unit: `Mi` or `Gi`",
        });
      }
      // A limit stands for the request that is left out.
      const cpu = (requests.get("cpu").absent ? limits : requests).get<string>("cpu");
      const [, amount, unit] = /^(0*[1-9]\d*)([MG])i?$/.exec(String(cpu.value)) ?? [];
      if (!amount) continue;
      report({
        at: cpu.location,
        message: `${quoted(cpu.value ?? "")} of CPU is millions of cores or more`,
        effect: "the pod fits on no node",
        ...suggesting(cpu, unit === "M" ? `${amount}m` : amount),
      });
    }
  },
});

import { containersOf, defineRule, podTemplateOf, quoted, WORKLOADS } from "../../src/api/index.ts";

const PROBES = ["livenessProbe", "readinessProbe", "startupProbe"];

export default defineRule({
  id: "probe-of-loopback",
  outcome: "breaks",
  severity: "warning",
  summary: "A probe's `host` is `localhost`, in a pod without `hostNetwork`.",
  why: "The kubelet makes the request from the node, so it reaches the node's own loopback and not the pod's.",
  cure: "Remove `host`, so that the pod's address is used. For a server that listens only on loopback, use an `exec` probe.",
  source:
    "https://kubernetes.io/docs/tasks/configure-pod-container/configure-liveness-readiness-startup-probes/#http-probes",
  kinds: WORKLOADS,
  check(workload, { report }) {
    if (!podTemplateOf(workload).at("spec").at("hostNetwork").empty) return;
    for (const container of containersOf(workload)) {
      const isOnNode = container
        .at("ports")
        .items()
        .some((port) => !port.at("hostPort").empty);
      for (const probe of isOnNode ? [] : PROBES) {
        for (const handler of ["httpGet", "tcpSocket"]) {
          const host = container.get(probe).get(handler).get<string>("host");
          const { value } = host;
          if (value !== "localhost" && value !== "127.0.0.1" && value !== "::1") continue;
          report({
            at: host.location,
            message: `${quoted(value)} is the node here, and not the pod`,
            effect: "the probe fails",
          });
        }
      }
    }
  },
});

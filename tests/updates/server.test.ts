import { expect, test } from "vitest";
import { claim, manifest, verdictsOn } from "../support/changes.ts";

// Each verdict is that of kube-apiserver 1.34, client-side and then server-side.
const IMMUTABLE = ["error immutable-field"];
const LEFT = ["error left-behind"];

const job = (container: object, pod: object = {}, spec: object = {}, metadata?: object) => {
  const containers = [{ name: "work", image: "work:1", ...container }];
  return manifest("batch/v1", "Job", "work", {
    spec: { template: { metadata, spec: { restartPolicy: "Never", containers, ...pod } }, ...spec },
  });
};
const service = (spec: object) => manifest("v1", "Service", "web", { spec: { ports: [{ port: 53 }], ...spec } });
const node = (spec: object) => manifest("v1", "Node", "a", { spec });
const populated = (kind: string) =>
  claim("a", {}, { dataSourceRef: { apiGroup: "example.com", kind, name: "a", namespace: "b" } });
const TCP = { name: "tcp", port: 53 };
const SUSPENDED = { suspend: true };
const RANGES = { podCIDRs: ["10.0.0.0/24"] };

const limits = { type: "object", additionalProperties: { type: "integer" } };
const schema = {
  openAPIV3Schema: { type: "object", properties: { spec: { type: "object", properties: { limits } } } },
};
const POOLS = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "pools.example.com", {
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Pool", plural: "pools" },
    versions: [{ name: "v1", served: true, storage: true, schema }],
  },
});
const pool = (spec: object) => manifest("example.com/v1", "Pool", "a", { spec });

test.each([
  ["defaults that are written out", job({}), job({ imagePullPolicy: "IfNotPresent" }, { hostNetwork: false }), [], []],
  ["a pointer that is set to false", job({}), job({}, { automountServiceAccountToken: false }), IMMUTABLE, IMMUTABLE],
  ["an empty struct that Go holds by pointer", job({}), job({ securityContext: {} }), IMMUTABLE, IMMUTABLE],
  ["an empty struct that it holds by value", job({}), job({ resources: {} }), [], []],
  ["a field that the server drops", job({}), job({ restartPolicy: "" }), [], []],
  ["a suspended Job's empty affinity", job({}, {}, SUSPENDED), job({}, { affinity: {} }, SUSPENDED), [], []],
  [
    "a suspended Job's last label",
    job({}, {}, SUSPENDED, { labels: { a: "b" } }),
    job({}, {}, SUSPENDED),
    IMMUTABLE,
    IMMUTABLE,
  ],
  ["a Service that is made headless", service({}), service({ clusterIP: "None" }), IMMUTABLE, IMMUTABLE],
  ["a source that is dropped for its gated field", populated("Image"), populated("Disk"), [], []],
  ["a node port that goes with its type", service({ type: "NodePort" }), service({}), [], []],
  [
    "one of two ports with one number",
    service({ ports: [TCP, { name: "udp", port: 53, protocol: "UDP" }] }),
    service({ ports: [TCP] }),
    LEFT,
    [],
  ],
  ["a Node's range, while the list still has it", node({ ...RANGES, podCIDR: "10.0.0.0/24" }), node(RANGES), [], []],
  ["the last entry of a custom resource's map", pool({ limits: { cpu: 1 } }), pool({ limits: {} }), [], LEFT],
])("%s", async (_name, before, after, ...verdicts) => {
  for (const [index, applier] of ["kubectl-apply", "kubectl-server-side"].entries()) {
    const found = await verdictsOn(
      { "crd.yaml": POOLS, "a.yaml": before },
      { "a.yaml": after },
      "--applier",
      applier,
      "a.yaml",
    );
    expect(found.filter((verdict) => verdict.startsWith("error"))).toEqual(verdicts[index]);
  }
});

import { describe, expect, test } from "vitest";
import type { JsonObject } from "../../src/base/json.ts";
import { nearest } from "../../src/base/spelling.ts";
import { misspelledGroup, misspelledKind } from "../../src/decode/kind-spelling.ts";
import { brief, decode, decodeSpec, fields, pod } from "./decoding.ts";

const string = { type: "string" };

describe("spelling", () => {
  test.each([
    ["lables", "labels"],
    ["evn", "env"],
    ["HOST_NETWORK", "hostNetwork"],
    ["policies", "policy"],
    ["date", "data"],
    ["TPC", "TCP"],
  ])("%s is %s", (written, meant) => expect(nearest(written, [meant, "other"])).toBe(meant));

  test.each([
    ["maxReplicas", ["minReplicas"]],
    ["unencrypted", ["encrypted"]],
    ["sha224sum", ["sha256sum"]],
    ["HTTPS", ["HTTP"]],
    ["pot", ["pod"]],
    ["pest", ["post", "past"]],
  ])("%s is none of %j", (written, candidates) => expect(nearest(written, candidates)).toBeUndefined());

  test.each([
    ["DevWorkspaceOperatorConfiguration", "DevWorkspaceOperatorConfig"],
    ["HelmRelase", "HelmRelease"],
    ["Helmrelease", "HelmRelease"],
    ["Certificates", "Certificate"],
    ["HTTPRuote", "HTTPRoute"],
    ["Certifcate", "Certificate"],
  ])("the kind %s is %s", (written, meant) => expect(misspelledKind(written, [meant])).toBe(meant));

  test.each([
    ["ClusterIssuer", "Issuer"],
    ["TCPRoute", "TLSRoute"],
    ["PodMonitor", "ServiceMonitor"],
    ["VLCluster", "VMCluster"],
    ["XNetwork", "Network"],
    ["Router", "Route"],
    ["AccessRule", "AccessRole"],
    ["ServiceImport", "ServiceExport"],
    ["ProviderConfig", "Provider"],
    ["BucketV2", "BucketV1"],
    ["ComputeHTTPSHealthCheck", "ComputeHTTPHealthCheck"],
  ])("%s and %s are both real", (a, b) => {
    expect([misspelledKind(a, [b]), misspelledKind(b, [a])]).toEqual([undefined, undefined]);
  });

  test.each([
    ["certmanager.io", "cert-manager.io", true],
    ["networking.k8.io", "networking.k8s.io", true],
    ["rbac.authorisation.k8s.io", "rbac.authorization.k8s.io", true],
    ["networking.x-k8s.io", "networking.k8s.io", false],
    ["networking.gke.io", "networking.k8s.io", false],
    ["eks.aws.example.io", "ecs.aws.example.io", false],
  ])("the group %s for %s: %s", (written, group, slip) => {
    expect(misspelledGroup(written, [group])).toBe(slip ? group : undefined);
  });
});

describe("renames", () => {
  const hints = ({ findings }: ReturnType<typeof decode>) =>
    findings.map((found) => [found.suggestion, found.fix?.safety]);

  test("two keys with each other's spelling are told apart", () => {
    const schema = fields({ "emulate-tpm": { type: "boolean" }, "emulated-tpm-seed": { type: "integer" } });
    expect(hints(decodeSpec(schema, { "emulated-tpm": true, "emulate-tpm-seed": 1 }))).toEqual([
      ["emulate-tpm", "safe"],
      ["emulated-tpm-seed", "safe"],
    ]);
  });

  test("a key that is there is not suggested", () => {
    expect(hints(decode(pod({ imge: "b" })))).toEqual([[undefined, undefined]]);
  });

  test("one is unsafe when its value would not fit, or another key wants the same name", () => {
    expect(hints(decode(pod({ port: 80 })))).toEqual([["ports", "unsafe"]]);
    expect(hints(decode(pod({ comand: ["a"], commands: ["b"] }))).flat()).toEqual([
      "command",
      "unsafe",
      "command",
      "unsafe",
    ]);
  });

  test("a misspelled or misplaced required field is one mistake", () => {
    const schema = fields({ source: fields({ branch: string }, { required: ["branch"] }) }, { required: ["source"] });
    expect(brief(decodeSpec(schema, { sorce: { branch: "a" } }))).toEqual(["rejected unknown-field spec.sorce"]);
    expect(brief(decodeSpec(schema, { source: {}, branch: "a" }))).toEqual(["rejected unknown-field spec.branch"]);
  });

  test("quoting is safe only where any string will do", () => {
    expect(decodeSpec(string, 1).findings[0]?.fix).toMatchObject({ safety: "safe", patches: [{ op: "quote" }] });
    expect(decodeSpec({ ...string, enum: ["Off"] }, false).findings[0]?.fix?.safety).toBe("unsafe");
  });
});

describe("a field at the wrong level", () => {
  const deployment = (spec: JsonObject) => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "a" },
    spec,
  });

  test.each<[JsonObject, string | undefined]>([
    [deployment({ template: {}, containers: [] }), "it belongs under `spec.template.spec`"],
    [deployment({ selector: { app: "a" } }), "labels belong under `matchLabels`"],
    [pod({ volumes: [] }), "it belongs under `spec`"],
    [pod({ securityContext: { fsGroup: 1 } }), "it belongs under `spec.securityContext`"],
    [pod({}, { env: [], initContainers: [{}] }), "it belongs in an item of `spec.containers`"],
    [pod({ volumes: [] }, { volumes: [] }), undefined],
    [{ ...pod({}), metadata: { ownerReferences: [{ namespace: "a" }] } }, undefined],
    [
      { apiVersion: "v1", kind: "Secret", spec: { data: {} } },
      "leave out `spec`: what it holds belongs at the top level",
    ],
  ])("%#", (object, help) => expect(decode(object).findings.map((finding) => finding.help)).toEqual([help]));
});

describe("what dropping a field does", () => {
  const policy = (spec: JsonObject) => ({ apiVersion: "networking.k8s.io/v1", kind: "NetworkPolicy", spec });

  test.each<[JsonObject, string]>([
    [policy({ podSelector: { app: "a" } }), "selects every pod"],
    [policy({ egress: [{ from: [] }] }), "allows all outgoing traffic"],
    [policy({ ingress: [{ form: [], ports: [] }] }), "allows every source"],
    [pod({}, { volumes: [{ name: "v", configmap: {} }] }), "`emptyDir`"],
    [pod({ readynessProbe: {} }), "the probe never runs"],
    [policy({ ingres: [{}] }), "allows no incoming traffic"],
    [policy({ egres: [{}] }), "outgoing traffic is not restricted"],
    [policy({ egres: [{}], policyTypes: ["Egress"] }), "allows no outgoing traffic"],
    [{ apiVersion: "v1", kind: "Service", spec: { selecter: { app: "a" } } }, "to no pod"],
    [pod({ env: [{ name: "A", valuefrom: {} }] }), "the variable is empty"],
  ])("%#", (object, effect) => expect(decode(object).findings[0]?.effect).toContain(effect));

  test.each<JsonObject>([
    pod({ env: [{ name: "A", value: "a", valuefrom: {} }] }),
    pod({ volumeMounts: [{ readonly: false }] }),
    pod({}, { serviceAccount: "a", serviceaccountName: "a" }),
    { apiVersion: "v1", kind: "PersistentVolume", spec: { storageclassName: "a" } },
    policy({ ingres: [{}], policyTypes: ["Egress"] }),
  ])("nothing is claimed where nothing changes: %#", (object) => {
    expect(decode(object).findings[0]?.effect).toMatch(/otherwise dropped$/);
  });

  test.each<[JsonObject, string | undefined]>([
    [{ dataSource: { kind: "VolumeSnapshot" } }, "set `apiGroup: snapshot.storage.k8s.io`"],
    [{ dataSource: { kind: "PersistentVolumeClaim", apiGroup: "v1" } }, "remove `apiGroup`"],
    [{ dataSource: { kind: "Backup", apiGroup: "example.com" } }, "use `dataSourceRef` for any other source"],
    [{ dataSource: { kind: "Backup", apiGroup: "example.com" }, dataSourceRef: {} }, undefined],
    [{ dataSource: { kind: "VolumeSnapshot", apiGroup: "snapshot.storage.k8s.io" } }, undefined],
    [{ dataSource: { kind: "PersistentVolumeClaim" } }, undefined],
  ])("a claim's data source: %j", (spec, help) => {
    const { findings } = decode({ apiVersion: "v1", kind: "PersistentVolumeClaim", spec });
    expect(findings).toMatchObject(help ? [{ rule: "silent-loss", outcome: "dropped", help }] : []);
  });
});

test.each<[string, string, boolean]>([
  ["readynesProbe", "readinessProbe", true],
  ["runUsers", "runAsUsers", true],
  ["tolleratons", "tolerations", true],
  ["internalTrafficPolicy", "externalTrafficPolicy", false],
  ["excludedResources", "includedResources", false],
  ["targetHost", "targetPort", false],
  ["caCertPath", "certPath", false],
])("two edits from %s to %s: %s", (written, field, isSlip) => {
  expect(nearest(written, [field])).toBe(isSlip ? field : undefined);
});

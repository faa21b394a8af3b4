import { describe, expect, test } from "vitest";
import { formatQuantity, parseQuantity } from "../src/model/quantity.ts";
import { checkFiles, checkFolder, makeChange } from "./support/run.ts";

const RULES = ["pod-security", "limit-range", "resource-quota", "admission-policy"];
const ADMISSION = "admissionregistration.k8s.io/v1";
const stream = (...objects: object[]) => objects.map((object) => `---\n${JSON.stringify(object, null, 1)}\n`).join("");
const object = (apiVersion: string, kind: string, name: string, rest: object, namespace: string | null = "shop") => ({
  apiVersion,
  kind,
  metadata: { name, ...(namespace && { namespace }) },
  ...rest,
});
const namespace = (level: string) => ({
  apiVersion: "v1",
  kind: "Namespace",
  metadata: { name: "shop", labels: { "pod-security.kubernetes.io/enforce": level } },
});
const deployment = (pod: object = {}, spec: object = {}, name = "web", home: string | null = "shop") => {
  const template = { metadata: { labels: { app: name } }, spec: { containers: [{ name, image: name }], ...pod } };
  return object(
    "apps/v1",
    "Deployment",
    name,
    { spec: { selector: { matchLabels: { app: name } }, template, ...spec } },
    home,
  );
};
const quota = (hard: object, home: string | null = "shop") =>
  object("v1", "ResourceQuota", "budget", { spec: { hard } }, home);
const policy = (resource: string, validation: object, operation = "CREATE") => {
  const resourceRules = [{ apiGroups: ["*"], apiVersions: ["*"], operations: [operation], resources: [resource] }];
  return [
    object(
      ADMISSION,
      "ValidatingAdmissionPolicy",
      "p",
      { spec: { matchConstraints: { resourceRules }, validations: [validation] } },
      null,
    ),
    object(
      ADMISSION,
      "ValidatingAdmissionPolicyBinding",
      "p",
      { spec: { policyName: "p", validationActions: ["Deny"] } },
      null,
    ),
  ];
};
const autoscaler = object("autoscaling/v2", "HorizontalPodAutoscaler", "web", {
  spec: { scaleTargetRef: { kind: "Deployment", name: "web" }, maxReplicas: 3 },
});
const summary = ({ findings }: Awaited<ReturnType<typeof checkFiles>>) =>
  findings
    .filter(({ rule }) => RULES.includes(rule))
    .map(({ rule, outcome, severity }) => `${rule} ${outcome} ${severity}`);
const verdicts = async (...objects: object[]) => summary(await checkFiles({ "all.yaml": stream(...objects) }));

describe("evidence", () => {
  test.each([
    ["a workload breaks", [namespace("baseline"), deployment({ hostPID: true })], ["pod-security breaks error"]],
    [
      "one that is scaled down may",
      [namespace("baseline"), deployment({ hostPID: true }, { replicas: 0 })],
      ["pod-security breaks warning"],
    ],
    [
      "a missing namespace is not any other",
      [namespace("baseline"), deployment({ hostPID: true }, {}, "web", null)],
      [],
    ],
    [
      "a batch without namespaces lands in one",
      [quota({ pods: 0 }, null), deployment({}, {}, "web", null)],
      ["resource-quota breaks error"],
    ],
    ["an unknown value is not judged", [namespace("baseline"), deployment({ hostPID: "$".concat("{PID}") })], []],
    [
      "OpenShift fills in what is missing",
      [namespace("restricted"), deployment(), object("route.openshift.io/v1", "Route", "web", {})],
      [],
    ],
    [
      "a mutating policy may",
      [namespace("restricted"), deployment(), object("kyverno.io/v1", "Policy", "fill", {})],
      ["pod-security breaks warning"],
    ],
    [
      "workloads share a quota",
      [quota({ pods: 3 }), deployment({}, { replicas: 2 }), deployment({}, { replicas: 2 }, "db")],
      ["resource-quota breaks warning"],
    ],
    [
      "an autoscaler has its defaults",
      [...policy("horizontalpodautoscalers", { expression: "object.spec.minReplicas == 1" }), autoscaler],
      [],
    ],
    [
      "an empty list of rules is still a list",
      [
        ...policy("roles", { expression: "object.rules.all(r, false)" }),
        object("rbac.authorization.k8s.io/v1", "Role", "none", { rules: [] }),
      ],
      ["admission-policy unchecked info"],
    ],
    [
      "who applies is not known",
      [...policy("deployments", { expression: "request.userInfo.username == 'ci'" }), deployment()],
      ["admission-policy unchecked info"],
    ],
  ])("%s", async (_name, objects, expected) => {
    expect(await verdicts(...objects)).toEqual(expected);
  });

  test("another cluster's Namespace says nothing", async () => {
    const files = {
      "a/namespace.yaml": stream(namespace("baseline")),
      "b/web.yaml": stream(deployment({ hostPID: true })),
    };
    expect(summary(await checkFiles(files))).toEqual([]);
  });
});

test.each([
  [{ expression: "false", messageExpression: "'it is ' + object.data.token" }],
  [{ expression: "int(object.data.token) > 0" }],
  [{ expression: "{'a': true}[object.data.token]  == true" }],
])("a policy shows no value of a Secret: %j", async (validation) => {
  const secret = object("v1", "Secret", "login", { data: { token: "aHVudGVyMg==" } });
  const report = await checkFiles({ "all.yaml": stream(...policy("secrets", validation), secret) });
  expect(summary(report)).toEqual(["admission-policy rejected error"]);
  expect(JSON.stringify(report)).not.toContain("aHVudGVyMg");
});

test.each([
  ["UPDATE", "object.spec.replicas >= oldObject.spec.replicas", 2, ["admission-policy rejected error"]],
  ["UPDATE", "object.spec.replicas >= oldObject.spec.replicas", 4, []],
  ["CREATE", "object.spec.replicas >= 3", 2, []],
])(
  "under --against, a changed object is an update: %s, %s, to %d",
  async (operation, expression, replicas, expected) => {
    const before = {
      "policy.yaml": stream(...policy("deployments", { expression }, operation)),
      "web.yaml": stream(deployment({}, { replicas: 3 })),
    };
    const cwd = makeChange(before, { "web.yaml": stream(deployment({}, { replicas })) });
    expect(summary(await checkFolder(cwd, ["--against", "HEAD", "web.yaml"]))).toEqual(expected);
  },
);

test.each([
  ["1024Mi", "1Gi"],
  ["1.5Gi", "1536Mi"],
  ["0.5", "500m"],
  ["1000m", "1"],
  ["2000", "2k"],
  ["1.2Gi", "1288490188800m"],
  ["0.5Ki", "512"],
  ["12e6", "12e6"],
  ["1e2", "100"],
])("the server writes %s as %s", (written, canonical) => {
  expect(formatQuantity(parseQuantity(written) ?? 0n, written)).toBe(canonical);
});

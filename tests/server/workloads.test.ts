import { describe, expect, it } from "vitest";
import { formatPath, stringify } from "../../src/base/json.ts";
import { placesOf, withValue } from "../../tools/differential/places.ts";
import { readSeeds } from "../../tools/differential/seeds.ts";
import { checkFiles } from "../support/run.ts";

const app = { name: "app", image: "registry.example/app:1" };

function pod(container: object, spec: object = {}, metadata: object = {}) {
  const containers = [{ ...app, ...container }];
  return { apiVersion: "v1", kind: "Pod", metadata: { name: "web", ...metadata }, spec: { containers, ...spec } };
}

function statefulSet(container: object, spec: object = {}) {
  const template = { metadata: { labels: { app: "db" } }, spec: pod(container).spec };
  const all = { selector: { matchLabels: { app: "db" } }, template, ...spec };
  return { apiVersion: "apps/v1", kind: "StatefulSet", metadata: { name: "db" }, spec: all };
}

function cronJob(spec: object, job: object = {}) {
  const jobTemplate = { spec: { template: { spec: pod({}, { restartPolicy: "Never" }).spec }, ...job } };
  const all = { schedule: "@daily", jobTemplate, ...spec };
  return { apiVersion: "batch/v1", kind: "CronJob", metadata: { name: "report" }, spec: all };
}

async function findingsOf(object: object, minor = 34) {
  const report = await checkFiles({ "object.json": JSON.stringify(object) }, ["--kubernetes-version", `1.${minor}`]);
  return report.findings;
}

async function isRejected(object: object, minor: number) {
  return (await findingsOf(object, minor)).some(({ outcome }) => outcome === "rejected");
}

describe("checks that differ between versions", () => {
  const matchExpressions = [{ key: "disk", operator: "In", values: ["very fast"] }];
  const nodeAffinity = {
    requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] },
  };
  const token = { name: "token", projected: { sources: [{ serviceAccountToken: { path: "../token" } }] } };
  const autoscaler = {
    apiVersion: "autoscaling/v2",
    kind: "HorizontalPodAutoscaler",
    metadata: { name: "web" },
    spec: { maxReplicas: 2, scaleTargetRef: { kind: "Deployment", name: "web" } },
  };

  it.each([
    ["a token outside its volume", 30, pod({}, { serviceAccountName: "web", volumes: [token] })],
    [
      "a list as a revision",
      31,
      { apiVersion: "apps/v1", kind: "ControllerRevision", metadata: { name: "a" }, data: [] },
    ],
    ["a node affinity that no label can meet", 33, pod({}, { affinity: { nodeAffinity } })],
    ["a dot in `serviceName`", 33, statefulSet({}, { serviceName: "db.shop" })],
    ["an empty claim template", 34, statefulSet({}, { volumeClaimTemplates: [{ metadata: { name: "data" } }] })],
    ["a scale target without a group", 34, autoscaler],
  ])("refuses %s from 1.%i", async (_, minor, object) => {
    expect([await isRejected(object, minor - 1), await isRejected(object, minor)]).toEqual([false, true]);
  });

  const constraint = {
    maxSkew: 1,
    topologyKey: "zone",
    whenUnsatisfiable: "DoNotSchedule",
    labelSelector: { matchLabels: { app: "web" } },
    matchLabelKeys: ["app"],
  };
  const podFailurePolicy = { rules: [{ action: "Ignore", onPodConditions: [{ type: "DisruptionTarget" }] }] };

  it.each([
    ["a variable that starts with a digit", 32, pod({ env: [{ name: "2FA" }] })],
    ["a sleep of 0", 33, pod({ lifecycle: { preStop: { sleep: { seconds: 0 } } } })],
    ["`_` in a search domain", 33, pod({}, { dnsConfig: { searches: ["_tcp.example"] } })],
    ["a spread key that the selector has too", 34, pod({}, { topologySpreadConstraints: [constraint] })],
    ["a CronJob's condition without a status", 34, cronJob({}, { podFailurePolicy })],
  ])("takes %s from 1.%i", async (_, minor, object) => {
    expect([await isRejected(object, minor - 1), await isRejected(object, minor)]).toEqual([true, false]);
  });

  it("says that a StatefulSet with a bad pod breaks where the server stores it", async () => {
    const object = statefulSet({ volumeMounts: [{ name: "data", mountPath: "/data" }] });
    expect(await findingsOf(object, 33)).toMatchObject([{ rule: "invalid-pod", outcome: "breaks", severity: "error" }]);
    expect(await findingsOf(object, 34)).toMatchObject([{ rule: "invalid-pod", outcome: "rejected" }]);
  });
});

describe("one mistake gives one finding, with its cure", () => {
  const cache = { volumes: [{ name: "cache" }] };

  it.each([
    ["Always", pod({ imagePullPolicy: "always" })],
    ["cache", pod({ volumeMounts: [{ name: "cach", mountPath: "/cache" }] }, cache)],
    ["my-web", pod({}, {}, { name: "My_Web" })],
    ["Europe/Berlin", cronJob({ timeZone: "europe/berlin" })],
    ["httpGet", pod({ livenessProbe: { httpget: { port: 80 } } })],
    ["mountPath", pod({ volumeMounts: [{ name: "cache", mountpath: "/cache" }] }, cache)],
  ])("suggests %s", async (suggestion, object) => {
    expect(await findingsOf(object)).toMatchObject([{ suggestion, outcome: "rejected" }]);
  });

  it("unquotes a port's number", async () => {
    const findings = await findingsOf(pod({ livenessProbe: { tcpSocket: { port: "8080" } } }));
    expect(findings).toMatchObject([{ fix: { safety: "safe", patches: [{ op: "set", value: 8080 }] } }]);
  });

  it("blames a misspelled sidecar policy, and not its probes", async () => {
    const probe = { tcpSocket: { port: 80 } };
    const sidecar = { ...app, name: "proxy", restartPolicy: "always", livenessProbe: probe, readinessProbe: probe };
    expect(await findingsOf(pod({}, { initContainers: [sidecar] }))).toMatchObject([{ suggestion: "Always" }]);
  });
});

describe("limits of what can be known", () => {
  it("counts annotations in bytes, up to 256 KiB", async () => {
    const sized = (extra: string) => pod({}, {}, { annotations: { ab: "é".repeat(128 * 1024 - 1) + extra } });
    expect([await isRejected(sized(""), 34), await isRejected(sized("x"), 34)]).toEqual([false, true]);
  });

  it("leaves a time zone that only some systems have unchecked", async () => {
    expect(await findingsOf(cronJob({ timeZone: "posix/UTC" }))).toMatchObject([{ outcome: "unchecked" }]);
  });

  it("rests no error on a variable, wherever it stands in a valid object", async () => {
    const files: Record<string, string> = {};
    for (const [index, { object, kind }] of readSeeds(34, /^(?:pods|workloads)/).seeds.entries()) {
      for (const { path } of placesOf(object, kind.schema).slice(1)) {
        const name = formatPath(path).replace(/\W+/g, "-");
        files[`${index}-${name}/object.json`] = stringify(withValue(object, path, "${VAR}"));
      }
    }
    const { findings, summary } = await checkFiles(files);
    expect(summary.objects).toBeGreaterThan(1000);
    expect(findings.filter(({ rule, severity }) => rule.startsWith("invalid-") && severity !== "info")).toEqual([]);
  });
});

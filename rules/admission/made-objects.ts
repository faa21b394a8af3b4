import {
  child,
  DEFAULT_CLASS,
  isList,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  type Member,
  type Path,
  stringAt,
  unknownValue,
  valueAt,
  withPodOnlyDefaults,
} from "../../src/api/index.ts";
import { canonical } from "./amounts.ts";
import { withMetadata } from "./as-admitted.ts";
import { type LimitItem, withDefaults } from "./limit-items.ts";
import { type Requirements, readPod, resourceSketch, SIDES } from "./pod-resources.ts";
import { templatePath } from "./pods.ts";

const CHOSEN = unknownValue("what its controller chooses");
const JOB_LABELS = ["job-name", "controller-uid"].flatMap((name) => [name, `batch.kubernetes.io/${name}`]);
const CONTROLLER_LABELS: Readonly<Record<string, readonly string[]>> = {
  CronJob: JOB_LABELS,
  DaemonSet: ["controller-revision-hash", "pod-template-generation"],
  Deployment: ["pod-template-hash"],
  StatefulSet: ["controller-revision-hash", "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"],
};

const TOKEN_SOURCES: Json = [
  { serviceAccountToken: { expirationSeconds: 3607, path: "token" } },
  { configMap: { name: "kube-root-ca.crt", items: [{ key: "ca.crt", path: "ca.crt" }] } },
  { downwardAPI: { items: [{ path: "namespace", fieldRef: { apiVersion: "v1", fieldPath: "metadata.namespace" } }] } },
];

/** An object that a workload's controller creates, and where the workload has it. */
export interface Made {
  readonly object: JsonObject;
  readonly path: Path;
}

function madeFrom(template: Json | undefined, kind: string, workload: JsonObject, labels: JsonObject): JsonObject {
  const written = child(template, "metadata");
  const chosen = { name: CHOSEN, generateName: CHOSEN, ownerReferences: CHOSEN, finalizers: CHOSEN };
  const own = isObject(written) ? { labels: written.labels ?? null, annotations: written.annotations ?? null } : {};
  const inherited = { ...(isObject(workload.metadata) ? workload.metadata : {}), labels: null, annotations: null };
  const metadata = typeof written === "string" ? written : { ...inherited, ...own, ...chosen };
  return withMetadata(
    { apiVersion: "v1", kind, metadata, spec: child(template, "spec") ?? {}, status: CHOSEN },
    {},
    labels,
  );
}

export function claimsOf(workload: JsonObject): Made[] {
  const labels = valueAt(workload, ["spec", "selector", "matchLabels"]);
  return listAt(workload, "spec", "volumeClaimTemplates").map((template, index) => {
    const claim = madeFrom(template, "PersistentVolumeClaim", workload, isObject(labels) ? labels : {});
    const spec = isObject(claim.spec) ? { storageClassName: DEFAULT_CLASS, ...claim.spec } : CHOSEN;
    return { object: { ...claim, spec }, path: ["spec", "volumeClaimTemplates", index] };
  });
}

export function podOf(member: Member, workload: JsonObject): Made {
  const path = templatePath(member);
  const { kind } = member.header;
  const labels = Object.fromEntries((CONTROLLER_LABELS[kind] ?? []).map((key) => [key, CHOSEN]));
  const pod = madeFrom(valueAt(workload, path), "Pod", workload, labels);
  if (!isObject(pod.spec)) return { object: pod, path };
  const claims = listAt(workload, "spec", "volumeClaimTemplates").map((claim) => ({
    name: stringAt(claim, "metadata", "name") ?? CHOSEN,
    persistentVolumeClaim: { claimName: CHOSEN },
  }));
  const spec = {
    ...withPodOnlyDefaults(pod.spec),
    ...(claims.length > 0 && { volumes: appended(pod.spec.volumes, claims) }),
    ...(kind === "StatefulSet" && { hostname: CHOSEN, subdomain: CHOSEN }),
    ...(kind === "DaemonSet" && { affinity: CHOSEN, tolerations: CHOSEN }),
  };
  return { object: { ...pod, spec }, path };
}

function appended(list: Json | undefined, items: readonly Json[]): Json {
  return list === undefined || isList(list) ? [...(list ?? []), ...items] : list;
}

function withContainers(spec: JsonObject, change: (container: JsonObject, path: Path) => JsonObject): JsonObject {
  const lists = ["initContainers", "containers"].flatMap((key) => {
    const list = spec[key];
    return isList(list) ? [[key, list.map((one, index) => (isObject(one) ? change(one, [key, index]) : one))]] : [];
  });
  return { ...spec, ...Object.fromEntries(lists) };
}

/**
 * The forms that a pod may have after the server's own mutating plugins: with its account's token mounted, and without,
 * since the account decides that when the pod does not.
 */
export function admittedForms(pod: JsonObject, items: readonly LimitItem[], minor: number): JsonObject[] {
  if (!isObject(pod.spec)) return [pod];
  const account = pod.spec.serviceAccountName ?? "default";
  const bare = {
    priority: unknownValue("its class's priority"),
    preemptionPolicy: unknownValue("its class's policy"),
    ...withLimitDefaults(pod.spec, items, minor),
    serviceAccountName: account,
    serviceAccount: account,
    tolerations: withNodeTolerations(pod.spec.tolerations),
  };
  const name = unknownValue("the token's volume");
  const mount = { name, mountPath: "/var/run/secrets/kubernetes.io/serviceaccount", readOnly: true };
  const mounted = {
    ...withContainers(bare, (one) => ({ ...one, volumeMounts: appended(one.volumeMounts, [mount]) })),
    volumes: appended(pod.spec.volumes, [{ name, projected: { defaultMode: 0o644, sources: TOKEN_SOURCES } }]),
  };
  const { automountServiceAccountToken: mounts } = pod.spec;
  return (mounts === false ? [bare] : [mounted, bare]).map((spec) => ({ ...pod, spec }));
}

function withNodeTolerations(tolerations: Json | undefined): Json {
  const isTolerated = (key: string): boolean =>
    listAt(tolerations).some(
      (one) =>
        [undefined, key].includes(stringAt(one, "key")) && [undefined, "NoExecute"].includes(stringAt(one, "effect")),
    );
  const keys = ["not-ready", "unreachable"]
    .map((name) => `node.kubernetes.io/${name}`)
    .filter((key) => !isTolerated(key));
  return appended(
    tolerations,
    keys.map((key) => ({ key, operator: "Exists", effect: "NoExecute", tolerationSeconds: 300 })),
  );
}

function withLimitDefaults(spec: JsonObject, items: readonly LimitItem[], minor: number): JsonObject {
  const sketch = resourceSketch(spec, minor);
  if (!sketch) return withContainers(spec, (one) => (items.length > 0 ? { ...one, resources: unknownValue() } : one));
  const { containers, own } = withDefaults(readPod(sketch, []), items);
  const written = (resources: Json | undefined, requirements: Requirements | undefined): JsonObject => {
    const lists = SIDES.flatMap((side) => {
      const amounts = [...(requirements?.[side] ?? [])].map(([name, amount]) => [name, canonical(amount)]);
      return amounts.length > 0 ? [[side, Object.fromEntries(amounts)]] : [];
    });
    return { ...(isObject(resources) ? resources : {}), ...Object.fromEntries(lists) };
  };
  const byPath = new Map(containers.map((one) => [one.path.join(), one]));
  const filled = withContainers(spec, (one, path) => ({
    ...one,
    resources: written(one.resources, byPath.get(path.join())),
  }));
  return spec.resources ? { ...filled, resources: written(spec.resources, own) } : filled;
}

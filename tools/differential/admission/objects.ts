import type { Json, JsonObject } from "../../../src/base/json.ts";
import { type Dice, given } from "./dice.ts";

/** Each in rising order, with equal amounts in different spellings. */
export const AMOUNTS: Readonly<Record<string, readonly (string | number)[]>> = {
  cpu: ["0", "50m", "0.1", "250m", "500m", 0.5, "1", "1000m", "1.5", 2, "4"],
  memory: ["64Mi", "100M", "256Mi", "0.5Gi", "512Mi", "1e9", "1G", "1Gi", "1024Mi", "1100M", "2Gi", "4Gi"],
  "ephemeral-storage": ["100Mi", "1Gi", "2G", "4Gi"],
};
export const SIZES = ["500Mi", "1G", "1Gi", "1024Mi", "2Gi", "10Gi"] as const;

/** Up to `count` amounts of one resource, in rising order. */
export function rising(dice: Dice, resource: string, count: number): (string | number)[] {
  const amounts = AMOUNTS[resource] ?? [];
  const places = dice.several(count, count, () => dice.below(amounts.length)).sort((a, b) => a - b);
  return places.map((place) => amounts[place] ?? "1");
}

function resources(dice: Dice, names = Object.keys(AMOUNTS)): JsonObject {
  const [requests, limits]: Record<string, Json>[] = [{}, {}];
  for (const name of names) {
    const [low = "1", high = "1"] = rising(dice, name, 2);
    if (!requests || !limits || (name === "ephemeral-storage" && !dice.oneIn(4))) continue;
    if (!dice.oneIn(3)) requests[name] = low;
    if (dice.oneIn(2)) limits[name] = high;
  }
  if (limits && names.length > 2 && dice.oneIn(10)) limits["example.com/gpu"] = dice.of(1, 2);
  return given({ requests, limits });
}

/** Mostly what `restricted` asks for, so that one slip decides. */
function securityContext(dice: Dice, isPod: boolean): JsonObject {
  const usually = (good: Json, ...bad: readonly (Json | undefined)[]): Json | undefined =>
    dice.oneIn(14) ? dice.of(undefined, ...bad) : good;
  const profile = (): Json | undefined =>
    dice.rarely(14, { type: "Unconfined" }, { type: "RuntimeDefault" }, { type: "Localhost", localhostProfile: "own" });
  const shared = {
    runAsUser: dice.rarely(10, 0, 1000),
    appArmorProfile: profile(),
    seLinuxOptions: dice.rarely(14, { type: "container_engine_t" }, { type: "spc_t" }, { level: "s0" }, { role: "r" }),
  };
  if (isPod) {
    const names = ["ip_local_reserved_ports", "tcp_keepalive_time", "tcp_wmem", "tcp_syncookies", "ip_forward"];
    return given({
      ...shared,
      runAsNonRoot: usually(true, false),
      seccompProfile: usually({ type: "RuntimeDefault" }, { type: "Unconfined" }),
      sysctls: dice.oneIn(6) ? [{ name: `net.ipv4.${dice.pick(names)}`, value: "1" }] : undefined,
    });
  }
  return given({
    ...shared,
    runAsNonRoot: dice.rarely(6, true, true, false),
    seccompProfile: profile(),
    allowPrivilegeEscalation: usually(false, true),
    privileged: dice.rarely(14, true, false),
    procMount: dice.rarely(20, "Default", "Unmasked"),
    capabilities: given({
      drop: usually(["ALL"], ["all"], ["NET_RAW"], []),
      add: dice.rarely(6, ["NET_BIND_SERVICE"], ["CHOWN", "KILL"], ["NET_RAW"], ["CAP_CHOWN"], []),
    }),
  });
}

function container(dice: Dice, name: string, isWindows: boolean): JsonObject {
  const check = (): Json => ({
    [dice.of("httpGet", "tcpSocket")]: given({ port: 80, host: dice.rarely(2, "node", "") }),
  });
  const isInit = name.startsWith("init");
  return given({
    name,
    image: dice.of("registry.example/app:1.0", "registry.example/app", "mirror.example/app:latest"),
    restartPolicy: isInit ? dice.rarely(2, "Always") : undefined,
    resources: dice.oneIn(5) ? undefined : resources(dice),
    securityContext: isWindows || dice.oneIn(20) ? undefined : securityContext(dice, false),
    ports: dice.rarely(
      8,
      [{ containerPort: 80 }],
      [{ containerPort: 80, hostPort: 0 }],
      [{ containerPort: 80, hostPort: 80 }],
    ),
    startupProbe: !isInit && dice.oneIn(10) ? check() : undefined,
    lifecycle: !isInit && dice.oneIn(14) ? { preStop: check() } : undefined,
  });
}

function podSpec(dice: Dice): JsonObject {
  const isWindows = dice.oneIn(14);
  const term = {
    topologyKey: "zone",
    ...dice.of<JsonObject>({}, { namespaces: ["other"] }, { namespaceSelector: {} }),
  };
  const sources: JsonObject[] = [
    {},
    { emptyDir: {} },
    { hostPath: { path: "/" } },
    { nfs: { server: "a", path: "/" } },
  ];
  return given({
    os: isWindows ? { name: "windows" } : undefined,
    initContainers: dice.oneIn(3)
      ? dice.several(1, 3, (index) => container(dice, `init-${index}`, isWindows))
      : undefined,
    containers: dice.several(1, 2, (index) => container(dice, `app-${index}`, isWindows)),
    securityContext: isWindows ? given({ runAsNonRoot: dice.rarely(2, true) }) : securityContext(dice, true),
    resources: !isWindows && dice.oneIn(6) ? resources(dice, ["cpu", "memory"]) : undefined,
    [dice.of("hostNetwork", "hostPID", "hostIPC", "hostUsers")]: dice.rarely(8, true, false),
    volumes: dice.oneIn(5) ? [{ name: "data", ...dice.pick(sources) }] : undefined,
    priorityClassName: dice.rarely(3, "high", "low"),
    affinity: dice.rarely(8, { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } }),
    automountServiceAccountToken: false,
  });
}

function claimSpec(dice: Dice): JsonObject {
  const storageClassName = dice.of("fast", "slow");
  return { accessModes: ["ReadWriteOnce"], storageClassName, resources: { requests: { storage: dice.of(...SIZES) } } };
}

/** An object to be admitted. Some are not valid, and are left out once the server has said so. */
export function randomObject(dice: Dice, namespace: string, sorts: readonly string[]): JsonObject {
  const kind = dice.pick(sorts) ?? "Pod";
  const labels = given({ app: "web", team: dice.rarely(2, "red", "blue") });
  const head = (apiVersion: string): JsonObject => ({ apiVersion, kind, metadata: { name: "web", namespace, labels } });
  const annotations = dice.rarely(
    12,
    { "container.apparmor.security.beta.kubernetes.io/app-0": dice.of("unconfined", "runtime/default") },
    { "seccomp.security.alpha.kubernetes.io/pod": dice.of("unconfined", "docker/default") },
  );
  const template = (more: JsonObject = {}): JsonObject => ({
    metadata: given({ labels, annotations }),
    spec: { ...podSpec(dice), ...more },
  });
  const deadline = given({ activeDeadlineSeconds: dice.rarely(3, 60) });
  const selector = { matchLabels: { app: "web" } };
  switch (kind) {
    case "Pod":
      return {
        ...head("v1"),
        metadata: given({ name: "web", namespace, labels, annotations }),
        spec: { ...podSpec(dice), ...deadline },
      };
    case "Deployment":
    case "DaemonSet":
      return { ...head("apps/v1"), spec: { selector, template: template() } };
    case "StatefulSet": {
      const volumeClaimTemplates = [{ metadata: { name: "store" }, spec: claimSpec(dice) }];
      return { ...head("apps/v1"), spec: { selector, template: template(), volumeClaimTemplates } };
    }
    case "CronJob": {
      const jobTemplate = {
        spec: { activeDeadlineSeconds: 60, template: template({ restartPolicy: "Never", ...deadline }) },
      };
      return { ...head("batch/v1"), spec: { schedule: "@daily", jobTemplate } };
    }
    case "PersistentVolumeClaim":
      return { ...head("v1"), spec: claimSpec(dice) };
    case "Service": {
      const type = dice.of("ClusterIP", "NodePort", "LoadBalancer");
      const ports = dice.several(1, 3, (index) => ({ name: `p${index}`, port: 80 + index }));
      const allocateLoadBalancerNodePorts = type === "LoadBalancer" ? dice.rarely(2, false, true) : undefined;
      return { ...head("v1"), spec: given({ type, ports, allocateLoadBalancerNodePorts }) };
    }
    default:
      return { ...head("v1"), [kind === "Secret" ? "stringData" : "data"]: { key: dice.of("a", "bb") } };
  }
}

import type { Container, PodTemplateSpec } from "../../schemas/types.d.ts";
import { containersOf, type Field, type Json, podTemplateOf, quoted } from "../../src/api/index.ts";

export type Level = "baseline" | "restricted";

export interface Violation {
  readonly field: Field<unknown>;
  /** Completes "the level forbids ..." or, for a field that is absent, "the level needs ...". */
  readonly what: string;
  readonly isMissing?: boolean;
}

interface Pod {
  readonly template: Field<PodTemplateSpec>;
  readonly spec: Field<Json>;
  readonly containers: readonly Field<Container>[];
  /** The pod's security context, and then each container's. */
  readonly contexts: readonly Field<Json>[];
}

interface Check {
  readonly level: Level;
  /** The first version of the standard that has it. */
  readonly since?: number;
  /** `version` is the standard's: the namespace's pin, or the server's own. */
  violations(pod: Pod, version: number): Violation[];
}

const words = (text: string): string[] => text.split(/\s+/);
const BASELINE_CAPABILITIES = words(`AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP
  SETGID SETPCAP SETUID SYS_CHROOT`);
const RESTRICTED_VOLUMES = words(
  "name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret",
);
/** By the first version that allows them. */
const SAFE_SYSCTLS: readonly (readonly [number, string])[] = [
  [0, "ip_local_port_range tcp_syncookies ping_group_range ip_unprivileged_port_start"],
  [27, "ip_local_reserved_ports"],
  [29, "tcp_keepalive_time tcp_fin_timeout tcp_keepalive_intvl tcp_keepalive_probes"],
  [32, "tcp_rmem tcp_wmem"],
  [37, "tcp_slow_start_after_idle tcp_notsent_lowat"],
];

const itemsOf = (field: Field<unknown>): Field<Json>[] => (field as Field<Json[]>).items();

/** Those of the fields whose known value is bad. */
function forbid(fields: readonly Field<unknown>[], isBad: (value: Json) => boolean, what?: string): Violation[] {
  return fields
    .filter(({ value }) => value !== undefined && isBad(value as Json))
    .map((field) => {
      const shown = String(field.value);
      return { field, what: what ? `${what} ${quoted(shown)}` : quoted(`${field.key}: ${shown}`) };
    });
}

const inContexts = ({ contexts }: Pod, ...path: string[]): Field<Json>[] =>
  contexts.map((context) => path.reduce((field, key) => field.get(key), context));
const isSet = (value: Json): boolean => Boolean(value);
const isNoneOf = (allowed: readonly string[]) => (value: Json) => !allowed.includes(String(value));
const addedCapabilities = (pod: Pod): Field<Json>[] => inContexts(pod, "capabilities", "add").flatMap(itemsOf);
const annotations = ({ template }: Pod, isWanted: (key: string) => boolean): Field<string>[] =>
  template
    .at("metadata")
    .at("annotations")
    .entries()
    .flatMap(({ value }) => (isWanted(String(value.key)) ? [value] : []));

/** Windows has none of these settings. An unknown system may be Windows. */
const isExempt = ({ spec }: Pod, version: number): boolean => {
  const system = spec.get("os").get("name");
  return version >= 25 && (system.value === "windows" || system.unknown);
};
const isInUserNamespace = ({ spec }: Pod, version: number): boolean =>
  version >= 35 && (spec.get("hostUsers").value === false || spec.get("hostUsers").unknown);

/** Each container lacks the setting, unless the pod gives it one. */
function demand(pod: Pod, what: string, path: readonly string[], isInherited: boolean): Violation[] {
  const [shared, ...own] = inContexts(pod, ...path);
  if (isInherited && !shared?.absent) return [];
  return pod.containers.flatMap((field, index) => (own[index]?.absent ? [{ field, what, isMissing: true }] : []));
}

/** https://kubernetes.io/docs/concepts/security/pod-security-standards/ */
const CHECKS: readonly Check[] = [
  {
    level: "baseline",
    violations: ({ spec }) =>
      forbid(
        ["hostNetwork", "hostPID", "hostIPC"].map((key) => spec.get(key)),
        isSet,
      ),
  },
  { level: "baseline", violations: (pod) => forbid(inContexts(pod, "privileged"), isSet) },
  { level: "baseline", violations: (pod) => forbid(inContexts(pod, "windowsOptions", "hostProcess"), isSet) },
  {
    level: "baseline",
    violations: (pod) => forbid(addedCapabilities(pod), isNoneOf(BASELINE_CAPABILITIES), "the capability"),
  },
  {
    level: "baseline",
    violations: ({ spec }) =>
      itemsOf(spec.get("volumes"))
        .map((volume) => volume.get("hostPath"))
        .flatMap((field) => (field.present ? [{ field, what: "a `hostPath` volume" }] : [])),
  },
  {
    level: "baseline",
    violations: ({ containers }) =>
      forbid(
        containers.flatMap((one) =>
          one
            .at("ports")
            .items()
            .map((port) => port.at("hostPort")),
        ),
        isSet,
      ),
  },
  {
    level: "baseline",
    since: 34,
    violations({ containers }) {
      const handlers = containers.flatMap((one) => [
        ...["livenessProbe", "readinessProbe", "startupProbe"].map((key) => one.get(key)),
        ...["postStart", "preStop"].map((key) => one.get("lifecycle").get(key)),
      ]);
      const given = handlers.filter(({ present }) => present);
      return forbid(
        given.flatMap((one) => ["httpGet", "tcpSocket"].map((key) => one.get(key).get("host"))),
        isSet,
      );
    },
  },
  {
    level: "baseline",
    violations: (pod) => [
      ...forbid(
        inContexts(pod, "appArmorProfile", "type"),
        isNoneOf(["RuntimeDefault", "Localhost"]),
        "the AppArmor profile",
      ),
      ...forbid(
        annotations(pod, (key) => key.startsWith("container.apparmor.security.beta.kubernetes.io/")),
        (value) => !/^(?:$|runtime\/default$|localhost\/)/.test(String(value)),
        "the AppArmor profile",
      ),
    ],
  },
  {
    level: "baseline",
    violations(pod, version) {
      const types = ["", "container_t", "container_init_t", "container_kvm_t"];
      if (version >= 31) types.push("container_engine_t");
      return [
        ...forbid(inContexts(pod, "seLinuxOptions", "type"), isNoneOf(types), "the SELinux type"),
        ...["user", "role"].flatMap((key) =>
          forbid(inContexts(pod, "seLinuxOptions", key), isSet, `the SELinux ${key}`),
        ),
      ];
    },
  },
  {
    level: "baseline",
    violations: (pod, version) =>
      isInUserNamespace(pod, version) ? [] : forbid(inContexts(pod, "procMount"), isNoneOf(["Default"])),
  },
  {
    level: "baseline",
    violations(pod, version) {
      const what = "the seccomp profile";
      if (version >= 19)
        return forbid(inContexts(pod, "seccompProfile", "type"), isNoneOf(["RuntimeDefault", "Localhost"]), what);
      const keys = pod.containers.map(
        (one) => `container.seccomp.security.alpha.kubernetes.io/${one.at("name").value}`,
      );
      const written = annotations(
        pod,
        (key) => key === "seccomp.security.alpha.kubernetes.io/pod" || keys.includes(key),
      );
      return forbid(written, (value) => !/^(?:(?:runtime|docker)\/default$|localhost\/)/.test(String(value)), what);
    },
  },
  {
    level: "baseline",
    violations({ spec }, version) {
      const names = itemsOf(spec.get("securityContext").get("sysctls")).map((one) => one.get("name"));
      if (names.length === 0) return [];
      const safe = SAFE_SYSCTLS.flatMap(([since, list]) => (version >= since ? words(list) : []));
      return forbid(
        names,
        isNoneOf(["kernel.shm_rmid_forced", ...safe.map((name) => `net.ipv4.${name}`)]),
        "the sysctl",
      );
    },
  },
  {
    level: "restricted",
    violations: ({ spec }) =>
      itemsOf(spec.get("volumes"))
        .flatMap((volume) => (volume as Field<Record<string, Json>>).entries())
        .filter(
          ({ key, value }) =>
            key.present && value.present && ![...RESTRICTED_VOLUMES, "hostPath"].includes(String(key.key)),
        )
        .map(({ value }) => ({ field: value, what: `a volume of type ${quoted(value.key)}` })),
  },
  {
    level: "restricted",
    since: 35,
    violations: (pod, version) =>
      isInUserNamespace(pod, version) ? forbid(inContexts(pod, "procMount"), isNoneOf(["Default"])) : [],
  },
  {
    level: "restricted",
    since: 8,
    violations: (pod, version) =>
      isExempt(pod, version)
        ? []
        : [
            ...forbid(inContexts(pod, "allowPrivilegeEscalation"), isSet),
            ...demand(pod, "`allowPrivilegeEscalation: false`", ["allowPrivilegeEscalation"], false),
          ],
  },
  {
    level: "restricted",
    violations: (pod, version) =>
      isInUserNamespace(pod, version)
        ? []
        : [
            ...forbid(inContexts(pod, "runAsNonRoot"), (value) => value === false),
            ...demand(pod, "`runAsNonRoot: true`", ["runAsNonRoot"], true),
          ],
  },
  {
    level: "restricted",
    since: 23,
    violations: (pod, version) =>
      isInUserNamespace(pod, version) ? [] : forbid(inContexts(pod, "runAsUser"), (value) => value === 0),
  },
  {
    level: "restricted",
    since: 19,
    violations: (pod, version) =>
      isExempt(pod, version) ? [] : demand(pod, "`seccompProfile: {type: RuntimeDefault}`", ["seccompProfile"], true),
  },
  {
    level: "restricted",
    since: 22,
    violations(pod, version) {
      if (isExempt(pod, version)) return [];
      const [, ...dropped] = inContexts(pod, "capabilities", "drop");
      const mayDropAll = (list: Field<Json> | undefined): boolean =>
        !list || list.unknown || itemsOf(list).some((one) => one.unknown || one.value === "ALL");
      const isOnlyBaseline = (value: Json): boolean =>
        value !== "NET_BIND_SERVICE" && BASELINE_CAPABILITIES.includes(String(value));
      return [
        ...forbid(addedCapabilities(pod), isOnlyBaseline, "the capability"),
        ...pod.containers.flatMap((field, index) =>
          mayDropAll(dropped[index]) ? [] : [{ field, what: "`capabilities: {drop: [ALL]}`", isMissing: true }],
        ),
      ];
    },
  },
];

export function violationsOf(workload: Field<unknown>, level: Level, version: number): Violation[] {
  const template = podTemplateOf(workload);
  const [spec, containers] = [template.get("spec"), containersOf(workload)];
  const contexts = [spec, ...containers].map((owner) => owner.get("securityContext"));
  const pod = { template, spec, containers, contexts };
  return CHECKS.filter(
    (check) => version >= (check.since ?? 0) && (level === "restricted" || check.level === level),
  ).flatMap((check) => check.violations(pod, version));
}

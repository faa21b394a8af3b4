import type { Field } from "../../src/api/index.ts";
import { words } from "../../src/api/index.ts";
import {
  addedCapabilities,
  type Check,
  forbid,
  inContexts,
  isInUserNamespace,
  isNoneOf,
  isSet,
  itemsOf,
  type Pod,
} from "./pod-checks.ts";

export const BASELINE_CAPABILITIES =
  words(`AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP
  SETGID SETPCAP SETUID SYS_CHROOT`);
/** By the first version that allows them. */
const SAFE_SYSCTLS: readonly (readonly [number, string])[] = [
  [0, "ip_local_port_range tcp_syncookies ping_group_range ip_unprivileged_port_start"],
  [27, "ip_local_reserved_ports"],
  [29, "tcp_keepalive_time tcp_fin_timeout tcp_keepalive_intvl tcp_keepalive_probes"],
  [32, "tcp_rmem tcp_wmem"],
  [37, "tcp_slow_start_after_idle tcp_notsent_lowat"],
];

const annotations = ({ template }: Pod, isWanted: (key: string) => boolean): Field<string>[] =>
  template
    .at("metadata")
    .at("annotations")
    .entries()
    .flatMap(({ value }) => (isWanted(String(value.key)) ? [value] : []));

/** https://kubernetes.io/docs/concepts/security/pod-security-standards/#baseline */
export const BASELINE: readonly Check[] = [
  {
    violations: ({ spec }) =>
      forbid(
        ["hostNetwork", "hostPID", "hostIPC"].map((key) => spec.get(key)),
        isSet,
      ),
  },
  { violations: (pod) => forbid(inContexts(pod, "privileged"), isSet) },
  { violations: (pod) => forbid(inContexts(pod, "windowsOptions", "hostProcess"), isSet) },
  {
    violations: (pod) => forbid(addedCapabilities(pod), isNoneOf(BASELINE_CAPABILITIES), "the capability"),
  },
  {
    violations: ({ spec }) =>
      itemsOf(spec.get("volumes"))
        .map((volume) => volume.get("hostPath"))
        .flatMap((field) => (field.present ? [{ field, what: "a `hostPath` volume" }] : [])),
  },
  {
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
    violations: (pod, version) =>
      isInUserNamespace(pod, version) ? [] : forbid(inContexts(pod, "procMount"), isNoneOf(["Default"])),
  },
  {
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
];

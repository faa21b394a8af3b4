import type {
  AppArmorProfile,
  PodSecurityContext,
  PodSpec,
  SecurityContext,
  Sysctl,
} from "../../../schemas/types.d.ts";
import { type Checks, type Field, type Format, patternFormat, quoted, relativePath } from "../../../src/api/index.ts";
import { checkWindowsOptions } from "./operating-system.ts";

const LARGEST_ID = 2 ** 31 - 1;
const LONGEST_PROFILE = 4095;

export function checkPodSecurity(spec: Field<PodSpec>, check: Checks): void {
  if (spec.at("hostPID").value) check.unset(spec.at("shareProcessNamespace"), "together with `hostPID`");
  if (spec.at("hostUsers").value === false) {
    if (check.since("1.35") && spec.at("hostNetwork").value) {
      const message = "`hostNetwork` must not be set when `hostUsers` is false";
      check.invalidUnless("UserNamespacesHostNetworkSupport", spec.at("hostNetwork"), message);
    }
    for (const key of ["hostNetwork", "hostPID", "hostIPC"] as const)
      check.unset(spec.at(key), "when `hostUsers` is false");
  }
  const context = spec.at("securityContext");
  if (!context.present) return;
  checkCommonSettings(context, check);
  check.range(context.at("fsGroup"), 0, LARGEST_ID);
  for (const group of context.at("supplementalGroups").items()) check.range(group, 0, LARGEST_ID);
  check.oneOf(context.at("fsGroupChangePolicy"), ["Always", "OnRootMismatch"]);
  check.oneOf(context.at("supplementalGroupsPolicy"), ["Merge", "Strict"]);
  const relabelling = context.at("seLinuxChangePolicy");
  if (relabelling.value === "MountOption") {
    check.invalidUnless("SELinuxMount", relabelling, "`seLinuxChangePolicy` is `MountOption`, and must be `Recursive`");
  } else check.oneOf(relabelling, ["Recursive"]);
  checkSysctls(context.at("sysctls").items(), spec, check);
}

export function checkSecurityContext(context: Field<SecurityContext>, spec: Field<PodSpec>, check: Checks): void {
  if (!context.present) return;
  checkCommonSettings(context, check);
  const procMount = context.at("procMount");
  check.oneOf(procMount, ["Default", "Unmasked"]);
  if (procMount.value === "Unmasked" && spec.at("hostUsers").or(true).value) {
    check.invalid(procMount, "`procMount: Unmasked` needs `hostUsers: false` on the pod");
  }
  const escalation = context.at("allowPrivilegeEscalation");
  if (escalation.value !== false) return;
  if (context.at("privileged").value) {
    check.invalid(escalation, "`allowPrivilegeEscalation: false` contradicts `privileged: true`");
  }
  // Only this spelling: the server lets `SYS_ADMIN` pass.
  if (context.at("capabilities").at("add").value?.includes("CAP_SYS_ADMIN")) {
    check.invalid(escalation, "`allowPrivilegeEscalation: false` contradicts adding `CAP_SYS_ADMIN`");
  }
}

const appArmorName: Format = (text) => {
  if (text === "" || text !== text.trim()) return "must not be empty, or start or end with a space";
  return Buffer.byteLength(text) > LONGEST_PROFILE ? `may take at most ${LONGEST_PROFILE} bytes` : undefined;
};

function checkCommonSettings(context: Field<SecurityContext | PodSecurityContext>, check: Checks): void {
  check.range(context.at("runAsUser"), 0, LARGEST_ID);
  check.range(context.at("runAsGroup"), 0, LARGEST_ID);
  checkProfile(context.at("seccompProfile"), relativePath, check);
  checkProfile(context.at("appArmorProfile"), appArmorName, check);
  checkWindowsOptions(context.at("windowsOptions"), check);
}

/** Seccomp and AppArmor profiles have the same shape. */
function checkProfile(profile: Field<AppArmorProfile>, localName: Format, check: Checks): void {
  if (!profile.present) return;
  const [type, local] = [profile.at("type"), profile.at("localhostProfile")];
  check.requiredOneOf(type, ["RuntimeDefault", "Localhost", "Unconfined"]);
  if (type.value === "Localhost") {
    check.given(local, "when `type` is `Localhost`");
    check.format(local, localName);
  }
  if (type.value === "RuntimeDefault" || type.value === "Unconfined")
    check.forbidden(local, "unless `type` is `Localhost`");
}

const sysctlName = patternFormat(
  /^[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?(?:[./][a-z0-9](?:[-_a-z0-9]*[a-z0-9])?)*$/,
  253,
  "be lower-case words joined by `.` or `/`, as in `net.core.somaxconn`",
);

const IPC_SYSCTL =
  /^(?:kernel\.(?:sem|shm|shmall|shmmax|shmmni|shm_rmid_forced|msg|msgmax|msgmnb|msgmni)$|fs\.mqueue\.)/;

function checkSysctls(sysctls: Field<Sysctl>[], spec: Field<PodSpec>, check: Checks): void {
  const names = sysctls.map((sysctl) => sysctl.at("name"));
  for (const name of names) {
    check.requiredFormat(name, sysctlName);
    const dotted = withDots(name.value ?? "");
    const shared = dotted.startsWith("net.") ? "hostNetwork" : IPC_SYSCTL.test(dotted) ? "hostIPC" : undefined;
    if (!shared || !spec.at(shared).value) continue;
    check.invalid(
      name,
      `the sysctl ${quoted(name.value ?? "")} cannot be set with \`${shared}\`, as it would change the node`,
    );
  }
  check.unique(names);
}

/** When a name's first separator is `/`, the two separators swap roles. */
function withDots(name: string): string {
  return /^[^./]*\//.test(name) ? name.replace(/[./]/g, (mark) => (mark === "." ? "/" : ".")) : name;
}

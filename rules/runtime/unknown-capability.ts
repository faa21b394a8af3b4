import { containersOf, defineRule, finalText, nearest, quoted, suggesting, WORKLOADS } from "../../src/api/index.ts";

const CAPABILITIES = `ALL AUDIT_CONTROL AUDIT_READ AUDIT_WRITE BLOCK_SUSPEND BPF CHECKPOINT_RESTORE CHOWN DAC_OVERRIDE
  DAC_READ_SEARCH FOWNER FSETID IPC_LOCK IPC_OWNER KILL LEASE LINUX_IMMUTABLE MAC_ADMIN MAC_OVERRIDE MKNOD NET_ADMIN
  NET_BIND_SERVICE NET_BROADCAST NET_RAW PERFMON SETFCAP SETGID SETPCAP SETUID SYSLOG SYS_ADMIN SYS_BOOT SYS_CHROOT
  SYS_MODULE SYS_NICE SYS_PACCT SYS_PTRACE SYS_RAWIO SYS_RESOURCE SYS_TIME SYS_TTY_CONFIG WAKE_ALARM`.split(/\s+/);

export default defineRule({
  id: "unknown-capability",
  outcome: "breaks",
  severity: "warning",
  summary: "A container adds or drops a capability that Linux does not have.",
  why: "The server takes any name. The runtime passes over it or refuses the container, so the capability that was meant is neither added nor dropped.",
  cure: "Use the name from capabilities(7), without `CAP_`.",
  source: "https://man7.org/linux/man-pages/man7/capabilities.7.html",
  kinds: WORKLOADS,
  check(workload, { report }) {
    for (const container of containersOf(workload)) {
      const capabilities = container.at("securityContext").at("capabilities");
      for (const field of [...capabilities.at("add").items(), ...capabilities.at("drop").items()]) {
        // Runtimes ignore case, and some take the prefix.
        const name = finalText(field)?.toUpperCase().replace(/^CAP_/, "");
        if (!name || CAPABILITIES.includes(name)) continue;
        const message = `Linux has no capability ${quoted(field.value ?? "")}`;
        report({ at: field.location, message, ...suggesting(field, nearest(name, CAPABILITIES)) });
      }
    }
  },
});

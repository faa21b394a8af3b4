import { defineRule, type Field, fieldsAt, finalText, goDuration, quoted, suggesting } from "../../src/api/index.ts";

/** Fields of Go's duration type whose CRDs say only that they are strings. */
const DURATIONS: Readonly<Record<string, readonly string[]>> = {
  "Certificate.cert-manager.io": ["spec.duration", "spec.renewBefore"],
  "ExternalSecret.external-secrets.io": ["spec.refreshInterval"],
  "PushSecret.external-secrets.io": ["spec.refreshInterval"],
  "ClusterExternalSecret.external-secrets.io": ["spec.refreshTime", "spec.externalSecretSpec.refreshInterval"],
  "Schedule.velero.io": ["spec.template.ttl", "spec.template.csiSnapshotTimeout", "spec.template.itemOperationTimeout"],
  "Backup.velero.io": ["spec.ttl", "spec.csiSnapshotTimeout", "spec.itemOperationTimeout"],
  "AppProject.argoproj.io": ["spec.syncWindows[*].duration"],
};

export default defineRule({
  id: "invalid-duration",
  outcome: "breaks",
  summary: "An operator's duration has a unit that Go lacks, such as `d`, or has none.",
  why: "The CRD takes any string. The operator's webhook then refuses the object or, where there is none, the operator cannot read it.",
  cure: "Write it in hours, minutes and seconds: `720h` for 30 days.",
  source: "https://pkg.go.dev/time#ParseDuration",
  kinds: Object.keys(DURATIONS),
  check(object, { header, report }) {
    for (const field of (DURATIONS[header.groupKind] ?? []).flatMap((path) => fieldsAt(path, object))) {
      const text = finalText(field);
      const problem = text && goDuration(text);
      if (!text || !problem) continue;
      const days = /^(\d{1,5})d$/.exec(text)?.[1];
      report({
        at: field.location,
        message: `${quoted(field.key)} is ${quoted(text)}, and ${problem}`,
        effect: "the operator cannot read the object",
        ...suggesting(field as Field<string>, days && `${Number(days) * 24}h`),
      });
    }
  },
});

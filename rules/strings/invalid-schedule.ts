import { cronSchedule, defineRule, type Format, fieldsAt, finalText, quoted } from "../../src/api/index.ts";

/** These use the library that CronJobs do, and let a time zone come first. */
const standard: Format = (text) => cronSchedule(text.replace(/^(?:CRON_)?TZ=\S+\s+/, ""));

/** CloudNativePG's first field is the second. With five, it takes the day of the week for the one left out. */
const withSeconds: Format = (text) => {
  const fields = text.trim().split(/\s+/);
  if (text.startsWith("@")) return cronSchedule(text);
  if (fields.length === 6) return cronSchedule(fields.slice(1).join(" "));
  return `has ${fields.length} fields, and needs 6, with the second first`;
};

const SCHEDULES: Readonly<Record<string, readonly [Format, ...paths: string[]]>> = {
  "ScheduledBackup.postgresql.cnpg.io": [withSeconds, "spec.schedule"],
  "ReplicationSource.volsync.backube": [standard, "spec.trigger.schedule"],
  "ReplicationDestination.volsync.backube": [standard, "spec.trigger.schedule"],
  "SnapshotSchedule.snapscheduler.backube": [standard, "spec.schedule"],
  "Schedule.velero.io": [standard, "spec.schedule"],
  "RecurringJob.longhorn.io": [standard, "spec.cron"],
  "CronWorkflow.argoproj.io": [standard, "spec.schedule", "spec.schedules[*]"],
  "AppProject.argoproj.io": [standard, "spec.syncWindows[*].schedule"],
  "ScaledObject.keda.sh": [standard, "spec.triggers[*].metadata.start", "spec.triggers[*].metadata.end"],
  "CleanupPolicy.kyverno.io": [standard, "spec.schedule"],
  "ClusterCleanupPolicy.kyverno.io": [standard, "spec.schedule"],
};

export default defineRule({
  id: "invalid-schedule",
  outcome: "breaks",
  summary: "An operator's cron schedule does not parse, or lacks CloudNativePG's field for seconds.",
  why: "The CRD takes any string, and the backup or the job then never runs. CloudNativePG reads five fields as starting with the second, so a daily backup runs every hour.",
  cure: "Write five fields, from the minute to the day of the week, and for CloudNativePG put the second before them.",
  source: "https://pkg.go.dev/github.com/robfig/cron/v3",
  kinds: Object.keys(SCHEDULES),
  check(object, { header, report }) {
    const [format, ...paths] = SCHEDULES[header.groupKind] ?? [];
    for (const field of paths.flatMap((path) => fieldsAt(path, object))) {
      const text = finalText(field);
      // `typographic-quotes` has the cause.
      const problem = text && !text.startsWith("“") && format?.(text);
      if (!text || !problem) continue;
      const finding = { at: field.location, message: `the schedule ${quoted(text)} ${problem}` };
      if (format === withSeconds && !cronSchedule(text)) {
        const effect = "each field is read as the next smaller unit, so it runs far more often than it seems to";
        report({ ...finding, effect, suggestion: `0 ${text}`, severity: "warning" });
      } else report({ ...finding, effect: "nothing is ever scheduled" });
    }
  },
});

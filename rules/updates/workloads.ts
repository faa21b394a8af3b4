import type { Job, StatefulSet } from "../../schemas/types.d.ts";
import { type Difference, isObject } from "../../src/api/index.ts";
import { type Changes, isUnder } from "./changes.ts";

const SCHEDULING = ["nodeSelector", "tolerations", "schedulingGates", "affinity.nodeAffinity"];
const FREE_WHILE_SUSPENDED = ["metadata.labels", "metadata.annotations", ...SCHEDULING.map((key) => `spec.${key}`)];

export function checkStatefulSet(changes: Changes<StatefulSet>): void {
  const spec = changes.object.at("spec");
  for (const key of ["selector", "serviceName", "podManagementPolicy", "volumeClaimTemplates"] as const) {
    changes.frozen(spec.at(key));
  }
  if (changes.context.minor < 31) changes.frozen(spec.at("revisionHistoryLimit"));
}

export function checkJob(changes: Changes<Job>): void {
  const [spec, old] = [changes.object.at("spec"), changes.old.at("spec")];
  const [completions, parallelism] = [spec.at("completions"), spec.at("parallelism")];
  if (spec.at("completionMode").value !== "Indexed") changes.frozen(completions);
  else if (completions.present && parallelism.present && completions.value !== parallelism.value) {
    changes.frozen(completions, "unless it stays equal to `parallelism`");
  }
  const isSuspended = old.at("suspend").value !== false;
  const isResizing = (change: Difference): boolean =>
    changes.context.minor >= 36 && isUnder(change, "spec.template.spec.*.*.resources");
  changes.frozen(spec.at("template"), "", (change) => isSuspended && (isAboutScheduling(change) || isResizing(change)));
}

/** A Job that has never run may still be told where to. */
function isAboutScheduling(change: Difference): boolean {
  if (FREE_WHILE_SUSPENDED.some((path) => isUnder(change, `spec.template.${path}`))) return true;
  const keys = [change.before, change.after].flatMap((value) => (isObject(value) ? Object.keys(value) : []));
  if (change.path.length === 4 && isUnder(change, "spec.template.spec.affinity")) return keys.join() === "nodeAffinity";
  return change.path.length === 3 && keys.every((key) => key === "labels" || key === "annotations");
}

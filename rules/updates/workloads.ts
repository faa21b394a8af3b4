import type { Job, StatefulSet } from "../../schemas/types.d.ts";
import { type Difference, isObject } from "../../src/api/index.ts";
import { type Changes, isUnder } from "./changes.ts";
import { isAboutNodes, isDropped } from "./pod.ts";

const POD = "spec.template.spec";
const FREE_WHILE_SUSPENDED = ["metadata.labels", "metadata.annotations", "spec.tolerations", "spec.schedulingGates"];
const GENERATED_LABEL = /^(?:batch\.kubernetes\.io\/)?(?:controller-uid|job-name)$/;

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
  if (old.at("manualSelector").value) changes.frozen(spec.at("manualSelector"), "once it is `true`");
  const isSuspended = old.at("suspend").value !== false;
  const { minor } = changes.context;
  const isFree = (change: Difference): boolean =>
    (isAboutScheduling(change) && !(old.at("manualSelector").empty && losesGeneratedLabel(change))) ||
    (minor >= 36 && isUnder(change, `${POD}.*.*.resources`));
  changes.frozen(spec.at("template"), "", (change) => isDropped(change, POD, minor) || (isSuspended && isFree(change)));
}

/** A Job that has never run may still be told where to. */
function isAboutScheduling(change: Difference): boolean {
  if (isAboutNodes(change, POD) || FREE_WHILE_SUSPENDED.some((path) => isUnder(change, `spec.template.${path}`)))
    return true;
  const keys = [change.before, change.after].flatMap((value) => (isObject(value) ? Object.keys(value) : []));
  return (
    change.path.join(".") === "spec.template.metadata" && keys.every((key) => key === "labels" || key === "annotations")
  );
}

function losesGeneratedLabel({ path, after }: Difference): boolean {
  return path[2] === "metadata" && after === undefined && (path.length === 3 || GENERATED_LABEL.test(String(path[4])));
}

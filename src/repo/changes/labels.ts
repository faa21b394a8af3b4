import { isObject, type JsonObject } from "../../base/json.ts";
import { updated } from "./edit.ts";

type Reach = "metadata" | "templates" | "selectors";

const TEMPLATE = "spec.template.metadata";
const TEMPLATES = new Map([
  ...["Deployment", "ReplicaSet", "DaemonSet", "StatefulSet", "ReplicationController", "Job"].map(
    (kind): [string, string[]] => [kind, [TEMPLATE]],
  ),
  ["CronJob", ["spec.jobTemplate.metadata", `spec.jobTemplate.${TEMPLATE}`]],
]);

const MATCH = "spec.selector.matchLabels";
/** Selectors that kustomize makes when they are missing. */
const CREATED_SELECTORS = new Map([
  ["Service", "spec.selector"],
  ["ReplicationController", "spec.selector"],
  ...["Deployment", "ReplicaSet", "DaemonSet", "StatefulSet"].map((kind): [string, string] => [kind, MATCH]),
]);

const SPREADING = [
  ...["podAffinity", "podAntiAffinity"].flatMap((kind) => [
    `affinity.${kind}.preferredDuringSchedulingIgnoredDuringExecution.podAffinityTerm`,
    `affinity.${kind}.requiredDuringSchedulingIgnoredDuringExecution`,
  ]),
  "topologySpreadConstraints",
].map((term) => `spec.template.spec.${term}.labelSelector.matchLabels`);

/** Selectors that it only adds to. */
const EXTENDED_SELECTORS = new Map([
  ["Deployment", SPREADING],
  ["StatefulSet", SPREADING],
  ["Job", [MATCH]],
  ["CronJob", ["spec.jobTemplate.spec.selector.matchLabels"]],
  ["PodDisruptionBudget", [MATCH]],
  ["NetworkPolicy", ["spec", "spec.ingress.from", "spec.egress.to"].map((at) => `${at}.podSelector.matchLabels`)],
]);

/** kustomize's `labels`, `commonLabels` and `commonAnnotations`. */
export function withPairs(
  object: JsonObject,
  kind: string,
  { op, pairs, reach }: { op: "labels" | "annotations"; pairs: JsonObject; reach: Reach },
): JsonObject {
  let result = object;
  const add = (path: string, create: boolean): void => {
    result = updated(result, path.split("."), create, (old) => (isObject(old) ? { ...old, ...pairs } : (old ?? pairs)));
  };
  add(`metadata.${op}`, true);
  if (reach === "metadata") return result;
  for (const template of TEMPLATES.get(kind) ?? []) add(`${template}.${op}`, true);
  if (reach === "templates") return result;
  const created = CREATED_SELECTORS.get(kind);
  if (created) add(created, true);
  for (const selector of EXTENDED_SELECTORS.get(kind) ?? []) add(selector, false);
  return result;
}

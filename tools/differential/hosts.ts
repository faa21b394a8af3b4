import { child, isObject, type Json, type JsonObject } from "../../src/base/json.ts";
import { splitApiVersion } from "../../src/model/object.ts";
import { bundledSchemas } from "../../src/schemas/bundled.ts";
import type { Seed } from "./seeds.ts";

export const HOSTS = ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"] as const;

/** A Pod seed as the template of some workload, where the server fills in fewer defaults and skips some checks. */
export function hosted(pod: Seed, minor: number, kind: string = HOSTS[0]): Seed[] {
  const apiVersion = kind.endsWith("Job") ? "batch/v1" : "apps/v1";
  const schema = bundledSchemas(minor).find({ ...splitApiVersion(apiVersion), kind });
  if (pod.kind.kind !== "Pod" || !schema) return [];
  const object = { apiVersion, kind, metadata: { name: "host" }, spec: specOf(kind, pod.object) };
  return [{ label: `${pod.label} in a ${kind}`, kind: schema, object }];
}

function specOf(kind: string, pod: JsonObject): JsonObject {
  const { labels, annotations = {} } = mapOf(child(pod, "metadata"));
  const { restartPolicy: _policy, activeDeadlineSeconds: _deadline, ...spec } = mapOf(child(pod, "spec"));
  const metadata = { labels: { ...mapOf(labels), host: "host" }, annotations };
  if (!kind.endsWith("Job")) return { selector: { matchLabels: { host: "host" } }, template: { metadata, spec } };
  const job = { template: { metadata, spec: { ...spec, restartPolicy: "OnFailure" } } };
  return kind === "Job" ? job : { schedule: "0 * * * *", jobTemplate: { spec: job } };
}

function mapOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

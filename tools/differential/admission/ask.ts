import { setTimeout as sleep } from "node:timers/promises";
import { isObject, type Json, type JsonObject, listAt, stringAt, valueAt } from "../../../src/base/json.ts";
import { headerOf } from "../../../src/model/object.ts";
import type { ApiServer } from "../../cluster.ts";

export interface Verdict {
  readonly is: "accepted" | "rejected" | "pods-refused";
  readonly message?: string;
}

const WAIT_LIMIT_MS = 90_000;

function collectionOf(object: JsonObject): string {
  const { apiVersion, kind, namespace } = headerOf(object);
  const plural = `${kind.toLowerCase().replace(/y$/, "ie")}s`;
  return `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}${namespace ? `/namespaces/${namespace}` : ""}/${plural}`;
}

/** The server's objection, if it has one. */
async function post(server: ApiServer, object: JsonObject, query = ""): Promise<string | undefined> {
  const { status, body } = await server.send("POST", collectionOf(object) + query, JSON.stringify(object));
  return status < 300 ? undefined : (stringAt(JSON.parse(body) as Json, "message") ?? body);
}

/** False when the server refuses one of them. A quota gets the status that its controller would write. */
export async function install(server: ApiServer, setup: readonly JsonObject[]): Promise<boolean> {
  for (const object of setup) {
    if (await post(server, object)) return false;
    const hard = valueAt(object, ["spec", "hard"]);
    if (!isObject(hard)) continue;
    const countOf = (name: string): number =>
      name === "count/configmaps" ? setup.filter(({ kind }) => kind === "ConfigMap").length : 0;
    const status = { hard, used: Object.fromEntries(Object.keys(hard).map((name) => [name, countOf(name)])) };
    const path = `${collectionOf(object)}/${headerOf(object).name}/status`;
    await server.send("PATCH", path, JSON.stringify({ status }), "application/merge-patch+json");
  }
  return true;
}

/** The server loads what it is given in order, so when one last policy, quota and range are in force, all are. */
export async function settle(server: ApiServer): Promise<void> {
  const metadata = { name: "last", namespace: "last" };
  const apiVersion = "admissionregistration.k8s.io/v1";
  const resourceRules = [
    { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["serviceaccounts"] },
  ];
  const paramKind = { apiVersion: "v1", kind: "ConfigMap" };
  const policy = {
    paramKind,
    matchConstraints: { resourceRules },
    validations: [{ expression: "false", message: "loaded" }],
  };
  const binding = {
    policyName: "last",
    validationActions: ["Deny"],
    paramRef: { ...metadata, parameterNotFoundAction: "Allow" },
  };
  await install(server, [
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "last" } },
    { ...paramKind, metadata },
    { apiVersion: "v1", kind: "ResourceQuota", metadata, spec: { hard: { secrets: 0 } } },
    { apiVersion, kind: "ValidatingAdmissionPolicy", metadata: { name: "last" }, spec: policy },
    { apiVersion, kind: "ValidatingAdmissionPolicyBinding", metadata: { name: "last" }, spec: binding },
  ]);
  const says = async (kind: string, words: string): Promise<boolean> =>
    (await post(server, { apiVersion: "v1", kind, metadata }, "?dryRun=All"))?.includes(words) ?? false;
  for (const end = Date.now() + WAIT_LIMIT_MS; Date.now() < end; await sleep(200)) {
    if ((await says("ServiceAccount", "loaded")) && (await says("Secret", "exceeded quota"))) return;
  }
  throw new Error("the server did not load its policies");
}

/** What a workload's controller creates for one replica. */
function madeBy(workload: JsonObject): JsonObject[] {
  const spec = valueAt(workload, ["spec", "jobTemplate", "spec"]) ?? workload.spec;
  const [template, metadata] = [valueAt(spec, ["template", "spec"]), valueAt(spec, ["template", "metadata"])];
  if (!isObject(template) || !isObject(metadata)) return [];
  const own = { name: "web-0", namespace: headerOf(workload).namespace ?? "" };
  const labels = valueAt(spec, ["selector", "matchLabels"]) ?? {};
  const claims = listAt(spec, "volumeClaimTemplates").map((claim) => ({
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { ...own, labels },
    spec: valueAt(claim, ["spec"]) ?? {},
  }));
  const volumes = [
    ...listAt(template, "volumes"),
    ...claims.map(() => ({ name: "store", persistentVolumeClaim: { claimName: own.name } })),
  ];
  return [
    ...claims,
    { apiVersion: "v1", kind: "Pod", metadata: { ...metadata, ...own }, spec: { ...template, volumes } },
  ];
}

export async function verdictOn(server: ApiServer, object: JsonObject, namespace?: string): Promise<Verdict> {
  const moved =
    namespace && isObject(object.metadata) ? { ...object, metadata: { ...object.metadata, namespace } } : object;
  for (const one of [moved, ...madeBy(moved)]) {
    const message = await post(server, one, "?dryRun=All");
    if (message) return { is: one === moved ? "rejected" : "pods-refused", message };
  }
  return { is: "accepted" };
}

import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { checkFiles } from "../../support/run.ts";

type Extra = Record<string, unknown>;
export type Files = Record<string, string | object | object[]>;

/** A list stands for several documents. */
export function textsOf(files: Files): Record<string, string> {
  const textOf = (content: Files[string]) =>
    typeof content === "string"
      ? content
      : [content]
          .flat()
          .map((value) => dump(JSON.parse(JSON.stringify(value))))
          .join("---\n");
  return Object.fromEntries(Object.entries(files).map(([file, content]) => [file, textOf(content)]));
}

/** Errors and warnings, as `file: severity rule`. */
async function alarmsOf(files: Files, args: string[] = []) {
  const { findings } = await checkFiles(textsOf(files), args);
  return findings.filter(({ severity }) => severity !== "info").map((f) => `${f.file}: ${f.severity} ${f.rule}`);
}

/** A small repository, all the alarms that it must give, and the arguments. */
export function scenario(name: string, files: Files, alarms: string[] = [], args = "") {
  test(name, async () => {
    const found = await alarmsOf(files, args.split(" ").filter(Boolean));
    expect(found, `found ${found.join(", ")}`).toEqual(alarms);
  });
}

export function object(apiVersion: string, kind: string, metadata: string | Extra, body: Extra = {}) {
  return { apiVersion, kind, metadata: typeof metadata === "string" ? { name: metadata } : metadata, ...body };
}

export function container(extra: Extra = {}) {
  return { name: "app", image: "example.com/app:1", ...extra };
}

/** A valid workload whose pods have the label `app: web`. */
export function workload(kind: string, pod: Extra = {}, metadata: string | Extra = "web") {
  const labels = { app: "web" };
  const spec = { containers: [container()], restartPolicy: kind.endsWith("Job") ? "Never" : undefined, ...pod };
  const template = { metadata: { labels }, spec };
  if (kind === "Pod") {
    return object("v1", kind, { ...(typeof metadata === "string" ? { name: metadata } : metadata), labels }, { spec });
  }
  if (kind === "ReplicationController") return object("v1", kind, metadata, { spec: { selector: labels, template } });
  if (kind === "Job") return object("batch/v1", kind, metadata, { spec: { template } });
  if (kind === "CronJob") {
    return object("batch/v1", kind, metadata, { spec: { schedule: "@daily", jobTemplate: { spec: { template } } } });
  }
  return object("apps/v1", kind, metadata, { spec: { selector: { matchLabels: labels }, template } });
}

export function deployment(app: Extra = {}, metadata: string | Extra = "web") {
  return workload("Deployment", { containers: [container(app)] }, metadata);
}

/** A patch for the container of `deployment`. */
export function containerPatch(app: Extra) {
  return object("apps/v1", "Deployment", "web", {
    spec: { template: { spec: { containers: [{ name: "app", ...app }] } } },
  });
}

export function service(spec: Extra = {}, metadata: string | Extra = "web") {
  return object("v1", "Service", metadata, { spec: { selector: { app: "web" }, ports: [{ port: 80 }], ...spec } });
}

export function configMap(metadata: string | Extra = "settings", data: Extra = {}) {
  return object("v1", "ConfigMap", metadata, { data });
}

export function namespace(metadata: string | Extra = "shop") {
  return object("v1", "Namespace", metadata);
}

export function binding(namespace?: string) {
  return object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "a", {
    roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "a" },
    subjects: [{ kind: "ServiceAccount", name: "a", namespace }],
  });
}

export function crd(annotations?: Extra) {
  const spec = { type: "object", properties: { size: { type: "integer" } } };
  const schema = { openAPIV3Schema: { type: "object", properties: { spec } } };
  const versions = [{ name: "v1", served: true, storage: true, schema }];
  const names = { kind: "Widget", plural: "widgets" };
  return object(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    { name: "widgets.example.com", annotations },
    { spec: { group: "example.com", scope: "Namespaced", names, versions } },
  );
}

export function widget(metadata: Extra = {}) {
  return object("example.com/v1", "Widget", { name: "main", namespace: "default", ...metadata }, { spec: { size: 1 } });
}

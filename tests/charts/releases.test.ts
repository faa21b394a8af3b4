import { describe, expect, test } from "vitest";
import { checkFiles } from "../support/run.ts";
import { type Files, metadata } from "./analysed.ts";

const chart = (name: string): Files => ({
  [`charts/${name}/Chart.yaml`]: metadata(name),
  [`charts/${name}/values.yaml`]: "replicaCount: 1\n",
  [`charts/${name}/values.schema.json`]: JSON.stringify({
    required: ["token"],
    properties: { replicaCount: { type: "integer" } },
  }),
  [`charts/${name}/templates/a.yaml`]: `{{ .Values.replicaCount }} {{ .Values.token }} {{ .Values.${name} }}`,
});

const helmRelease = (spec: string) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: shop}
spec:
  chart:
    spec: {chart: ./charts/web, sourceRef: {kind: GitRepository, name: flux-system}}
${spec}
`;

const application = (name: string, helm: string) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: ${name}, namespace: argocd}
spec:
  destination: {name: in-cluster, namespace: shop}
  source:
    repoURL: https://example.com/shop.git
    path: charts/${name}
    helm:
${helm}
`;

const configMap = (key: string, text: string) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: values, namespace: shop}\ndata:\n  ${key}: |-\n    ${text.replaceAll("\n", "\n    ")}\n`;

async function faults(files: Files, ...args: string[]) {
  const { findings } = await checkFiles({ ...chart("web"), ...files }, args);
  return findings
    .filter(({ severity }) => severity !== "info")
    .map(({ file, line, rule }) => `${file}:${line} ${rule}`);
}

describe("a HelmRelease", () => {
  const from = "  valuesFrom: [{kind: ConfigMap, name: values}]";

  test("is faulted in the ConfigMap that gives the value, also when only that file is checked", async () => {
    const files = {
      "apps/release.yaml": helmRelease(from),
      "apps/values.yaml": configMap("values.yaml", "token: a\nreplicas: 2"),
    };
    expect(await faults(files)).toEqual(["apps/values.yaml:7 chart-value-unread"]);
    expect(await faults(files, "apps/values.yaml")).toEqual(["apps/values.yaml:7 chart-value-unread"]);
  });

  test("is faulted in the file from which the ConfigMap is generated", async () => {
    const files = {
      "apps/kustomization.yaml":
        "resources: [release.yaml]\ngeneratorOptions: {disableNameSuffixHash: true}\nconfigMapGenerator: [{name: values, files: [values.yaml=web.yaml]}]\n",
      "apps/release.yaml": helmRelease(from),
      "apps/web.yaml": "# The shop\n---\ntoken: a\nreplicaCount: two\n",
    };
    expect(await faults(files, "apps/web.yaml")).toEqual(["apps/web.yaml:4 chart-schema"]);
  });

  test("has its inline values over valuesFrom, and a targetPath over both", async () => {
    const inline = "\n  values: {token: a, replicaCount: 2}";
    const values = { "apps/values.yaml": configMap("values.yaml", "replicaCount: two") };
    expect(await faults({ ...values, "apps/release.yaml": helmRelease(from + inline) })).toEqual([]);
    const targeted = from.replace("}", ", targetPath: replicaCount}");
    expect(await faults({ ...values, "apps/release.yaml": helmRelease(targeted + inline) })).toEqual([
      "apps/release.yaml:7 chart-schema",
    ]);
  });

  test("may get what is required from a Secret, whose values are never read", async () => {
    const secret =
      "apiVersion: v1\nkind: Secret\nmetadata: {name: values, namespace: shop}\nstringData: {values.yaml: 'hunter2: x'}\n";
    const release = helmRelease(`${from.replace("ConfigMap", "Secret")}\n  values: {replicaCount: two}`);
    expect(await faults({ "apps/release.yaml": release, "apps/secret.yaml": secret })).toEqual([
      "apps/release.yaml:8 chart-schema",
    ]);
    expect(await faults({ "apps/release.yaml": helmRelease("") })).toEqual(["apps/release.yaml:6 chart-schema"]);
  });

  test("may be made by a ResourceSet, whose inputs are not known", async () => {
    const release = helmRelease("  values:\n    token: a\n    replicaCount: << inputs.count >>\n    replicas: 2");
    const header =
      "apiVersion: fluxcd.controlplane.io/v1\nkind: ResourceSet\nmetadata: {name: web}\nspec:\n  resources:\n  - ";
    expect(await faults({ "apps/set.yaml": header + release.replaceAll("\n", "\n    ") })).toEqual([
      "apps/set.yaml:15 chart-value-unread",
    ]);
  });

  test("can turn the schema off", async () => {
    expect(await faults({ "apps/release.yaml": helmRelease("  install: {disableSchemaValidation: true}") })).toEqual(
      [],
    );
  });

  test("may have a key that only holds an anchor", async () => {
    const values = (anchor: string) => ({
      "apps/release.yaml": helmRelease(`  values:\n    shared:\n      name: ${anchor}a\n    token: a`),
    });
    expect(await faults(values("&name "))).toEqual([]);
    expect(await faults(values(""))).toEqual(["apps/release.yaml:8 chart-value-unread"]);
  });
});

describe("an Application", () => {
  test("has its parameters over its values, and those over its files", async () => {
    const helm = "      valueFiles: [/envs/prod.yaml]\n      values: |\n        token: a\n        replicaCount: two";
    const files = { "envs/prod.yaml": "replicaCount: three\n", "argocd/web.yaml": application("web", helm) };
    expect(await faults(files)).toEqual(["argocd/web.yaml:13 chart-schema"]);
    const parameters = '\n      parameters: [{name: replicaCount, value: "2"}]';
    expect(await faults({ ...files, "argocd/web.yaml": application("web", helm + parameters) })).toEqual([]);
  });

  test("of a chart in another repository has what is plain checked", async () => {
    const helm = "      values: |\n        securityContext:\n          runAsNonRoot: true\n          runAsUser: 0";
    expect(await faults({ "argocd/api.yaml": application("api", helm) })).toEqual([
      "argocd/api.yaml:13 non-root-as-root",
    ]);
  });

  test("that a set makes is faulted in its values file, when only that is checked", async () => {
    const sources = [
      { repoURL: "https://charts.example.com", chart: "web", helm: { valueFiles: ["$values/envs/{{env}}.yaml"] } },
      { repoURL: "https://example.com/shop.git", ref: "values" },
    ];
    const spec = {
      generators: [{ list: { elements: [{ env: "prod" }] } }],
      template: { metadata: { name: "web" }, spec: { sources } },
    };
    const set = JSON.stringify({
      apiVersion: "argoproj.io/v1alpha1",
      kind: "ApplicationSet",
      metadata: { name: "web" },
      spec,
    });
    const files = { "argocd/set.yaml": set, "envs/prod.yaml": "resources:\r\n  limits: {memory: 512MB}\r\n" };
    expect(await faults(files, "envs/prod.yaml")).toEqual(["envs/prod.yaml:2 invalid-value"]);
  });

  test("may share a file with a release of another chart, though a slip there is still one", async () => {
    const helm = "      valueFiles: [/envs/prod.yaml]";
    const files = { "argocd/all.yaml": `${application("web", helm)}---\n${application("api", helm)}`, ...chart("api") };
    expect(await faults({ ...files, "envs/prod.yaml": "token: a\nweb: 1\napi: 1\n" })).toEqual([]);
    expect(new Set(await faults({ ...files, "envs/prod.yaml": "token: a\nreplicaCuont: 1\n" }))).toEqual(
      new Set(["envs/prod.yaml:2 chart-value-unread"]),
    );
  });
});

describe("a chart by itself", () => {
  test("may have defaults that nothing reads, and leave what is required open", async () => {
    expect(await faults({ "charts/web/values.yaml": "replicaCount: 1\nspare: 1\n" })).toEqual([]);
    expect(await faults({ "charts/web/values.yaml": "replicaCuont: 1\n" })).toEqual([
      "charts/web/values.yaml:1 chart-value-unread",
    ]);
  });

  test("has its other values files checked", async () => {
    expect(await faults({ "charts/web/values-prod.yaml": "replicas: 3\n" })).toEqual([
      "charts/web/values-prod.yaml:1 chart-value-unread",
    ]);
  });

  test("is faulted for what it gives to a subchart", async () => {
    const wrapper = {
      "charts/shop/Chart.yaml": metadata("shop", { dependencies: [{ name: "web", repository: "file://../web" }] }),
      "charts/shop/values.yaml": "web:\n  replicas: 3\n",
    };
    expect(await faults(wrapper)).toEqual(["charts/shop/values.yaml:2 chart-value-unread"]);
  });
});

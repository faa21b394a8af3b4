import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Report } from "../../src/model/report.ts";
import { configMap, crd, namespace, resource, yamlOf } from "../support/bundles.ts";
import { chart } from "../support/charts.ts";
import { checkFiles, checkFolder, makeFolder, makeRepository, runCli } from "../support/run.ts";

type Files = Record<string, string>;

const render = (files: Files, ...args: string[]) => checkFiles(files, ["--render", ...args]);
const faultsIn = ({ findings }: Report) =>
  findings.filter(({ severity }) => severity !== "info").map(({ file, line, rule }) => `${file}:${line} ${rule}`);
const faults = async (files: Files, ...args: string[]) => faultsIn(await render(files, ...args));

const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: web
          image: registry.example/web:1
          imagePullPolicy: Always
`;
const BASE = { "base/kustomization.yaml": "resources: [web.yaml]\n", "base/web.yaml": DEPLOYMENT };
const overlay = (settings: string, name = "prod") => ({
  [`${name}/kustomization.yaml`]: `resources: [../base]\n${settings}`,
});

describe("kustomize", () => {
  const replaced = (value: string) => ({
    ...BASE,
    ...overlay(`configMapGenerator: [{ name: settings, literals: [policy=${value}] }]
replacements:
  - source: { kind: ConfigMap, name: settings, fieldPath: data.policy }
    targets: [{ select: { kind: Deployment }, fieldPaths: [spec.template.spec.containers.0.imagePullPolicy] }]
`),
  });

  test("a finding of the output is traced to who wrote the field", async () => {
    expect(await faults(replaced("Sometimes"))).toEqual(["prod/kustomization.yaml:5 invalid-pod"]);
  });

  test("--fix mends a field that stands in a source", () => {
    const cwd = makeRepository({
      ...BASE,
      ...overlay("namePrefix: a-\n"),
      "base/web.yaml": DEPLOYMENT.replace("replicas", "replicsa"),
    });
    expect(runCli(["--render", "--fix"], { cwd }).status).toBe(0);
    expect(readFileSync(join(cwd, "base/web.yaml"), "utf8")).toBe(DEPLOYMENT);
  });

  test("Flux's own kustomization is built, and is not written into the repository", async () => {
    const flux = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: app, namespace: flux-system }
spec:
  interval: 1m
  prune: true
  path: ./app
  targetNamespace: default
  sourceRef: { kind: GitRepository, name: flux-system }
  patches: [{ target: { kind: Deployment }, patch: "- { op: replace, path: /spec/replicas, value: -1 }" }]
`;
    const cwd = makeRepository({ "flux.yaml": flux, "app/web.yaml": DEPLOYMENT });
    const report = await checkFolder(cwd, ["--render"]);
    expect(faultsIn(report)).toEqual(["flux.yaml:10 invalid-workload"]);
    expect(report.notes).toEqual(["rendered 1 kustomization"]);
    expect(readdirSync(join(cwd, "app"))).toEqual(["web.yaml"]);
  });

  test("the program follows links, and gets the text on standard input", () => {
    const cwd = makeRepository({ ...BASE, "prod/kustomization.yaml": "resources: [linked]\n" });
    symlinkSync("../base", join(cwd, "prod/linked"));
    const input = DEPLOYMENT.replace("replicas: 1", "replicas: -1");
    const { stdout } = runCli(["--render", "--stdin-filename", "base/web.yaml", "-"], { cwd, input });
    expect(stdout).toContain("invalid-workload");
    expect(stdout).not.toMatch(/not rendered|render-failed/);
  });

  test("a sound overlay is checked in full, and the repository is left as it was", async () => {
    const cwd = makeRepository(replaced("Never"));
    const before = readdirSync(cwd, { recursive: true });
    const { findings, summary, notes } = await checkFolder(cwd, ["--render"]);
    expect(findings).toEqual([]);
    expect(summary).toMatchObject({ partlyChecked: 0, unchecked: 0 });
    expect(notes).toEqual(["rendered 1 kustomization"]);
    expect(readdirSync(cwd, { recursive: true })).toEqual(before);
  });

  test("a fault of the base is reported once, however many overlays take it in", async () => {
    const base = { ...BASE, "base/web.yaml": DEPLOYMENT.replace("replicas", "replica") };
    expect(await faults({ ...base, ...overlay("namePrefix: a-\n"), ...overlay("nameSuffix: -b\n", "test") })).toEqual([
      "base/web.yaml:6 unknown-field",
    ]);
  });

  test("a fault that a patch brings is reported once, in the patch", async () => {
    const patch = "apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\nspec:\n  replica: 2\n";
    const files = { ...BASE, ...overlay("patches: [{ path: patch.yaml }]\n"), "prod/patch.yaml": patch };
    expect(await faults(files)).toEqual(["prod/patch.yaml:5 unknown-field"]);
  });

  test("a wrong value that a patch brings is reported once", async () => {
    const patch = "apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\nspec:\n  replicas: -2\n";
    const files = { ...BASE, ...overlay("patches: [{ path: patch.yaml }]\n"), "prod/patch.yaml": patch };
    expect(await faults(files)).toEqual(["prod/patch.yaml:5 invalid-workload"]);
  });

  test("a generator's bad name is reported once", async () => {
    const files = { "kustomization.yaml": "configMapGenerator:\n  - name: fine\n  - name: Not_Fine\n" };
    expect(await faults(files)).toEqual(["kustomization.yaml:3 invalid-name"]);
  });

  test("a generated object is reported at its generator", async () => {
    const generators =
      "secretGenerator:\n  - name: fine\n  - { name: tls, type: kubernetes.io/tls, literals: [tls.crt=a] }\n";
    expect(await faults({ "kustomization.yaml": generators })).toEqual(["kustomization.yaml:3 invalid-secret"]);
  });

  test("a replacement character that a generator's input really holds is no loss", async () => {
    const files = {
      "kustomization.yaml": "configMapGenerator: [{ name: a, files: [a.txt] }]\n",
      "a.txt": "\uFFFD\nb\n",
    };
    expect(await faults(files)).toEqual([]);
  });

  test("one file brings the overlays above it, and no others", async () => {
    const other = { "other/kustomization.yaml": "configMapGenerator: [{ name: Not_Fine }]\n" };
    expect(await faults({ ...replaced("Sometimes"), ...other }, "base/web.yaml")).toEqual([
      "prod/kustomization.yaml:5 invalid-pod",
    ]);
  });

  test("a failed build is one error, on the line to edit, with kustomize's reason", async () => {
    const patch = "patches:\n  - patch: '{ apiVersion: apps/v1, kind: Deployment, metadata: { name: gone } }'\n";
    const report = await render({ ...BASE, ...overlay(patch) });
    expect(faultsIn(report)).toEqual(["prod/kustomization.yaml:3 invalid-kustomization"]);
    expect(report.findings.find(({ rule }) => rule === "not-rendered")?.message).toMatch(
      /kustomize cannot build .*gone/,
    );
  });

  test("a failed build does not print a Secret's value", async () => {
    const report = await render({
      "kustomization.yaml": "secretGenerator: [{ name: a, literals: [hunter2-no-key] }]\n",
    });
    expect(faultsIn(report)).toEqual(["kustomization.yaml:1 invalid-kustomization"]);
    expect(JSON.stringify(report)).not.toContain("hunter2");
  });

  test("a patch that kustomize cannot read gives the reason, and none of the patch", async () => {
    const patch = 'patches: [{ target: { kind: Secret }, patch: "[{ op: add, path: /data/a, value: hunter2 }]" }]\n';
    const { findings } = await render({ ...BASE, ...overlay(patch) });
    expect(findings.find(({ rule }) => rule === "not-rendered")?.message).toMatch(
      /PatchTransformer: unable to parse SM or JSON patch$/,
    );
  });

  test.each([
    ["resources: [https://git.example/base.yaml]\n", "it needs the remote"],
    ["helmCharts: [{ name: web, repo: https://charts.example }]\n", "has `helmCharts`"],
    ["generators: [plugin.yaml]\n", "it needs a kustomize plugin"],
  ])("%j is left out, and says why", async (settings, reason) => {
    const plugin = "apiVersion: tools.example/v1\nkind: Maker\nmetadata: { name: a }\n";
    const report = await render({ "kustomization.yaml": settings, "plugin.yaml": plugin });
    expect(faultsIn(report)).toEqual([]);
    expect(report.findings.find(({ rule }) => rule === "not-rendered")?.message).toContain(reason);
  });

  test("a file outside the kustomization's folder is for Flux alone", async () => {
    const files = { "app/kustomization.yaml": "resources: [../map.yaml]\n", "map.yaml": configMap("a", "default") };
    expect(await faults(files, "--applier", "kubectl-apply")).toEqual([
      "app/kustomization.yaml:1 invalid-kustomization",
    ]);
    expect(await faults(files, "--applier", "flux")).toEqual([]);
  });

  test("the output's order counts, and its CRDs give the schemas", async () => {
    const files = {
      "kustomization.yaml": "resources: [all.yaml]\n",
      "all.yaml": yamlOf(resource("a.example", "Widget", "shop"), crd("a.example"), namespace("shop")),
    };
    const report = await render(files, "--applier", "kubectl-apply");
    expect(faultsIn(report)).toEqual(["all.yaml:2 crd-not-ready"]);
    expect(report.summary.unchecked).toBe(0);
  });

  test("kubectl stands in for a kustomize that is not installed", () => {
    const PATH = makeFolder();
    const folders = process.env.PATH?.split(delimiter) ?? [];
    symlinkSync(
      folders.map((folder) => join(folder, "kubectl")).find((path) => existsSync(path))!,
      join(PATH, "kubectl"),
    );
    const cwd = makeRepository(replaced("Sometimes"));
    const { stdout } = runCli(["--render", "--format", "line"], { cwd, env: { PATH } });
    expect(stdout).toMatch(/^prod\/kustomization.yaml:5:\d+: error: .*\[invalid-pod\]/);
  });
});

describe("Helm", () => {
  const TEMPLATE = DEPLOYMENT.replace("name: web", 'name: "{{ .Release.Name }}-web"').replace(
    "Always",
    "{{ .Values.pullPolicy }}",
  );
  const web = (template = TEMPLATE, others: Files = {}) =>
    chart("web", { "values.yaml": "pullPolicy: Always\n", "templates/web.yaml": template, ...others });
  const WRONG = { "wrong.yaml": "# Production\npullPolicy: Sometimes\n" };

  test("a sound chart is checked in full", async () => {
    const { findings, summary, notes } = await render(web());
    expect(findings).toEqual([]);
    expect(summary).toMatchObject({ objects: 1, checked: 1 });
    expect(notes).toEqual(["rendered 1 Helm release"]);
  });

  test("a typo is reported at its line in the template", async () => {
    const template = `{{- /* Two lines\n that leave nothing */ -}}\n${TEMPLATE.replace("replicas", "replica")}`;
    expect(await faults(web(template))).toEqual(["web/templates/web.yaml:8 unknown-field"]);
  });

  test("--values counts, and a finding shows where its value is set", async () => {
    const report = await render({ ...web(), ...WRONG }, "web", "--values", "wrong.yaml");
    expect(faultsIn(report)).toEqual(["web/templates/web.yaml:16 invalid-pod"]);
    expect(report.findings[0]?.related).toMatchObject([{ file: "wrong.yaml", line: 2 }]);
  });

  test("a values file of the config brings its release", async () => {
    const config = "charts: [{ path: web }, { path: web, values: [wrong.yaml] }]\n";
    expect(await faults({ ...web(), ...WRONG, ".kubevet.yaml": config }, "wrong.yaml")).toEqual([
      "web/templates/web.yaml:16 invalid-pod",
    ]);
  });

  test("an Application's and a kustomization's own kubeVersion count, and so does skipTests", async () => {
    const hook = "{ name: a, annotations: { helm.sh/hook: test } }";
    const files = (folder: string) =>
      chart(folder, {
        "templates/version.yaml": configMap("v{{ .Capabilities.KubeVersion.Minor }}-"),
        "templates/test.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata: ${hook}\n{{ "daat" }}: {}\n`,
      });
    const names = async (all: Files) => (await render(all)).findings.flatMap(({ resource }) => resource?.name ?? []);
    const source = {
      repoURL: "https://git.example/shop",
      path: "web",
      helm: { kubeVersion: "1.21.0", skipTests: true },
    };
    const application = {
      apiVersion: "argoproj.io/v1alpha1",
      kind: "Application",
      metadata: { name: "shop", namespace: "argocd" },
      spec: { project: "default", source, destination: { name: "in-cluster", namespace: "shop" } },
    };
    expect(await names({ ...files("web"), "app.yaml": JSON.stringify(application) })).toEqual(["shop", "v21-"]);
    const kustomization = "helmCharts: [{ name: web, kubeVersion: 1.22.0, skipTests: true }]\n";
    expect(await names({ ...files("charts/web"), "kustomization.yaml": kustomization })).toEqual(["v22-"]);
  });

  test("the config names the release", async () => {
    const config = "render: true\ncharts: [{ path: web, release: shop }]\n";
    const { findings } = await checkFiles({ ...web(TEMPLATE.replace("replicas", "replica")), ".kubevet.yaml": config });
    expect(findings.map(({ resource }) => resource?.name)).toEqual(["shop-web"]);
  });

  test.each([
    ["{ valuesObject: { pullPolicy: Sometimes } }"],
    ["{ parameters: [{ name: pullPolicy, value: Sometimes }] }"],
    ["{ valueFiles: [../wrong.yaml] }"],
  ])("an Argo CD Application's %s counts", async (helm) => {
    const application = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: shop, namespace: argocd }
spec:
  project: default
  destination: { name: in-cluster, namespace: shop }
  source: { repoURL: "https://git.example/shop.git", path: web, helm: ${helm} }
`;
    expect(await faults({ ...web(), ...WRONG, "app.yaml": application })).toEqual([
      "web/templates/web.yaml:16 invalid-pod",
    ]);
  });

  describe("for a Flux HelmRelease", () => {
    const helmRelease = (rest: string, source = "GitRepository") => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: shop, namespace: shop }
spec:
  interval: 1h
  chart: { spec: { chart: ./web, sourceRef: { kind: ${source}, name: flux-system } } }
  ${rest}
`;
    const needy = web(TEMPLATE.replace("replicas: 1", 'replicas: {{ required "how many?" .Values.count | add 0 }}'), {
      "values.schema.json": '{"properties": {"count": {"type": "integer"}}}',
    });

    test("a chart that needs values gets them", async () => {
      const report = await render({ ...needy, "app.yaml": helmRelease("values: { count: 2 }") });
      expect(faultsIn(report)).toEqual([]);
      expect(report.notes).toEqual(["rendered 1 Helm release"]);
      expect(await faults({ ...needy, "app.yaml": helmRelease("values: { count: 2 }", "HelmRepository") })).toEqual([
        "web/templates/web.yaml:6 render-failed",
      ]);
    });

    test("an overlay's values count, and so does the HelmRelease alone", async () => {
      const patch = "- { op: add, path: /spec/values/pullPolicy, value: Sometimes }";
      const files = {
        ...needy,
        "base/app.yaml": helmRelease("values: { count: 2 }"),
        "base/kustomization.yaml": "resources: [app.yaml]\n",
        ...overlay(`patches: [{ target: { kind: HelmRelease }, patch: "${patch}" }]\n`),
      };
      const { findings } = await render(files, "base/app.yaml");
      expect(findings.filter(({ severity }) => severity === "error")).toMatchObject([
        { file: "web/templates/web.yaml", line: 16, resource: { name: "shop-web" } },
      ]);
    });

    test.each([
      ["valuesFrom: [{ kind: Secret, name: values }]", "takes values from the Secret"],
      [`values: { count: "\${COUNT}" }`, "has variables that Helm cannot take"],
    ])("with %s, it is left out and says why", async (rest, reason) => {
      const report = await render({ ...needy, "app.yaml": helmRelease(rest) });
      expect(faultsIn(report)).toEqual([]);
      expect(report.findings.find(({ rule }) => rule === "not-rendered")?.message).toContain(reason);
    });
  });

  test("kustomize's `helmCharts` are rendered with their values, and then transformed", async () => {
    const inner = chart("app/charts/web", { "values.yaml": "pullPolicy: Always\n", "templates/web.yaml": TEMPLATE });
    const settings = "namePrefix: a-\nhelmCharts:\n  - name: web\n    valuesInline:\n      pullPolicy: Sometimes\n";
    const { findings } = await render({ ...inner, "app/kustomization.yaml": settings }, "app/kustomization.yaml");
    expect(findings).toMatchObject([{ file: "app/charts/web/templates/web.yaml", line: 16, related: [{ line: 5 }] }]);
  });

  test("a chart of `helmCharts` is rendered only with that entry's values, also when one template is given", async () => {
    const template = TEMPLATE.replace(".Values.pullPolicy", 'required "give one" .Values.pullPolicy');
    const files = (policy: string) => ({
      ...chart("app/charts/web", { "templates/web.yaml": template }),
      "app/kustomization.yaml": `helmCharts: [{ name: web, valuesInline: { pullPolicy: ${policy} } }]\n`,
    });
    expect(await faults(files("Always"))).toEqual([]);
    const path = "app/charts/web/templates/web.yaml";
    expect(await faults(files("Sometimes"), path)).toEqual([`${path}:16 invalid-pod`]);
  });

  test("an API that the chart first asks for is no fault", async () => {
    const budget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: { name: a }\n";
    const under = (condition: string) => web(`{{- if ${condition} }}\n${budget}{{- end }}\n`);
    expect(await faults(under('.Capabilities.APIVersions.Has "policy/v1beta1"'))).toEqual([]);
    expect(await faults(under("true"))).toEqual(["web/templates/web.yaml:2 removed-api"]);
  });

  test("a template that one release leaves empty and another fills is checked", async () => {
    const config = "charts: [{ path: web }, { path: web, values: [on.yaml] }]\n";
    const files = { ...web(`{{- if .Values.wanted }}\n${DEPLOYMENT}{{- end }}\n`), "on.yaml": "wanted: true\n" };
    expect((await render({ ...files, ".kubevet.yaml": config })).findings).toEqual([]);
  });

  test("a hook may have the name of another object", async () => {
    const hook = (event: string) => configMap("{{ .Release.Name }}", undefined, { "helm.sh/hook": event });
    const twice = (second: string) => chart("web", { "templates/a.yaml": yamlOf(hook("pre-install"), second) });
    expect(await faults(twice(hook("pre-delete")))).toEqual([]);
  });

  test("a chart is told the Kubernetes version, and the kinds that are served", async () => {
    const template = `{{- if and (.Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget") (eq .Capabilities.KubeVersion.Minor "31") }}
${configMap("Seen")}{{- end }}\n`;
    expect(await faults(web(template), "--kubernetes-version", "1.31")).toEqual([
      "web/templates/web.yaml:4 invalid-name",
    ]);
    expect(await faults(web(template), "--kubernetes-version", "1.32")).toEqual([]);
  });

  test("a template that the values leave empty is said to be unchecked", async () => {
    const { findings } = await render(web(`{{- if .Values.off }}\n${DEPLOYMENT}{{- end }}\n`));
    expect(findings).toMatchObject([{ rule: "skipped", message: expect.stringContaining("values leave empty") }]);
  });

  test("a comment in the template suppresses a finding of the output", async () => {
    const template = TEMPLATE.replace("replicas: 1", "replica: 1 # kubevet-disable-line unknown-field");
    expect(await faults(web(template))).toEqual([]);
  });

  test("a subchart's finding is in its template or, in an archive, at the dependency", async () => {
    const parent = chart("shop", {}, "dependencies:\n  - { name: web, version: 1.0.0, alias: front }\n");
    const inner = chart("shop/charts/web", { "templates/map.yaml": `${configMap("{{ .Chart.Name }}")}daat: {}\n` });
    const cwd = makeRepository({ ...parent, ...inner });
    expect(faultsIn(await checkFolder(cwd, ["--render"]))).toEqual([
      "shop/charts/web/templates/map.yaml:4 unknown-field",
    ]);
    execFileSync("helm", ["package", "web"], { cwd: join(cwd, "shop/charts") });
    rmSync(join(cwd, "shop/charts/web"), { recursive: true });
    const report = await checkFolder(cwd, ["--render"]);
    expect(faultsIn(report)).toEqual(["shop/Chart.yaml:5 unknown-field"]);
    expect(report.findings[0]?.message).toContain("from shop/charts/front/templates/map.yaml");
  });

  test("a CRD among the templates gives the schema, and comes too late", async () => {
    const templates = {
      "templates/a.yaml": `{{- if true }}\n${yamlOf(crd("a.example"), resource("a.example"))}{{- end }}`,
    };
    const report = await render(chart("web", templates));
    expect(faultsIn(report)).toEqual(["web/templates/a.yaml:17 crd-not-ready"]);
    expect(report.summary.unchecked).toBe(0);
  });

  test.each([
    ['a: 1\nb: {{ required "give a host" .Values.host }}\n', "web/templates/web.yaml:2", "give a host"],
    ["a: 1\n\nb: {{ nothing }}\n", "web/templates/web.yaml:3", 'function "nothing" not defined'],
    ["a: {{ .Values.no.such }}\n", "web/templates/web.yaml:1", "nil pointer"],
    ["a: {{ 1 }}\n  b: 2\n", "web/templates/web.yaml:1", "YAML parse error"],
  ])("the template %j fails at its line, with Helm's reason", async (template, place, reason) => {
    const report = await render(web(template));
    expect(faultsIn(report)).toEqual([`${place} render-failed`]);
    expect(report.findings.find(({ rule }) => rule === "render-failed")?.message).toContain(reason);
  });

  const needing = (repository: string) =>
    chart("shop", {}, `dependencies: [{ name: web, version: 1.0.0, repository: "${repository}" }]\n`);

  test("a dependency that has to be downloaded is no fault, and the advice says what to run", async () => {
    expect((await render(needing("https://charts.example"))).findings).toMatchObject([
      {
        file: "shop/Chart.yaml",
        line: 4,
        rule: "not-rendered",
        help: expect.stringContaining("helm dependency build"),
      },
    ]);
  });

  test("a dependency that is nowhere is an error, and other charts are still checked", async () => {
    expect(await faults({ ...needing("file://../gone"), ...web(TEMPLATE.replace("replicas", "replica")) })).toEqual([
      "shop/Chart.yaml:4 render-failed",
      "web/templates/web.yaml:6 unknown-field",
    ]);
  });

  test("a dependency in the repository is rendered with its own, and nothing is written there", async () => {
    const library = chart(
      "common",
      { "templates/_a.tpl": '{{ define "policy" }}{{ .Values.pullPolicy }}{{ end }}' },
      "type: library\n",
    );
    const template = TEMPLATE.replace(".Values.pullPolicy", 'include "policy" .');
    const inner = chart(
      "web",
      { "templates/web.yaml": template },
      'dependencies: [{ name: common, version: 1.0.0, repository: "file://../common" }]\n',
    );
    const values = { "shop/values.yaml": "web: { pullPolicy: Sometimes }\n" };
    const cwd = makeRepository({ ...needing("file://../web"), ...inner, ...library, ...values });
    expect(faultsIn(await checkFolder(cwd, ["--render", "shop"]))).toEqual(["web/templates/web.yaml:16 invalid-pod"]);
    expect(readdirSync(join(cwd, "shop"))).toEqual(["Chart.yaml", "values.yaml"]);
  });

  test("a library chart is left out", async () => {
    const { findings } = await render(chart("common", { "templates/_a.tpl": "" }, "type: library\n"));
    expect(findings).toMatchObject([{ rule: "not-rendered", severity: "info" }]);
  });

  test("a Secret's value is not shown, in the values file either", () => {
    const secret = "apiVersion: v1\nkind: Secret\nmetadata: { name: a }\ndata:\n  phrase: {{ .Values.phrase }}\n";
    const cwd = makeRepository(web(secret, { "values.yaml": "phrase: hunter2!\n" }));
    const { stdout, status } = runCli(["--render"], { cwd });
    expect(status).toBe(1);
    expect(stdout).toContain("web/values.yaml:1");
    expect(stdout).not.toContain("hunter2");
  });
});

test.each([
  ["keda-olm-operator", ["web/templates/controller.yaml:3 keda/controller-namespace"]],
  ["another-operator", []],
])("a pack looks the rendered Deployment %s up by its name", async (name, expected) => {
  const files = {
    "web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
    "web/templates/operator.yaml": DEPLOYMENT.replace("name: web", `name: {{ "${name}" }}\n  namespace: keda`),
    "web/templates/controller.yaml":
      'apiVersion: keda.sh/v1alpha1\nkind: KedaController\nmetadata: { name: keda, namespace: {{ "shop" }} }\n',
  };
  expect(await faults(files)).toEqual(expected);
});

import { expect, test } from "vitest";
import { startEditor } from "../support/lsp.ts";
import { makeRepository } from "../support/run.ts";
import { SHOP, shopFile } from "../support/shop.ts";

const deployment = (old: string, text: string) => shopFile("base/deployment.yaml", old, text);
const shop = (more = {}) => startEditor(makeRepository({ ...SHOP, ...more }));
const RELEASE = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: cache, namespace: flux-system }
spec:
  interval: 1h
  chart:
    spec:
      chart: ./chart
      sourceRef: { kind: GitRepository, name: flux-system }
  values:
`;

test("keys: the required first, none that is there, and what follows the colon", async () => {
  const editor = await shop();
  const port = await editor.at(
    ...deployment("- name: http\n              containerPort: 8080", "- pro‸\n              name: http"),
  );
  expect(await port.labels()).toEqual(["containerPort", "hostIP", "hostPort", "protocol"]);
  const container = await editor.at(...deployment("image: web:1\n", "image: web:1\n          ‸\n"));
  expect(await container.labels()).not.toContain("env");
  expect(await container.accept("resources")).toContain("          resources:\n  $0\n");
  expect(await container.accept("args")).toContain("          args:\n  - $0\n");
  expect(await container.accept("tty")).toContain("          tty: \n");
  expect(await (await editor.at(...deployment("replicas: 1", "repl‸: 1"))).accept("replicas")).toBe(
    SHOP["base/deployment.yaml"],
  );
  const item = await editor.at(...deployment("          env:", "            ‸\n          env:"));
  expect(await item.accept("- containerPort")).toContain("8080\n            - containerPort: \n");
  expect(await item.accept("protocol")).toContain("8080\n              protocol: \n");
  expect(await item.labels()).not.toContain("containerPort");
  expect(
    await (await editor.at(...deployment("{ app: web }", "{ app: web }\n    matchExpressions: [{ key: a, ‸"))).labels(),
  ).toEqual(["operator", "values"]);
  expect(await (await editor.at(...deployment("replicas: 1", "replicas: 1 # ‸"))).labels()).toEqual([]);
  expect(await (await editor.at("compose.yaml", "services: {}\n‸")).labels()).toEqual([]);
});

test("values: enums, booleans, kinds and apiVersions", async () => {
  const editor = await shop();
  expect(await (await editor.at(...deployment("image: web:1", "imagePullPolicy: ‸"))).labels()).toEqual([
    "Always",
    "IfNotPresent",
    "Never",
  ]);
  expect(await (await editor.at(...deployment("replicas: 1", "paused: t‸"))).labels()).toEqual(["true", "false"]);
  expect(await (await editor.at("new.yaml", "‸")).labels()).toEqual(["apiVersion", "kind", "metadata"]);
  expect(await (await editor.at("new.yaml", "kind: Cron‸\n")).accept("CronJob")).toBe(
    "apiVersion: batch/v1\nkind: CronJob\n",
  );
  expect(await (await editor.at("new.yaml", "apiVersion: batch/v1\nkind: ‸")).labels()).toEqual(["CronJob", "Job"]);
  const versions = await editor.at("new.yaml", "apiVersion: ‸\nkind: HorizontalPodAutoscaler\n");
  expect(await versions.labels()).toEqual(["autoscaling/v2", "autoscaling/v1"]);
  expect(await (await editor.at("new.yaml", "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: ‸")).labels()).toEqual([
    "Kustomization",
  ]);
});

test("kustomizations, and patches in files and in line", async () => {
  const editor = await shop();
  const overlay = (text: string) =>
    editor.at(...shopFile("prod/kustomization.yaml", "  - path: more.yaml\n", `  - path: more.yaml\n${text}`));
  expect(await (await overlay("images:\n  - ‸")).labels()).toEqual([
    "name",
    "newName",
    "newTag",
    "tagSuffix",
    "digest",
  ]);
  const json = "  - target: { kind: Service }\n    patch: |\n      - op: add\n";
  expect(await (await overlay(`${json}        ‸\n`)).labels()).toEqual(["path", "from", "value"]);
  expect(await (await overlay(`${json}        path: /spec/ports/0/‸\n`)).labels()).toContain("nodePort");
  expect(await (await overlay(`${json}        path: /spec/type\n        value: ‸\n`)).labels()).toContain("NodePort");
  const merge = "  - target: { kind: Service }\n    patch: |\n      spec:\n        ‸\n";
  expect(await (await overlay(merge)).labels()).toContain("externalName");
  expect(await (await editor.at(...shopFile("prod/more.yaml", "5\n", "5\n  stra‸\n"))).labels()).toContain("strategy");
});

test("the config, also while it is faulty", async () => {
  const editor = await shop({ ".kubevet.yaml": "rulse: {}\n" });
  expect(await (await editor.at(".kubevet.yaml", "rul‸\n")).labels()).toContain("rules");
  expect(await (await editor.at(".kubevet.yaml", "applier: ‸\n")).labels()).toContain("flux");
  expect(await (await editor.at(".kubevet.yaml", "rules:\n  ‸\n")).labels()).toContain("unknown-field");
  expect(await (await editor.at(".kubevet.yaml", "rules:\n  unknown-field: ‸\n")).labels()).toContain("off");
  expect(await (await editor.at(".kubevet.yaml", "customRules:\n  - ‸\n")).labels()).toContain("assert");
  expect(await (await editor.at(...deployment("replicas: 1", "‸"))).labels()).toEqual([]);
});

test("a chart's values: its defaults, what its templates read, and the fields that they land in", async () => {
  const editor = await shop({ "cluster/cache.yaml": `${RELEASE}    replicas: 2\n` });
  const top = await editor.at("cluster/cache.yaml", `${RELEASE}    replicas: 2\n    na‸\n`);
  expect(await top.labels()).toEqual(["password", "resources", "nameOverride"]);
  expect(await (await editor.at("cluster/cache.yaml", `${RELEASE}    ‸\n`)).labels()).toContain("replicas");
  expect(await (await editor.at("cluster/cache.yaml", `${RELEASE}    resources:\n      ‸\n`)).labels()).toContain(
    "limits",
  );
  expect(await (await editor.at("chart/values-prod.yaml", "repl‸\n")).labels()).toContain("replicas");
  expect(await (await editor.at("chart/values-prod.yaml", "repl‸icas: 2\n")).hover()).toContain(
    "How many pods to run.",
  );
});

test("a chart's values in a generator's file, and in an Application", async () => {
  const application = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: cache, namespace: argocd }
spec:
  destination: { server: "https://kubernetes.default.svc", namespace: cache }
  source:
    repoURL: https://git.example/shop.git
    path: chart
    helm:
      values: |
        replicas: 2
`;
  const editor = await shop({
    "argo/cache.yaml": application,
    "prod/kustomization.yaml":
      "namespace: flux-system\nresources: [cache.yaml]\nconfigMapGenerator:\n  - { name: v, files: [values.yaml=own.yaml], options: { disableNameSuffixHash: true } }\n",
    "prod/cache.yaml": RELEASE.replace("values:\n", "valuesFrom: [{ kind: ConfigMap, name: v }]\n"),
    "prod/own.yaml": "replicas: 2\n",
  });
  expect(await (await editor.at("prod/own.yaml", "replicas: 2\nres‸\n")).labels()).toContain("resources");
  expect(await (await editor.at("argo/cache.yaml", `${application}        ‸\n`)).labels()).toContain("resources");
});

test("names: of what is in reach, as they are written, and of its keys and ports", async () => {
  const other = "apiVersion: v1\nkind: Secret\nmetadata: { name: far, namespace: elsewhere }\n";
  const editor = await shop({ "cluster/other.yaml": other });
  expect(await (await editor.at(...deployment("name: login", "name: ‸"))).labels()).toEqual(["login"]);
  expect(await (await editor.at(...deployment("key: password", "key: p‸"))).labels()).toEqual(["user", "password"]);
  expect(await (await editor.at(...deployment("name: settings", "name: s‸"))).labels()).toEqual(["settings"]);
  expect(
    await (await editor.at(...shopFile("base/service.yaml", "targetPort: http", "targetPort: ‸"))).labels(),
  ).toEqual(["http"]);
  const ingress = (port: string) =>
    `${SHOP["base/service.yaml"]}---\napiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: { name: web }\nspec:\n  defaultBackend:\n    service:\n      name: web\n      port:\n        ${port}: ‸\n`;
  expect(await (await editor.at("base/service.yaml", ingress("number"))).labels()).toEqual(["80"]);
  expect(await (await editor.at("base/service.yaml", ingress("name"))).labels()).toEqual(["www"]);
  const placed = await editor.at(...shopFile("base/secret.yaml", "  name: login\n", "  name: login\n  namespace: ‸\n"));
  expect(await placed.labels()).toEqual(expect.arrayContaining(["prod", "test"]));
  const depends = await editor.at(...shopFile("cluster/apps.yaml", "  prune: true\n", "  dependsOn:\n    - name: ‸\n"));
  expect(await depends.labels()).toContain("test");
});

test("paths and variables", async () => {
  const editor = await shop({ "base/new.yaml": "", "base/notes.txt": "" });
  expect(await (await editor.at(...shopFile("base/kustomization.yaml", "  - secret.yaml", "  - ‸"))).labels()).toEqual([
    "new.yaml",
    "secret.yaml",
  ]);
  expect(await (await editor.at(...shopFile("test/kustomization.yaml", "../base", "../b‸"))).accept("base")).toBe(
    SHOP["test/kustomization.yaml"],
  );
  expect(await (await editor.at(...shopFile("test/kustomization.yaml", "../base", "../../‸"))).labels()).toEqual([]);
  expect(await (await editor.at(...shopFile("cluster/apps.yaml", "./prod", "./‸"))).labels()).toEqual([
    "base",
    "chart",
    "cluster",
    "prod",
    "test",
  ]);
  await editor.at(...shopFile("cluster/apps.yaml", "./prod", "./prod‸"));
  expect(await (await editor.at(...deployment("image: web:1", "image: web.${‸"))).accept("DOMAIN")).toContain(
    "image: web.${DOMAIN}\n",
  );
});

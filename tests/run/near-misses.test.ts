import { describe } from "vitest";
import {
  application,
  CHART,
  configMap,
  containerPatch,
  crd,
  deployment,
  flux,
  helmRelease,
  namespace,
  object,
  scenario,
  service,
  widget,
} from "../support/repositories.ts";

// Each group has something that works, beside the fault that it looks like.

const built = (...objects: object[]) => ({ "kustomization.yaml": { resources: ["a.yaml"] }, "a.yaml": objects });

describe("a patch that nothing lists", () => {
  const part = object("v1", "Service", "web", { spec: { ipFamilyPolicy: "PreferDualStack" } });
  scenario("may lie deep in a folder of patches", { "patches/web/dual.yaml": part });
  scenario("but not in another", { "apps/web/dual.yaml": part }, ["apps/web/dual.yaml: error invalid-service"]);
  scenario("may lie anywhere, with no selector and no image", { "a.yaml": [configMap(), containerPatch({})] });
  scenario("and is still checked", { "a.yaml": containerPatch({ imag: "a" }) }, ["a.yaml: error unknown-field"]);
  scenario("one with an image is a manifest", { "a.yaml": containerPatch({ image: "a:1" }) }, [
    "a.yaml: error invalid-workload",
  ]);
  scenario("may be overrides for kubectl run", { "a.yaml": { apiVersion: "v1", spec: { hostPID: true } } });
  scenario("may be commented out after other settings", {
    "kustomization.yaml": "resources: [b.yaml]\nreplacements: []\n# - a.yaml\n",
    "a.yaml": part,
    "b.yaml": configMap(),
  });
});

describe("an AppProject", () => {
  const project = (name: string, spec: object) =>
    object("argoproj.io/v1alpha1", "AppProject", { name, namespace: "argocd" }, { spec });
  const app = (name: string) => application({ chart: "a", targetRevision: "1.0.0" }, { project: name });
  const alarm = ["a.yaml: warning project-forbids"];
  scenario("named default keeps what Argo CD gave it", built(project("default", {}), app("default")));
  scenario("unless it says otherwise", built(project("default", { sourceRepos: [] }), app("default")), alarm);

  const team = [project("team", { destinations: [{ server: "*", namespace: "*" }] }), app("team")];
  const labels = { "argocd.argoproj.io/secret-type": "repository" };
  const registered = (name: string, url: string) =>
    object("v1", "Secret", { name: "a", namespace: "argocd", labels }, { stringData: { project: name, url } });
  const url = "https://example.com/acme/shop";
  scenario("permits a repository that is registered for it", built(...team, registered("team", url)));
  scenario("but not for another", built(...team, registered("other", url)), alarm);
  scenario("nor another repository", built(...team, registered("team", `${url}-2`)), alarm);
});

describe("a namespace with a dot", () => {
  const overlay = (...objects: object[]) => ({
    "app.yaml": application({ path: "site" }, { destination: { name: "in-cluster", namespace: "example.com" } }),
    "site/a.yaml": [namespace("example-com"), ...objects],
  });
  scenario("may be discarded, for a kind with no schema", overlay(object("example.com/v1", "Zone", "a", { spec: {} })));
  scenario("but not for a ConfigMap", overlay(configMap()), [
    "app.yaml: error invalid-name",
    "app.yaml: warning namespace-not-found",
  ]);
  const written = object("example.com/v1", "Zone", { name: "a", namespace: "example.com" }, { spec: {} });
  scenario("nor when it is written in the object", { "a.yaml": written }, ["a.yaml: error invalid-name"]);
});

describe("the address of a Service in another namespace", () => {
  const served = [deployment({}, { name: "web", namespace: "shop" }), service({}, { name: "web", namespace: "shop" })];
  const dialling = (hosts: string) => built(...served, configMap({ name: "a", namespace: "shop" }, { hosts }));
  scenario("is a warning", dialling("web.test.svc"), ["a.yaml: warning address-not-found"]);
  scenario("but not as one of several tries", dialling("web.test.svc web.shop.svc"));
  scenario("nor when another overlay has it there", {
    ...dialling("web.test.svc"),
    "test/kustomization.yaml": { resources: ["a.yaml"] },
    "test/a.yaml": service({}, { name: "web", namespace: "test" }),
  });
});

describe("a Secret of CloudNativePG in another namespace", () => {
  const user = deployment({ envFrom: [{ secretRef: { name: "db-app" } }] }, { name: "web", namespace: "shop" });
  const cluster = (spec: object) =>
    object("postgresql.cnpg.io/v1", "Cluster", { name: "db", namespace: "data" }, { spec: { instances: 1, ...spec } });
  const annotations = { "reflector.v1.k8s.emberstack.com/reflection-allowed": "true" };
  scenario("is a warning", built(user, cluster({})), ["a.yaml: warning secret-not-found"]);
  scenario("unless it may be copied", built(user, cluster({ inheritedMetadata: { annotations } })));
});

describe("one object in two subcharts", () => {
  const chart = (switched: boolean) => ({
    "Chart.yaml": {
      ...CHART,
      dependencies: ["a", "b"].map((name) => ({ name, condition: switched ? `${name}.enabled` : undefined })),
    },
    ...Object.fromEntries(
      ["a", "b"].flatMap((name) => [
        [`charts/${name}/Chart.yaml`, { ...CHART, name }],
        [`charts/${name}/templates/a.yaml`, configMap()],
      ]),
    ),
  });
  scenario("is a warning", chart(false), ["charts/b/templates/a.yaml: warning duplicate-object"]);
  scenario("unless values switch them on", chart(true));
});

describe("a field that one of two copies of a CRD has", () => {
  const older = JSON.parse(JSON.stringify(crd()).replace('"size":{"type":"integer"}', ""));
  scenario("is known, when they are equally near", { "a/crd.yaml": older, "b/crd.yaml": crd(), "c/a.yaml": widget() });
  scenario("but not beside the other", { "a/crd.yaml": older, "b/crd.yaml": crd(), "a/a.yaml": widget() }, [
    "a/a.yaml: error unknown-field",
  ]);
});

describe("a build", () => {
  scenario(
    "that has nothing to merge into has no duplicate for that",
    {
      "kustomization.yaml": {
        components: ["late"],
        configMapGenerator: [{ name: "settings", behavior: "merge", literals: ["a=b"] }],
      },
      "late/kustomization.yaml": { kind: "Component", resources: ["a.yaml"] },
      "late/a.yaml": configMap(),
    },
    ["kustomization.yaml: error invalid-kustomization"],
  );
  const copying = (kind: string) => ({
    "kustomization.yaml": {
      kind,
      resources: ["a.yaml"],
      replacements: [
        {
          source: { kind: "ConfigMap", fieldPath: "metadata.namespace" },
          targets: [{ select: { kind: "ConfigMap" }, fieldPaths: ["data.home"] }],
        },
      ],
    },
    "a.yaml": configMap("settings", { home: "a" }),
  });
  scenario("cannot copy a missing namespace", copying("Kustomization"), [
    "kustomization.yaml: error invalid-kustomization",
  ]);
  scenario("but a Component's user may give one", copying("Component"));
  scenario("of flux-system is applied in two steps", {
    "kustomization.yaml": { resources: ["gotk-components.yaml", "gotk-sync.yaml"] },
    "gotk-components.yaml": crd(),
    "gotk-sync.yaml": widget(),
  });
});

describe("a selector's label that no template has", () => {
  const selecting = (selector: object) => built(deployment(), service({ selector }));
  scenario("is a warning", selecting({ role: "web" }), ["a.yaml: warning selector-matches-nothing"]);
  scenario("unless a leader takes it", selecting({ "web-leader": "true" }));
});

describe("text", () => {
  const holding = (text: string) => ({ "a.yaml": configMap("a", { "users.json": text }) });
  const user = '{\n  "name": "a"\n}\n';
  scenario("may be a stream of JSON", holding(user + user));
  scenario("but not a broken one", holding(`${user}}\n`), ["a.yaml: error invalid-embedded-file"]);

  const imaged = (version: string) => ({
    "a.yaml": object("example.com/v1", "Zone", "a", { spec: { image: "quay.io/acme/a@sha256", version } }),
  });
  scenario("may be an image whose digest stands beside it", imaged("a".repeat(64)));
  scenario("but not one with none", imaged("1.0"), ["a.yaml: error invalid-image"]);

  const recording = (apiVersion: string, kind: string) => ({
    "a.yaml": object(apiVersion, kind, "a", {
      spec: { groups: [{ name: "a", rules: [{ record: "a", expr: "up", annotations: { a: "b" } }] }] },
    }),
  });
  scenario("may annotate a recording for vmalert", recording("operator.victoriametrics.com/v1beta1", "VMRule"));
  scenario("but not for Prometheus", recording("monitoring.coreos.com/v1", "PrometheusRule"), [
    "a.yaml: error invalid-alert-rule",
  ]);

  const addressed = (address: string) => ({
    "a.yaml": service(
      { type: "LoadBalancer" },
      { name: "a", annotations: { "metallb.universe.tf/loadBalancerIPs": address } },
    ),
  });
  scenario("may ask to be changed, in an annotation", addressed("CHANGEME_ADDRESS"));
  scenario("but not be any word", addressed("ADDRESS"), ["a.yaml: error invalid-key-value"]);
  scenario("may be Grafana's own dashboard", {
    "a.yaml": object("dashboard.grafana.app/v2beta1", "Dashboard", "AbC", { spec: {} }),
  });
});

describe("a chart's own values", () => {
  const chart = (zone: string) => ({
    "Chart.yaml": CHART,
    "values.yaml": { nodeSelector: { zone } },
    "templates/a.yaml":
      "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  nodeSelector:\n    {{- toYaml .Values.nodeSelector | nindent 4 }}\n  containers:\n    - {name: a, image: a}\n",
  });
  scenario("may hold a placeholder", chart("<secret:zone>"));
  scenario("but no wrong word", chart("far away"), ["values.yaml: warning invalid-pod"]);
});

describe("two apps of apps with a child of one name", () => {
  const named = (name: string, source: Record<string, string>) => ({
    ...application(source),
    metadata: { name, namespace: "argocd" },
  });
  const children = Object.fromEntries(
    ["a", "b"].map((name) => [`${name}/child.yaml`, named("child", { repoURL: "$URL", path: `other/${name}` })]),
  );
  const [a, b] = [named("a", { path: "a" }), named("b", { path: "b" })];
  scenario("are for two clusters, in files of their own", { ...children, "root/a.yaml": a, "root/b.yaml": b });
  scenario("but not in one file", { ...children, "root/a.yaml": [a, b] }, ["b/child.yaml: warning claimed-twice"]);
});

describe("a backend beside a Service of a longer name", () => {
  const backend = { service: { name: "music-server", port: { number: 80 } } };
  const chart = (dependencies: object[]) => ({
    "Chart.yaml": { ...CHART, dependencies },
    "templates/a.yaml": service({}, "music-server-tcp"),
    "templates/b.yaml": object("networking.k8s.io/v1", "Ingress", "a", { spec: { defaultBackend: backend } }),
  });
  scenario("is a warning", chart([]), ["templates/b.yaml: warning backend-not-found"]);
  scenario("unless a subchart may make it", chart([{ name: "music", version: "1.0.0", repository: "oci://a.test" }]));
});

describe("the `sops` key", () => {
  const sops = { mac: "ENC[AES256_GCM,data:a]", version: "3.9.0" };
  const schema = { type: "object", required: ["sops"], "x-kubernetes-preserve-unknown-fields": true };
  const definition = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "sopssecrets.example.com", {
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "SopsSecret", plural: "sopssecrets" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: schema } }],
    },
  });
  const files = (rest: object) => ({
    "crd.yaml": definition,
    "a.yaml": object("example.com/v1", "SopsSecret", "a", { spec: {}, ...rest }),
  });
  scenario("is sent to an operator that decrypts", files({ sops }));
  scenario("which may require it", files({}), ["a.yaml: error missing-field"]);
});

describe("a limit in a release's values", () => {
  const limited = (cpu: string | null) => ({
    "a.yaml": helmRelease("shop", { values: { resources: { limits: { cpu }, requests: { cpu: "10m" } } } }),
  });
  scenario("is taken away by a null", limited(null));
  scenario("but not by a zero", limited("0"), ["a.yaml: warning invalid-pod"]);
});

describe("a storage class that is not in view", () => {
  const stored = (name: string) => object("storage.k8s.io/v1", "StorageClass", name, { provisioner: "example.com/a" });
  const spec = { storageClassName: "granite", accessModes: ["ReadWriteOnce"], resources: { requests: { storage: 1 } } };
  const claim = object("v1", "PersistentVolumeClaim", "a", { spec });
  scenario("may be the driver's, beside a variant", built(claim, stored("granite-encrypted")));
  scenario("but not beside a near name", built(claim, stored("granit")), ["a.yaml: warning class-not-found"]);
});

describe("a CRD beside its resource in a kustomization", () => {
  const alarm = ["a.yaml: warning crd-not-ready"];
  scenario("is a warning", built(crd(), widget()), alarm);
  scenario("unless a HelmRelease shows that Flux applies it", built(crd(), widget(), helmRelease("shop")));
  const own = { ...crd(), metadata: { name: "helmreleases.helm.toolkit.fluxcd.io" } };
  const names = { kind: "HelmRelease", plural: "helmreleases" };
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = [{ name: "v2", served: true, storage: true, schema }];
  const spec = { group: "helm.toolkit.fluxcd.io", scope: "Namespaced", names, versions };
  scenario("which it cannot do before it is installed", built({ ...own, spec }, helmRelease("shop")), alarm);
});

describe("an issuer in a folder above its operator's release", () => {
  const files = (dependsOn: object[]) => ({
    "ks.yaml": [flux("operator", "./certs/operator"), flux("certs", "./certs", { dependsOn })],
    "certs/operator/a.yaml": helmRelease("cert-manager", { values: { crds: { enabled: true } } }),
    "certs/b.yaml": object("cert-manager.io/v1", "ClusterIssuer", "a", { spec: { selfSigned: {} } }),
  });
  scenario("has its CRD when it waits for that release", files([{ name: "operator" }]), [], "certs/b.yaml");
  scenario("and else does not", files([]), ["certs/b.yaml: error crd-not-ready"], "certs/b.yaml");
});

describe("text with a kind that does not parse", () => {
  const text = (kind: string) => ({ "a.yaml": `kind: ${kind}\nmetadata:\n  name: a\nspec:\n  b: [c\n` });
  scenario("is another tool's, with a kind in lower case and no apiVersion", text("role"));
  scenario("and else a manifest", text("Role"), ["a.yaml: error invalid-yaml"]);
});

describe("a bare word in JSON", () => {
  const json = (value: string) => ({ "a.yaml": configMap("a", { "a.json": `{"key": ${value}}` }) });
  for (const value of ["env.API_KEY", 'std.extVar("a")']) scenario(`${value} is a program's`, json(value));
  scenario("a host name is a slip", json("shop.example"), ["a.yaml: warning invalid-embedded-file"]);
});

describe("a missing path on a branch", () => {
  const app = (owner: string, path: string, targetRevision: string) => ({
    ...application({ repoURL: `https://example.com/${owner}/shop.git`, path, targetRevision }),
    metadata: { name: `${owner}-${path.slice(5)}`, namespace: "argocd" },
  });
  const files = (owner: string) => ({
    ...Object.fromEntries(["a", "b", "c", "d", "e"].map((name) => [`apps/${name}/a.yaml`, configMap(name)])),
    "live.yaml": ["a", "b", "c"].map((name) => app("acme", `apps/${name}`, "main")),
    "trial.yaml": ["d", "e", "gone"].map((name) => app(owner, `apps/${name}`, "trial")),
  });
  scenario("is a fault in this repository", files("acme"), ["trial.yaml: error path-not-found"]);
  scenario("but not in someone's fork", files("kim"));
});

describe("a patch for an object of a remote base", () => {
  const files = (metadata: object) => ({
    "kustomization.yaml": { resources: ["https://example.com/base"], patches: [{ path: "a.yaml" }] },
    "a.yaml": configMap({ name: "a", ...metadata }),
  });
  scenario("may have a boolean annotation, which kustomize quotes", files({ annotations: { a: true } }));
  scenario("but no such label", files({ labels: { a: true } }), ["a.yaml: error wrong-type"]);
});

describe("a known key with more at its end", () => {
  const keyed = (key: string) => ({ "a.yaml": service({}, { name: "a", annotations: { [key]: "80" } }) });
  scenario("may be numbered", keyed("prometheus.io/port_2"));
  scenario("but not misspelled", keyed("prometheus.io/portt"), ["a.yaml: warning misspelled-key"]);
});

describe("a pull policy in a release's values", () => {
  const pulled = (imagePullPolicy: string) => ({ "a.yaml": helmRelease("shop", { values: { imagePullPolicy } }) });
  scenario("may be another program's word", pulled("if-not-present"));
  scenario("but not a slip from Kubernetes'", pulled("ifNotPresent"), ["a.yaml: warning invalid-pod"]);
});

describe("keys of its own in `metadata`", () => {
  const noted = (notes: object, body: object) => ({
    "a.yaml": { ...object("example.com/v1", "Audit", { name: "a", ...notes }), ...body },
  });
  const [notes, alarm] = [{ owner: "kim", reviewed: "often" }, "a.yaml: warning unknown-field"];
  scenario("show a record, when it has no spec", noted(notes, { entries: [] }));
  scenario("but not with one", noted(notes, { spec: {} }), [alarm, alarm]);
  scenario("nor does one key", noted({ owner: "kim" }, { entries: [] }), [alarm]);
});

import { describe } from "vitest";
import {
  application,
  CHART,
  configMap,
  containerPatch,
  crd,
  deployment,
  type Files,
  flux,
  helmRelease,
  namespace,
  object,
  scenario,
  widget,
} from "../support/repositories.ts";

const IN_SHOP = { name: "web", namespace: "shop" };
const NO_IMAGE = deployment({ image: undefined }, IN_SHOP);
const IMAGE = { patches: [{ patch: JSON.stringify(containerPatch({ image: "a" })), target: { kind: "Deployment" } }] };
const BIG = configMap({ name: "big", namespace: "default" }, { a: "a".repeat(300_000) });
const after = (name: string) => ({ dependsOn: [{ name }] });

describe("Flux", () => {
  scenario("patches", { "ks.yaml": flux("a", "./app", IMAGE), "app/web.yaml": NO_IMAGE });
  scenario(
    "patches, given one file",
    { "ks.yaml": flux("a", "./app", IMAGE), "app/a.yaml": NO_IMAGE },
    [],
    "app/a.yaml",
  );
  scenario("patches of another path", { "ks.yaml": flux("a", "./b", IMAGE), "b/.keep": "", "app/a.yaml": NO_IMAGE }, [
    "app/a.yaml: error invalid-pod",
  ]);
  const inherited = { apiVersion: "kustomize.toolkit.fluxcd.io/v1", kind: "Kustomization", metadata: { name: "_" } };
  scenario("patches that a parent hands down", {
    "ks.yaml": flux("all", "./apps", {
      patches: [{ patch: JSON.stringify({ ...inherited, spec: IMAGE }), target: { kind: "Kustomization" } }],
    }),
    "apps/ks.yaml": flux("web", "./web"),
    "web/web.yaml": NO_IMAGE,
  });
  scenario("no namespace", { "ks.yaml": flux("a", "./app"), "app/a.yaml": configMap() }, [
    "app/a.yaml: error flux-needs-namespace",
  ]);
  scenario("targetNamespace", { "ks.yaml": flux("a", "./app", { targetNamespace: "a" }), "app/a.yaml": configMap() });
  scenario("CRDs and Namespaces come first", {
    "ks.yaml": flux("a", "./app"),
    "app/a.yaml": [widget({ namespace: "shop" }), crd(), namespace()],
  });
  scenario("size is no obstacle", { "ks.yaml": flux("a", "./app"), "app/a.yaml": BIG });
  const twice = deployment({ env: [{ name: "A" }, { name: "A" }] }, IN_SHOP);
  scenario("it applies server-side", { "ks.yaml": flux("a", "./app"), "app/a.yaml": twice }, [
    "app/a.yaml: error duplicate-item",
  ]);
  scenario(
    "a folder without a kustomization is one batch",
    { "ks.yaml": flux("a", "./app"), "app/a.yaml": configMap(IN_SHOP), "app/more/b.yaml": configMap(IN_SHOP) },
    ["app/more/b.yaml: error duplicate-object"],
  );
  const split = { "crds/crd.yaml": crd(), "app/a.yaml": widget() };
  scenario("dependsOn", { "ks.yaml": [flux("crds", "./crds"), flux("app", "./app", after("crds"))], ...split });
  scenario(
    "dependsOn reversed",
    { "ks.yaml": [flux("crds", "./crds", after("app")), flux("app", "./app")], ...split },
    ["app/a.yaml: error flux-dependency-reversed"],
  );
  scenario(
    "dependsOn in a cycle",
    { "ks.yaml": [flux("a", "./a", after("b")), flux("b", "./b", after("a"))], "a/.keep": "", "b/.keep": "" },
    ["ks.yaml: error flux-dependency-cycle"],
  );
  scenario("two that apply each other", { "a/ks.yaml": flux("b", "./b"), "b/ks.yaml": flux("a", "./a") });
  scenario("one that applies itself", { "ks.yaml": flux("all", "./") });
});

describe("a resource beside the HelmRelease that brings its CRD", () => {
  const rule = object("monitoring.coreos.com/v1", "PrometheusRule", IN_SHOP, { spec: {} });
  const beside = (more: Files = {}, spec = {}): Files => ({
    "ks.yaml": flux("app", "./app", spec),
    "app/release.yaml": helmRelease("kube-prometheus-stack"),
    "app/rule.yaml": rule,
    ...more,
  });
  const stuck = ["app/rule.yaml: error crd-not-ready"];
  scenario("is never applied", beside(), stuck);
  scenario("given the HelmRelease alone", beside(), stuck, "app/release.yaml");
  scenario("whatever the docs say", beside({ "bootstrap/README.md": "kube-prometheus-stack" }), stuck);
  scenario("or a script about something else", beside({ "bootstrap/run.sh": "helm install cilium" }), stuck);
  scenario(
    "unless helmfile installs it",
    beside({ "setup/helmfile.d/a.yaml": "releases: [name: kube-prometheus-stack]" }),
  );
  scenario("or Terraform", beside({ "infra/main.tf": 'chart = "kube-prometheus-stack"' }));
  const url = "https://example.com/prometheus-operator/releases/stripped-down-crds.yaml";
  scenario("or the nodes fetch the CRDs", beside({ "talos/node.yaml": { cluster: { extraManifests: [url] } } }));
  scenario(
    "or another chart brings them",
    beside({ "early.yaml": flux("early", "./early"), "early/a.yaml": helmRelease("prometheus-operator-crds") }),
  );
  scenario("or it waits for CRDs from elsewhere", beside({}, after("monitoring-crds")));
  scenario(
    "another cluster with the same fault is no excuse",
    beside({ "west/ks.yaml": flux("other", "./app") }),
    stuck,
  );
  const issuer = object("cert-manager.io/v1", "ClusterIssuer", "a", { spec: { selfSigned: {} } });
  const certManager = (values?: object) => ({
    "ks.yaml": flux("app", "./app"),
    "app/a.yaml": [helmRelease("cert-manager", { values }), issuer],
  });
  scenario("cert-manager with its CRDs", certManager({ crds: { enabled: true } }), ["app/a.yaml: error crd-not-ready"]);
  scenario("cert-manager without", certManager());
});

describe("Argo CD", () => {
  const app = (content: Files[string], source = {}, spec = {}) => ({
    "app.yaml": application({ path: "shop", ...source }, spec),
    "shop/a.yaml": content,
  });
  scenario("CRDs and Namespaces come first", app([widget({ namespace: "shop" }), crd(), namespace()]));
  // gitops-engine's `syncTasks.Sort` gives a CRD the phase and wave of its first resource.
  const wave = (at: string) => ({ "argocd.argoproj.io/sync-wave": at });
  scenario("even from a later wave", app([crd(wave("1")), widget({ annotations: wave("-1") })]));
  scenario("it applies client-side", app(BIG), ["shop/a.yaml: error too-large-for-apply"]);
  scenario("unless told not to", app(BIG, {}, { syncPolicy: { syncOptions: ["ServerSideApply=true"] } }));
  scenario("an excluded file is not its own", app(BIG, { directory: { exclude: "a.yaml" } }));
  const below = { "shop/more/b.yaml": configMap() };
  scenario("folders beneath are left out", { ...app(configMap()), ...below });
  scenario("unless it recurses", { ...app(configMap(), { directory: { recurse: true } }), ...below }, [
    "shop/more/b.yaml: warning duplicate-object",
  ]);
  scenario("the destination is the default namespace", app([configMap("web"), configMap(IN_SHOP)]), [
    "shop/a.yaml: warning duplicate-object",
  ]);
  scenario("its own patches", {
    ...app(NO_IMAGE, { kustomize: IMAGE }),
    "shop/kustomization.yaml": { resources: ["a.yaml"] },
  });
  scenario("it only renders a chart", {
    "app.yaml": application({ path: "shop" }),
    "shop/Chart.yaml": CHART,
    "shop/templates/a.yaml": [crd(), widget()],
  });
  const generators = [{ git: { repoURL: "a", revision: "HEAD", directories: [{ path: "apps/*" }] } }];
  const template = { metadata: { name: "{{path.basename}}" }, spec: application({ path: "{{path}}" }).spec };
  scenario(
    "an ApplicationSet",
    {
      "set.yaml": object("argoproj.io/v1alpha1", "ApplicationSet", "a", { spec: { generators, template } }),
      "apps/a/a.yaml": [widget(), crd()],
      "apps/b/b.yaml": BIG,
    },
    ["apps/b/b.yaml: error too-large-for-apply"],
  );
});

describe("with no applier in sight", () => {
  const built = (...objects: object[]) => ({ "kustomization.yaml": { resources: ["a.yaml"] }, "a.yaml": objects });
  scenario("a kustomization's order is a warning", built(crd(), widget()), ["a.yaml: warning crd-not-ready"]);
  scenario(
    "until the flag names one",
    built(crd(), widget()),
    ["a.yaml: error crd-not-ready"],
    "--applier kubectl-apply",
  );
  scenario("or the config does", { ...built(crd(), widget()), ".kubevet.yaml": { applier: "flux" } });
  const many = Array.from({ length: 9 }, (_, index) => widget({ name: `w${index}` }));
  scenario("many resources are one warning", built(crd(), ...many), ["a.yaml: warning crd-not-ready"]);
  const bundle = object("operators.coreos.com/v1alpha1", "ClusterServiceVersion", "a", { spec: {} });
  scenario("the input of an operator bundle is never applied", built(bundle, crd(), widget()));
  scenario("lone files are no batch", { "a.yaml": [widget(), configMap()], "b.yaml": [crd(), configMap()] });
});

describe.each(["", "ks.yaml"])("a fault in a Flux patch, given %j", (args) => {
  const files = (patch: object) => ({
    "ks.yaml": [
      flux("b", "./b"),
      flux("a", "./app", { patches: [{ patch: JSON.stringify(patch), target: { kind: "Deployment" } }] }),
    ],
    "app/a.yaml": deployment({}, IN_SHOP),
    "b/.keep": "",
  });
  const memory = containerPatch({ resources: { limits: { memory: "512m" } } });
  scenario("a value", files(memory), ["ks.yaml: error memory-in-millibytes"], args);
  scenario("a path", files([{ op: "add", path: "/spec/replica", value: 2 }]), ["ks.yaml: error unknown-field"], args);
  scenario("found twice and said once", files(containerPatch({ imag: "a" })), ["ks.yaml: error unknown-field"], args);
});

describe("a variable set twice under Argo CD", () => {
  const files = (syncOptions: string[], own?: string) => ({
    "app.yaml": application({ path: "shop" }, { syncPolicy: { syncOptions } }),
    "shop/a.yaml": deployment(
      { env: [{ name: "A" }, { name: "A" }] },
      { name: "web", annotations: { "argocd.argoproj.io/sync-options": own } },
    ),
  });
  const [lost, refused] = [["shop/a.yaml: warning duplicate-env"], ["shop/a.yaml: error duplicate-item"]];
  scenario("client-side", files([]), lost);
  scenario("server-side", files(["ServerSideApply=true"]), refused);
  scenario("server-side for this object", files([], "ServerSideApply=true"), refused);
  scenario("server-side for all but this object", files(["ServerSideApply=true"], "ServerSideApply=false"), lost);
});

describe("`creationTimestamp: null` where the CRD has no such field", () => {
  const files = { "crd.yaml": crd(), "app/a.yaml": { ...widget(), spec: { creationTimestamp: null } } };
  scenario("passes when the applier is not known", files);
  scenario("and fails a strict one", files, ["app/a.yaml: error unknown-field"], "--applier kubectl-create app");
});

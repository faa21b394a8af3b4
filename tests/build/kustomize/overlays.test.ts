import { describe, expect, test } from "vitest";
import {
  binding,
  configMap,
  container,
  containerPatch,
  crd,
  deployment,
  type Files,
  namespace,
  object,
  scenario,
  service,
  textsOf,
  widget,
  workload,
} from "../../support/repositories.ts";
import { checkFiles } from "../../support/run.ts";

/** A base of one file, and an overlay with these settings and files. */
function overlay(base: object | object[], settings: object, files: Files = {}): Files {
  return {
    "base/all.yaml": base,
    "base/kustomization.yaml": { resources: ["all.yaml"] },
    "prod/kustomization.yaml": { resources: ["../base"], ...settings },
    ...Object.fromEntries(Object.entries(files).map(([name, content]) => [`prod/${name}`, content])),
  };
}

const patched = (base: object | object[], patch: Files[string], target?: object) =>
  overlay(base, { patches: [{ path: "more.yaml", target }] }, { "more.yaml": patch });
const inline = (patch: unknown, target?: object) => ({ patches: [{ patch: JSON.stringify(patch), target }] });
const DEPLOYMENTS = { kind: "Deployment" };
const NO_IMAGE = deployment({ image: undefined });
const HTTP = { ports: [{ name: "http", containerPort: 80 }] };
const TO_HTTP = service({ ports: [{ port: 80, targetPort: "http" }] });

describe("what an overlay supplies is not missing", () => {
  scenario("without one, it is", overlay(NO_IMAGE, {}), ["base/all.yaml: error invalid-pod"]);
  scenario("a patch file", patched(NO_IMAGE, containerPatch({ image: "a" })));
  scenario("an inline patch", overlay(NO_IMAGE, inline(containerPatch({ image: "a" }))));
  const add = { op: "add", path: "/spec/template/spec/containers/0/image", value: "a" };
  scenario("a JSON patch", overlay(NO_IMAGE, inline([add], DEPLOYMENTS)));
  scenario("a patch for another object", overlay(NO_IMAGE, inline([add], { name: "other" })), [
    "base/all.yaml: error invalid-pod",
    "prod/kustomization.yaml: warning patch-ignored",
  ]);
  const targets = [
    { select: DEPLOYMENTS, fieldPaths: ["spec.template.spec.containers.0.image"], options: { create: true } },
  ];
  scenario("a replacement", overlay(NO_IMAGE, { replacements: [{ sourceValue: "a", targets }] }));
  scenario(
    "a component",
    overlay(
      NO_IMAGE,
      { components: ["image"] },
      { "image/kustomization.yaml": { kind: "Component", ...inline([add], DEPLOYMENTS) } },
    ),
  );
  scenario("a remote component", overlay(NO_IMAGE, { components: ["https://example.com/acme/parts//image"] }));
  const bare = object("apps/v1", "Deployment", "web", { spec: { template: { spec: { containers: [container()] } } } });
  scenario("commonLabels make a selector", overlay(bare, { commonLabels: { app: "web" } }));
  scenario("a namespace renames a Namespace", overlay(namespace("_"), { namespace: "shop" }));
  scenario("a deleted object", patched(NO_IMAGE, { ...object("apps/v1", "Deployment", "web"), $patch: "delete" }));
  scenario(
    "one overlay of two that leaves it out",
    { ...patched(NO_IMAGE, containerPatch({ image: "a" })), "test/kustomization.yaml": { resources: ["../base"] } },
    ["base/all.yaml: error invalid-pod"],
  );
  scenario("a resource that is commented out may get a namespace", {
    "kustomization.yaml": "resources:\n- web.yaml\n# - binding.yaml\n",
    "web.yaml": deployment(),
    "binding.yaml": binding(),
  });
});

describe("patches", () => {
  const typo = containerPatch({ imag: "a" });
  const found = ["prod/more.yaml: error unknown-field"];
  scenario("a typo", patched(deployment(), typo), found);
  scenario("a typo, given alone", patched(deployment(), typo), found, "prod/more.yaml");
  scenario("a wrong type", patched(deployment(), containerPatch({ args: "a" })), ["prod/more.yaml: error wrong-type"]);
  scenario(
    "directives and nulls",
    patched(deployment(), containerPatch({ env: [{ name: "A", $patch: "delete" }], args: null })),
  );
  scenario("a typo in an inline patch", overlay(deployment(), inline(typo)), [
    "prod/kustomization.yaml: error unknown-field",
  ]);
  scenario("one that nothing names", overlay(deployment(), {}, { "more.yaml": containerPatch({ image: "a" }) }));
  scenario("a typo in one that nothing names", overlay(deployment(), {}, { "more.yaml": typo }), found);
  const old = object("admissionregistration.k8s.io/v1beta1", "MutatingWebhookConfiguration", "a");
  scenario("an old API in one that nothing names", overlay(deployment(), {}, { "ca_patch.yaml": old }));

  const standIn = { ...typo, apiVersion: "v1", kind: "not-important" };
  scenario("beside a target, the target's kind counts", patched(deployment(), standIn, DEPLOYMENTS), found);
  const otherKind = { ...containerPatch({ image: "a" }), apiVersion: "v1", kind: "Service" };
  scenario("and the patch's own does not", patched(deployment(), otherKind, DEPLOYMENTS));
  const oldApi = { ...containerPatch({ image: "a" }), apiVersion: "extensions/v1beta1" };
  scenario("nor does its apiVersion", patched(deployment(), oldApi, DEPLOYMENTS));

  const step = (path: string, value: unknown, op = "add") => JSON.stringify([{ op, path, value }]);
  const CONTAINER = "/spec/template/spec/containers/0";
  scenario("a typo in a JSON patch's path", patched(deployment(), step("/spec/replica", 2), DEPLOYMENTS), found);
  scenario(
    "a typo in a JSON patch's value",
    patched(deployment({ env: [] }), step(`${CONTAINER}/env/-`, { name: "A", vaule: "a" }), DEPLOYMENTS),
    found,
  );
  scenario(
    "a wrong type in an inline JSON patch",
    overlay(deployment(), inline([{ op: "replace", path: "/spec/replicas", value: "2" }], DEPLOYMENTS)),
    ["prod/kustomization.yaml: error wrong-type"],
  );
  scenario("a key that is a number", patched(configMap(), step("/data/9000", "a"), { kind: "ConfigMap" }));
  scenario("an escaped key", patched(deployment(), step("/spec/template/metadata/labels/a.io~1b", "c"), DEPLOYMENTS));
  scenario(
    "removing a typo",
    patched(deployment({ imag: "a" }), step(`${CONTAINER}/imag`, undefined, "remove"), DEPLOYMENTS),
  );
  scenario("a variable", patched(deployment(), step("/spec/replicas", "${COUNT}"), DEPLOYMENTS));
  scenario(
    "a JSON patch of a custom resource",
    { ...patched(widget(), step("/spec/siz", 2), { group: "example.com", kind: "Widget" }), "crd.yaml": crd() },
    found,
  );
});

describe("traps after kustomize's changes", () => {
  const long = workload("StatefulSet", {}, "a".repeat(50));
  scenario("a prefix", overlay(long, { namePrefix: "prod-" }), ["base/all.yaml: error statefulset-name-too-long"]);
  scenario("a short prefix", overlay(long, { namePrefix: "p-" }));
  scenario("a prefix cures `kubernetes`", overlay(service({}, "kubernetes"), { namePrefix: "a-" }));
  scenario("a suffix makes it", overlay(service({}, "kube"), { nameSuffix: "rnetes" }), [
    "base/all.yaml: error service-named-kubernetes",
  ]);
  const tiered = [deployment(), service({ selector: { app: "web", tier: "a" } })];
  scenario("commonLabels reach pods", overlay(tiered, { commonLabels: { tier: "a" } }));
  scenario("labels alone do not", overlay(tiered, { labels: [{ pairs: { tier: "a" } }] }), [
    "base/all.yaml: warning selector-matches-nothing",
  ]);
  scenario("a patch adds the port", patched([deployment(), TO_HTTP], containerPatch(HTTP)));
  const renamed = patched([deployment(HTTP), TO_HTTP], containerPatch({ ports: [{ name: "web", containerPort: 80 }] }));
  const lost = ["base/all.yaml: error target-port-not-found"];
  scenario("a patch renames the port", renamed, lost);
  scenario("a patch renames the port, given alone", renamed, lost, "prod/more.yaml");
  scenario(
    "a namespace makes twins",
    overlay([configMap({ name: "a", namespace: "x" }), configMap({ name: "a", namespace: "y" })], { namespace: "z" }),
    ["base/all.yaml: error duplicate-object"],
  );
  scenario("one base under two prefixes", {
    ...overlay([deployment(HTTP), TO_HTTP], { namePrefix: "a-" }),
    "test/kustomization.yaml": { resources: ["../base"], namePrefix: "b-" },
    "kustomization.yaml": { resources: ["prod", "test"] },
  });
});

describe.each(["", "prod/more.yaml"])("a fault that a patch brings is reported in the patch, given %j", (args) => {
  const check = (name: string, base: object | object[], patch: object, alarm: string) =>
    scenario(name, patched(base, patch), [`prod/more.yaml: ${alarm}`], args);
  const memory = containerPatch({ resources: { limits: { memory: "512m" } } });
  check("memory", deployment(), memory, "error memory-in-millibytes");
  const probe = containerPatch({ readinessProbe: { httpGet: { port: "web" } } });
  check("a probe", deployment(HTTP), probe, "error probe-port-not-found");
  check("a value", deployment(), containerPatch({ imagePullPolicy: "always" }), "error invalid-pod");
  const port = object("v1", "Service", "web", { spec: { ports: [{ port: 80, targetPort: "web" }] } });
  check("a targetPort", [deployment(HTTP), TO_HTTP], port, "error target-port-not-found");
  const selector = object("v1", "Service", "web", { spec: { selector: { app: "www" } } });
  check("a selector", [deployment(), service()], selector, "warning selector-matches-nothing");
});

describe("kustomizations", () => {
  const fault = (file = "prod") => [`${file}/kustomization.yaml: error invalid-kustomization`];
  scenario("an unknown key", overlay(deployment(), { namePrefx: "a" }), fault());
  scenario("a missing file", overlay(deployment(), { patches: [{ path: "gone.yaml" }] }), fault());
  scenario("one that a script makes", {
    ...overlay(deployment(), { patches: [{ path: "made.yaml" }] }),
    ".gitignore": "made.yaml\n",
  });
  scenario("a remote base", { "kustomization.yaml": { resources: ["github.com/acme/shop/base?ref=v1"] } });
  scenario(
    "a cycle",
    { "a/kustomization.yaml": { resources: ["../b"] }, "b/kustomization.yaml": { resources: ["../a"] } },
    [...fault("a"), ...fault("b")],
  );
  scenario("one that includes itself", { "a/kustomization.yaml": { resources: ["."] } }, fault("a"));
  scenario(
    "a cycle hides no other fault",
    { "a/kustomization.yaml": { resources: [".", "web.yaml"] }, "a/web.yaml": NO_IMAGE },
    [...fault("a"), "a/web.yaml: error invalid-pod"],
  );
});

describe("a patch's variables come first", () => {
  const [uses, sets] = [
    { name: "URL", value: "$(HOST)" },
    { name: "HOST", value: "db" },
  ];
  const env = (base: object[], patch: object[]) => patched(deployment({ env: base }), containerPatch({ env: patch }));
  scenario("which breaks a reference", env([sets], [uses]), ["prod/more.yaml: error env-forward-reference"]);
  scenario("even one that the base has in order", env([sets, uses], [uses]), [
    "base/all.yaml: error env-forward-reference",
  ]);
  scenario("unless the patch lists both", env([sets], [sets, uses]));
  scenario(
    "kustomize's own `vars` are not Kubernetes'",
    overlay(deployment({ env: [uses, sets] }), {
      vars: [{ name: "HOST", objref: { apiVersion: "apps/v1", kind: "Deployment", name: "web" } }],
    }),
  );
  scenario("and mends one", env([uses, sets], [sets]));
});

describe("a binding's subject follows its account to the new namespace", () => {
  const moved = (account: string | undefined, subject: string, more = {}) =>
    overlay([object("v1", "ServiceAccount", { name: "a", namespace: account }), binding(subject)], {
      namespace: "prod",
      ...more,
    });
  const wrong = ["base/all.yaml: warning binding-wrong-namespace"];
  scenario("when they agreed", moved("system", "system"));
  scenario("with no namespace read as `default`", moved(undefined, "default"));
  scenario("but not when they differed", moved("system", "other"), wrong);
  scenario("nor when only the subject had one", moved(undefined, "system"), wrong);
  scenario("unless that is a variable", moved(undefined, "$(NAMESPACE)"));
  const targets = [{ select: { kind: "ClusterRoleBinding" }, fieldPaths: ["subjects.0.namespace"] }];
  scenario("or is replaced", moved(undefined, "system", { replacements: [{ sourceValue: "prod", targets }] }));
});

describe("settings that the server refuses", () => {
  const refused = (rule: string) => [`prod/kustomization.yaml: error ${rule}`];
  scenario("a namespace", overlay(configMap(), { namespace: "Prod_1" }), refused("invalid-name"));
  scenario("but not one that is replaced", {
    ...overlay(configMap(), { namespace: "Prod_1" }),
    "kustomization.yaml": { resources: ["prod"], namespace: "prod" },
  });
  scenario("nor a variable", overlay(configMap(), { namespace: "${NAMESPACE}" }));
  scenario("a label", overlay(configMap(), { labels: [{ pairs: { team: "a b" } }] }), refused("invalid-metadata"));
  scenario(
    "a generator's name",
    overlay(configMap(), { configMapGenerator: [{ name: "App_Config" }] }),
    refused("invalid-name"),
  );
});

scenario(
  "a kustomization given alone shows what its prefix breaks",
  overlay(workload("StatefulSet", {}, "a".repeat(50)), { namePrefix: "prod-" }),
  ["base/all.yaml: error statefulset-name-too-long"],
  "prod/kustomization.yaml",
);

test("a patch's fault is on its own line, in a file or inline", async () => {
  const patch = textsOf({ a: containerPatch({ imagePullPolicy: "always" }) }).a;
  const files = {
    ...overlay(deployment(), { patches: [{ path: "more.yaml" }] }, { "more.yaml": `# a comment\n---\n${patch}` }),
    "test/kustomization.yaml": `resources: [../base]\npatches:\n- patch: |\n${patch.replace(/^(?=.)/gm, "    ")}`,
  };
  const texts = textsOf(files);
  const { findings } = await checkFiles(texts);
  const errors = findings.filter(({ severity }) => severity === "error");
  expect(errors.map(({ file, line, column }) => [file, texts[file].split("\n")[line - 1].slice(column - 1)])).toEqual([
    ["prod/more.yaml", "always"],
    ["test/kustomization.yaml", "always"],
  ]);
});

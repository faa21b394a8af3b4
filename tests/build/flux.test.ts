// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables
import { describe, expect, test } from "vitest";
import {
  configMap,
  deployment,
  type Files,
  flux,
  helmRelease,
  object,
  scenario,
  service,
  textsOf,
} from "../support/repositories.ts";
import { checkFiles, makeRepository, runCli } from "../support/run.ts";

const IN_SHOP = { name: "web", namespace: "shop" };
const FAULTY = configMap({ name: "Web", namespace: "shop" });
const app = (files: Files, spec = {}): Files => ({ "ks.yaml": flux("app", "./app", spec), ...files });
const using = (text: string, metadata = {}) => ({ "app/a.yaml": configMap({ ...IN_SHOP, ...metadata }, { a: text }) });
const VARIABLES = { postBuild: { substitute: { HOST: "a.example.com", PORT: "80" } } };
const from = (kind: string) => ({ postBuild: { substituteFrom: [{ kind, name: "vars" }] } });
const VARS = { name: "vars", namespace: "flux-system" };

test("the spec is merged into the folder's kustomization", () => {
  const spec = {
    namePrefix: "b-",
    targetNamespace: "prod",
    images: [{ name: "example.com/app", newName: "mirror.example.com/app" }],
    components: ["../part", "../absent"],
    ignoreMissingComponents: true,
    commonMetadata: { labels: { team: "shop" } },
  };
  const files = {
    "app/kustomization.yaml": "resources: [a.yaml]\nnamePrefix: a-\nimages: [{name: example.com/app, newTag: 1.25}]\n",
    "app/a.yaml": deployment(),
    "part/kustomization.yaml": { kind: "Component", replicas: [{ name: "web", count: 3 }] },
  };
  const { stdout } = runCli(["--print", "--format", "json", "ks.yaml"], {
    cwd: makeRepository(textsOf(app(files, spec))),
  });
  const built = JSON.parse(stdout).items.find(({ kind }: { kind: string }) => kind === "Deployment");
  expect(built.metadata).toEqual({ name: "b-web", namespace: "prod", labels: { team: "shop" } });
  expect(built.spec).toMatchObject({
    replicas: 3,
    template: { spec: { containers: [{ image: "mirror.example.com/app:1.25" }] } },
  });
  expect(built.spec.template.metadata.labels).toEqual({ app: "web" });
});

describe("an unknown key", () => {
  const files = {
    "app/a.yaml": configMap(IN_SHOP),
    "app/kustomization.yaml": { resources: ["a.yaml"], namePrefx: "a-" },
  };
  scenario("is lost from the kustomization at the path", app(files), ["app/kustomization.yaml: error ignored-setting"]);
  scenario(
    "and refused in a base",
    app({ ...files, "top/kustomization.yaml": { resources: ["../app"] } }, { path: "./top" }),
    ["app/kustomization.yaml: error invalid-kustomization"],
  );
});

describe("the artifact", () => {
  const twice = { "app/a.yaml": configMap(IN_SHOP), "app/old/a.yaml": configMap(IN_SHOP) };
  const refused = ["app/old/a.yaml: error duplicate-object"];
  scenario("leaves out what is ignored", app({ ...twice, "app/.sourceignore": "old/\n" }));
  scenario(
    "takes back a file from an ignored folder",
    app({ ...twice, ".sourceignore": "/*\n!/app/**/a.yaml\n" }),
    refused,
  );
  const sops = { "app/a.yaml": configMap(IN_SHOP), "app/.sops.yaml": { creation_rules: [] } };
  scenario("lacks `.sops.yaml` by default", app(sops));
  test("but not once there is a pattern", async () => {
    const { findings } = await checkFiles(textsOf(app({ ...sops, ".sourceignore": "*.md\n" })));
    expect(findings).toContainEqual(expect.objectContaining({ file: "app/.sops.yaml", outcome: "rejected" }));
  });
  scenario("may lack the path", app({ ...twice, ".sourceignore": "app/\n" }), ["ks.yaml: error path-not-found"]);
  scenario("may hold an empty kustomization", app({ "app/kustomization.yaml": { resources: [] } }));
});

describe("postBuild", () => {
  scenario("drops the quotes around a variable", app(using("${PORT}"), VARIABLES), ["app/a.yaml: error wrong-type"]);
  const port = { "app/a.yaml": service({ ports: [{ port: "${PORT}" }] }, IN_SHOP) };
  scenario("so a number may be one", app(port, VARIABLES));
  const disabled = { annotations: { "kustomize.toolkit.fluxcd.io/substitute": "disabled" } };
  scenario("spares an object that says so", app(using("${a[@]}", disabled), VARIABLES));
  scenario("does nothing with no variable", app(using("${a[@]}"), { postBuild: { substitute: {} } }));
  scenario(
    "reads a ConfigMap in view",
    app({ ...port, "vars.yaml": configMap(VARS, { PORT: "70000" }) }, from("ConfigMap")),
    ["app/a.yaml: error invalid-service"],
  );
  const secret = { "vars.yaml": object("v1", "Secret", VARS, { stringData: { PORT: "70000" } }) };
  scenario("never a Secret's values", app({ ...port, ...secret }, from("Secret")));
  scenario("but its keys", app({ ...using("${OTHER}"), ...secret }, from("Secret")), [
    "app/a.yaml: error undefined-variable",
  ]);
  scenario("may get anything from a source out of view", app(using("${OTHER}"), from("Secret")));
  scenario("though hardly a script's own variable", app(using("DIR=/data\nls ${DIR}\n"), from("Secret")), [
    "app/a.yaml: warning undefined-variable",
  ]);
  scenario("which may well be set from Flux's", app(using("DIR=${DIR:-/data}\nls ${DIR}\n"), from("Secret")));
  const old = { "flux/gotk-components.yaml": "# Flux Version: v2.6.4\n" };
  scenario("erases a variable in an older Flux", app({ ...using("a${SUFFIX}"), ...old }, VARIABLES), [
    "app/a.yaml: warning undefined-variable",
  ]);
  const policy = object("kyverno.io/v1", "ClusterPolicy", "a", {
    spec: { rules: [{ mutate: { patchStrategicMerge: { spec: from("Secret") } } }] },
  });
  scenario("may be added by a policy", app({ ...port, "policy.yaml": policy }));

  test("does not advise quotes that Flux would drop", async () => {
    const { findings } = await checkFiles(textsOf(app(using("${PORT}"), VARIABLES)));
    expect(findings.find(({ rule }) => rule === "wrong-type")?.help).toContain("put them in its value");
  });

  test("names no variable of a Secret", async () => {
    const login = object("v1", "Secret", IN_SHOP, { stringData: { a: "hun${ter2}", b: "${hunter3[" } });
    const { findings } = await checkFiles(textsOf(app({ "app/a.yaml": login }, VARIABLES)));
    expect(findings.filter(({ severity }) => severity === "error")).toHaveLength(2);
    expect(JSON.stringify(findings)).not.toMatch(/ter[23]/);
  });
});

test("an object that Flux leaves alone is not judged", async () => {
  const annotations = { "kustomize.toolkit.fluxcd.io/reconcile": "disabled" };
  const { findings } = await checkFiles(
    textsOf(app({ "app/a.yaml": { ...FAULTY, metadata: { ...FAULTY.metadata, annotations } } })),
  );
  expect(findings.filter(({ file }) => file === "app/a.yaml")).toMatchObject([{ outcome: "unchecked" }]);
});

test.each([
  ["ConfigMap", "v1", "Flux drops it without a word"],
  ["Role", "rbac.authorization.k8s.io/v1", "which refuses it"],
])("an unknown field of a %s", async (kind, apiVersion, effect) => {
  const { findings } = await checkFiles(
    textsOf(app({ "app/a.yaml": object(apiVersion, kind, IN_SHOP, { colour: "red" }) })),
  );
  expect(findings.find(({ rule }) => rule === "unknown-field")?.effect).toContain(effect);
});

describe("a dependency that is nowhere", () => {
  const instance = (path: string) => helmRelease("flux-instance", { values: { instance: { sync: { path } } } });
  const cluster = (path: string, more: Files = {}): Files => ({
    "cluster/apps.yaml": flux("apps", "./apps"),
    "apps/ks.yaml": flux("web", "./web", { dependsOn: [{ name: "database" }] }),
    "apps/flux.yaml": {
      ...instance(path),
      metadata: { name: "flux-instance", namespace: "flux-system" },
    },
    "apps/charts.yaml": object("source.toolkit.fluxcd.io/v1", "HelmRepository", {
      name: "charts",
      namespace: "flux-system",
    }),
    "web/a.yaml": configMap(IN_SHOP),
    ...more,
  });
  scenario("is a fault when all of the cluster is in view", cluster("cluster"), [
    "apps/ks.yaml: error flux/dependency-not-found",
  ]);
  const users = Object.fromEntries(
    ["a", "b", "c"].map((name) => [
      `apps/${name}.yaml`,
      flux(name, `./${name}`, { dependsOn: [{ name: "database" }] }),
    ]),
  );
  scenario("unless many rely on it", cluster("cluster", { ...users, "a/.keep": "", "b/.keep": "", "c/.keep": "" }));
  scenario("but not when its root is elsewhere", cluster("elsewhere"));
  const set = object("fluxcd.controlplane.io/v1", "ResourceSet", IN_SHOP);
  scenario("or a template may make it", cluster("cluster", { "apps/set.yaml": set }));
});

describe("a Kustomization that waits for what it applies", () => {
  const files = (wait: boolean) =>
    app(
      { "app/ks.yaml": flux("web", "./web", { dependsOn: [{ name: "app" }] }), "web/a.yaml": configMap(IN_SHOP) },
      { wait },
    );
  scenario("cannot be depended on from there", files(true), ["ks.yaml: error flux-dependency-cycle"]);
  scenario("unlike one that does not wait", files(false));
});

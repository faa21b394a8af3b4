import { describe, expect, test } from "vitest";
import {
  application,
  CHART,
  configMap,
  deployment,
  type Files,
  namespace,
  object,
  scenario,
  textsOf,
} from "../support/repositories.ts";
import { makeRepository, runCli } from "../support/run.ts";

const URL = "https://example.com/acme/shop.git";
const KUSTOMIZED = { "shop/kustomization.yaml": { resources: ["a.yaml"] }, "shop/a.yaml": deployment() };
const app = (files: Files, source = {}, spec = {}): Files => ({
  "app.yaml": application({ path: "shop", ...source }, spec),
  ...files,
});
const INVALID = ["app.yaml: error invalid-source"];

function printed(files: Files) {
  const { stdout } = runCli(["--print", "--format", "json", "app.yaml"], { cwd: makeRepository(textsOf(files)) });
  return JSON.parse(stdout).items.filter(({ kind }: { kind: string }) => kind !== "Application");
}

test("kustomize options edit the kustomization, and `.argocd-source.yaml` edits them", () => {
  const kustomize = {
    images: ["example.com/app=mirror.example.com:5000/app:2"],
    replicas: [{ name: "web", count: "2" }],
    commonLabels: { of: "$ARGOCD_APP_NAME" },
    namePrefix: "a-",
  };
  const files = app({ ...KUSTOMIZED, "shop/.argocd-source.yaml": { kustomize: { namePrefix: "b-" } } }, { kustomize });
  expect(printed(files)).toMatchObject([
    {
      metadata: { name: "b-web", namespace: "shop" },
      spec: {
        replicas: 2,
        selector: { matchLabels: { of: "shop" } },
        template: { spec: { containers: [{ image: "mirror.example.com:5000/app:2" }] } },
      },
    },
  ]);
});

test("a later source replaces an earlier one's object", () => {
  const sources = ["shop", "more"].map((path) => ({ repoURL: URL, path }));
  const files = { "shop/a.yaml": configMap("a", { from: "shop" }), "more/a.yaml": configMap("a", { from: "more" }) };
  expect(printed(app(files, {}, { source: undefined, sources }))).toMatchObject([{ data: { from: "more" } }]);
});

describe("the tool", () => {
  scenario("is not chosen by empty settings", app(KUSTOMIZED, { directory: { recurse: false } }));
  scenario("is one", app(KUSTOMIZED, { kustomize: { namePrefix: "a-" }, helm: { releaseName: "a" } }), INVALID);
  scenario("needs its file", app({ "shop/a.yaml": deployment() }, { kustomize: { namePrefix: "a-" } }), INVALID);
  scenario("may be a plugin", app({ "shop/a.yaml": deployment() }, { plugin: { name: "a" } }));
  const wrapper = { plugin: { name: "kustomize-with-helm" } };
  const big = configMap("a", { a: "a".repeat(300_000) });
  scenario("that runs kustomize", app({ ...KUSTOMIZED, "shop/a.yaml": big }, wrapper), [
    "shop/a.yaml: error too-large-for-apply",
  ]);
  scenario("and so needs a kustomization", app({ "shop/a.yaml": deployment() }, wrapper), [
    "app.yaml: warning invalid-source",
  ]);
  const labelled = { ...KUSTOMIZED, "shop/kustomization.yaml": { resources: ["a.yaml"], commonLabels: { a: "1" } } };
  scenario("adds no label twice", app(labelled, { kustomize: { commonLabels: { a: "2" } } }), INVALID);
  scenario("unless forced", app(labelled, { kustomize: { commonLabels: { a: "2" }, forceCommonLabels: true } }));
  const outside = { "shop/kustomization.yaml": { resources: ["../a.yaml"] }, "a.yaml": deployment() };
  scenario("loads no file from outside", app(outside), ["shop/kustomization.yaml: error invalid-kustomization"]);
  const options = { configs: { cm: { "kustomize.buildOptions": "--load-restrictor LoadRestrictionsNone" } } };
  scenario("unless Argo CD is told to", app({ ...outside, "argocd/values.yaml": options }));
});

describe("a directory", () => {
  const beside = (file: string, content: Files[string], directory = {}) =>
    app({ "shop/a.yaml": configMap(), [`shop/${file}`]: content }, { directory });
  scenario("passes over other YAML", beside("values.yaml", "a: [\n"));
  scenario(
    "and a file that says so",
    beside("b.yaml", `# +argocd:skip-file-rendering\n${textsOf({ a: configMap() }).a}`),
  );
  scenario(
    "matches across folders",
    beside("old/b.yaml", configMap(), { recurse: true, exclude: "{c.yaml,*[b].yaml}" }),
  );
  scenario("takes JSON", beside("b.json", JSON.stringify(configMap())), ["shop/b.json: warning duplicate-object"]);
});

describe("value files", () => {
  const remote = (file: string, ref = {}) => {
    const chart = {
      repoURL: "https://charts.example.com",
      chart: "db",
      targetRevision: "1.0.0",
      helm: { valueFiles: [file] },
    };
    const sources = [chart, { repoURL: URL, ref: "values", ...ref }];
    return app({
      "shop/Chart.yaml": CHART,
      "db/values.yaml": "{}",
      "db.yaml": { ...application({}, { source: undefined, sources }), metadata: { name: "db" } },
    });
  };
  const missing = ["db.yaml: error value-file-not-found"];
  scenario("come through a ref", remote("$values/db/values.yaml"));
  scenario("or a pattern", remote("$values/**/val*.yaml"));
  scenario("must be there", remote("$values/db/other.yaml"), missing);
  scenario("though not at a tag", remote("$values/db/other.yaml", { targetRevision: "v1.0.0" }));
  scenario("and so must the ref", remote("$value/db/values.yaml"), missing);
});

describe("a project", () => {
  const project = (name: string, spec: object, labels?: object) =>
    object("argoproj.io/v1alpha1", "AppProject", { name, namespace: "argocd", labels }, { spec });
  const OPEN = { sourceRepos: ["*"], destinations: [{ server: "*", namespace: "*" }] };
  const within = (spec: object, own = {}, content: Files[string] = configMap()) =>
    app(
      { "project.yaml": project("retail", { ...OPEN, ...spec }), "shop/a.yaml": content },
      {},
      { project: "retail", ...own },
    );
  const [ofApplication, ofObject] = [["app.yaml: error project-forbids"], ["shop/a.yaml: error project-forbids"]];
  const unsure = ["app.yaml: warning project-forbids"];
  scenario(
    "may deny a namespace",
    within({ destinations: [...OPEN.destinations, { server: "*", namespace: "!shop" }] }),
    ofApplication,
  );
  scenario("or a repository", within({ sourceRepos: ["*", "!https://example.com/acme/*"] }), unsure);
  scenario("whose star stops at a slash", within({ sourceRepos: ["https://example.com/*"] }), unsure);
  scenario(
    "may name a cluster that is given by address",
    within({ destinations: [{ name: "main", namespace: "shop" }] }),
  );
  const shopOnly = { destinations: [{ server: "*", namespace: "shop" }] };
  scenario(
    "judges each object's namespace",
    within(shopOnly, {}, configMap({ name: "a", namespace: "bank" })),
    ofObject,
  );
  const helmCharts = [{ name: "db", repo: "https://charts.example.com", version: "1.0.0", namespace: "bank" }];
  scenario(
    "and each chart's",
    { ...within(shopOnly), "shop/kustomization.yaml": { resources: ["a.yaml"], helmCharts } },
    ["shop/kustomization.yaml: error project-forbids"],
  );
  scenario("may refuse a kind", within({ namespaceResourceBlacklist: [{ group: "", kind: "Config*" }] }), ofObject);
  const remote = { destination: { name: "prod", namespace: "shop" } };
  scenario("in another cluster too", within({}, remote, namespace()), ofObject);
  scenario(
    "or allow it by name",
    within({ clusterResourceWhitelist: [{ group: "", kind: "Namespace", name: "sh*" }] }, {}, namespace()),
  );
  scenario(
    "must allow the Namespace that is created",
    within({}, { syncPolicy: { syncOptions: ["CreateNamespace=true"] } }),
    unsure,
  );

  const inheriting = (team: string) => ({
    ...within({}, {}, namespace()),
    "project.yaml": [
      project("retail", OPEN, { team }),
      project("all", { clusterResourceWhitelist: [{ group: "*", kind: "*" }] }),
      configMap(
        { name: "argocd-cm", labels: { "app.kubernetes.io/part-of": "argocd" } },
        { globalProjects: "- {projectName: all, labelSelector: {matchLabels: {team: a}}}" },
      ),
    ],
  });
  scenario("inherits from a global project", inheriting("a"));
  scenario("that selects it", inheriting("b"), ofObject);
});

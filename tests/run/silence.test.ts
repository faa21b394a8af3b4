import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  application,
  CHART,
  configMap,
  containerPatch,
  crd,
  deployment,
  type Files,
  flux,
  object,
  service,
  textsOf,
} from "../support/repositories.ts";
import { checkFiles, makeRepository, runCli } from "../support/run.ts";

const inShop = (name: string) => ({ name, namespace: "shop" });
const SCRIPT = "puts <<~X\n  host: #{host}\nX\n";

/** Every way in which a build takes a file in, under names and in places that a lone file would be skipped for. */
const TAKEN_IN = textsOf({
  "base/kustomization.yaml": { resources: ["web.yaml", "values.yaml", "service.txt", "local.yaml", "testdata/a.json"] },
  "base/web.yaml": deployment({ args: ["--format={{.Name}}"] }),
  "base/values.yaml": configMap("script", { "a.rb": SCRIPT }),
  "base/service.txt": service(),
  "base/local.yaml": configMap("local"),
  "base/testdata/a.json": JSON.stringify(configMap("json"), undefined, 2),
  "extra/kustomization.yaml": {
    apiVersion: "kustomize.config.k8s.io/v1alpha1",
    kind: "Component",
    resources: ["01-assert.yaml"],
  },
  "extra/01-assert.yaml": configMap("extra"),
  "live/kustomization.yaml": {
    namespace: "shop",
    resources: ["../base"],
    components: ["../extra"],
    patches: [{ path: "merge.yaml" }, { path: "steps.yaml", target: { kind: "Service" } }],
    transformers: ["labels.yaml"],
    configurations: ["fields.yaml"],
    replacements: [{ path: "copy.yaml" }],
  },
  "live/merge.yaml": containerPatch({ image: "b" }),
  "live/steps.yaml": "- op: add\n  path: /spec/type\n  value: NodePort\n",
  "live/labels.yaml": object("builtin", "LabelTransformer", "a", {
    labels: { a: "b" },
    fieldSpecs: [{ path: "metadata/labels", create: true }],
  }),
  "live/fields.yaml": { namespace: [{ kind: "Widget", path: "spec/namespace" }] },
  "live/copy.yaml": {
    source: { kind: "Service" },
    targets: [{ select: { kind: "Deployment" }, fieldPaths: ["metadata.name"] }],
  },
  "cluster/ks.yaml": [flux("live", "./live"), flux("plain", "./plain")],
  "plain/patch.yaml": configMap(inShop("plain"), { a: "{{ b }}" }),
  "plain/.hidden/a.yml": configMap(inShop("hidden")),
  "argo/app.yaml": application({ path: "directory", directory: { recurse: true } }),
  "directory/below/chainsaw-assert.yaml": configMap("argo"),
  "chart/Chart.yaml": CHART,
  "chart/values.yaml": { a: "b" },
  "argo/release.yaml": {
    ...application({ path: "release", helm: { valueFiles: ["../given.yaml"] } }),
    metadata: { name: "b" },
  },
  "release/Chart.yaml": CHART,
  "argo/remote.yaml": object("argoproj.io/v1alpha1", "Application", "c", {
    spec: {
      project: "default",
      destination: { name: "in-cluster" },
      sources: [
        {
          repoURL: "https://charts.example.com",
          chart: "c",
          targetRevision: "1.0.0",
          helm: { valueFiles: ["$own/remote.yaml"] },
        },
        { repoURL: "https://example.com/acme/shop.git", ref: "own" },
      ],
    },
  }),
  "remote.yaml": { kind: "Deployment", metadata: { a: "b" } },
  "given.yaml": { "x-a": "b" },
  "chart/crds/widget.yaml": crd(),
  "chart/templates/plain.yaml": configMap("chart"),
});
const REPOSITORY = { ...TAKEN_IN, ".gitignore": "local.yaml\n" };

/** Each is an error at the start of any line that is in no block string, for every YAML parser. */
const ERRORS = [
  "\tkey: value",
  "a: b: c",
  "@a: b",
  "<<<<<<< HEAD\na: ]",
  "a: {{ .b }} c",
  "{{- end }} a: b: c",
  'a: "b" c',
];

/** An action makes a template of these, and that is said: nothing takes them in, or Helm renders them. */
const MAY_BE_TEMPLATE = /^(?:cluster|argo)\/|^chart\/(?!crds)/;

test("the repository that errors are planted in has none", async () => {
  const { findings } = await checkFiles(REPOSITORY);
  expect(findings.filter(({ severity }) => severity !== "info")).toEqual([]);
});

test.each(Object.entries(TAKEN_IN))("a syntax error in %s never passes", async (file, text) => {
  const lines = text.split("\n");
  const planted = fc.record({ at: fc.nat(lines.length - 2), error: fc.constantFrom(...ERRORS), isAlone: fc.boolean() });
  const neverPasses = fc.asyncProperty(planted, async ({ at, error, isAlone }) => {
    fc.pre(!(MAY_BE_TEMPLATE.test(file) && error.includes("{{")));
    const broken = lines.toSpliced(at, 0, error).join("\n");
    const { summary } = await checkFiles({ ...REPOSITORY, [file]: broken }, isAlone ? [file] : []);
    expect(summary.errors, broken).toBeGreaterThan(0);
  });
  await fc.assert(neverPasses, { seed: 12, numRuns: 6 });
});

describe("an overlay that is given alone", () => {
  const overlay = (web: Files[string]) =>
    textsOf({
      "base/kustomization.yaml": { resources: ["web.yaml"] },
      "base/web.yaml": web,
      "live/kustomization.yaml": { resources: ["../base"] },
    });
  test("fails when its base cannot be built", async () => {
    const { findings } = await checkFiles(overlay("a: b: c\n"), ["live"]);
    expect(findings).toMatchObject([{ file: "base/web.yaml", related: [{ file: "live/kustomization.yaml" }] }]);
  });
  test("fails when a file that it lists does not parse", async () => {
    const { summary } = await checkFiles(overlay("a: b: c\n"), ["base/kustomization.yaml", "live"]);
    const alone = await checkFiles({ "kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": "a: b: c\n" }, [
      "kustomization.yaml",
    ]);
    expect([summary.errors, alone.summary.errors]).toEqual([1, 1]);
  });
  test("says that its base has a faulty object", async () => {
    const { findings, notes } = await checkFiles(overlay(deployment({ imag: "a" })), ["live"]);
    expect([findings, notes]).toEqual([[], [expect.stringContaining("base/web.yaml")]]);
  });
});

test("a file that patches a Flux Kustomization hears of the path that it breaks", async () => {
  const { findings } = await checkFiles(
    textsOf({
      "cluster/kustomization.yaml": { resources: ["ks.yaml"], patches: [{ path: "path.yaml" }] },
      "cluster/ks.yaml": [flux("a", "./a"), flux("b", "./a")],
      "cluster/path.yaml": flux("b", "./b"),
      "a/a.yaml": configMap(inShop("a")),
    }),
    ["cluster/path.yaml"],
  );
  expect(findings).toContainEqual(expect.objectContaining({ file: "cluster/path.yaml", rule: "path-not-found" }));
});

describe("a checkout without git-crypt's key", () => {
  const CIPHERTEXT = Buffer.from("\0GITCRYPT\0\x01\x02\xff", "latin1");
  test.each<[string, object]>([
    ["a lone file", { resources: ["web.yaml"] }],
    ["a resource", { resources: ["web.yaml", "secret.yaml"] }],
    ["a patch", { resources: ["web.yaml"], patches: [{ path: "secret.yaml" }] }],
    ["a generator's input", { resources: ["web.yaml"], secretGenerator: [{ name: "a", envs: ["secret.yaml"] }] }],
  ])("skips %s, and checks the rest", async (_, kustomization) => {
    const files = textsOf({ "kustomization.yaml": kustomization, "web.yaml": deployment({ imag: "a" }) });
    const { findings, skippedFiles } = await checkFiles({ ...files, "secret.yaml": CIPHERTEXT });
    expect(findings.filter(({ severity }) => severity !== "info").map(({ file }) => file)).toEqual(["web.yaml"]);
    expect(skippedFiles).toEqual([{ file: "secret.yaml", reason: "encrypted with git-crypt" }]);
  });
});

test("a slip in a kind is an error when a schema location has the kind that was meant", async () => {
  const files = { "catalog/example.com/breadoven_v1.json": '{"type": "object"}' };
  const args = [
    "--schema-location",
    `${makeRepository(files)}/catalog/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json`,
  ];
  const objects = ["BraedOven", "BreadOvens", "PizzaOven"].map((kind) => object("example.com/v1", kind, "a"));
  const { findings } = await checkFiles(textsOf({ "a.yaml": objects }), args);
  expect(findings.map(({ rule, suggestion }) => suggestion ?? rule)).toEqual(["BreadOven", "BreadOven", "no-schema"]);
});

describe("the summary", () => {
  const files = textsOf({
    "kustomization.yaml": { resources: ["a.yaml", "local.yaml", "https://example.com/b.yaml"] },
    "a.yaml": configMap("a", { a: "${B}" }),
    "local.yaml": configMap({ name: "b", annotations: { "config.kubernetes.io/local-config": "true" } }),
    "compose.yaml": "services: {}\n",
  });
  test("counts nothing with a gap as checked", async () => {
    expect((await checkFiles(files)).summary).toMatchObject({ checked: 0, partlyChecked: 2, skippedFiles: 2 });
  });
  test("--show-skipped lists each file with its reason", async () => {
    const { stderr } = await runCli(["--show-skipped"], { cwd: makeRepository(files) });
    expect(stderr).toBe(
      "kubevet: skipped compose.yaml: not a manifest\nkubevet: skipped local.yaml: no build sends it\n",
    );
  });
});

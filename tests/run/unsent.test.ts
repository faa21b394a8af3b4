import { describe } from "vitest";
import { application, crd, deployment, flux, object, scenario, widget } from "../support/repositories.ts";

describe("a webhook's unknown field", () => {
  const bundle = object("operators.coreos.com/v1alpha1", "ClusterServiceVersion", "a", { spec: {} });
  const service = { name: "a", namespace: "a", containerPort: 9443 };
  const hooks = object("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "a", {
    webhooks: [
      { name: "a.example.com", sideEffects: "None", admissionReviewVersions: ["v1"], clientConfig: { service } },
    ],
  });
  const built = (...objects: object[]) => ({ "kustomization.yaml": { resources: ["a.yaml"] }, "a.yaml": objects });
  scenario("is an error", built(hooks), ["a.yaml: error unknown-field"]);
  scenario("but not in the input of a bundle", built(bundle, hooks));
  scenario("where a Deployment's still is", built(bundle, deployment({ imag: "a" })), ["a.yaml: error unknown-field"]);
});

describe("a missing base", () => {
  const file = "templates/a/kustomization.yaml";
  const broken = { [file]: { resources: ["../base"] } };
  const scaffold = { ...broken, "templates/b/values.yaml": "name: {{ name }}-a\n" };
  scenario("is no alarm among templates", scaffold, [], file);
  const forEnvsubst = { ...broken, "templates/b.yaml": object("v1", "Namespace", "$NAMESPACE") };
  scenario("nor among those for envsubst", forEnvsubst, [], file);
  scenario("but not by a folder's name alone", broken, [`${file}: error invalid-kustomization`]);
  const applied = { ...scaffold, "ks.yaml": flux("a", "./templates/a") };
  scenario("nor when Flux applies it", applied, [`${file}: error invalid-kustomization`], file);
  scenario("is no alarm in a test's data", { "testdata/kustomization.yaml": broken[file] });
});

describe("a key that a lone Secret lacks", () => {
  const user = (name: string, key: string) =>
    object("example.com/v1", "Zone", name, { spec: { tokenSecretRef: { name: "login", key } } });
  const secret = { "secret.yaml": object("v1", "Secret", "login", { stringData: { token: "x" } }) };
  const served = { ...secret, "a.yaml": user("a", "token") };
  const warned = ["b.yaml: warning resource-reference-not-found"];
  scenario("is a warning", { ...secret, "b.yaml": user("b", "certificate") }, warned);
  scenario("unless the Secret is another example's", { ...served, "b.yaml": user("b", "certificate") });
  scenario("and the key is no slip", { ...served, "b.yaml": user("b", "tokne") }, warned);
});

describe("a fault in an archive", () => {
  const file = ".archive/a/kustomization.yaml";
  const broken = { [file]: { resources: ["../base"] } };
  const live = { "cluster/ks.yaml": flux("b", "./apps/b"), "apps/b/a.yaml": deployment() };
  const alarm = [`${file}: error invalid-kustomization`];
  scenario("is no alarm beside what Flux applies", { ...broken, ...live }, [], file);
  scenario("nor in a lone file", { ...live, ".archive/a.yaml": deployment({ imag: "a" }) }, [], ".archive/a.yaml");
  scenario("but not by a folder's name alone", broken, alarm, file);
  scenario("nor when Flux applies it", { ...broken, "cluster/ks.yaml": flux("a", "./.archive/a") }, alarm, file);
});

describe("a word in capitals", () => {
  const job = { "hack/wipe.yaml": deployment({}, "wipe-NODE") };
  const script = (word: string, file: string) => ({
    "hack/run.sh": `cat ${file} | \\\n  sed -e "s/${word}/$1/g" | kubectl apply -f -\n`,
  });
  const alarm = ["hack/wipe.yaml: error invalid-name"];
  scenario("is no alarm when a script replaces it", { ...job, ...script("NODE", "wipe.yaml") });
  scenario("or does so in a file like it", { ...job, ...script("NODE", "disk-wipe.yaml") });
  scenario("or a manual says to", { ...job, "hack/README.md": "Replace the word `NODE` with a node's name.\n" });
  scenario("but not when it only speaks of it", { ...job, "hack/README.md": "It wipes a NODE.\n" }, alarm);
  scenario("nor when it replaces a part", { ...job, ...script("NOD", "wipe.yaml") }, alarm);
  scenario("nor when it replaces another", { ...job, ...script("DISK", "wipe.yaml") }, alarm);
});

describe("a fault in a file that is commented out", () => {
  const files = { "kustomization.yaml": "resources: []\n", "a.yaml": deployment({ imag: "a" }) };
  const off = {
    ...files,
    "kustomization.yaml": "resources:\n  - b.yaml\n  # - a.yaml\n",
    "b.yaml": deployment({}, "b"),
  };
  const listed = { ...off, "all/kustomization.yaml": { resources: ["../a.yaml"] } };
  scenario("is a warning", off, ["a.yaml: warning unknown-field"], "a.yaml");
  scenario("but an error when another lists it", listed, ["a.yaml: error unknown-field"], "a.yaml");
  scenario("or when nothing names it", files, ["a.yaml: error unknown-field"], "a.yaml");
});

describe("a value that another tool fills in", () => {
  const named = (name: string) => ({ "a.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n` });
  const image = (text: string) => ({
    "a.yaml": `apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - name: a\n      image: ${text}\n`,
  });
  for (const name of [
    "_filled_",
    "__replaced__",
    "REPLACE-ME",
    "$(cat name | head -1)",
    "<*.domain>",
    "APP_NAME # kpt-set: $name",
  ])
    scenario(`${name} is no alarm`, named(name));
  for (const name of ["_filled", "APP_NAME"]) scenario(`${name} is`, named(name), ["a.yaml: error invalid-name"]);
  for (const text of ["{user}/app:1", "{app-image}"]) scenario(`${text} is no alarm`, image(text));
  scenario("a map is", image("{name: a}"), ["a.yaml: error wrong-type"]);
});

describe("a warning about several objects", () => {
  const base = (folder: string) => ({
    [`${folder}/kustomization.yaml`]: { resources: ["a.yaml"] },
    [`${folder}/a.yaml`]: [crd(), widget()],
  });
  const live = { "cluster/ks.yaml": flux("b", "./apps/b"), "apps/b/a.yaml": deployment() };
  scenario("is none in a base that Flux does not use", { ...live, ...base("base/a") }, [], "base");
  scenario("but is with no Flux", base("base/a"), ["base/a/a.yaml: warning crd-not-ready"]);
  scenario("and outside a base", { ...live, ...base("tools") }, ["tools/a.yaml: warning crd-not-ready"], "tools");
});

describe("two versions of one sample", () => {
  const samples = ["v1", "v2"].map((version) => object(`example.com/${version}`, "Zone", "a", { spec: {} }));
  const bundle = object("operators.coreos.com/v1alpha1", "ClusterServiceVersion", "a", { spec: {} });
  const built = (...objects: object[]) => ({ "kustomization.yaml": { resources: ["a.yaml"] }, "a.yaml": objects });
  scenario("are a warning", built(...samples), ["a.yaml: warning duplicate-object"]);
  scenario("but not in the input of a bundle", built(bundle, ...samples));
  scenario("which a scorecard shows too", {
    "kustomization.yaml": { resources: ["a.yaml", "scorecard"] },
    "a.yaml": [...samples, crd(), widget()],
    "scorecard/kustomization.yaml": { resources: [] },
  });
});

describe("a missing file of a kustomization", () => {
  const files = (embedded: string) => ({
    "e2e/data/kustomization.yaml": { resources: ["made.yaml"] },
    "e2e/main.go": `package e2e\n\n//go:embed ${embedded}\nvar text string\n`,
  });
  scenario("is no alarm when a program embeds that", files("data/kustomization.yaml"));
  scenario("but another file does not count", files("data/run.sh"), [
    "e2e/data/kustomization.yaml: error invalid-kustomization",
  ]);
});

describe("a kustomization with none of its resources", () => {
  const stub = { "cd/web/kustomization.yaml": { resources: ["release.yaml"] } };
  const alarm = ["cd/web/kustomization.yaml: error invalid-kustomization"];
  const fetching = { "deploy.sh": "curl -o release.yaml $URL\n" };
  scenario("is no alarm when a script names the file", { ...stub, ...fetching });
  scenario("or the folder", { ...stub, "deploy.sh": "cp -a cd/web/ $OUT\n" });
  scenario("but not to apply it", { ...stub, "deploy.sh": "kubectl apply -k cd/web\n" }, alarm);
  scenario("nor beside a near name", { ...stub, ...fetching, "cd/web/releases.yaml": deployment() }, alarm);
  const partial = {
    "cd/web/kustomization.yaml": { resources: ["release.yaml", "a.yaml"] },
    "cd/web/a.yaml": deployment(),
  };
  scenario("nor when it has one", { ...partial, ...fetching }, alarm);
});

describe("a lone file beside a unit test", () => {
  const files = (name: string) => ({ "a.yaml": deployment({ imag: "a" }), "test_parse.py": `open("${name}")\n` });
  scenario("is its data when it names it", files("a.yaml"));
  scenario("and else a manifest", files("data.yaml"), ["a.yaml: error unknown-field"]);
});

describe("a missing folder of a kustomization", () => {
  const stub = { "web/kustomization.yaml": { resources: ["upstream/a.yaml"] } };
  const alarm = ["web/kustomization.yaml: error invalid-kustomization"];
  scenario("is no alarm when a file is named after it", { ...stub, ".build/web/upstream.toml": "" });
  scenario("but not after another", { ...stub, ".build/shop/upstream.toml": "" }, alarm);
  scenario("nor when the folder is there", { ...stub, "web/upstream.toml": "", "web/upstream/.keep": "" }, alarm);
});

describe("the input of a generator", () => {
  const files = (path: string, input: object) => ({
    "kustomization.yaml": { generators: ["wrap.yaml"] },
    "wrap.yaml": object("example.com/v1", "Wrapper", "a", { inputs: [{ path }] }),
    "input/a.yaml": input,
  });
  const nameless = object("v1", "ConfigMap", { namespace: "shop" });
  scenario("may lack a field", files("input/", nameless));
  scenario("and is in no order", files("input/a.yaml", [crd(), widget()]));
  scenario("but not another folder's file", files("other/", nameless), ["input/a.yaml: error invalid-name"]);
  scenario("and may have no wrong one", files("input/", deployment({ imag: "a" })), [
    "input/a.yaml: error unknown-field",
  ]);
});

describe("prose where a Secret needs base64", () => {
  const secret = object("v1", "Secret", "a", { data: { key: "put your key here" } });
  scenario("is no alarm in an example", { "examples/a.yaml": secret });
  scenario("but is elsewhere", { "apps/a.yaml": secret }, ["apps/a.yaml: error invalid-value"]);
  const listed = { "examples/a.yaml": secret, "examples/kustomization.yaml": { resources: ["a.yaml"] } };
  scenario("and when it is listed", listed, ["examples/a.yaml: error invalid-value"]);
});

describe("a CRD that is put aside", () => {
  const later = { ...widget(), apiVersion: "example.com/v2" };
  const live = { "cluster/ks.yaml": flux("b", "./apps/b"), "apps/b/a.yaml": later };
  const alarm = ["apps/b/a.yaml: error unknown-kind"];
  scenario("says nothing from an archive", { ...live, "archive/crd.yaml": crd() });
  scenario("but does from another folder", { ...live, "vendor/crd.yaml": crd() }, alarm);
  const applied = { ...live, "archive/crd.yaml": crd(), "cluster/crds.yaml": flux("crds", "./archive") };
  scenario("or when Flux applies it", applied, alarm);
  const off = {
    ...live,
    "apps/b/kustomization.yaml": "resources:\n  - a.yaml\n  # - ../widgets\n",
    "apps/widgets/kustomization.yaml": { resources: ["a.yaml"] },
    "apps/widgets/a.yaml": [crd(), widget()],
  };
  scenario("nor from a folder that is commented out, whose order is no alarm either", off);
});

describe("an Application whose values are gone", () => {
  const values = (folder: string) => ({
    "live/app.yaml": application({ path: "shop" }),
    "shop/a.yaml": deployment(),
    [`${folder}/app.yaml`]: application(
      {},
      {
        source: undefined,
        sources: [
          {
            repoURL: "https://charts.test",
            chart: "a",
            targetRevision: "1.0.0",
            helm: { valueFiles: ["$own/a.yaml"] },
          },
          { repoURL: "https://example.com/acme/shop.git", ref: "own" },
        ],
      },
    ),
  });
  scenario("is no alarm in an archive", values("archived"));
  scenario("but is elsewhere", values("other"), ["other/app.yaml: error value-file-not-found"]);
});

describe("a missing file that a script names", () => {
  const stub = { "cni/kustomization.yaml": { configMapGenerator: [{ name: "a", files: ["values.yaml"] }] } };
  const alarm = ["cni/kustomization.yaml: error invalid-kustomization"];
  scenario("is no alarm when it writes it", { ...stub, "up.sh": "envsubst <in.yaml >cni/values.yaml\n" });
  scenario("but not when it reads it", { ...stub, "up.sh": "envsubst <cni/values.yaml >values.yaml\n" }, alarm);
});

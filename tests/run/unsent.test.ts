import { describe } from "vitest";
import { deployment, flux, object, scenario } from "../support/repositories.ts";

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
  scenario("but not in another file", { ...job, ...script("NODE", "disk-wipe.yaml") }, alarm);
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

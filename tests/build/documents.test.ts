import { describe, expect, test } from "vitest";
import {
  alarmsOf,
  CHART,
  configMap,
  containerPatch,
  deployment,
  object,
  scenario,
  service,
  textsOf,
} from "../support/repositories.ts";
import { checkFiles } from "../support/run.ts";

const WEB = textsOf({ web: deployment() }).web;
const TYPO = deployment({ imagePullPolicyy: "Always" });

describe("files that no cluster gets", () => {
  test.each(
    Object.entries({
      ".github/workflows/ci.yaml": "on: push\njobs:\n  a:\n    steps:\n      - run: echo ${{ github.sha }}\n",
      ".gitlab-ci.yml": "test:\n  script:\n    - !reference [.setup, script]\n",
      "compose.yaml": "services:\n  web:\n    image: web\n    image: web2\n",
      "broken.yaml": "a: [1,\nb: }\n",
      "tsconfig.json": '{\n  // a comment\n  "compilerOptions": {},\n}\n',
      "play.yaml":
        "- hosts: all\n  tasks:\n    - k8s:\n        definition:\n          apiVersion: v1\n          kind: Pod\n          metadata: {{ meta }}\n",
      "stack.yaml": "Resources:\n  Bucket:\n    Properties:\n      Name: !Ref Name\n",
      "openapi.yaml": "openapi: 3.0.0\ncomponents:\n  schemas:\n    Pod:\n      properties:\n        kind: {}\n",
      "kind.yaml": "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\nnodes: [{role: control-plane}]\n",
      "kubeadm.yaml": "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n",
      "kubelet.yaml": "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n",
      "audit.yaml": "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: None}]\n",
      "kubeconfig.yaml": "apiVersion: v1\nkind: Config\nclusters: []\n",
      "skaffold.yaml": "apiVersion: skaffold/v4beta1\nkind: Config\nmetadata: {name: Web}\n",
      "catalog-info.yaml": "apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata: {name: Web, tags: [a]}\n",
      ".drone.yml": "kind: pipeline\ntype: docker\nname: default\nsteps: []\n",
      "datasources.yaml": "apiVersion: 1\ndatasources: [{name: a}]\n",
      "dashboard.json": '{"kind": "Dashboard", "metadata": {"name": "a", "project": "b"}, "spec": {"panels": {}}}',
      "istio.yaml": "apiVersion: install.istio.io/v1alpha1\nkind: IstioOperator\nspec: {profile: demo}\n",
      ".kyverno-test/resource.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n",
      "talos.yaml": "apiVersion: v1alpha1\nkind: HostnameConfig\nhostname: a\n",
      "app.yaml": "apiVersion: 0.1.0\nkind: ksonnet.io/app\nname: guestbook\n",
      "metrics.yaml": "kind: CustomResourceStateMetrics\nspec:\n  resources: []\n",
      "index.yaml": "apiVersion: v1\nentries: {}\ngenerated: now\n",
      "values.yaml": "kind: Deployment\nreplicas: 2\nimage: {tag: a}\n",
      "function.yaml":
        "apiVersion: example.com/v1\nkind: Maker\nmetadata:\n  annotations:\n    config.kubernetes.io/function: 'exec: {path: a}'\n",
      "template.yaml": WEB.replace("name: web", "name: {{ name }}"),
      "tokens.yaml": WEB.replace("name: web", "name: #{name}#"),
      "sed.yaml": WEB.replace("name: web", "name: ##NAME##"),
    }),
  )("%s", async (file, text) => expect(await alarmsOf({ [file]: text })).toEqual([]));

  scenario("a generator's input, even one that looks like a manifest", {
    "kustomization.yaml": { configMapGenerator: [{ name: "a", files: ["pod=pod.yaml"] }] },
    "pod.yaml": TYPO,
  });

  scenario("a chart's settings and templates", {
    "Chart.yaml": CHART,
    "values.yaml": { kind: "Deployment", metadata: { a: 1 } },
    "ci/big-values.yaml": { kind: "Deployment", metadata: { a: 1 } },
    "templates/web.yaml": "{{- if and .Values.kind .Values.metadata }}\napiVersion: v1\nkind: Pod\n{{- end }}\n",
  });
});

describe("a typo does not make a manifest pass as another file", () => {
  const typos = [
    ["apiVersion:", "apiVerison:"],
    ["apiVersion:", "apiversion:"],
    ["apiVersion:", "ApiVersion:"],
    ["apiVersion:", "piVersion:"],
    ["apiVersion:", "version:"],
    ["apiVersion: ", "apiVersion:"],
    [/apiVersion.*\n/, ""],
    [/v1\n/, "1\n"],
    [/v1\n/, "V1\n"],
    [/v1\n/, "v1alpha1\n"],
    ["kind:", "Kind:"],
    ["kind:", "knid:"],
    ["kind:", "type:"],
    [/kind.*\n/, ""],
    [/kind: ./, "kind: x"],
    [/apiVersion(.*)\nkind/, "apiVersoin$1\nkidn"],
    ["metadata:", "metdata:"],
  ] as const;
  const places = {
    alone: (text: string) => ({ "web.yaml": text }),
    "as a resource": (text: string) => ({ "web.yaml": text, "kustomization.yaml": { resources: ["web.yaml"] } }),
    "after another": (text: string) => ({ "web.yaml": `${textsOf({ a: configMap("a") }).a}---\n${text}` }),
  };
  describe.each(Object.entries(places))("%s", (_place, filesOf) => {
    test.each(typos)("%s as %j", async (right, wrong) => {
      for (const text of Object.values(textsOf({ a: deployment(), b: service(), c: configMap() }))) {
        expect((await alarmsOf(filesOf(text.replace(right, wrong)))).join(), text).toContain("web.yaml: error");
      }
    });
  });

  test.each([
    ["apiVersion:", "apiVerison:"],
    ["kind:", "knid:"],
    ["kind: Deployment", "kind: Deploymnet"],
    ["apps/v1", "app/v1"],
  ])("in a patch: %s as %s", async (right, wrong) => {
    const patch = textsOf({ a: containerPatch({ image: "b" }) }).a.replace(right, wrong);
    const kustomization = { resources: ["web.yaml"], patches: [{ path: "more.yaml" }] };
    const alarms = await alarmsOf({ "web.yaml": WEB, "more.yaml": patch, "kustomization.yaml": kustomization });
    expect(new Set(alarms.map((alarm) => alarm.replace(/ \S+$/, "")))).toEqual(new Set(["more.yaml: error"]));
  });
});

describe("unknown values", () => {
  const marks = [
    "${NAME}",
    "${NAME:=a}",
    "$NAME",
    "$(NAME)",
    "{{ name }}",
    "<name>",
    "__NAME__",
    "a-${NAME}",
    "REPLACEME",
    "{name}-a",
    "((name))",
    "a-YOUR_NAME",
  ];
  test.each(marks)("%s is excused, and the typo beside it is not", async (mark) => {
    const web = deployment({ imagePullPolicy: mark, ports: [{ containerPort: mark, protocl: "TCP" }] }, mark);
    expect(await alarmsOf({ "web.yaml": web })).toEqual(["web.yaml: error unknown-field"]);
  });

  const ranges = { "service.beta.kubernetes.io/load-balancer-source-ranges": "$CIDRS" };
  scenario("an annotation that is one variable", {
    "web.yaml": service({ type: "LoadBalancer" }, { name: "web", annotations: ranges }),
  });

  const sealed = { data: { a: "ENC[AES256_GCM,data:eA==,type:str]" }, sops: { version: "3.9.0" } };
  scenario("SOPS", { "a.yaml": object("v1", "Secret", "a", sealed) });
  scenario("a typo beside SOPS", { "a.yaml": object("v1", "Secret", "a", { ...sealed, typ: "Opaque" }) }, [
    "a.yaml: error unknown-field",
  ]);
  scenario(
    "--literal takes nothing for unknown",
    { "a.yaml": configMap("${NAME}") },
    ["a.yaml: error invalid-name"],
    "--literal",
  );
  scenario("a literal {{ in data hides nothing", { "a.yaml": { ...configMap("a", { a: "{{ b }}" }), dta: {} } }, [
    "a.yaml: error unknown-field",
  ]);
});

scenario(
  "`local-config: false` leaves an object in, as it does in kustomize",
  { "web.yaml": deployment({}, { name: "web", annotations: { "config.kubernetes.io/local-config": false } }) },
  ["web.yaml: error wrong-type"],
);

describe("tests of an operator", () => {
  const partial = object("apps/v1", "Deployment", "web", { status: { "(readyReplicas > `0`)": true } });
  const steps = [{ try: [{ apply: { file: "web.yaml" } }, { assert: { file: "ready.yaml" } }] }];
  scenario("Chainsaw's files hold expressions and parts of objects", {
    "e2e/chainsaw-test.yaml": object("chainsaw.kyverno.io/v1alpha1", "Test", "a", { spec: { steps } }),
    "e2e/ready.yaml": partial,
    "e2e/web.yaml": deployment({}, "($name)"),
  });
  scenario(
    "KUTTL's assertions are parts of objects, and its steps are whole",
    { "e2e/01-assert.yaml": containerPatch({}), "e2e/01-errors.yaml": containerPatch({}), "e2e/01-web.yaml": TYPO },
    ["e2e/01-web.yaml: error unknown-field"],
  );
});

test("a chart's CRDs and plain templates are checked, and the rest is counted", async () => {
  const files = { "Chart.yaml": CHART, "templates/a.yaml": TYPO, "templates/b.yaml": "a: {{ .Values.a }}\n" };
  const { findings, summary } = await checkFiles(textsOf(files));
  expect(findings.map(({ file, rule }) => `${file} ${rule}`)).toEqual([
    "templates/a.yaml unknown-field",
    "templates/b.yaml skipped",
  ]);
  expect(summary).toMatchObject({ objects: 1, skippedFiles: 2 });
});

scenario("Go's test data is never sent", {
  "pkg/testdata/part.yaml": containerPatch({}),
  "pkg/testdata/typo.yaml": TYPO,
});

describe("a lone file is a template only where its actions explain its syntax", () => {
  const pod = (line: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  ${line}\n`;
  test.each([
    "a: --format={{.Name}}\n b: c",
    "a: x-{{.Name}}\n  a: again",
    "a: {{ $labels.instance }} is down",
    "a: |\n    host: #{host}\nimutable: true",
    "a: |\n    #@ load()\nimutable: true",
  ])("%j is an error", async (line) => expect((await alarmsOf({ "a.yaml": pod(line) })).join()).toContain("error"));
  test.each([
    "a: {{ .Name }}",
    "{{- if .A }}\n  a: b\n  {{- end }}",
    "{% for a in b %}",
    "a: b\n<#if c>\n  d: e\n</#if>",
    "a: b\n  <MORE_KEYS>\n  d: e",
    'a: x-{{ .A | default "b: c" }}',
    'a: "x-{{ index .A "b" }}"',
    "a: [x-{{ b }}]",
  ])("%j is not", async (line) => expect(await alarmsOf({ "a.yaml": pod(line) })).toEqual([]));
});

describe("documents without an apiVersion", () => {
  const of = (...kinds: string[]) => ({ "a.yaml": kinds.map((kind) => ({ kind, metadata: { name: "a" }, spec: {} })) });
  test("are another tool's when the kinds are, and that is said", async () => {
    const { findings } = await checkFiles(textsOf(of("Team", "Service")));
    expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(["info skipped", "info skipped"]);
  });
  scenario("or when the fields are", {
    "a.yaml": { kind: "Service", metadata: { name: "a" }, spec: { backend: "b" } },
  });
  test("and are broken manifests when the kinds are Kubernetes'", async () => {
    expect(await alarmsOf(of("Deployment", "Service"))).toHaveLength(2);
  });
});

scenario("a `status` alone is what a test waits for", {
  "ready.yaml": object("apps/v1", "Deployment", "web", { status: { readyReplicas: 1 } }),
});

test.each(["  ...", "  # ..."])("a manual's example with %j in it is not whole", async (line) => {
  const text = `apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: a\nspec:\n  replicas: 1\n${line}\n`;
  expect(await alarmsOf({ "a.yaml": text })).toEqual([]);
  expect(await alarmsOf({ "a.yaml": text, "kustomization.yaml": { resources: ["a.yaml"] } })).not.toEqual([]);
});

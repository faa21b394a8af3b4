/** A small repository with a kustomization at its top. The system tests put each to the real kustomize too. */
export interface Case {
  readonly name: string;
  readonly files: Record<string, string | Uint8Array>;
  /** Every object as `Kind namespace/name`, in order. */
  readonly lists?: readonly string[];
  /** Values by `Kind path`, in the first object of that kind. */
  readonly gives?: Readonly<Record<string, unknown>>;
  /** Each finding as `rule file:line`, with any suggestion after `->`. */
  readonly says?: readonly string[];
}

const K = "kustomization.yaml";
const object = (apiVersion: string, kind: string, metadata: string, rest = "") =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {${metadata}}\n${rest}`;
const map = (metadata = "name: a", data = "k: v") => object("v1", "ConfigMap", metadata, `data: {${data}}\n`);
const pod = (spec: string, metadata = "name: a") => object("v1", "Pod", metadata, `spec: {${spec}}\n`);
const mounting = (name: string) => pod(`volumes: [{name: v, configMap: {name: ${name}}}]`);
const DEPLOYMENT = object(
  "apps/v1",
  "Deployment",
  "name: web",
  "spec: {template: {spec: {containers: [{name: a, image: 'app:1'}]}}}\n",
);
const SERVICE = object("v1", "Service", "name: web", "spec: {ports: [{name: http, port: 80}]}\n");
const binding = (kind: string, subjects: string) =>
  object("rbac.authorization.k8s.io/v1", kind, "name: a", `subjects: [${subjects}]\n`);
const MOUNT = "Pod spec.volumes.0.configMap.name";
const IMAGE = "Deployment spec.template.spec.containers.0.image";

/** The settings begin on the second line. */
const over = (objects: string | string[], settings: string, more = {}) => ({
  [K]: `resources: [a.yaml]\n${settings}`,
  "a.yaml": [objects].flat().join("---\n"),
  ...more,
});
const within = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const fails = (...places: (string | number)[]) =>
  places.map((place) => `invalid-kustomization ${typeof place === "number" ? `${K}:${place}` : place}`);

const SETTINGS: Case[] = [
  { name: "keys in any case", files: over(map(), "NAMEPREFIX: p-"), lists: ["ConfigMap p-a"] },
  { name: "an empty list", files: { [K]: "resources: []" }, lists: [] },
  { name: "nothing but a header", files: { [K]: "kind: Kustomization\nbases: []" }, says: fails(1) },
  { name: "a fraction", files: over(DEPLOYMENT, "replicas: [{name: web, count: 1.5}]"), says: fails(2) },
  {
    name: "a misspelled key, and nothing that follows from it",
    files: { [K]: "resorces: [a.yaml]\nreplicas: [{name: web}]\nconfigMapGenerator:\n- nme: a" },
    says: fails(`${K}:1 -> resources`, `${K}:4 -> name`),
  },
  {
    name: "a bare path under `patches`, which is still applied",
    files: over(map(), "patches: [p.yaml]", { "p.yaml": map("name: a", "k: w") }),
    gives: { "ConfigMap data.k": "w" },
    says: fails(2),
  },
  {
    name: "a placeholder for a number",
    files: over(DEPLOYMENT, "replicas: [{name: web, count: '${N}'}]"),
    says: [`not-built ${K}:2`],
  },
  { name: "a second document", files: over(map(), "---\nnamespace: x"), says: [`ignored-setting ${K}:3`] },
  { name: "two kustomizations", files: over(map(), "", { "kustomization.yml": "resources: []" }), says: fails(1) },
  { name: "a schema that is not built in", files: over(map(), "openapi: {version: v1.30.0}"), says: fails(2) },
];

const folded = (name: string, written: string, value: string): Case => ({
  name: `a folded scalar ${name}`,
  files: over(
    object("v1", "ConfigMap", "name: a", `data:\n  k: ${written.replaceAll("\n", "\n    ")}\n`.replace(/ +$/gm, "")),
    "",
  ),
  gives: { "ConfigMap data.k": value },
});

const FOLDING = [
  folded("keeps plain lines", ">\na\nb\n\nc", "a b\nc\n"),
  folded("gains an empty line before an indented one", ">-\na\n  b\n  c\nd\n\n  e", "a\n\n  b\n  c\nd\n\n\n  e"),
  folded("and at a kept end", ">+\na\n", "a\n\n\n"),
  folded("that starts indented loses one", ">2-\n  a\nb\n\nc", "  a\nb c"),
  folded("that needs quotes stays", ">-\na\u{1F600}\n  b", "a\u{1F600}\n  b"),
];

const PATHS: Case[] = [
  {
    name: "`bases` come last",
    files: over(map(), "bases: [b]\nsortOptions: {order: fifo}", within("b", over(SERVICE, ""))),
    lists: ["ConfigMap a", "Service web"],
  },
  {
    name: "every fault, and the objects that are left",
    files: { [K]: "resources:\n- a.yml\n- a.yaml\n- a.yaml\n- b\n-\n", "a.yaml": map(), "b/c.yaml": "" },
    lists: ["ConfigMap a"],
    says: fails(`${K}:2 -> a.yaml`, 4, 5, 6),
  },
  {
    name: "a file outside the folder",
    files: { [K]: "resources: [b]", [`b/${K}`]: "resources: [../a.yaml]", "a.yaml": map() },
    says: fails(`b/${K}:1`),
  },
  {
    name: "a base that holds its overlay",
    files: { [K]: "resources: [b/prod]", [`b/prod/${K}`]: "resources: [..]", ...within("b", over(map(), "")) },
    says: fails(`b/prod/${K}:1`),
  },
  {
    name: "a Component under `resources`",
    files: { [K]: "resources: [c]", [`c/${K}`]: "kind: Component\nnamespace: x" },
    says: fails(1),
  },
  {
    name: "a Component sees its parent's generators, and runs before its parent's settings",
    files: {
      [K]: "configMapGenerator: [{name: a, options: {disableNameSuffixHash: true}}]\ncomponents: [c]\nnamePrefix: p-",
      [`c/${K}`]: "kind: Component\nnamePrefix: c-",
    },
    lists: ["ConfigMap p-c-a"],
  },
  {
    name: "one base by two ways",
    files: {
      [K]: "resources:\n- l\n- r",
      [`l/${K}`]: "resources: [../b]",
      [`r/${K}`]: "resources: [../b]",
      ...within("b", over(map(), "")),
    },
    says: [`duplicate-object ${K}:3`],
  },
  {
    name: "no namespace is `default`",
    files: over([map(), map("name: a, namespace: default")], ""),
    says: ["duplicate-object a.yaml:8"],
  },
];

const GENERATORS: Case[] = [
  {
    name: "hashes, and the references to them",
    files: over(
      mounting("a"),
      "configMapGenerator: [{name: a, literals: ['k=<v>']}]\nsecretGenerator: [{name: a, literals: [k=v]}]",
    ),
    lists: ["ConfigMap a-m95cgghbtk", "Secret a-ftgtgc4t9f", "Pod a"],
    gives: { [MOUNT]: "a-m95cgghbtk", "Secret type": "Opaque" },
  },
  {
    name: "env files keep quotes and spaces, and literals lose their quotes",
    files: {
      [K]: "configMapGenerator: [{name: a, env: e, literals: ['q=\"x\"']}]",
      e: "\uFEFF# no\r\n  A='1' \r\nB\n=c\n",
    },
    gives: { "ConfigMap data": { A: "'1' ", B: "", q: "x" } },
  },
  {
    name: "bytes that are not text",
    files: { [K]: "configMapGenerator: [{name: a, files: [key=b]}]", b: new Uint8Array(60).fill(255) },
    gives: { "ConfigMap binaryData.key": `${"/".repeat(70)}\n${"/".repeat(10)}\n` },
  },
  {
    name: "a merge finds a renamed object, gives it no hash, and loses its type",
    files: {
      [K]: "resources: [b]\nsecretGenerator: [{name: a, behavior: merge, literals: [n=v]}]",
      ...within("b", over(object("v1", "Secret", "name: a", "type: x/y\ndata: {k: dg==}"), "namePrefix: p-")),
    },
    lists: ["Secret p-a"],
    gives: { "Secret data": { k: "dg==", n: "dg==" }, "Secret type": "Opaque" },
  },
  {
    name: "a merge into another namespace",
    files: over(map("name: a, namespace: x"), "configMapGenerator:\n- name: a\n  behavior: merge"),
    says: fails(4),
  },
  {
    name: "a key that is a number",
    files: { [K]: "configMapGenerator:\n- name: a\n  literals:\n  - 8080=web" },
    says: fails(4),
  },
  {
    name: "one that a merge writes anew",
    files: over(map("name: a", "'80': web"), "configMapGenerator: [{name: a, behavior: merge}]"),
    says: fails("a.yaml:4"),
  },
  {
    name: "one in an object that is left out",
    files: {
      [K]: "configMapGenerator: [{name: a, literals: [80=web], options: {annotations: {config.kubernetes.io/local-config: 'true'}}}]",
    },
    lists: [],
  },
  {
    name: "a misspelled behavior",
    files: over(map(), "configMapGenerator: [{name: a, behavior: Merge}]"),
    says: fails(`${K}:2 -> merge`),
  },
  {
    name: "a key twice in an env file",
    files: { [K]: "configMapGenerator: [{name: a, envs: [e]}]", e: "A=1\nA=2" },
    says: fails("e:2"),
  },
  {
    name: "bad sources",
    files: { [K]: "configMapGenerator:\n- name: a\n  literals: [x]\n  files: [a=b=c]\n- literals: [k=v]" },
    says: fails(3, 4, 5),
  },
];

const NAMES: Case[] = [
  {
    name: "each copy of a base keeps to its own objects",
    files: {
      [K]: "resources: [l, r]",
      [`l/${K}`]: "resources: [../b]\nnamePrefix: l-",
      [`r/${K}`]: "resources: [../b]\nnamePrefix: r-",
      ...within("b", over([map(), mounting("a")], "")),
    },
    gives: { [MOUNT]: "l-a" },
  },
  {
    name: "a reference that two objects fit",
    files: {
      [K]: "resources: [l, r, p.yaml]\nnamePrefix: p-",
      "p.yaml": mounting("a"),
      ...within("l", over(map(), "namePrefix: l-")),
      ...within("r", over(map(), "namePrefix: r-")),
    },
    says: fails("p.yaml:4"),
  },
  {
    name: "no reference crosses a namespace",
    files: over([map("name: a, namespace: x"), mounting("a")], "namePrefix: p-"),
    gives: { [MOUNT]: "a" },
  },
  {
    name: "only `default` and the build's own accounts move",
    files: over(
      [
        object("v1", "ServiceAccount", "name: own"),
        binding("ClusterRoleBinding", "{name: own}, {name: other}, {name: default}"),
      ],
      "namespace: x",
    ),
    gives: {
      "ClusterRoleBinding subjects": [
        { name: "own", namespace: "x" },
        { name: "other" },
        { name: "default", namespace: "x" },
      ],
    },
  },
  {
    name: "a subject with an empty namespace",
    files: over(binding("RoleBinding", "{kind: ServiceAccount, name: a, namespace: null}"), ""),
    says: fails("a.yaml:4"),
  },
  { name: "a scalar on the way to a reference", files: over(pod("containers: [a]"), ""), says: fails("a.yaml:4") },
  {
    name: "a Namespace is renamed and gets no prefix, and an unknown kind gets a namespace",
    files: over(
      [object("a.io/v1", "ClusterThing", "name: a"), object("v1", "Namespace", "name: a")],
      "namespace: x\nnamePrefix: p-",
    ),
    lists: ["Namespace x", "ClusterThing x/p-a"],
  },
  {
    name: "`configurations` reach an overlay",
    files: {
      [K]: "resources: [b]\nnamePrefix: p-",
      ...within(
        "b",
        over([map(), object("a.io/v1", "Thing", "name: t", "ref: a")], "configurations: [c.yaml]", {
          "c.yaml": "nameReference: [{kind: ConfigMap, fieldSpecs: [{kind: Thing, path: ref}]}]",
        }),
      ),
    },
    gives: { "Thing ref": "p-a" },
  },
  {
    name: "a prefix spec for one kind ends the one for all",
    files: over([map(), SERVICE], "namePrefix: p-\nconfigurations: [c.yaml]", {
      "c.yaml": "namePrefix: [{kind: Service, path: metadata/name}]",
    }),
    lists: ["ConfigMap a", "Service p-web"],
  },
  {
    name: "specs that conflict",
    files: over(map(), "configurations: [c.yaml]", { "c.yaml": "commonLabels:\n- path: metadata/labels" }),
    says: fails("c.yaml:2"),
  },
  {
    name: "`crds` mark references",
    files: over([map(), object("a.io/v1", "Thing", "name: t", "ref: {name: a}")], "namePrefix: p-\ncrds: [c.json]", {
      "c.json": JSON.stringify({
        "a.Thing": {
          Schema: {
            properties: {
              apiVersion: {},
              kind: {},
              metadata: {},
              ref: { "x-kubernetes-object-ref-api-version": "v1", "x-kubernetes-object-ref-kind": "ConfigMap" },
            },
          },
        },
      }),
    }),
    gives: { "Thing ref.name": "p-a" },
  },
];

const relabelled = (patch: string) => ({
  [K]: `resources: [b]\npatches: [{target: {kind: Deployment}, patch: '${patch}'}]`,
  ...within("b", over(DEPLOYMENT, "commonLabels: {app: a}")),
});
const builtin = (kind: string, rest: string) => object("builtin", kind, "name: t", rest);

const TRANSFORMERS: Case[] = [
  {
    name: "a merge patch of an added label changes the selector too",
    files: relabelled("{kind: A, metadata: {name: a, labels: {app: b}}}"),
    gives: { "Deployment spec.selector.matchLabels.app": "b" },
  },
  {
    name: "a JSON patch of it does not",
    files: relabelled('[{"op": "add", "path": "/metadata/labels/app", "value": "b"}]'),
    gives: { "Deployment spec.selector.matchLabels.app": "a", "Deployment metadata.labels.app": "b" },
  },
  { name: "a label that is a number", files: over(map(), "commonLabels: {'1': a}"), says: fails(2) },
  {
    name: "a digest takes a tag's place",
    files: over(DEPLOYMENT, "images: [{name: app, newName: 'h:5/b', digest: 'sha256:0'}]"),
    gives: { [IMAGE]: "h:5/b@sha256:0" },
  },
  {
    name: "a `tagSuffix` comes twice",
    files: over(DEPLOYMENT, "images: [{name: app, tagSuffix: -s}]"),
    gives: { [IMAGE]: "app:1-s-s" },
  },
  { name: "an image's name that is no pattern", files: over(DEPLOYMENT, "images: [{name: '(a'}]"), says: fails(2) },
  {
    name: "replicas of a misspelled name",
    files: over(DEPLOYMENT, "replicas: [{name: wbe, count: 2}]"),
    says: fails(`${K}:2 -> web`),
  },
  {
    name: "`vars` take the last name, and a whole value's type",
    files: over(
      [SERVICE, pod("containers: [{args: ['$(S):$$(S)', $(P)]}]")],
      "namePrefix: p-\nvars:\n- {name: S, objref: {apiVersion: v1, kind: Service, name: web}}\n- {name: P, objref: {apiVersion: v1, kind: Service, name: web}, fieldref: {fieldpath: 'spec.ports[0].port'}}",
    ),
    gives: { "Pod spec.containers.0.args": ["p-web:$(S)", 80] },
  },
  {
    name: "a var of nothing",
    files: over(SERVICE, "vars: [{name: S, objref: {kind: Service, name: web}}]"),
    says: fails(2),
  },
  {
    name: "a transformer that a kustomization builds",
    files: over(map(), "transformers: [t]", within("t", over(builtin("NamespaceTransformer", ""), "namespace: x"))),
    lists: ["ConfigMap x/a"],
  },
  {
    name: "a transformer's misspelled key",
    files: over(map(), "transformers: [t.yaml]", {
      "t.yaml": builtin("LabelTransformer", "labels: {a: 1}\nfieldSpec: [{path: metadata/labels}]"),
    }),
    says: ["ignored-setting t.yaml:5 -> fieldSpecs"],
  },
  {
    name: "a misspelled transformer",
    files: over(map(), "transformers: [t.yaml]", { "t.yaml": builtin("LabelsTransformer", "") }),
    says: fails("t.yaml:2 -> LabelTransformer"),
  },
  {
    name: "a validator that changes an object",
    files: over(map(), "validators: [t.yaml]", {
      "t.yaml": builtin("PrefixTransformer", "prefix: p\nfieldSpecs: [{path: metadata/name}]"),
    }),
    says: fails("t.yaml:2"),
  },
  {
    name: "an inline generator",
    files: {
      [K]: `generators: [${JSON.stringify(builtin("IAMPolicyGenerator", "cloud: gke\nkubernetesService: {name: a, namespace: x}\nserviceAccount: {name: g, projectId: p}"))}]`,
    },
    lists: ["ServiceAccount x/a"],
  },
  {
    name: "`buildMetadata`",
    files: { [K]: "resources: [b]\nbuildMetadata: [originAnnotations]", ...within("b", over(map(), "")) },
    gives: { "ConfigMap metadata.annotations": { "config.kubernetes.io/origin": "path: b/a.yaml\n" } },
  },
  {
    name: "an order of one's own",
    files: over([map(), SERVICE], "sortOptions: {order: legacy, legacySortOptions: {orderLast: [ConfigMap]}}"),
    lists: ["Service web", "ConfigMap a"],
  },
];

const replacing = (source: string, path: string, options = "") =>
  over(
    [
      SERVICE,
      map("name: a, annotations: {config.kubernetes.io/local-config: 'true'}", "n: '81', v: 1.10, s: a-b"),
      map("name: b", `json: '{"b": 1, "a": "x"}', yaml: "a: x # why\\n"`),
    ],
    `replacements:\n- source: {name: a, fieldPath: ${source}}\n  targets:\n  - select: {name: ${path.startsWith("data") ? "b" : "w.*"}}\n    fieldPaths: ['${path}']\n    options: {${options}}`,
  );

const REPLACEMENTS: Case[] = [
  {
    name: "a number stays one",
    files: replacing("data.n", "spec.ports.[name=ht].port"),
    gives: { "Service spec.ports.0.port": 81 },
    lists: ["ConfigMap b", "Service web"],
  },
  { name: "and takes no word", files: replacing("data.s", "spec.ports.0.port"), says: fails(6) },
  {
    name: "a string takes a number as it is written",
    files: replacing("data.v", "spec.ports.*.name"),
    gives: { "Service spec.ports.0.name": "1.10" },
  },
  {
    name: "a new field is read without quotes",
    files: replacing("data.n", "metadata.labels.[a.io/b]", "create: true"),
    gives: { "Service metadata.labels": { "a.io/b": 81 } },
  },
  {
    name: "parts",
    files: replacing("data.s, options: {delimiter: '-', index: 1}", "metadata.name", "delimiter: '.', index: -1"),
    gives: { "Service metadata.name": "b.web" },
  },
  {
    name: "JSON in a string",
    files: replacing("data.s", "data.json.a"),
    gives: { "ConfigMap data.json": '{"a":"a-b","b":1}' },
  },
  {
    name: "YAML in a string",
    files: replacing("data.s", "data.yaml.a"),
    gives: { "ConfigMap data.yaml": "a: a-b # why" },
  },
  { name: "no targets", files: over(map(), "replacements: [{sourceValue: a, targets: []}]"), says: fails(2) },
  { name: "a source without the field", files: replacing("data.gone", "metadata.name"), says: fails(3) },
  { name: "a target without the field", files: replacing("data.s", "spec.type"), says: fails(6) },
];

export const CASES = { SETTINGS, FOLDING, PATHS, GENERATORS, NAMES, TRANSFORMERS, REPLACEMENTS };

import { dump } from "js-yaml";

type Data = Record<string, unknown>;
type Pod = { kind: string; apiVersion: string; wrap(spec: Data): Data };

const RBAC = "rbac.authorization.k8s.io";
const template = (spec: Data) => ({ template: { metadata: { labels: { app: "x" } }, spec } });
const PODS: Pod[] = [
  ...["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"].map((kind) => ({
    kind,
    apiVersion: "apps/v1",
    wrap: (spec: Data) => ({ spec: { serviceName: "a", ...template(spec) } }),
  })),
  { kind: "Pod", apiVersion: "v1", wrap: (spec) => ({ spec }) },
  { kind: "PodTemplate", apiVersion: "v1", wrap: template },
  { kind: "ReplicationController", apiVersion: "v1", wrap: (spec) => ({ spec: template(spec) }) },
  { kind: "Job", apiVersion: "batch/v1", wrap: (spec) => ({ spec: template(spec) }) },
  { kind: "CronJob", apiVersion: "batch/v1", wrap: (spec) => ({ spec: { jobTemplate: { spec: template(spec) } } }) },
  { kind: "Widget", apiVersion: "example.com/v1", wrap: (spec) => ({ spec: { ref: "a", ...template(spec) } }) },
];

/** Few names and namespaces, so that objects often meet. */
class Dice {
  constructor(private state: number) {}

  roll(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  pick = <T>(...choices: T[]): T => choices[Math.floor(this.roll() * choices.length)];
  maybe = <T>(share: number, make: () => T) => (this.roll() < share ? make() : undefined);
  some = <T>(most: number, make: () => T) => Array.from({ length: 1 + Math.floor(this.roll() * most) }, make);
  name = () => this.pick("a", "a", "b", "c");
  namespace = (share = 0.25) => this.maybe(share, () => this.pick("default", "one", "two"));
  text = () => this.pick("v", "w", "1", "true", "1.10", "a.b/c", "$(V)", "x-$(V)-$$", "<é>");
  pairs = () => Object.fromEntries(this.some(2, () => [this.pick("app", "tier"), this.text()]));
}

function podSpec({ pick, maybe, name, text }: Dice): Data {
  const container = () => ({
    name: "main",
    image: pick("app", "app:1", "app@sha256:00", "host:5000/app:2", "other:3"),
    args: maybe(0.3, () => [text()]),
    envFrom: maybe(0.5, () => [{ [pick("configMapRef", "secretRef")]: { name: name() } }]),
    env: [
      { name: "A", value: text() },
      { name: "AB", valueFrom: { [pick("configMapKeyRef", "secretKeyRef")]: { name: name(), key: "k" } } },
    ],
  });
  const volume = pick<Data>(
    { configMap: { name: name() } },
    { secret: { secretName: name() } },
    { persistentVolumeClaim: { claimName: name() } },
    { projected: { sources: [{ secret: { name: name() } }, { configMap: { name: name() } }] } },
    { image: { reference: "app:1" } },
  );
  return {
    containers: [container()],
    initContainers: maybe(0.3, () => pick([container()], null)),
    volumes: maybe(0.6, () => [{ name: "v", ...volume }]),
    serviceAccountName: maybe(0.5, name),
    priorityClassName: maybe(0.2, name),
    imagePullSecrets: maybe(0.2, () => [{ name: name() }]),
    topologySpreadConstraints: maybe(0.2, () => [{ labelSelector: { matchLabels: pick({}, null, { app: "x" }) } }]),
  };
}

function randomObject(dice: Dice) {
  const { pick, maybe, some, name, namespace, pairs } = dice;
  const pod = pick(...PODS);
  const subject = () => ({
    kind: pick("ServiceAccount", "ServiceAccount", "User"),
    name: pick(name(), name(), "default"),
    namespace: namespace(0.7),
  });
  const binding = () => ({
    roleRef: { apiGroup: RBAC, kind: pick("Role", "ClusterRole"), name: name() },
    subjects: some(2, subject),
  });
  const service = () => ({ name: name(), namespace: namespace(0.7) });
  const workload = (): [string, string, Data] => [pod.apiVersion, pod.kind, pod.wrap(podSpec(dice))];
  const [apiVersion, kind, body] = pick<() => [string, string, Data]>(
    workload,
    workload,
    workload,
    workload,
    () => ["v1", "ConfigMap", { data: { k: "v", n: "8", doc: pick('{"a": {"b": 1}}', "a:\n  b: c\n") } }],
    () => ["v1", "Secret", { type: "x/y", data: { k: "dg==" } }],
    () => ["v1", "ServiceAccount", {}],
    () => ["v1", "Service", { spec: { ports: [{ port: 80 }], selector: maybe(0.5, pairs) } }],
    () => ["v1", pick("Namespace", "PersistentVolume", "PersistentVolumeClaim"), { spec: { volumeName: name() } }],
    () => [`${RBAC}/v1`, pick("Role", "ClusterRole"), { rules: [{ resourceNames: [name()] }] }],
    () => [`${RBAC}/v1`, pick("RoleBinding", "ClusterRoleBinding"), binding()],
    () => [`${RBAC}/v1`, pick("RoleBinding", "ClusterRoleBinding"), binding()],
    () =>
      pick<[string, string, Data]>(
        ["scheduling.k8s.io/v1", "PriorityClass", {}],
        ["autoscaling/v2", "HorizontalPodAutoscaler", { spec: { scaleTargetRef: { name: name() } } }],
        [
          "networking.k8s.io/v1",
          "Ingress",
          { spec: { tls: [{ secretName: name() }], defaultBackend: { service: { name: name() } } } },
        ],
        ["apiregistration.k8s.io/v1", "APIService", { spec: { service: service() } }],
        [
          "admissionregistration.k8s.io/v1",
          "MutatingWebhookConfiguration",
          { webhooks: [{ clientConfig: { service: service() } }] },
        ],
        ["networking.k8s.io/v1", "NetworkPolicy", { spec: { podSelector: pick({}, { matchLabels: pairs() }) } }],
      ),
  )();
  const annotations = maybe(0.2, () => pick(pairs(), { "config.kubernetes.io/local-config": pick("true", "false") }));
  return {
    apiVersion,
    kind,
    metadata: { name: name(), namespace: namespace(), labels: maybe(0.4, pairs), annotations },
    ...body,
  };
}

type Known = ReturnType<typeof randomObject>;

function replacement({ pick, maybe, text }: Dice, known: Known[]): Data {
  const [from, to] = [pick(...known), pick(...known)];
  const paths: Record<string, string[]> = {
    ConfigMap: ["data.k", "data.n", "data.doc.a.b"],
    Service: ["spec.ports.0.port", "spec.ports.[port=80].name", "spec.ports.*.port"],
    Deployment: [
      "spec.template.spec.containers.[name=main].env.[name=A].value",
      "spec.template.spec.containers.0.image",
    ],
  };
  const path = (kind: string) => pick(...(paths[kind] ?? ["metadata.name"]));
  const split = () => ({ delimiter: pick(".", ":"), index: pick(0, 0, 1, -1) });
  const fresh = pick(
    "metadata.labels.app",
    "metadata.annotations.[a.io/b]",
    "spec.extra.[name=x].value",
    "spec.more.0",
  );
  const target = pick(
    { fieldPaths: [fresh], options: { create: true } },
    { fieldPaths: [path(to.kind)], options: maybe(0.4, split) },
  );
  const source = { kind: from.kind, name: from.metadata.name, fieldPath: path(from.kind).replace(/\*|\.doc.*/, "0") };
  return {
    ...pick<Data>(
      { source: { ...source, options: maybe(0.1, split) } },
      { sourceValue: paths[to.kind] ? text() : "given" },
    ),
    targets: [
      {
        select: { kind: to.kind, name: maybe(0.5, () => pick("a", "a|b", ".*")) },
        reject: maybe(0.2, () => [pick({ name: "b" }, { labelSelector: "tier" })]),
        ...target,
      },
    ],
  };
}

function builtIn({ pick, maybe, pairs, name, namespace }: Dice): Data {
  const fieldSpecs = [{ path: "metadata/name" }];
  const [kind, settings] = pick<[string, Data]>(
    ["PrefixSuffixTransformer", { prefix: "t-", suffix: maybe(0.5, () => "-t"), fieldSpecs }],
    [
      "LabelTransformer",
      { labels: pairs(), fieldSpecs: [{ path: "spec/template/metadata/labels", create: pick(true, false) }] },
    ],
    [
      "NamespaceTransformer",
      { unsetOnly: pick(true, false), setRoleBindingSubjects: pick("none", "allServiceAccounts") },
    ],
    ["ImageTagTransformer", { imageTag: { name: "app", tagSuffix: "-t" } }],
    [
      "ValueAddTransformer",
      {
        value: "given",
        targets: [{ fieldPath: pick("metadata/namespace", "spec/path"), filePathPosition: pick(0, 1) }],
      },
    ],
  );
  return { apiVersion: "builtin", kind, metadata: { name: name(), namespace: namespace(0.9) }, ...settings };
}

const CONFIGURATIONS = [
  { nameReference: [{ kind: "ConfigMap", fieldSpecs: [{ kind: "Widget", path: "spec/ref" }] }] },
  { commonLabels: [{ kind: "Widget", path: "spec/template/metadata/labels", create: true }] },
  { commonLabels: [{ path: "spec/template/metadata/labels", create: true }] },
  {
    namespace: [{ kind: "Widget", path: "spec/where", create: true }],
    replicas: [{ kind: "Widget", path: "spec/size", create: true }],
  },
  { varReference: [{ kind: "ConfigMap", path: "data" }], namePrefix: [{ kind: "Widget", path: "spec/ref" }] },
];

const yamlOf = (value: unknown) => dump(JSON.parse(JSON.stringify(value)));

/** Writes a kustomization and all beneath it, and gives the objects that its files hold. */
function addKustomization(
  dice: Dice,
  files: Record<string, string>,
  folder: string,
  depth: number,
  parents?: Known[],
): Known[] {
  const { pick, maybe, some, name, namespace, pairs, text } = dice;
  const own = [...new Map(some(depth === 0 ? 6 : 2, () => randomObject(dice)).map((one) => [one.kind, one])).values()];
  const bases = depth > 0 ? some(2, () => undefined).map((_, index) => `base${index}`) : [];
  const known = [
    ...(parents ?? []),
    ...bases.flatMap((base) => addKustomization(dice, files, `${folder}${base}/`, depth - 1)),
  ];
  const fresh = own.filter(
    (one) =>
      dice.roll() < 0.1 || !known.some((old) => old.kind === one.kind && old.metadata.name === one.metadata.name),
  );
  known.push(...fresh);
  const components = parents ? undefined : maybe(0.15, () => ["part"]);
  if (components) addKustomization(dice, files, `${folder}part/`, 0, known);
  const generator = (kind: string) => {
    const old = maybe(0.7, () => known.find((one) => one.kind === kind));
    const metadata = old?.metadata ?? {
      name: name(),
      namespace: namespace(),
      labels: undefined,
      annotations: undefined,
    };
    if (!old) known.push({ apiVersion: "v1", kind, metadata });
    return {
      name: metadata.name,
      namespace: metadata.namespace,
      behavior: old ? pick("merge", "merge", "replace") : maybe(0.1, () => "create"),
      literals: maybe(0.8, () => [`k=${pick(text(), `"${text()}"`, "long".repeat(20))}`]),
      envs: maybe(0.2, () => ["vars.env"]),
      files: maybe(0.2, () => [pick("vars.env", "other=vars.env")]),
      options: maybe(0.3, () => ({
        labels: maybe(0.5, pairs),
        disableNameSuffixHash: pick(true, false),
        immutable: pick(true, false),
      })),
    };
  };
  const one = pick(...known);
  const scaled = known.find(({ kind }) => /^(?:Deployment|StatefulSet|Replica)/.test(kind));
  const image = () => ({
    name: pick("app", "host:5000/app", ".*r"),
    ...pick<Data>(
      { newName: "new" },
      { newTag: "9" },
      { digest: "sha256:ff" },
      { newTag: "9", digest: "sha256:ff" },
      { tagSuffix: "-s" },
    ),
  });
  const rename = [{ op: "add", path: "/metadata/name", value: "renamed" }];
  const relabel = { apiVersion: "v1", kind: one.kind, metadata: { name: "any", labels: { app: "patched" } } };
  files[`${folder}all.yaml`] = fresh.map(yamlOf).join("---\n");
  files[`${folder}vars.env`] = "# remark\n  A=1\r\nB = 'two' \nC\n";
  files[`${folder}fields.yaml`] = yamlOf(pick<Data>(...CONFIGURATIONS));
  files[`${folder}kustomization.yaml`] = yamlOf({
    kind: parents && "Component",
    resources: [...bases, "all.yaml"],
    components,
    configurations: maybe(0.15, () => ["fields.yaml"]),
    configMapGenerator: maybe(0.35, () => [generator("ConfigMap")]),
    secretGenerator: maybe(0.25, () => [generator("Secret")]),
    generatorOptions: maybe(0.1, () => ({ annotations: pairs(), disableNameSuffixHash: pick(true, false) })),
    namespace: namespace(0.4),
    namePrefix: maybe(0.5, () => pick("p-", "q-", "r-")),
    nameSuffix: maybe(0.25, () => pick("-s", "-t")),
    commonLabels: maybe(0.2, pairs),
    labels: maybe(0.2, () => [
      { pairs: pairs(), includeSelectors: pick(true, false), includeTemplates: pick(true, false) },
    ]),
    commonAnnotations: maybe(0.15, pairs),
    images: maybe(0.25, () => some(2, image)),
    replicas: scaled && maybe(0.3, () => [{ name: scaled.metadata.name, count: 3 }]),
    patches: maybe(0.15, () => [
      { target: { kind: one.kind, name: one.metadata.name }, patch: yamlOf(pick<unknown>(rename, relabel)) },
    ]),
    replacements: maybe(0.2, () => [replacement(dice, known)]),
    transformers: maybe(0.12, () => [yamlOf(builtIn(dice))]),
    vars: maybe(0.08, () => [
      { name: "V", objref: { apiVersion: one.apiVersion, kind: one.kind, name: one.metadata.name } },
    ]),
    sortOptions: maybe(0.1, () =>
      pick<Data>({ order: "fifo" }, { order: "legacy", legacySortOptions: { orderLast: ["ConfigMap"] } }),
    ),
    buildMetadata: maybe(0.06, () => [pick("originAnnotations", "transformerAnnotations", "managedByLabel")]),
  });
  return known;
}

/** The files of a kustomization with up to two levels of bases. About two in three build. */
export function randomKustomization(seed: number): Record<string, string> {
  const files: Record<string, string> = {};
  const dice = new Dice(Math.imul(seed, 0x9e3779b1));
  addKustomization(dice, files, "", dice.pick(0, 1, 1, 1, 2));
  return files;
}

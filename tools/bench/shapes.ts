import { deployment, kustomization, service } from "./inputs.ts";
import type { Sample } from "./samples.ts";

/** A generated repository, and the file that a commit would change. */
export interface Shape {
  readonly name: string;
  readonly edited: string;
  files(): Iterable<Sample>;
}

const ENVIRONMENTS = ["dev", "test", "demo", "perf", "sandbox", "staging", "training", "tools", "live"];
const CLUSTERS = ["00", "01"];
const numbered = (prefix: string, count: number): string[] => Array.from({ length: count }, (_, n) => `${prefix}-${n}`);
const variable = (name: string): string => `\${${name}}`;
const patches = (paths: readonly string[]): string => `patches:\n${paths.map((it) => `  - path: ${it}\n`).join("")}`;

function object(apiVersion: string, kind: string, name: string, rest = "", namespace?: string): string {
  const inNamespace = namespace ? `  namespace: ${namespace}\n` : "";
  return `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n${inNamespace}${rest}`;
}

function fluxUnit(name: string, path: string, variables: Record<string, string>): string {
  const substitute = Object.entries(variables).map(([key, value]) => `      ${key}: ${JSON.stringify(value)}\n`);
  const spec = `spec:
  interval: 10m
  path: ${path}
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
  postBuild:
    substitute:
${substitute.join("")}`;
  return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, spec, "flux-system");
}

function release(name: string, team: string, spec: string): string {
  return object("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, `spec:\n${spec}`, team);
}

function* team(name: string): Generator<Sample> {
  const apps = numbered(`${name}-app`, 4);
  const path = `./apps/${name}/${variable("ENVIRONMENT")}/${variable("CLUSTER")}`;
  yield {
    path: `apps/${name}/base/flux.yaml`,
    text: fluxUnit(name, path, { ENVIRONMENT: variable("ENVIRONMENT"), TEAM: name }),
  };
  yield { path: `apps/${name}/base/namespace.yaml`, text: object("v1", "Namespace", name) };
  yield {
    path: `apps/${name}/base/kustomization.yaml`,
    text: kustomization(["namespace.yaml", ...apps.map((app) => `../${app}/release.yaml`)]),
  };
  for (const app of apps) {
    const spec = `  interval: 10m
  chart:
    spec:
      chart: ${app}
      version: 1.0.0
      sourceRef:
        kind: HelmRepository
        name: charts
        namespace: flux-system
  values:
    replicas: 2
    image: registry.example/${app}:1.0.0
    ingressHost: ${app}.${variable("ENVIRONMENT")}.example
    team: ${variable("TEAM")}
`;
    yield { path: `apps/${name}/${app}/release.yaml`, text: release(app, name, spec) };
    for (const environment of ENVIRONMENTS) {
      const values = `  values:\n    environment:\n      DATABASE: ${app}.db.${environment}.example\n`;
      yield { path: `apps/${name}/${app}/${environment}.yaml`, text: release(app, name, values) };
    }
  }
  for (const environment of ENVIRONMENTS) {
    const text = kustomization(["../../base"], patches(apps.map((app) => `../../${app}/${environment}.yaml`)));
    yield { path: `apps/${name}/${environment}/base/kustomization.yaml`, text };
    for (const cluster of CLUSTERS) {
      yield { path: `apps/${name}/${environment}/${cluster}/kustomization.yaml`, text: kustomization(["../base"]) };
    }
  }
}

/** Each of 18 clusters fills its own names into the paths of the same 23 Flux Kustomizations. */
function* fleet(): Generator<Sample> {
  const teams = numbered("team", 23);
  for (const name of teams) yield* team(name);
  const source = (kind: string, name: string, url: string): string =>
    object("source.toolkit.fluxcd.io/v1", kind, name, `spec:\n  interval: 10m\n  url: ${url}\n`, "flux-system");
  yield { path: "sources/git.yaml", text: source("GitRepository", "flux-system", "https://git.example/fleet") };
  yield { path: "sources/charts.yaml", text: source("HelmRepository", "charts", "https://charts.example") };
  yield { path: "sources/kustomization.yaml", text: kustomization(["git.yaml", "charts.yaml"]) };
  for (const ENVIRONMENT of ENVIRONMENTS) {
    const units = teams.map((name) => `../../../apps/${name}/base/flux.yaml`);
    const text = kustomization(["../../../sources", ...units]);
    yield { path: `clusters/${ENVIRONMENT}/base/kustomization.yaml`, text };
    for (const CLUSTER of CLUSTERS) {
      const folder = `clusters/${ENVIRONMENT}/${CLUSTER}`;
      yield { path: `${folder}/flux.yaml`, text: fluxUnit("flux-system", `./${folder}`, { ENVIRONMENT, CLUSTER }) };
      yield { path: `${folder}/kustomization.yaml`, text: kustomization(["flux.yaml", "../base"]) };
    }
  }
}

/** 325 components, each with a base and three overlays. Nine lists gather the overlays, a third for each stage. */
function* components(): Generator<Sample> {
  const names = numbered("component", 325);
  const stages = ["development", "staging", "production"];
  for (const name of names) {
    const role = "rules:\n  - apiGroups: [apps]\n    resources: [deployments]\n    verbs: [get, list]\n";
    const base = {
      "deployment.yaml": deployment(name),
      "service.yaml": service(name),
      "namespace.yaml": object("v1", "Namespace", name),
      "account.yaml": object("v1", "ServiceAccount", name),
      "role.yaml": object("rbac.authorization.k8s.io/v1", "Role", name, role),
    };
    for (const [file, text] of Object.entries(base)) yield { path: `components/${name}/base/${file}`, text };
    yield { path: `components/${name}/base/kustomization.yaml`, text: kustomization(Object.keys(base)) };
    for (const [index, stage] of stages.entries()) {
      const text = object("apps/v1", "Deployment", name, `spec:\n  replicas: ${index + 1}\n`);
      yield { path: `components/${name}/${stage}/replicas.yaml`, text };
      yield {
        path: `components/${name}/${stage}/kustomization.yaml`,
        text: kustomization(["../base"], `namespace: ${name}\n${patches(["replicas.yaml"])}`),
      };
    }
  }
  for (const stage of stages) {
    for (const third of [0, 1, 2]) {
      const own = names.filter((_, index) => index % 3 === third);
      const text = kustomization(own.map((name) => `../../components/${name}/${stage}`));
      yield { path: `clusters/${stage}-${third}/kustomization.yaml`, text };
    }
  }
}

export const SHAPES: readonly Shape[] = [
  { name: "Flux, nine environments", files: fleet, edited: "apps/team-0/team-0-app-0/release.yaml" },
  { name: "1,300 kustomizations", files: components, edited: "components/component-0/base/deployment.yaml" },
];

/** One base under many overlays. */
export function* overlays(count: number): Generator<Sample> {
  yield { path: "base/deployment.yaml", text: deployment("web") };
  yield { path: "base/service.yaml", text: service("web") };
  yield { path: "base/kustomization.yaml", text: kustomization(["deployment.yaml", "service.yaml"]) };
  for (const name of numbered("overlay", count)) {
    const text = kustomization(["../base"], `namespace: ${name}\nnamePrefix: ${name}-\n`);
    yield { path: `${name}/kustomization.yaml`, text };
  }
}

/** One kustomization renames many ConfigMaps, and a Deployment refers to each. */
export function* references(count: number): Generator<Sample> {
  const names = numbered("app", count);
  for (const name of names) {
    const user = `${deployment(name)}          envFrom:\n            - configMapRef:\n                name: ${name}\n`;
    yield { path: `${name}.yaml`, text: `${user}---\n${object("v1", "ConfigMap", name, "data:\n  MODE: live\n")}` };
  }
  const files = names.map((name) => `${name}.yaml`);
  yield { path: "kustomization.yaml", text: kustomization(files, "namespace: shop\nnamePrefix: shop-\n") };
}

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Sample } from "./samples.ts";

export function writeAll(folder: string, files: Iterable<Sample>): string {
  for (const { path, text } of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export function writeRepository(folder: string, files: Iterable<Sample>): string {
  mkdirSync(join(folder, ".git"), { recursive: true });
  return writeAll(folder, files);
}

/** Copies of the samples, each in a folder of its own. No two files have the same text. */
export function* repeated(samples: readonly Sample[], count: number): Generator<Sample> {
  for (let index = 0; index < count; index++) {
    const { path, text } = samples[index % samples.length] as Sample;
    const copy = Math.floor(index / samples.length);
    yield { path: `copy-${copy}/${path}`, text: `# copy ${copy}\n${text}` };
  }
}

export function deployment(name: string, replicas = 2): string {
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
  labels:
    app: ${name}
spec:
  replicas: ${replicas}
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      containers:
        - name: app
          image: registry.example/${name}:1.0.0
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: MODE
              value: live
          readinessProbe:
            httpGet:
              path: /ready
              port: http
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
`;
}

export function service(name: string): string {
  return `apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  selector:
    app: ${name}
  ports:
    - port: 80
      targetPort: http
`;
}

export function kustomization(resources: readonly string[], more = ""): string {
  const list = resources.map((resource) => `  - ${resource}\n`).join("");
  return `apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n${more}resources:\n${list}`;
}

function fluxKustomization(name: string): string {
  return `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: ${name}
  namespace: flux-system
spec:
  interval: 10m
  path: ./apps/${name}/live
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
`;
}

/** Flux applies applications of five files each: a Deployment, a Service, a base, an overlay and Flux's own object. */
export function* gitOpsRepository(applications = 200): Generator<Sample> {
  for (let index = 0; index < applications; index++) {
    const name = `app-${index}`;
    yield { path: `apps/${name}/base/deployment.yaml`, text: deployment(name) };
    yield { path: `apps/${name}/base/service.yaml`, text: service(name) };
    yield { path: `apps/${name}/base/kustomization.yaml`, text: kustomization(["deployment.yaml", "service.yaml"]) };
    yield { path: `apps/${name}/live/kustomization.yaml`, text: kustomization(["../base"], `namespace: ${name}\n`) };
    yield { path: `clusters/live/${name}.yaml`, text: fluxKustomization(name) };
  }
}

/** One base, and overlays that Flux applies, each in a namespace of its own. */
export function* sharedBase(overlays: number): Generator<Sample> {
  yield { path: "common/deployment.yaml", text: deployment("shared") };
  yield { path: "common/service.yaml", text: service("shared") };
  yield { path: "common/kustomization.yaml", text: kustomization(["deployment.yaml", "service.yaml"]) };
  for (let index = 0; index < overlays; index++) {
    const name = `tenant-${index}`;
    yield {
      path: `apps/${name}/live/kustomization.yaml`,
      text: kustomization(["../../../common"], `namespace: ${name}\n`),
    };
    yield { path: `clusters/live/${name}.yaml`, text: fluxKustomization(name) };
  }
}

/** Deployments and the Services that select them, a hundred to a folder. */
export function* workloads(count: number): Generator<Sample> {
  for (let index = 0; index < count; index++) {
    const name = `app-${index >> 1}`;
    yield {
      path: `group-${Math.floor(index / 100)}/${index}.yaml`,
      text: index % 2 ? service(name) : deployment(name),
    };
  }
}

export function stream(count: number): string {
  return Array.from(workloads(count), ({ text }) => text).join("---\n");
}

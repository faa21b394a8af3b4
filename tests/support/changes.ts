import { stringify } from "../../src/base/json.ts";
import { checkFolder, makeChange } from "./run.ts";

type Fields = Record<string, unknown>;

export function manifest(apiVersion: string, kind: string, name: string, { metadata, ...fields }: Fields = {}) {
  return `${stringify({ apiVersion, kind, metadata: { name, ...(metadata as Fields) }, ...fields })}\n`;
}

export function claim(name: string, metadata: Fields = {}, spec: Fields = {}) {
  const usual = {
    storageClassName: "fast",
    accessModes: ["ReadWriteOnce"],
    resources: { requests: { storage: "2Gi" } },
  };
  return manifest("v1", "PersistentVolumeClaim", name, {
    metadata: { namespace: "shop", ...metadata },
    spec: { ...usual, ...spec },
  });
}

export function storageClass(fields: Fields = {}) {
  return manifest("storage.k8s.io/v1", "StorageClass", "fast", { provisioner: "disk.example.com", ...fields });
}

export function flux(name: string, path: string, spec: Fields = {}) {
  const usual = { interval: "10m", path, prune: true, sourceRef: { kind: "GitRepository", name: "flux-system" } };
  const fields = { metadata: { namespace: "flux-system" }, spec: { ...usual, ...spec } };
  return manifest("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, fields);
}

export function applicationSpec(path: string, spec: Fields = {}) {
  return {
    project: "default",
    source: { repoURL: "https://git.example.com/shop.git", path },
    destination: { server: "https://kubernetes.default.svc", namespace: "shop" },
    syncPolicy: { automated: { prune: true } },
    ...spec,
  };
}

export function application(name: string, path: string, spec: Fields = {}, metadata: Fields = {}) {
  const fields = { metadata: { namespace: "argocd", ...metadata }, spec: applicationSpec(path, spec) };
  return manifest("argoproj.io/v1alpha1", "Application", name, fields);
}

/** Flux deletes the claim and its data when `apps/data.yaml` goes. */
export const PRUNED_CLAIM = {
  "clusters/apps.yaml": flux("apps", "./apps"),
  "apps/class.yaml": storageClass(),
  "apps/data.yaml": claim("data"),
};

/** The errors and warnings of a change, each as `severity rule`. */
export async function verdictsOn(
  before: Record<string, string>,
  changes: Record<string, string | null>,
  ...args: string[]
) {
  const { findings } = await checkFolder(makeChange(before, changes), ["--against", "HEAD", ...args]);
  return findings.filter(({ severity }) => severity !== "info").map(({ severity, rule }) => `${severity} ${rule}`);
}

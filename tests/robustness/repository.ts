import { TOASTER_CRD } from "../support/samples.ts";

/** A repository with one file of each sort that is read, where each file shapes the findings. */
export const REPOSITORY: Readonly<Record<string, string>> = {
  ".gitignore": "# Built files\nbuild/\n",
  ".kubevet.yaml": `kubernetesVersion: 1.30
crds: [vendor/crds]
packs:
  - policy/team.yaml
schemaLocations:
  - "vendor/schemas/{{.ResourceKind}}.json"
ignore:
  - vendor/
  - old/drafts/*.yaml
overrides:
  - paths: [apps/web/]
    rules: { wrong-type: warning }
`,
  ".sourceignore": "# Not for Flux\n/clusters/home/notes.yaml\n",
  "policy/team.yaml": `- id: team/greeting
  kinds: [ConfigMap]
  why: Policy.
  at: data.greeting
  assert: self != 'café'
  message: "{self} is no greeting"
`,
  "vendor/crds/toaster.yaml": TOASTER_CRD,
  "vendor/schemas/kettle.json":
    '{\n"properties": { "spec": { "properties": { "litres": { "type": "integer" } } } },\n"type": "object"\n}\n',
  "build/out.yaml": "apiVersion: v1\nkind: Nothing\n",
  "old/drafts/draft.yaml": "apiVersion: v1\nkind: Nothing\n",
  "clusters/home/notes.yaml": "owner: nobody\n",
  "clusters/home/sync.yaml": `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: home, namespace: flux-system }
spec:
  interval: 10m
  path: ./clusters/home
  prune: true
  sourceRef: { kind: GitRepository, name: flux-system }
`,
  "apps/web/kustomization.yaml": `namespace: shop
resources:
  - pod.yaml
  - gone.yaml
patches:
  - patch: |
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        hostNetwrk: true
`,
  "apps/web/pod.yaml": `# Café
apiVersion: v1
kind: ConfigMap
metadata: {
  name: web,
  annotations: { note: "déjà vu" }, labels: { count: 1 } }
imutable: true # kubevet-disable-line unknown-field
data:
  greeting: café
  script: |
    echo one
    echo two
---
apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers:
    - name: app
      image: registry.example/app:1
      # kubevet-disable-next-line unknown-field
      arg: [a]
      comand: [serve]
`,
  "kitchen/toaster.yaml": "apiVersion: kitchen.example/v1\nkind: Toaster\nmetadata: { name: big }\nspec:\n  slot: 4\n",
  "kitchen/kettle.json":
    '{\n"apiVersion": "kitchen.example/v1",\n"kind": "Kettle",\n"metadata": { "name": "a" },\n"spec": { "litres": "two" }\n}\n',
  "chart/Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n",
  "chart/templates/map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n",
};

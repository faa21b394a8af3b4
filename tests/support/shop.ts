const kustomization = (body: string) => `apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n${body}`;

export const PASSWORD = "hunter2-marker";

/** A small Flux repository: a base, two overlays, a chart, and the objects that they name. */
export const SHOP = {
  "base/deployment.yaml": `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: web
          image: web:1
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: PASSWORD
              valueFrom:
                secretKeyRef:
                  name: login
                  key: password
          envFrom:
            - configMapRef:
                name: settings
`,
  "base/service.yaml": `apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: { app: web }
  ports:
    - name: www
      port: 80
      targetPort: http
`,
  "base/secret.yaml": `apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\nstringData:\n  user: alice\n  password: ${PASSWORD}\n`,
  "base/kustomization.yaml": kustomization(`resources:
  - deployment.yaml
  - service.yaml
  - secret.yaml
configMapGenerator:
  - name: settings
    literals: [MODE=live]
`),
  "prod/kustomization.yaml": kustomization("namespace: prod\nresources:\n  - ../base\npatches:\n  - path: more.yaml\n"),
  "prod/more.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 5\n",
  "test/kustomization.yaml": kustomization("namespace: test\nnamePrefix: test-\nresources:\n  - ../base\n"),
  "cluster/apps.yaml": ["prod", "test"]
    .map(
      (name) => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: ${name}, namespace: flux-system }
spec:
  interval: 10m
  prune: true
  path: ./${name}
  sourceRef: { kind: GitRepository, name: flux-system }
  postBuild:
    substitute:
      DOMAIN: ${name}.example
`,
    )
    .join("---\n"),
  "chart/Chart.yaml": "apiVersion: v2\nname: cache\nversion: 1.0.0\n",
  "chart/values.yaml": `# -- How many pods to run.\nreplicas: 1\n# password: ${PASSWORD}\npassword: ${PASSWORD}\nresources: {}\n`,
  "chart/templates/deployment.yaml": `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Values.nameOverride }}
spec:
  replicas: {{ .Values.replicas }}
  template:
    spec:
      containers:
        - name: cache
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
`,
};

/** One of its files, with the first match replaced. */
export function shopFile(name: keyof typeof SHOP, old: string, text: string): [name: string, text: string] {
  if (!SHOP[name].includes(old)) throw new Error(`${name} lacks ${old}`);
  return [name, SHOP[name].replace(old, () => text)];
}

import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Session } from "../../src/run/session.ts";
import { makeRepository, writeFiles } from "../support/run.ts";
import { TOASTER, TOASTER_CRD } from "../support/samples.ts";

const deployment = (field: string, port: string) => `apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  ${field}: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - { name: web, image: web, ports: [{ name: ${port}, containerPort: 80 }] }
`;
const service = (target: string) =>
  `apiVersion: v1\nkind: Service\nmetadata: { name: web }\nspec:\n  selector: { app: web }\n  ports: [{ port: 80, targetPort: ${target} }]\n`;
const patch = (replicas: string) =>
  `apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\nspec:\n  replicas: ${replicas}\n`;
const flux = (path: string, count: string) => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: apps, namespace: flux-system }
spec:
  interval: 1m
  prune: true
  path: ./${path}
  targetNamespace: shop
  sourceRef: { kind: GitRepository, name: flux-system }
  postBuild: { substitute: { COUNT: "${count}" } }
`;
const limit = (maximum: number) => `resources: [crd.yaml]
patches:
  - target: { kind: CustomResourceDefinition }
    patch: "[{ op: add, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/slots/maximum, value: ${maximum} }]"
`;

/** Each file's possible texts. The first is where a repository starts, and undefined is a deleted file. */
const TEXTS: Record<string, (string | undefined)[]> = {
  "base/web.yaml": [
    deployment("replicas", "http"),
    `\n\n${deployment("replica", "http")}`,
    deployment("replicas", "www"),
    "kind: [",
    undefined,
  ],
  "base/service.yaml": [service("http"), `# moved\n${service("http")}`, service("www"), undefined],
  "base/kustomization.yaml": ["resources: [web.yaml, service.yaml]\n", "resources: [web.yaml]\n", undefined],
  "prod/kustomization.yaml": [
    "resources: [../base]\npatches: [{ path: patch.yaml }]\n",
    "resources: [../base, ../crds]\nnamePrefix: Prod-\n",
    undefined,
  ],
  "prod/patch.yaml": [patch("2"), patch("-1"), patch("$" + "{COUNT}"), undefined],
  "test/kustomization.yaml": ["resources: [../base]\nnamespace: test\n", "resources: [../base, ../prod]\n", undefined],
  "cluster/apps.yaml": [undefined, flux("prod", "3"), flux("prod", "many"), flux("base", "3")],
  "crds/crd.yaml": [TOASTER_CRD, TOASTER_CRD.replace("slots", "shades"), undefined],
  "crds/kustomization.yaml": [limit(100), limit(1), undefined],
  "lone/toaster.yaml": [TOASTER, undefined],
  ".kubevet.yaml": [undefined, "ignore: [prod/]\n", "rules: { unknown-field: warning }\n", "requireSchemas: true\n"],
  ".gitignore": [undefined, "test/\n"],
};

const edits = fc.array(fc.tuple(fc.constantFrom(...Object.keys(TEXTS)), fc.nat(4)), { minLength: 4, maxLength: 8 });

function edit(cwd: string, file: string, choice: number) {
  const texts = TEXTS[file] ?? [];
  const text = texts[choice % texts.length];
  if (text === undefined) rmSync(join(cwd, file), { force: true });
  else writeFiles(cwd, { [file]: text });
  return text !== undefined;
}

test("after any edits, a cached run, a kept session and a run of one file all agree with a fresh run", async () => {
  const rules = new Set<string>();
  await fc.assert(
    fc.asyncProperty(edits, async (steps) => {
      const cwd = makeRepository({});
      for (const file of Object.keys(TEXTS)) edit(cwd, file, 0);
      const kept = new Session({ cwd, cache: false });
      for (const [file, choice] of steps) {
        const exists = edit(cwd, file, choice);
        const fresh = await new Session({ cwd, cache: false }).check(["."]);
        for (const { rule } of fresh.findings) rules.add(rule);
        if (exists && file.endsWith(".yaml") && !file.startsWith("test/")) {
          const own = ({ findings }: typeof fresh) => findings.filter((finding) => finding.file === file);
          expect(own(await new Session({ cwd }).check([file]))).toEqual(own(fresh));
        }
        expect(await new Session({ cwd }).check(["."])).toEqual(fresh);
        kept.refresh();
        expect(kept.checkNow(["."])).toEqual(fresh);
      }
    }),
    { seed: 11, numRuns: 25 },
  );
  expect([...rules]).toEqual(
    expect.arrayContaining(["unknown-field", "target-port-not-found", "invalid-kustomization"]),
  );
});

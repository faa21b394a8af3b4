import { expect, test } from "vitest";
import { binding, configMap, containerPatch, deployment, flux, object, scenario } from "../support/repositories.ts";
import { checkFiles } from "../support/run.ts";

const CRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  scope: Cluster
  names: { plural: widgets, kind: Widget }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size, colour]
              properties: { size: { type: integer }, colour: { type: string } }
`;

const parent = (target: string) => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: apps }
spec:
  path: ./apps
  sourceRef: { kind: GitRepository, name: flux-system }
  patches:
    - target: ${target}
      patch: "{ apiVersion: example.com/v1, kind: Widget, metadata: { name: _ }, spec: { size: 1 } }"
`;

async function errors(target: string, file: string, spec: string): Promise<string[]> {
  const { findings } = await checkFiles({
    "crd.yaml": CRD,
    "cluster/apps.yaml": parent(target),
    "apps/kustomization.yaml": "resources: [] # parked/widget.yaml\n",
    [file]: `apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: a }\nspec: ${spec}\n`,
  });
  return findings.filter(({ severity }) => severity === "error").map(({ message }) => message);
}

test("a file that nothing applies is not said to lack what Flux patches into every object of its kind", async () => {
  expect(await errors("{ kind: Widget }", "apps/parked/widget.yaml", "{}")).toEqual(["`colour` is required in `spec`"]);
});

test("what it does say is still checked", async () => {
  const found = await errors("{ kind: Widget }", "apps/parked/widget.yaml", "{ size: big, colour: red }");
  expect(found).toEqual([expect.stringContaining("`size` must be an integer")]);
});

test.each([
  ["a patch for one name", "{ kind: Widget, name: a }", "apps/parked/widget.yaml"],
  ["a selector that does not match", "{ kind: Widget, labelSelector: a=b }", "apps/parked/widget.yaml"],
  ["a file beside the Kustomization", "{ kind: Widget }", "cluster/widget.yaml"],
])("%s excuses nothing", async (_, target, file) => {
  expect(await errors(target, file, "{ colour: red }")).toEqual(["`size` is required in `spec`"]);
});

scenario("a Component's binding gets its namespace from whoever takes it in", {
  "kustomization.yaml": { kind: "Component", resources: ["a.yaml"] },
  "a.yaml": binding(),
});

const claim = (name: string) =>
  object("v1", "PersistentVolumeClaim", name, { spec: { accessModes: ["ReadWriteOnce"] } });
const SIZE = [{ op: "add", path: "/spec/resources", value: { requests: { storage: "1Gi" } } }];
const sized = (spare: string) => ({
  "size/kustomization.yaml": {
    kind: "Component",
    patches: [{ patch: JSON.stringify(SIZE), target: { kind: "PersistentVolumeClaim" } }],
  },
  "all/kustomization.yaml": { resources: ["../apps/main"], components: ["../size"] },
  "apps/main/kustomization.yaml": { resources: ["a.yaml"] },
  "apps/main/a.yaml": claim("main"),
  [`${spare}/kustomization.yaml`]: { resources: ["a.yaml"] },
  [`${spare}/a.yaml`]: claim("spare"),
});
scenario("a built-in kind gets what its listed neighbours get", sized("apps/spare"));
scenario("but not in another part of the repository", sized("demo/spare"), [
  "demo/spare/a.yaml: error invalid-persistent-volume-claim",
]);

scenario(
  "a kustomization that does not parse leaves its patches patches",
  {
    "kustomization.yaml": "resources:\n  - web.yaml\npatches:\n  - path: a.yaml\n  - path: b.yaml\na: b: c\n",
    "web.yaml": deployment(),
    "a.yaml": containerPatch({}),
    "b.yaml": claim("a"),
  },
  ["kustomization.yaml: error invalid-yaml"],
);

scenario("an umbrella's twins are in the namespaces that Flux gives them", {
  "ks.yaml": ["a", "b"].map((name) => flux(name, `./apps/${name}`, { targetNamespace: name })),
  "apps/kustomization.yaml": { resources: ["a", "b/settings.yaml"] },
  "apps/a/kustomization.yaml": { resources: ["settings.yaml"] },
  "apps/a/settings.yaml": configMap(),
  "apps/b/settings.yaml": configMap(),
});

test("a field that is expected is no fault where the schema lacks it", async () => {
  const { findings } = await checkFiles({
    "crd.yaml": CRD,
    "cluster/apps.yaml": parent("{ kind: Widget }").replace("size: 1", "weight: 1"),
    "apps/kustomization.yaml": "resources: []\n",
    "apps/parked/a.yaml":
      "apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: a }\nspec: { size: 1, colour: red }\n",
  });
  expect(findings.filter(({ file, severity }) => file.includes("parked") && severity !== "info")).toEqual([]);
});

scenario("a Flux Kustomization in an archive names no missing path", {
  "cluster/ks.yaml": ["a", "b"].map((name) => flux(name, `./apps/${name}`)),
  ".archive/c/ks.yaml": flux("c", "./apps/c"),
  "apps/a/.keep": "",
  "apps/b/.keep": "",
});

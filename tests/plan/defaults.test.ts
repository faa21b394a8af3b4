import { expect, test } from "vitest";
import { binding, scenario } from "../support/repositories.ts";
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

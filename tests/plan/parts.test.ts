import { describe, expect, test } from "vitest";
import { CHART, configMap, containerPatch, deployment, flux, object, widget } from "../support/repositories.ts";
import { planOf } from "./plan-of.ts";

const OVERLAYS = {
  "base/kustomization.yaml": { resources: ["web.yaml"] },
  "base/web.yaml": deployment(),
  "a/kustomization.yaml": { resources: ["../base"], patches: [{ path: "more.yaml" }] },
  "a/more.yaml": containerPatch({ image: "b" }),
  "b/kustomization.yaml": { Resources: ["../base", "gone.yaml"] },
};

describe("kustomizations", () => {
  test("a base is built only by its overlays", () => {
    const { units, unitsOf } = planOf(OVERLAYS);
    expect(units()).toEqual(["kustomization a", "kustomization b"]);
    expect(unitsOf("base/web.yaml")).toEqual(["kustomization:a", "kustomization:b"]);
    expect(unitsOf("base/kustomization.yaml")).toEqual(["kustomization:a", "kustomization:b"]);
    expect(unitsOf("a/more.yaml")).toEqual(["kustomization:a"]);
    expect(unitsOf("b/gone.yaml")).toEqual(["kustomization:b"]);
  });

  test("a cycle that nothing leads to is one unit, with what it leads to", () => {
    const { units } = planOf({
      "a/kustomization.yaml": { resources: [] },
      "b/kustomization.yaml": { resources: ["../c", "../a"] },
      "c/kustomization.yaml": { resources: ["../b"] },
    });
    expect(units()).toEqual([expect.stringMatching(/^kustomization [bc]$/)]);
  });

  test("a kustomization that git ignores is followed when another lists it", () => {
    const { unitsOf } = planOf({ ...OVERLAYS, ".gitignore": "base/\n" });
    expect(unitsOf("base/web.yaml")).toHaveLength(2);
  });

  test("each file has the role that its namer gives it", () => {
    const transformer = object("builtin", "PatchTransformer", "a", { path: "by-plugin.yaml" });
    const roles = {
      "both.yaml": "manifest",
      "input.yaml": "generator-input",
      "key.yaml": "generator-input",
      "fields.yaml": "kustomize-config",
      "plugins/a.yaml": "kustomize-config",
      "by-plugin.yaml": "patch",
      "other.yaml": "loose",
    };
    const { roleOf, units } = planOf({
      ...Object.fromEntries(Object.keys(roles).map((file) => [file, configMap(file)])),
      "plugins/a.yaml": transformer,
      "plugins/kustomization.yaml": { resources: ["a.yaml"] },
      "kustomization.yaml": {
        resources: ["both.yaml"],
        configMapGenerator: [{ name: "a", files: ["both.yaml", "k=input.yaml"] }],
        secretGenerator: [{ name: "a", files: ["key.yaml"] }],
        configurations: ["fields.yaml"],
        transformers: ["plugins"],
      },
    });
    expect(Object.fromEntries(Object.keys(roles).map((file) => [file, roleOf(file)]))).toEqual(roles);
    expect(units()).toEqual(["kustomization ."]);
  });

  test("a Flux Kustomization saved as kustomization.yaml is a lone file", () => {
    const { unitsOf } = planOf({ "a/kustomization.yaml": flux("a", "./elsewhere") });
    expect(unitsOf("a/kustomization.yaml")).toEqual(["file:a/kustomization.yaml"]);
  });
});

describe("charts", () => {
  const { units, unitsOf, roleOf } = planOf({
    "shop/Chart.yaml": CHART,
    "shop/charts/db/Chart.yaml": CHART,
    "shop/charts/db/templates/kustomization.yaml": "a: {{ .b }}\n",
    "shop/deploy/a.yaml": configMap(),
  });
  test("a subchart is its parent's", () => {
    expect(units()).toEqual(["chart shop"]);
    expect(unitsOf("shop/charts/db/templates/kustomization.yaml")).toEqual(["chart:shop"]);
    expect(roleOf("shop/charts/db/templates/kustomization.yaml")).toBe("chart-template");
  });
  test("a file beside the templates is not", () => {
    expect(unitsOf("shop/deploy/a.yaml")).toEqual(["file:shop/deploy/a.yaml"]);
  });
});

describe("what nothing applies", () => {
  test("the lone files of a folder are one cluster", () => {
    const { plan, unitOf, short } = planOf({
      "a/1.yaml": configMap(),
      "a/2.yaml": configMap(),
      "a/b/3.yaml": configMap(),
    });
    expect(plan.unitsIn(unitOf("a/1.yaml")?.cluster ?? "").map(short)).toEqual(["file:a/1.yaml", "file:a/2.yaml"]);
  });

  const defaults = { patch: JSON.stringify(widget()), target: { kind: "Widget" } };
  const { unitOf } = planOf({
    "all/kustomization.yaml": { resources: ["../main"], patches: [defaults] },
    "forgetful/kustomization.yaml": { resources: ["../main"] },
    "main/kustomization.yaml": "resources:\n  - a.yaml\n  # - b.yaml\n",
    "main/a.yaml": widget(),
    "main/b.yaml": configMap(),
    "spare/kustomization.yaml": { resources: ["a.yaml"] },
    "spare/a.yaml": widget(),
  });
  test("expects what a patch gives to its whole kind", () => {
    expect(unitOf("spare/a.yaml")?.source).toMatchObject({ expects: [{ kind: "Widget", path: ["spec", "size"] }] });
  });
  test("but another overlay of the same base does not", () => {
    expect(unitOf("forgetful/kustomization.yaml")?.source).not.toHaveProperty("expects");
  });
  test("expects a namespace when it is commented out", () => {
    expect(unitOf("main/b.yaml")?.source).toMatchObject({ expects: [{ path: ["metadata", "namespace"] }] });
  });

  test("a patch that is commented out stays one, and so does its neighbour", () => {
    const part = { ...widget(), spec: {} };
    const { roleOf } = planOf({
      "live/kustomization.yaml": "resources:\n  # - ../w/whole.yaml\npatches:\n  # - path: ../w/a.yaml\n",
      "w/kustomization.yaml": { resources: [] },
      "w/whole.yaml": widget(),
      "w/a.yaml": widget({ name: "any" }),
      "w/b.yaml": part,
    });
    expect(["w/whole.yaml", "w/a.yaml", "w/b.yaml"].map(roleOf)).toEqual(["loose", "former-patch", "fragment"]);
  });

  test("an umbrella only lists what Flux applies", () => {
    const { unitOf } = planOf({
      "ks.yaml": flux("a", "./apps/a"),
      "apps/a/kustomization.yaml": { resources: [] },
      "apps/kustomization.yaml": { resources: ["a"] },
      "dev/kustomization.yaml": { resources: ["../apps/a"], namespace: "dev" },
    });
    expect(unitOf("apps/kustomization.yaml")?.isUmbrella).toBe(true);
    expect(unitOf("dev/kustomization.yaml")?.isUmbrella).toBeUndefined();
  });

  test("a test names its data, and what it tests stays whole", () => {
    const { roleOf } = planOf({
      "t/a/b/c/test.yaml": object("cli.kyverno.io/v1alpha1", "Test", "a", {
        policies: ["../../../../policy.yaml"],
        resources: ["../../../../pods.yaml"],
      }),
      "t/a/b/c/e2e.yaml": object("chainsaw.kyverno.io/v1alpha1", "Test", "a", {
        spec: { steps: [{ try: [{ assert: { file: "../../../../ready-*.yaml" } }] }] },
      }),
      ...Object.fromEntries(["policy", "pods", "ready-1"].map((name) => [`${name}.yaml`, configMap()])),
    });
    expect(["policy.yaml", "pods.yaml", "ready-1.yaml"].map(roleOf)).toEqual(["loose", "test-step", "test-step"]);
  });
});

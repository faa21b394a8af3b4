import { describe, expect, test } from "vitest";
import type { Unit } from "../../src/model/unit.ts";
import { application, CHART, configMap, type Files, flux, object } from "../support/repositories.ts";
import { planOf } from "./plan-of.ts";

const IN_FLUX = (name: string) => ({ name, namespace: "flux-system" });
const git = (name: string, url: string, spec = {}) =>
  object("source.toolkit.fluxcd.io/v1", "GitRepository", IN_FLUX(name), { spec: { url, ...spec } });
const from = (name: string) => ({ sourceRef: { kind: "GitRepository", name } });
const variables = (kind: string, name: string) => ({ postBuild: { substituteFrom: [{ kind, name }] } });
const folders = (...names: string[]): Files => Object.fromEntries(names.map((name) => [`${name}/a.yaml`, configMap()]));
const sourcesOf = (unit?: Unit) => (unit?.source.kind === "flux" ? unit.source.variableSources : undefined);

const bootstrapped = (name: string): Files => ({
  [`clusters/${name}/flux-system/kustomization.yaml`]: { resources: ["gotk-sync.yaml"] },
  [`clusters/${name}/flux-system/gotk-sync.yaml`]: flux("flux-system", `./clusters/${name}`),
  [`clusters/${name}/settings.yaml`]: configMap(IN_FLUX("settings"), { STAGE: name }),
  [`clusters/${name}/apps.yaml`]: flux("apps", "./apps", variables("ConfigMap", "settings")),
});
const FLEET = {
  ...bootstrapped("east"),
  ...bootstrapped("west"),
  "apps/kustomization.yaml": "resources:\n  - web.yaml\n  # - parked.yaml\n",
  "apps/web.yaml": flux("web", "./web/${STAGE}"),
  "apps/parked.yaml": flux("parked", "./parked"),
  ...folders("web/east", "web/west", "web/north", "parked"),
};

describe("Flux", () => {
  test("one declaration is a unit in each cluster, with that cluster's variables in its path", () => {
    const { units, named } = planOf(FLEET);
    expect(units()).toEqual(
      ["apps", "apps", "clusters/east", "clusters/west", "web/east", "web/west"].map((at) => `flux ${at}`),
    );
    expect(new Set(named("/web").map(({ cluster }) => cluster)).size).toBe(2);
  });

  test("only what can hold a declaration or a variable is built", () => {
    const { plan, built } = planOf(FLEET);
    plan.units();
    expect([...built].filter((label) => label.includes("web"))).toEqual([]);
  });

  test("a unit comes after its makers and what it depends on, in its own cluster", () => {
    const { named, plan } = planOf({
      ...FLEET,
      "apps/web.yaml": [flux("web", "./web/east", { dependsOn: [{ name: "crds" }] }), flux("crds", "./web/west")],
    });
    for (const { after = [], cluster, afterCrds } of named("/web")) {
      const earlier = after.map((id) => plan.unit(id));
      expect(earlier.map((unit) => unit?.label.split("/")[1]).sort()).toEqual(["apps", "crds", "flux-system"]);
      expect(earlier.every((unit) => unit?.cluster === cluster && unit.awaited)).toBe(true);
      expect(afterCrds).toBe(true);
    }
  });

  test("ids outlast edits", () => {
    const { plan, tree } = planOf(FLEET);
    const before = plan.units().map(({ id }) => id);
    const text = JSON.stringify(configMap(IN_FLUX("first"))) + JSON.stringify(flux("web", "./web/north"));
    tree.setBuffer(`${tree.root}/apps/web.yaml`, { text: text.replace("}{", "}\n---\n{") });
    expect(plan.units().map(({ id }) => id)).toEqual(before);
    expect(plan.unitsOf(`${tree.root}/web/north/a.yaml`)).toHaveLength(2);
  });

  test("variables come from any unit of the cluster, and a Secret gives only its keys", () => {
    const { named } = planOf({
      "cluster/a.yaml": [flux("a", "./a", variables("Secret", "s")), flux("c", "./a", variables("Secret", "unseen"))],
      "cluster/b.yaml": flux("b", "./b", { targetNamespace: "flux-system" }),
      "b/kustomization.yaml": {
        secretGenerator: [{ name: "s", literals: ["PIN=1234"], options: { disableNameSuffixHash: true } }],
      },
      ...folders("a"),
    });
    expect(sourcesOf(named("/a")[0])).toMatchObject([{ variables: { PIN: { value: null } } }]);
    expect(sourcesOf(named("/c")[0])).toEqual([null]);
  });

  test("lone files that give one name to two paths are two clusters", () => {
    const { named } = planOf({
      "c/dev.yaml": flux("a", "./dev"),
      "c/prod.yaml": flux("a", "./prod"),
      ...folders("dev", "prod"),
    });
    expect(new Set(named("/a").map(({ cluster }) => cluster)).size).toBe(2);
  });

  test("`kubeConfig` names another cluster", () => {
    const remote = flux("b", "./b", { kubeConfig: { secretRef: { name: "edge" } } });
    const { plan } = planOf({ "ks.yaml": [flux("a", "./a"), remote], ...folders("a", "b") });
    expect(new Set(plan.units().map(({ cluster }) => cluster)).size).toBe(2);
  });

  test("a path with unknown steps stands for the overlays that match it", () => {
    const { units } = planOf({
      "ks.yaml": flux("a", "./apps/${STAGE}"),
      "apps/live/kustomization.yaml": { resources: ["../base"] },
      "apps/base/kustomization.yaml": { resources: [] },
      ...folders("apps/settings"),
    });
    expect(units()).toEqual(["flux apps/live"]);
  });

  test("or for the one that is named as the cluster is", () => {
    const overlays = ["east", "west"].flatMap((name) => [
      [`clusters/${name}/ks.yaml`, flux("a", "./apps/${SITE}")],
      [`apps/${name}/kustomization.yaml`, { resources: [] }],
    ]);
    expect(planOf(Object.fromEntries(overlays)).units()).toEqual(["flux apps/east", "flux apps/west"]);
  });

  test("a FluxInstance applies its path, and so makes one cluster of its folders", () => {
    const spec = { sync: { kind: "GitRepository", url: "https://example.com/a/b", path: "clusters/live" } };
    const { plan } = planOf({
      "clusters/live/flux-system/flux.yaml": object("fluxcd.controlplane.io/v1", "FluxInstance", IN_FLUX("flux"), {
        spec,
      }),
      "clusters/live/a/ks.yaml": flux("a", "./a"),
      "clusters/live/b/ks.yaml": flux("b", "./b"),
      ...folders("a", "b"),
    });
    expect([plan.units().length, new Set(plan.units().map(({ cluster }) => cluster)).size]).toEqual([3, 1]);
  });

  test("a declaration that is listed nowhere, among those that are, is switched off", () => {
    const names = ["a", "b", "c", "off"];
    const { units } = planOf({
      "live/kustomization.yaml": { resources: ["a", "b", "c"].map((name) => `../apps/${name}/ks.yaml`) },
      ...Object.fromEntries(names.map((name) => [`apps/${name}/ks.yaml`, flux(name, `./src/${name}`)])),
      ...folders("src/a", "src/b", "src/c"),
    });
    expect(units()).toEqual(["flux src/a", "flux src/b", "flux src/c", "kustomization live"]);
  });

  test("a root with variables of its own has a parent that is out of view", () => {
    const { named } = planOf({
      "ks.yaml": [flux("a", "./a", { interval: "${EVERY}" }), flux("b", "./a")],
      ...folders("a"),
    });
    const flags = ["/a", "/b"].flatMap(named).map(({ source }) => source.kind === "flux" && source.hasUnseenParent);
    expect(flags).toEqual([true, undefined]);
  });

  test("declarations that rename one another come to an end", () => {
    const { units } = planOf({ "a/ks.yaml": flux("a", "./a", { namePrefix: "x" }) });
    expect(units().length).toBeLessThan(5);
  });
});

describe("whose path it is", () => {
  const unitsOf = (declarations: object[], ...here: string[]) =>
    planOf({ "cluster/ks.yaml": declarations, ...folders(...here) }).units();
  const home = git("flux-system", "ssh://git@example.com/acme/fleet");

  test("a missing path is a unit when the source's others are here", () => {
    expect(unitsOf([flux("a", "./a"), flux("b", "./b")], "a")).toEqual(["flux a", "flux b"]);
  });
  test("and not when none is", () => {
    expect(unitsOf([flux("a", "./a"), flux("b", "./b")])).toEqual([]);
  });
  test("nor at a tag", () => {
    const pinned = git("flux-system", "https://example.com/acme/fleet", { ref: { tag: "v1" } });
    expect(unitsOf([pinned, flux("a", "./a"), flux("b", "./b")], "a")).toEqual(["flux a"]);
  });
  test("a source with another URL than the bootstrapped one is not here, whatever its path", () => {
    const guest = git("guest", "https://example.com/else/shop");
    expect(unitsOf([home, guest, flux("a", "./a"), flux("b", "./b", from("guest"))], "a", "b")).toEqual(["flux a"]);
  });
  test("a source with the same URL is", () => {
    const twin = git("twin", "https://example.com/Acme/fleet.git");
    expect(unitsOf([home, twin, flux("a", "./a"), flux("b", "./b", from("twin"))], "a", "b")).toHaveLength(2);
  });
  test("the top of an unknown source is not this one's", () => {
    expect(unitsOf([flux("a", "./", from("guest"))], "a")).toEqual([]);
  });
  test("a repository may lie in a folder of this one", () => {
    const { units } = planOf({ "demo/cluster/ks.yaml": flux("a", "./apps/a"), ...folders("demo/apps/a") });
    expect(units()).toEqual(["flux demo/apps/a"]);
  });
});

describe("Argo CD", () => {
  const app = (name: string, source: Record<string, unknown>, spec = {}) => ({
    ...application(source, spec),
    metadata: { name, namespace: "argocd" },
  });

  test("each destination is a cluster, and `in-cluster` is Argo CD's own", () => {
    const to = (name: string, destination: object) => app(name, { path: name }, { destination });
    const { named } = planOf({
      "root.yaml": app("root", { path: "apps" }),
      "apps/all.yaml": [to("a", { name: "in-cluster" }), to("b", { name: "edge" }), to("c", { name: "edge" })],
      ...folders("a", "b", "c"),
    });
    const [root, a, b, c] = ["root", "a", "b", "c"].map((name) => named(` ${name}`)[0]?.cluster);
    expect([a === root, b === root, b === c]).toEqual([true, false, true]);
  });

  test("its sync policy", () => {
    const syncPolicy = { automated: { prune: true }, syncOptions: ["CreateNamespace=true"] };
    const { plan } = planOf({ "app.yaml": app("a", { path: "a" }, { syncPolicy }), ...folders("a") });
    expect(plan.units()).toMatchObject([{ applier: "argocd", prunes: true, createdNamespace: "shop" }]);
  });

  test("an overlay's patch gives the path", () => {
    const patch = JSON.stringify([{ op: "replace", path: "/spec/source/path", value: "a" }]);
    const { units } = planOf({
      "base/kustomization.yaml": { resources: ["app.yaml"] },
      "base/app.yaml": app("a", { path: "SET-ME" }),
      "live/kustomization.yaml": { resources: ["../base"], patches: [{ patch, target: { kind: "Application" } }] },
      ...folders("a"),
    });
    expect(units()).toEqual(["argocd a", "kustomization live"]);
  });

  test("a chart that it applies is no unit of its own, and its value files are its", () => {
    const { units, unitOf, roleOf } = planOf({
      "app.yaml": app("a", { path: "shop", helm: { valueFiles: ["../live.yaml"] } }),
      "shop/Chart.yaml": CHART,
      "live.yaml": { kind: "Deployment", metadata: {} },
    });
    expect(units()).toEqual(["argocd shop"]);
    expect([unitOf("live.yaml")?.applier, roleOf("live.yaml")]).toEqual(["argocd", "chart-file"]);
  });

  test("paths that two other repositories both have show only a common layout", () => {
    const own = ["a", "b", "c", "d"];
    const common = ["x", "y", "z"];
    const guests = ["one", "two"].flatMap((name) =>
      common.map((path) => app(`${name}-${path}`, { path, repoURL: `https://example.com/else/${name}` })),
    );
    const { units } = planOf({
      "apps.yaml": [...own.map((path) => app(path, { path })), ...guests],
      ...folders(...own, ...common),
    });
    expect(units()).toEqual(own.map((path) => `argocd ${path}`));
  });

  test("a path that another repository shares by chance is not taken", () => {
    const guest = app("guest", { path: "c", repoURL: "https://example.com/else/other" });
    const { units } = planOf({
      "apps.yaml": [app("a", { path: "a" }), app("b", { path: "b" }), guest],
      ...folders("a", "b", "c"),
    });
    expect(units()).toEqual(["argocd a", "argocd b"]);
  });
});

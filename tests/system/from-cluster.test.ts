import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { archive, chartFile, crd, kubevetIn, newMachine, newProject, resource, serve } from "../schemas/support.ts";
import { type Cluster, startCluster } from "../support/cluster.ts";
import { makeFolder, writeFiles } from "../support/run.ts";

describe("schemas add --from-cluster", () => {
  let cluster: Cluster;
  const machine = () => ({ ...cluster.env, ...newMachine() });
  const apply = (text: string) => expect(cluster.kubectl(["apply", "-f", "-"], text)).toMatchObject({ status: 0 });

  beforeAll(async () => {
    cluster = await startCluster();
    // More than one page of them.
    apply(crd("Widget", "colour") + Array.from({ length: 55 }, (_, index) => crd(`Part${index}`)).join(""));
  });
  afterAll(() => cluster?.stop());

  test("stores the CRDs and built-in kinds, restores them, and notices a change", async () => {
    const map = "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\nimmutible: true\n";
    const project = newProject(
      { "a.yaml": map + resource("Widget", "colur"), ".kubevet.yaml": "catalogs: [.]" },
      machine(),
    );
    const version = `1.${JSON.parse(cluster.kubectl(["get", "--raw=/version"]).stdout).minor}`;
    expect(await project.schemas("add", "prod@1", "--from-cluster")).toContain(`Kubernetes ${version} and 56 schemas`);
    const fresh = kubevetIn(project.cwd, machine());
    expect(await fresh.schemas("pull")).toContain("restored prod@1");
    expect((await fresh.check("--kubernetes-version", version)).findings).toMatchObject([
      { suggestion: "immutable", schema: `Kubernetes ${version} (prod@1)` },
      { suggestion: "colour", schema: "prod@1" },
    ]);
    apply(crd("Widget", "colour", "finish"));
    const { stderr } = await kubevetIn(project.cwd, machine()).run("schemas", "pull");
    expect(stderr).toContain("(changed: shop.example/v1/Widget)");
  });

  test("gives a Kubernetes version that is not bundled", async () => {
    // This kubectl claims a later version, and leaves the rest to the real one.
    const bin = makeFolder();
    const script = `[ "$2" = --raw=/version ] && exec echo '{"gitVersion":"v1.99.0"}'\nPATH=\${PATH#*:} exec kubectl "$@"`;
    writeFileSync(join(bin, "kubectl"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const map = "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\nnovelty: true\n";
    const project = newProject({ "a.yaml": map }, { ...machine(), PATH: bin + delimiter + process.env.PATH });
    const check = async () => (await project.check("--kubernetes-version", "1.99")).findings;
    expect(await check()).toMatchObject([{ severity: "warning" }]);
    expect(await project.schemas("add", "next@1", "--from-cluster")).toContain("--kubernetes-version 1.99");
    expect(await check()).toMatchObject([{ severity: "error", schema: "Kubernetes 1.99 (next@1)" }]);
  });

  test("passes --context to kubectl as one argument", async () => {
    const project = newProject({}, machine());
    expect(
      await project.run("schemas", "add", "prod@1", "--from-cluster", "--context", "no such; context"),
    ).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/kubectl failed.*no such; context/),
    });
  });
});

describe("schemas add with Helm", () => {
  const guarded = (condition: string, text: string) => `{{- if ${condition} }}\n${text}{{- end }}\n`;
  const chart = {
    "shop/Chart.yaml": chartFile("shop"),
    "shop/values.yaml": "crds: { enabled: false }\n",
    "shop/crds/gadget.yaml": crd("Gadget"),
    "shop/templates/widget.yaml": guarded(".Values.crds.enabled", crd("Widget", "colour")),
    "shop/templates/extra.yaml": guarded(".Values.extras", crd("Extra")),
    "shop/charts/parts-1.0.0.tgz": archive({
      "parts/Chart.yaml": chartFile("parts"),
      "parts/templates/part.yaml": guarded(".Values.installCRDs", crd("Part")),
    }),
  };
  const machine = () => {
    const home = makeFolder();
    return {
      ...newMachine(),
      HELM_CONFIG_HOME: home,
      HELM_CACHE_HOME: home,
      HELM_DATA_HOME: home,
      KUBECONFIG: join(home, "none"),
    };
  };

  test("renders CRDs that are templates, and says which stayed off", async () => {
    const project = newProject(chart, machine());
    const said = await project.schemas("add", "shop@1", "shop");
    expect(said).toContain("3 schemas");
    expect(said).toContain("templates/extra.yaml rendered nothing");
    expect(await project.schemas("add", "shop@2", "shop", "--set", "extras=true")).toContain("4 schemas");
    expect(await kubevetIn(project.cwd, machine()).schemas("pull", "--catalog", ".")).toContain("restored shop@2");
  });

  test("pulls repo/name at the version that is named", async () => {
    const entry = { apiVersion: "v2", name: "shop", version: "1.0.0", urls: ["shop-1.0.0.tgz"] };
    const index = JSON.stringify({ apiVersion: "v1", entries: { shop: [entry] } });
    const { url } = await serve({ "/index.yaml": index, "/shop-1.0.0.tgz": archive(chart) });
    const env = machine();
    writeFiles(env.HELM_CONFIG_HOME, {
      "repositories.yaml": JSON.stringify({ repositories: [{ name: "acme", url }] }),
      "repository/acme-index.yaml": index,
    });
    const project = newProject({}, env);
    expect(await project.schemas("add", "shop@1.0.0", "acme/shop")).toContain("3 schemas from acme/shop");
    expect((await project.run("schemas", "add", "shop@2.0.0", "acme/shop")).stderr).toContain("helm failed to pull");
  });
});

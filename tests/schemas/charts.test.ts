import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeRepository, writeFiles } from "../support/run.ts";
import {
  chartProject,
  helmRelease,
  helmRepository,
  machineWith,
  manifestOf,
  ociRelease,
  packedChart,
  repositoryRoutes,
  serveRegistry,
  sha256,
} from "./chart-sources.ts";
import { archive, catalogSchema, crd, kubevetIn, type Routes, resource, serve } from "./support.ts";

const ONE = packedChart("web", "1.0.0", "replicas");
const TWO = packedChart("web", "2.0.0", "copies");
const loud = ({ findings }: { findings: Record<string, string>[] }) =>
  findings
    .filter(({ severity }) => severity !== "info")
    .map(({ file, severity, outcome }) => `${file} ${severity} ${outcome}`);
const versionsIn = (project: { lock(): { charts?: Record<string, { version: string }> } }) =>
  Object.values(project.lock().charts ?? {}).map(({ version }) => version);
const basic = (pair: string) => `Basic ${Buffer.from(pair).toString("base64")}`;

async function setUp(
  releases: string,
  charts: Record<string, Uint8Array> = { "web 1.0.0": ONE, "web 2.0.0": TWO },
  config = "",
) {
  const server = await serve(repositoryRoutes(charts));
  const files = { "app.yaml": helmRepository(server.url) + releases };
  return { server, files, project: chartProject(files, machineWith(), config) };
}

describe("a chart repository", () => {
  test("gives the pinned chart once, and checks are offline after that", async () => {
    const { server, project } = await setUp(helmRelease("web", "1.0.0", "{ copies: 2 }"));
    expect(loud(await project.check())).toEqual([]);
    expect(server.paths()).toEqual([]);
    expect(await project.schemas("pull")).toContain(`pulled ${server.url}/web 1.0.0`);
    await project.schemas("pull");
    expect(server.paths()).toEqual(["/index.yaml", "/web-1.0.0.tgz"]);
    expect(project.lock()).toEqual({
      format: 2,
      schemas: {},
      charts: { [`${server.url}/web 1.0.0`]: { version: "1.0.0", digest: sha256(ONE) } },
    });
    expect(loud(await project.check())).toEqual(["app.yaml warning dropped"]);
    expect(await project.schemas("list")).toMatch(/\/web 1\.0\.0 +- +chart 1\.0\.0/);
  });

  test("a version that has moved is unchecked until it is pulled, and --pull does that", async () => {
    const { server, project } = await setUp(helmRelease("web", "1.0.0", "{ replicas: 2 }"));
    await project.schemas("pull");
    writeFiles(project.cwd, {
      "app.yaml": helmRepository(server.url) + helmRelease("web", "2.0.0", "{ copies: 2, replicas: 2 }"),
    });
    const before = await project.check();
    expect(loud(before)).toEqual([]);
    expect(before.findings.find(({ message }) => message!.includes("2.0.0"))).toMatchObject({
      outcome: "unchecked",
      help: expect.stringContaining("kubevet schemas pull"),
    });
    const after = await project.check("--pull");
    expect(after.findings.filter(({ outcome }) => outcome === "dropped")).toMatchObject([
      { path: "spec.values.replicas" },
    ]);
    expect(versionsIn(project)).toEqual(["2.0.0"]);
  });

  test("a range stays at its locked version on every machine, until --update", async () => {
    const { server, files, project } = await setUp(helmRelease("web", ">=1.0.0"), { "web 1.0.0": ONE });
    await project.schemas("pull");
    Object.assign(server.routes, repositoryRoutes({ "web 1.0.0": ONE, "web 2.0.0": TWO }));
    const other = chartProject({ ...files, "kubevet.lock": project.lockText() });
    expect(await other.schemas("pull")).toContain("restored");
    expect(other.lockText()).toBe(project.lockText());
    expect(await other.schemas("pull", "--update")).toContain("2.0.0, in place of 1.0.0");
  });

  test("a locked version with other content fails the pull", async () => {
    const { server, files, project } = await setUp(helmRelease("web", "1.0.0"));
    await project.schemas("pull");
    Object.assign(server.routes, repositoryRoutes({ "web 1.0.0": packedChart("web", "1.0.0", "other") }));
    const result = await chartProject({ ...files, "kubevet.lock": project.lockText() }).run("schemas", "pull");
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("no longer has the digest") });
  });

  test("each chart that fails says why, and the rest are pulled", async () => {
    const charts = {
      "web 1.0.0": ONE,
      "cut 1.0.0": ONE.subarray(0, 80),
      "swapped 1.0.0": ONE,
      "gone 1.0.0": ONE,
      "bare 1.0.0": archive({ "a/b.yaml": "" }),
    };
    const names = ["web", "cut", "swapped", "gone", "bare", "swaped"];
    const old = helmRelease("web", "0.9.0").replace("name: web", "name: old");
    const { server, project } = await setUp(names.map((name) => helmRelease(name, "1.0.0")).join("") + old, charts);
    server.routes["/swapped-1.0.0.tgz"] = TWO;
    delete server.routes["/gone-1.0.0.tgz"];
    const said = await project.schemas("pull");
    expect(said).toMatch(/cut 1.0.0: its archive is a damaged/);
    expect(said).toMatch(/swapped 1.0.0: .* does not have the digest/);
    expect(said).toMatch(/gone 1.0.0: .* which is not there/);
    expect(said).toMatch(/bare 1.0.0: .* has no Chart.yaml/);
    expect(said).toMatch(/swaped 1.0.0: .* did you mean `swapped`/);
    expect(said).toMatch(/web 0.9.0: .* no such version; its newest is 1.0.0/);
    expect(Object.keys(project.lock().charts)).toEqual([`${server.url}/web 1.0.0`]);
    expect(server.paths().filter((path) => path === "/index.yaml")).toHaveLength(1);
  });

  test("Helm's stored login goes to the repository alone, and into no lock", async () => {
    const elsewhere = await serve({ "/web.tgz": ONE });
    const index = JSON.stringify({ entries: { web: [{ version: "1.0.0", urls: [`${elsewhere.url}/web.tgz`] }] } });
    const guarded: Routes[string] = ({ headers }, response) =>
      response.writeHead(headers.authorization === basic("me:hunter2") ? 200 : 401).end(index);
    const server = await serve({ "/index.yaml": guarded });
    const files = { "app.yaml": helmRepository(server.url) + helmRelease("web", "1.0.0") };
    expect(await chartProject(files).schemas("pull")).toContain("401");
    const stored = `repositories: [{ name: a, url: "${server.url}/", username: me, password: hunter2 }]`;
    const project = chartProject(files, machineWith({ "repositories.yaml": stored }));
    expect((await project.schemas("pull")) + project.lockText()).not.toContain("hunter2");
    expect(versionsIn(project)).toEqual(["1.0.0"]);
    expect(elsewhere.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test("an archive is stored as it is, so no name in it reaches the disk", async () => {
    const charts = { "web 1.0.0": packedChart("web", "1.0.0", "a", { "../../../../escaped.yaml": "a: 1" }) };
    const { project } = await setUp(helmRelease("web", "1.0.0"), charts, "store: deep/store\n");
    await project.schemas("pull");
    const written = readdirSync(join(project.cwd, "deep"), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    expect(written.map(({ name }) => name).sort()).toEqual([
      "_store.json",
      "analysis.json",
      "chart.tgz",
      "summary.json",
    ]);
    expect(existsSync(join(project.cwd, "escaped.yaml"))).toBe(false);
  });

  test("a folder that is damaged, or that another release wrote, is mended from its archive", async () => {
    const { server, project } = await setUp(helmRelease("web", "1.0.0", "{ replicsa: 2 }"));
    await project.schemas("pull");
    server.stop();
    const folder = join(project.store, "_charts", readdirSync(join(project.store, "_charts"))[0]!);
    writeFileSync(join(folder, "analysis.json"), "{");
    expect((await project.run("--no-cache")).stderr).toContain("to repair it");
    writeFileSync(join(folder, "summary.json"), '{"method": "0"}');
    expect(loud(await project.check())).toEqual(["app.yaml warning dropped"]);
    expect(await project.schemas("pull")).toContain("restored");
  });

  test("the dependencies that a chart in the repository lacks are pulled", async () => {
    const { server } = await setUp("");
    const settings = `apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{ name: web, version: 2.x, repository: "${server.url}" }]\n`;
    const project = chartProject({ "shop/Chart.yaml": settings });
    await project.schemas("pull");
    expect(versionsIn(project)).toEqual(["2.0.0"]);
  });
});

describe("a registry", () => {
  const TAGS = { "1.0.0": ONE, "2.0.0": TWO, "2.1.0_build.1": packedChart("web", "2.1.0+build.1"), stable: ONE };
  const projectFor = (host: string, ref: string, machine = machineWith()) =>
    chartProject({ "app.yaml": ociRelease(`oci://${host}/charts/web`, ref) }, machine);

  test.each([
    ["{ tag: stable }", "1.0.0"],
    ["{ semver: 2.x }", "2.1.0+build.1"],
    ['{ semver: "*", semverFilter: "^[12].0" }', "2.0.0"],
    [`{ tag: stable, digest: "${sha256(manifestOf(TWO))}" }`, "2.0.0"],
  ])("gives for %s the version %s", async (ref, version) => {
    const { registry, blobs } = await serveRegistry(TAGS);
    const project = projectFor(registry.host, ref);
    await project.schemas("pull");
    expect(versionsIn(project)).toEqual([version]);
    expect(blobs.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test("restores a locked chart after its tag has moved", async () => {
    const tags = { ...TAGS };
    const { registry } = await serveRegistry(tags);
    const project = projectFor(registry.host, "{ tag: stable }");
    await project.schemas("pull");
    tags.stable = TWO;
    expect(await kubevetIn(project.cwd, machineWith()).schemas("pull")).toMatch(/restored .*web 1\.0\.0/);
  });

  test("an archive that is not the manifest's is refused", async () => {
    const { registry, blobs } = await serveRegistry(TAGS);
    blobs.routes[`/${sha256(ONE)}`] = TWO;
    expect(await projectFor(registry.host, "{ tag: stable }").schemas("pull")).toContain("has another digest");
  });

  const auth = basic("me:hunter2").slice(6);
  test.each([
    ["Helm's login", (host: string) => ({ "registry/config.json": JSON.stringify({ auths: { [host]: { auth } } }) })],
    [
      "Docker's login",
      (host: string) => ({ "config.json": JSON.stringify({ auths: { [`https://${host}/`]: { auth } } }) }),
    ],
    [
      "an identity token",
      (host: string) => ({ "config.json": JSON.stringify({ auths: { [host]: { identitytoken: "hunter2" } } }) }),
    ],
    [
      "a credential helper",
      (host: string) => ({
        "config.json": JSON.stringify({ credHelpers: { [host]: "mock" } }),
        "docker-credential-mock": `#!/bin/sh\n[ "$(cat)" = ${host} ] && echo '{"Username": "me", "Secret": "hunter2"}'\n`,
      }),
    ],
  ])("takes %s", async (_what, home) => {
    const { registry } = await serveRegistry(
      TAGS,
      ({ headers }, form) => headers.authorization === `Basic ${auth}` || form.includes("refresh_token=hunter2"),
    );
    const machine = machineWith(home(registry.host));
    for (const name of readdirSync(machine.DOCKER_CONFIG)) chmodSync(join(machine.DOCKER_CONFIG, name), 0o755);
    const project = projectFor(registry.host, "{ tag: 1.0.0 }", {
      ...machine,
      PATH: machine.DOCKER_CONFIG + delimiter + process.env.PATH,
    } as typeof machine);
    expect(await project.schemas("pull")).not.toContain("hunter2");
    expect(versionsIn(project)).toEqual(["1.0.0"]);
  });

  test("says how to log in, and a stale login does not hide a public chart", async () => {
    const closed = await serveRegistry(TAGS, () => false);
    expect(await projectFor(closed.registry.host, "{ tag: 1.0.0 }").schemas("pull")).toContain("helm registry login");
    const { registry } = await serveRegistry(TAGS, ({ headers }) => !headers.authorization);
    const project = projectFor(
      registry.host,
      "{ tag: 1.0.0 }",
      machineWith({ "config.json": JSON.stringify({ auths: { [registry.host]: { auth } } }) }),
    );
    await project.schemas("pull");
    expect(versionsIn(project)).toEqual(["1.0.0"]);
  });
});

describe("a chart's CRDs", () => {
  const switched = `{{- if .Values.crds }}\n${crd("Widget", "colour")}{{- end }}\n`;
  async function checked(chart: Record<string, string>, release: string, field: string) {
    const server = await serve(repositoryRoutes({ "web 1.0.0": packedChart("web", "1.0.0", "a", chart) }));
    const project = chartProject({
      "app.yaml": helmRepository(server.url) + release,
      "widget.yaml": resource("Widget", field),
      "catalog/shop.example/widget_v1.json": catalogSchema("colour", "finish"),
    });
    await project.schemas("pull");
    return { loud: loud(await project.check()), schemas: Object.keys(project.lock().schemas) };
  }

  test.each([
    ["crds/", { "crds/a.yaml": crd("Widget", "colour") }, "{}"],
    ["a template that is switched on", { "templates/a.yaml": switched }, "{ crds: true }"],
    [
      "a packed subchart",
      { "charts/db-1.0.0.tgz": packedChart("db", "1.0.0", "a", { "crds/a.yaml": crd("Widget", "colour") }) },
      "{}",
    ],
  ])("in %s come before the catalog", async (_where, chart, values) => {
    expect(await checked(chart as Record<string, string>, helmRelease("web", "1.0.0", values), "finish")).toEqual({
      loud: ["widget.yaml error dropped"],
      schemas: [],
    });
  });

  test.each([
    ["switched off", { "templates/a.yaml": switched }, ""],
    ["skipped", { "crds/a.yaml": crd("Widget", "colour") }, "  install: { crds: Skip }\n"],
  ])("that are %s say nothing of the cluster", async (_why, chart, rest) => {
    expect(await checked(chart, helmRelease("web", "1.0.0") + rest, "finish")).toEqual({
      loud: [],
      schemas: ["catalog/shop.example"],
    });
  });
});

test("a lock and a store of format 1 open whole, and keep their schemas when a chart joins them", async () => {
  const cwd = makeRepository({
    ".kubevet.yaml": "store: store\n",
    "catalog/.keep": "",
    "a.yaml": resource("Widget", "colur") + resource("Gadget", "sizee"),
  });
  cpSync(join(__dirname, "format-1"), cwd, { recursive: true });
  const old = readFileSync(join(cwd, "kubevet.lock"), "utf8");
  const project = kubevetIn(cwd, machineWith());
  const suggestions = async () => (await project.check("a.yaml")).findings.map(({ suggestion }) => suggestion);
  expect(await suggestions()).toEqual(["colour", "size"]);
  await project.schemas("pull");
  expect(project.lockText()).toBe(old);
  const { files } = await setUp(helmRelease("web", "1.0.0"));
  writeFiles(cwd, files);
  await project.schemas("pull");
  expect(project.lock()).toMatchObject({ format: 2, schemas: JSON.parse(old).schemas });
  expect(await suggestions()).toEqual(["colour", "size"]);
  writeFiles(cwd, { "app.yaml": "" });
  await project.schemas("pull");
  expect(project.lockText()).toBe(old);
  expect(readdirSync(join(cwd, "store"))).not.toContain("_charts");
});

describe("a resource whose CRD a pulled chart brings", () => {
  const applied = (name: string, rest = "") => `---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: ${name}, namespace: flux-system }
spec: { interval: 1h, prune: true, targetNamespace: shop, path: ./${name}, sourceRef: { kind: GitRepository, name: flux-system }${rest} }
`;
  async function check(files: (release: (version: string) => string) => Record<string, string>) {
    const withFields = (version: string, ...fields: string[]) =>
      packedChart("web", version, "a", { "crds/a.yaml": crd("Widget", ...fields) });
    const { url } = await serve(
      repositoryRoutes({
        "web 1.0.0": withFields("1.0.0", "colour"),
        "web 2.0.0": withFields("2.0.0", "colour", "finish"),
      }),
    );
    return loud(
      await chartProject(files((version) => helmRepository(url) + helmRelease("web", version))).check("--pull"),
    );
  }

  test("is out of order beside the release, and not after it", async () => {
    const widget = resource("Widget", "colour");
    expect(
      await check((release) => ({
        "flux.yaml": applied("a"),
        "a/web.yaml": release("1.0.0"),
        "a/widget.yaml": widget,
      })),
    ).toEqual(["a/widget.yaml error out-of-order"]);
    const flux = applied("a", ", wait: true") + applied("b", ", dependsOn: [{ name: a }]");
    expect(
      await check((release) => ({ "flux.yaml": flux, "a/web.yaml": release("1.0.0"), "b/widget.yaml": widget })),
    ).toEqual([]);
  });

  test("is judged by the version that its own cluster pins", async () => {
    const found = await check((release) => ({
      "clusters/east/flux.yaml": applied("one") + applied("east"),
      "clusters/west/flux.yaml": applied("two") + applied("west"),
      "one/web.yaml": release("1.0.0"),
      "two/web.yaml": release("2.0.0"),
      "east/widget.yaml": resource("Widget", "finish"),
      "west/widget.yaml": resource("Widget", "finish"),
    }));
    expect(found).toEqual(["east/widget.yaml error dropped"]);
  });
});

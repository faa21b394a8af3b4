import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  chartProject,
  helmRelease,
  helmRepository,
  machineWith,
  ociRelease,
  packedChart,
  repositoryRoutes,
} from "../schemas/chart-sources.ts";
import { crd, type newProject, resource, serve } from "../schemas/support.ts";
import { makeFolder, writeFiles } from "../support/run.ts";

type Project = ReturnType<typeof newProject>;

const faults = async (project: Project, ...args: string[]) =>
  (await project.check(...args)).findings
    .filter(({ severity }) => severity !== "info")
    .map(({ file, line, rule }) => `${file}:${line} ${rule}`);

/** The user `me`, with the password `hunter2`. */
const HTPASSWD = "me:$2a$10$Hb3/z9GN7YmjlFUU.oAau.alBoMQWlpBwLCbwb0rIoO4aRwRwl4ku\n";

/** A real registry on loopback, which wants a login. */
async function startRegistry() {
  const probe = await serve({});
  probe.stop();
  const folder = makeFolder();
  const config = {
    version: 0.1,
    storage: { inmemory: {} },
    http: { addr: probe.host },
    auth: { htpasswd: { realm: "test", path: join(folder, "htpasswd") } },
  };
  writeFiles(folder, { htpasswd: HTPASSWD, "config.yaml": JSON.stringify(config) });
  const registry = spawn("docker-registry", ["serve", join(folder, "config.yaml")], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  onTestFinished(() => void registry.kill());
  await once(registry, "spawn");
  await new Promise<void>((resolve, reject) => {
    registry.stderr.on("data", (chunk) => String(chunk).includes("listening on") && resolve());
    registry.on("exit", () => reject(new Error("docker-registry has ended")));
  });
  return probe.host;
}

test("charts that `helm push` put in a real registry are pulled with Helm's login", async () => {
  const host = await startRegistry();
  const machine = machineWith();
  const cwd = makeFolder();
  const helm = (...args: string[]) =>
    execFileSync("helm", [...args, "--plain-http"], {
      cwd,
      env: { ...process.env, ...machine },
      stdio: "pipe",
      input: "hunter2",
    });
  helm("registry", "login", host, "--username=me", "--password-stdin");
  for (const [version, key] of [
    ["1.0.0", "replicas"],
    ["1.1.0+build.2", "copies"],
    ["2.0.0", "count"],
  ] as const) {
    writeFiles(cwd, { "web.tgz": packedChart("web", version, key) });
    helm("push", "web.tgz", `oci://${host}/charts`);
  }
  const files = {
    "a/app.yaml": ociRelease(`oci://${host}/charts/web`, "{ tag: 2.0.0 }", "{ count: 2 }"),
    "b/app.yaml": helmRepository(`oci://${host}/charts`) + helmRelease("web", "1.x", "{ copeis: 2 }"),
  };
  expect(await chartProject(files).schemas("pull")).toMatch(/401 Unauthorized; if it is private, log in/);
  const project = chartProject(files, machine);
  const { findings } = await project.check("--pull");
  expect(Object.values<{ version: string }>(project.lock().charts).map(({ version }) => version)).toEqual([
    "1.1.0+build.2",
    "2.0.0",
  ]);
  expect(findings.filter(({ severity }) => severity !== "info")).toMatchObject([
    { file: "b/app.yaml", suggestion: "copies" },
  ]);
});

describe("under --render, a pulled chart", () => {
  const SERVICE = `apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  type: {{ .Values.type | default "ClusterIP" }}
  ports:
    - name: http
      port: 80
      {{- with .Values.nodePort }}
      nodePort: {{ . }}
      {{- end }}
`;
  async function pulled(files: (url: string) => Record<string, string>, others: Record<string, string> = {}) {
    const archive = packedChart("web", "1.0.0", "a", { "templates/service.yaml": SERVICE, ...others });
    const { url } = await serve(repositoryRoutes({ "web 1.0.0": archive }));
    const project = chartProject(files(url));
    await project.schemas("pull");
    return project;
  }
  const flux =
    (values: string, rest = "") =>
    (url: string) => ({ "source.yaml": helmRepository(url), "app.yaml": helmRelease("web", "1.0.0", values) + rest });

  test("has its faults reported at the value, with the template's name", async () => {
    const { findings } = await (await pulled(flux("\n    a: 2\n    nodePort: 30080"))).check("--render", "app.yaml");
    expect(findings.filter(({ severity }) => severity !== "info")).toMatchObject([
      {
        file: "app.yaml",
        line: 10,
        outcome: "rejected",
        message: expect.stringContaining("web/templates/service.yaml"),
      },
    ]);
  });

  test("that fails on a value says so there", async () => {
    expect(
      await faults(
        await pulled(flux("\n    a: 2\n    size: x"), { "templates/a.yaml": "a: {{ div 1 (int .Values.size) }}" }),
        "--render",
      ),
    ).toEqual(["app.yaml:10 render-failed"]);
  });

  test("has a fault that is also found without Helm reported once", async () => {
    const schema = { "values.schema.json": '{"properties": {"a": {"type": "integer"}}}' };
    expect(await faults(await pulled(flux("{ a: x }"), schema), "--render")).toHaveLength(1);
    expect(await faults(await pulled(flux("{ nodePort: many, type: NodePort }")), "--render")).toHaveLength(1);
  });

  test("is post-rendered", async () => {
    const patched = (step: string) => `  postRenderers:
    - kustomize:
        patches:
          - target: { kind: Service }
            patch: |
              - ${step}
`;
    const cure = patched("{ op: replace, path: /spec/type, value: NodePort }");
    expect(await faults(await pulled(flux("{ nodePort: 30080 }", cure)), "--render")).toEqual([]);
    const fault = patched("{ op: add, path: /spec/prots, value: [] }");
    expect(await faults(await pulled(flux("{}", fault)), "--render")).toEqual(["app.yaml:14 unknown-field"]);
  });

  test("joins its cluster", async () => {
    const ingress = `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web, namespace: shop }
spec:
  defaultBackend: { service: { name: web, port: { name: https } } }
`;
    const project = await pulled((url) => ({ ...flux("{}")(url), "ingress.yaml": ingress }));
    expect(await faults(project)).toEqual([]);
    expect(await faults(project, "--render")).toEqual([expect.stringMatching(/^ingress.yaml:5 /)]);
  });

  test("that insists on a CRD or on a look-up is not at fault", async () => {
    const insisting = (condition: string) => ({
      "templates/a.yaml": `{{- if not (${condition}) }}\n{{ fail "no" }}\n{{- end }}`,
    });
    const asking = await pulled(
      flux("{ nodePort: 30080 }"),
      insisting('.Capabilities.APIVersions.Has "shop.example/v1"'),
    );
    expect(await faults(asking, "--render")).toEqual(["app.yaml:8 invalid-service"]);
    const looking = await pulled(flux("{}"), insisting('lookup "v1" "Secret" "shop" "a"'));
    expect(await faults(looking, "--render")).toEqual([]);
  });

  test("installs its crds/ first", async () => {
    const project = await pulled(flux("{}"), {
      "crds/a.yaml": crd("Widget", "colour"),
      "templates/b.yaml": resource("Widget", "colour"),
    });
    expect(await faults(project, "--render")).toEqual([]);
  });

  test.each<[string, (url: string) => Record<string, string>, string]>([
    [
      "an Application",
      (url) => ({
        "app.yaml": `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web, namespace: argocd }
spec:
  project: default
  destination: { name: in-cluster, namespace: shop }
  source:
    { repoURL: "${url}", chart: web, targetRevision: 1.0.0, helm: { parameters: [{ name: nodePort, value: "30080" }] } }
`,
      }),
      "app.yaml:8",
    ],
    [
      "kustomize",
      (url) => ({
        "kustomization.yaml": `helmCharts:\n  - { name: web, repo: "${url}", version: 1.0.0,\n      valuesInline: { nodePort: 30080 } }\n`,
      }),
      "kustomization.yaml:3",
    ],
    [
      "a chart's dependency",
      (url) => ({
        "shop/Chart.yaml": `apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{ name: web, version: 1.0.0, repository: "${url}" }]\n`,
        "shop/values.yaml": "web:\n  nodePort: 30080\n",
      }),
      "shop/values.yaml:2",
    ],
  ])("is rendered for %s", async (_what, files, place) => {
    expect(await faults(await pulled(files), "--render")).toEqual([`${place} invalid-service`]);
  });
});

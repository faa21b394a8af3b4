import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { snippet } from "../support/manual.ts";
import { git, makeChange, makeFolder, makeRepository, runCli, writeFiles } from "../support/run.ts";
import { POD, POD_WITH_TYPO, TOASTER } from "../support/samples.ts";

const kind = (version: string) =>
  `kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\nnodes: [{ image: "kindest/node:${version}" }]\n`;
const FLUX = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: apps, namespace: flux-system }
spec: { interval: 1h, path: ./apps, targetNamespace: shop, sourceRef: { kind: GitRepository, name: flux-system } }
`;

function initialised(files: Record<string, string>, from = ".") {
  const root = makeRepository(files);
  const run = runCli(["init"], { cwd: join(root, from) });
  expect(run).toMatchObject({ status: 0, stderr: "" });
  return { root, stdout: run.stdout, config: readFileSync(join(root, ".kubevet.yaml"), "utf8") };
}

test("it writes what it finds at the top of the repository, and says what to do next", () => {
  const files = {
    "clusters/flux.yaml": FLUX,
    "clusters/new.yaml": kind("v1.33.1"),
    "clusters/old.yaml": kind("v1.30.4"),
    "apps/pod.yaml": POD_WITH_TYPO,
    "apps/toaster.yaml": TOASTER,
    "vendor/x/pod.yaml": POD_WITH_TYPO,
    "vendor/x/kind.yaml": kind("v1.29.0"),
  };
  const { config, stdout } = initialised(files, "apps");
  expect(config).toContain('"clusters/old.yaml".\nkubernetesVersion: "1.30"');
  expect(config).toContain("# applier: flux");
  expect(config).toContain("\nignore:\n  - vendor/\n");
  expect(stdout).toMatch(/^Wrote \.\.\/\.kubevet\.yaml\.\n1 error;.*\n.*schemas pull\n[^]*--write-baseline\n$/);
});

test("with nothing to go by, the config is valid, and so are the settings in its comments", () => {
  const { root, config, stdout } = initialised({ "pod.yaml": POD });
  expect(stdout).toBe("Wrote .kubevet.yaml.\nno errors; 1 object in 2 files, all checked\n");
  const uncommented = config.replace(/^# (?=\w+:|\s)/gm, "");
  expect(uncommented).toContain("\nrules:\n  deprecated-api");
  writeFiles(root, { ".kubevet.yaml": uncommented });
  expect(runCli([], { cwd: root })).toMatchObject({ status: 0, stderr: "" });
});

test("it warns that a version beyond the bundled ones is checked less strictly", () => {
  const { config, stdout } = initialised({ "kind.yaml": kind("v1.99.0"), "pod.yaml": POD });
  expect(config).toContain('only a warning.\nkubernetesVersion: "1.99"');
  expect(stdout).toContain("1.99 is newer");
});

test("only --force replaces a config, even a faulty one, and under its own name", () => {
  const cwd = makeRepository({ ".kubevet.yml": "rulse: [" });
  expect(runCli(["init"], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining("--force") });
  expect(readFileSync(join(cwd, ".kubevet.yml"), "utf8")).toBe("rulse: [");
  expect(runCli(["init", "--force"], { cwd }).status).toBe(0);
  expect(readFileSync(join(cwd, ".kubevet.yml"), "utf8")).toMatch(/^version: 1\n/);
  expect(readdirSync(cwd)).not.toContain(".kubevet.yaml");
});

const read = (...path: string[]) => readFileSync(join(...path), "utf8");

function withSteps(files: Record<string, string>, ...args: string[]) {
  const cwd = makeChange(files, {});
  return { cwd, ...runCli(["init", ...args], { cwd }) };
}

test("the first run names the next step, until the repository is set up", () => {
  const cwd = makeRepository({ "toaster.yaml": TOASTER });
  expect(runCli([], { cwd }).stdout).toMatch(/\nnext: `kubevet schemas pull` downloads schemas for 1 object\. .*\n$/);
  runCli(["init"], { cwd });
  expect(runCli([], { cwd }).stdout).not.toContain("next:");
});

test("the baseline holds what the pull has brought to light, and a config that is there is kept", () => {
  const spec = { type: "object", additionalProperties: false, properties: { slots: { type: "integer" } } };
  const catalog = makeFolder();
  writeFiles(catalog, { "kitchen.example/toaster_v1.json": JSON.stringify({ type: "object", properties: { spec } }) });
  const files = { ".kubevet.yaml": "# mine\n", "toaster.yaml": TOASTER.replace("slots", "slot") };
  const { cwd, status } = withSteps(files, "--pull", "--catalog", catalog, "--baseline", "--ci");
  expect([status, read(cwd, ".kubevet.yaml")]).toEqual([0, "# mine\n"]);
  expect(read(cwd, ".github/workflows/kubevet.yml")).toContain("with: { pull-schemas: true }");
  expect(runCli([], { cwd })).toMatchObject({ status: 0, stdout: expect.stringContaining("hides 1 finding") });
  const baseline = read(cwd, ".kubevet-baseline.json");
  writeFiles(cwd, { "pod.yaml": POD_WITH_TYPO });
  runCli(["init", "--baseline"], { cwd });
  expect(read(cwd, ".kubevet-baseline.json")).toBe(baseline);
});

test("a pull that fails is exit 2, and the other steps are still taken", () => {
  const { cwd, status } = withSteps({ "toaster.yaml": TOASTER }, "--pull", "--catalog", "absent", "--hook");
  expect([status, existsSync(join(cwd, ".git/hooks/pre-commit"))]).toEqual([2, true]);
});

describe("--hook", () => {
  test("writes the manual's hook, once", () => {
    const { cwd } = withSteps({}, "--hook");
    expect(read(cwd, ".git/hooks/pre-commit")).toBe(snippet("hooks.md", "#!/bin/sh"));
    expect(statSync(join(cwd, ".git/hooks/pre-commit")).mode & 0o100).toBe(0o100);
    expect(runCli(["init", "--hook"], { cwd }).stdout).toContain("runs kubevet already");
  });

  test.each([
    ["repos:\n  - repo: meta\n    hooks: [{ id: identity }]", ""],
    [
      "# top\r\nrepos:\r\n- repo: meta # why\r\n\r\n  hooks: [{ id: identity }]",
      "\r\n\r\n# later\r\nfail_fast: true\r\n",
    ],
  ])("adds lines to pre-commit's config, and changes none", (before, after) => {
    const { cwd } = withSteps({ ".pre-commit-config.yaml": before + after }, "--hook");
    const text = read(cwd, ".pre-commit-config.yaml");
    expect([text.startsWith(before), text.endsWith(`verbose: true${after}`)]).toEqual([true, true]);
    expect(text).toContain("entry: kubevet --try-against HEAD --deleted");
  });

  test.each([
    [".pre-commit-config.yaml", "repos: [{ repo: meta, hooks: [] }]\n"],
    [".pre-commit-config.yaml", "repos:\n  - repo: [\n"],
    [".lefthook.toml", "[pre-commit]\n"],
    [".git/hooks/pre-commit", "#!/bin/sh\nmake lint\n"],
  ])("leaves %s alone, and says what to add", (name, text) => {
    const cwd = makeChange({}, { [name]: text });
    expect(runCli(["init", "--hook"], { cwd }).stdout).toContain("kubevet --try-against HEAD --deleted");
    expect(read(cwd, name)).toBe(text);
    expect(existsSync(join(cwd, ".git/hooks/pre-commit"))).toBe(name.startsWith(".git/"));
  });

  test("follows core.hooksPath within the repository only", () => {
    const [cwd, shared] = [makeChange({}, {}), makeFolder()];
    git(cwd, "config", "core.hooksPath", shared);
    runCli(["init", "--hook"], { cwd });
    expect(readdirSync(shared)).toEqual([]);
    git(cwd, "config", "core.hooksPath", "hooks");
    runCli(["init", "--hook"], { cwd });
    expect(readdirSync(join(cwd, "hooks"))).toEqual(["pre-commit"]);
  });
});

describe("--ci", () => {
  const recipe = (words: string) => snippet("ci.md", words).replace(/^#.*\n/, "");

  test("writes the manual's recipes, and never into a file that is there", () => {
    const workflow = ".github/workflows/kubevet.yml";
    expect(read(withSteps({}, "--ci").cwd, workflow)).toBe(recipe(`# ${workflow}`));
    expect(read(withSteps({ [workflow]: "# mine\n" }, "--ci").cwd, workflow)).toBe("# mine\n");
    expect(read(withSteps({}, "--ci", "gitlab").cwd, ".gitlab-ci.yml")).toBe(recipe("# .gitlab-ci.yml"));
    const { cwd, stdout } = withSteps({ ".gitlab-ci.yml": "stages: [build]\n" }, "--ci");
    expect(read(cwd, ".gitlab-ci.yml")).toBe("stages: [build]\n");
    expect(read(cwd, ".gitlab/kubevet.yml")).toBe(recipe("# .gitlab-ci.yml"));
    expect(stdout).toContain("add `local: .gitlab/kubevet.yml`");
  });

  test("writes nothing for a system that it does not know, or through a link that leads outside", () => {
    expect(readdirSync(withSteps({}, "--ci", "jenkins").cwd)).toEqual([".git"]);
    const [cwd, outside] = [makeChange({}, {}), makeFolder()];
    symlinkSync(outside, join(cwd, ".github"));
    expect([runCli(["init", "--ci"], { cwd }).status, readdirSync(outside)]).toEqual([2, []]);
  });
});

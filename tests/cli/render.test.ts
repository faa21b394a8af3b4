import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { PublicReport } from "../../src/model/public-report.ts";
import { configMap } from "../support/bundles.ts";
import { chart } from "../support/charts.ts";
import { makeFolder, makeRepository, runCli, writeFiles } from "../support/run.ts";

const CHART = chart("web", { "templates/map.yaml": configMap("{{ .Release.Name }}") });
const KUSTOMIZATION = { "app/kustomization.yaml": "resources: [map.yaml]\n", "app/map.yaml": configMap("a") };

/** Runs a check with nothing on the PATH but some shell scripts. tests/system/render.test.ts has the real programs. */
function check(files: Record<string, string>, programs: Record<string, string> = {}, args = ["--render"]) {
  const [PATH, TMPDIR, cwd] = [makeFolder(), makeFolder(), makeRepository(files)];
  for (const [name, script] of Object.entries(programs)) {
    writeFiles(PATH, { [name]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(PATH, name), 0o755);
  }
  const { status, stdout, stderr } = runCli(["--format", "json", ...args], { cwd, env: { PATH, TMPDIR } });
  const findings = stdout ? (JSON.parse(stdout) as PublicReport).findings : [];
  const errors = findings.filter(({ severity }) => severity === "error");
  const said = errors.map(({ file, line, rule, message }) => `${file}:${line} ${rule}: ${message}`);
  return { status, said, stderr, cwd, leftBehind: readdirSync(TMPDIR) };
}

test("a missing program fails the run once, however much needs it", () => {
  const { status, said, leftBehind } = check({ ...CHART, ...chart("db", { "values.yaml": "" }), ...KUSTOMIZATION });
  expect(status).toBe(1);
  expect(said).toEqual([
    "app/kustomization.yaml:1 render-failed: cannot render app/kustomization.yaml: neither kustomize nor kubectl is on the PATH",
    "db/Chart.yaml:1 render-failed: cannot render chart db and 1 other: helm is not on the PATH",
  ]);
  expect(leftBehind).toEqual([]);
});

test("no program is needed when there is nothing to render", () => {
  expect(check({ "a.yaml": configMap("a") })).toMatchObject({ status: 0, said: [] });
});

test.each([
  [["--render", "--literal"], "--render and --literal cannot be used together"],
  [["--values", "web/Chart.yaml"], "--values is for Helm, and needs --render"],
  [["--render-remote"], "--render-remote needs --render"],
  [["--render", "--values", "gone.yaml"], "--values gone.yaml: there is no such file"],
])("%j is refused", (args, message) => {
  expect(check(CHART, {}, args)).toMatchObject({ status: 2, stderr: `kubevet: ${message}\n` });
});

test.each([
  ["charts:\n  - path: app\n", /\.kubevet\.yaml:2.*this folder has no Chart\.yaml/],
  ["charts:\n  - path: web\n    values: [gone.yaml]\n", /\.kubevet\.yaml:3.*there is no such file/],
])("the config %j is refused at its line", (config, message) => {
  const result = check({ ...CHART, ...KUSTOMIZATION, ".kubevet.yaml": config });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

describe.skipIf(process.platform === "win32")("a program", () => {
  const failing = (message: string) => `echo "${message}" >&2; exit 1`;

  test("is not run without --render", () => {
    const programs = { helm: "echo > ran", kustomize: "echo > ran" };
    expect(readdirSync(check({ ...CHART, ...KUSTOMIZATION }, programs, []).cwd)).not.toContain("ran");
    expect(readdirSync(check({ ...CHART, ...KUSTOMIZATION }, programs).cwd)).toContain("ran");
  });

  test("gets names as arguments of their own, and never as flags", () => {
    const config = "charts: [{ path: web, release: --post-renderer=x, values: ['a, $b.yaml'] }]\n";
    const { cwd } = check(
      { ...CHART, ".kubevet.yaml": config, "a, $b.yaml": "" },
      { helm: `printf '%s\\n' "$@" > args` },
    );
    expect(readFileSync(join(cwd, "args"), "utf8").trim().split("\n").slice(-4)).toEqual([
      expect.stringMatching(/^--values=.*values-1\.yaml$/),
      "--",
      "--post-renderer=x",
      expect.stringMatching(/\/chart$/),
    ]);
  });

  test.each([
    [failing("Error: parse error at (web/templates/map.yaml:3): bad"), "web/templates/map.yaml:3", "parse error at"],
    [failing("Error: cannot load $PWD/web"), "web/Chart.yaml:1", "this chart: cannot load web"],
    ["exit 3", "web/Chart.yaml:1", "it ended with exit code 3 and no message"],
    ["kill -TERM $$", "web/Chart.yaml:1", "it ended with SIGTERM and no message"],
  ])("that does `%s` fails the run with its reason", (helm, place, reason) => {
    const { status, said } = check(CHART, { helm });
    expect(status).toBe(1);
    expect(said).toEqual([expect.stringContaining(reason)]);
    expect(said[0]).toContain(`${place} render-failed: Helm cannot render`);
  });

  test("that fails where the build in process does not is believed", () => {
    expect(
      check(KUSTOMIZATION, { kustomize: failing("Error: no such thing") }, ["--render", "app/map.yaml"]).said,
    ).toEqual(["app/kustomization.yaml:1 render-failed: kustomize cannot build this: no such thing"]);
  });

  test("whose output differs from the build in process has that output checked", () => {
    const kustomize = `echo '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "immutable": 3}'`;
    expect(check(KUSTOMIZATION, { kustomize }).said).toEqual([expect.stringMatching(/^app\/map.yaml:\d+ wrong-type/)]);
  });

  test("that never ends is stopped", () => {
    const helm = `exec "${process.execPath}" -e "setInterval(() => {}, 1000)"`;
    expect(check({ ...CHART, ".kubevet.yaml": "renderTimeout: 0.2\n" }, { helm }).said).toEqual([
      "web/Chart.yaml:1 render-failed: helm was stopped after 0.2 seconds",
    ]);
  });

  test("does not get a password printed", () => {
    const files = { ...CHART, "web/values.yaml": "db: { password: hunter2 }\n" };
    expect(check(files, { helm: failing("Error: hunter2 is too short") }).said).toEqual([
      "web/Chart.yaml:1 render-failed: Helm cannot render this chart: (hidden) is too short",
    ]);
  });

  test("that writes what is not YAML gets a finding at the template", () => {
    const helm = "printf -- '---\\n# Source: web/templates/map.yaml\\nkind: [\\n'";
    expect(check(CHART, { helm }).said).toEqual([expect.stringMatching(/^web\/templates\/map.yaml:\d+ invalid-yaml/)]);
  });
});

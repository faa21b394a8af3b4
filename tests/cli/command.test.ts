import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseArguments } from "../../src/cli/arguments.ts";
import { CHECK_FLAGS } from "../../src/cli/flags.ts";
import { configMap, DOUBTFUL, FAULTY, SIZE_SCHEMA, VALID, widget, widgetCrd } from "../support/manifests.ts";
import { BIN, checkFiles, checkFolder, makeRepository, ROOT, runCli } from "../support/run.ts";

const ESCAPE = "\u001b[";
const cwd = makeRepository({
  "valid.yaml": VALID,
  "faulty.yaml": FAULTY,
  "doubtful.yaml": DOUBTFUL,
  "widget.json": widget({}),
});

/** Runs a line in which `kubevet` is the built command. */
function shell(line: string) {
  const env = { ...process.env, NODE: process.execPath, BIN, NO_COLOR: "", FORCE_COLOR: "", TERM: "xterm" };
  const script = `set -o pipefail; kubevet() { "$NODE" "$BIN" "$@"; }; ${line}`;
  return spawnSync("bash", ["-c", script], { cwd, env, encoding: "utf8" });
}

test.each([
  ["valid.yaml", 0],
  ["doubtful.yaml widget.json", 0],
  ["valid.yaml faulty.yaml", 1],
  ["doubtful.yaml --fail-on warning", 1],
  ["widget.json --fail-on=warning", 0],
  ["widget.json --require-schemas", 1],
])("kubevet %s exits with %i", (args, status) => {
  expect(runCli(args.split(" "), { cwd })).toMatchObject({ status, stderr: "" });
});

test.each([
  [["valid.yaml", "gone.yaml"], "gone.yaml: no such file or folder"],
  [[""], "a path is empty"],
  [["explian"], "explian: no such file, folder or command; did you mean `explain`?"],
  [["lint", "."], "lint: no such file, folder or command; a check needs no command: `kubevet PATH...`"],
  [["--stdin-filename", "."], "--stdin-filename .: it is a folder"],
  [["-"], "standard input is empty"],
  [["--fromat", "json"], "there is no flag `--fromat`; did you mean `--format`?"],
  [["--fix", "--diff"], "--fix and --diff cannot be used together"],
  [["--crds", "gone"], "--crds gone: no such file or folder"],
])("kubevet %j cannot run, and says why in one line", (args, message) => {
  expect(runCli(args, { cwd })).toEqual({ status: 2, stdout: "", stderr: `kubevet: ${message}\n` });
});

describe("flags", () => {
  const parse = (line: string) => parseArguments(line.split(" "), CHECK_FLAGS);

  test("go anywhere, repeat, and end at --", () => {
    expect(parse("a --crds=x=y - --literal --crds z --fix=false -- --diff")).toEqual({
      flags: { crds: ["x=y", "z"], literal: true, fix: false },
      paths: ["a", "-", "--diff"],
    });
  });

  test("leave a path that starts with a dash to be checked, unless it spells one of them", () => {
    const dashed = makeRepository({ "-a.yaml": FAULTY, "--old/b.yaml": FAULTY, "--format=line": "" });
    const { status, stdout } = runCli(["--format=line", "-a.yaml", "--old/b.yaml"], { cwd: dashed });
    expect([status, stdout.match(/^[^:]+/gm)]).toEqual([1, ["--old/b.yaml", "-a.yaml"]]);
  });

  test.each([
    ["-kubernetes-version 1.33", "did you mean `--kubernetes-version`?"],
    ["--requireSchemas", "did you mean `--require-schemas`?"],
    ["-x a.yaml", "there is no flag `-x`; see `kubevet --help`"],
    ["-f a.yaml", "name files and folders without a flag"],
    ["-strict", "always strict"],
    ["--output=json", "use `--format`"],
    ["-version", "did you mean `--version`?"],
    ["--constructor", "there is no flag `--constructor`"],
    ["--applier argo-cd", "did you mean `argocd`?"],
    ["--format", "--format needs a value"],
    ["--crds --fix", "--crds needs a value"],
    ["--fix=yes", "--fix takes no value"],
  ])("%s is refused", (line, message) => {
    expect(() => parse(line)).toThrow(message);
  });

  test("are all in --help and in the manual", () => {
    const { status, stdout } = runCli(["--help"]);
    const page = readFileSync(join(ROOT, "docs/config.md"), "utf8");
    expect(status).toBe(0);
    expect(
      Object.keys(CHECK_FLAGS).filter((flag) => !stdout.includes(`--${flag}`) || !page.includes(`\`--${flag}`)),
    ).toEqual([]);
  });
});

describe("--kubernetes-version", () => {
  // The field came with 1.33.
  const files = {
    "a.yaml":
      "apiVersion: v1\nkind: Pod\nmetadata: { name: a }\nspec:\n  containers: [{ name: a, image: a, lifecycle: { stopSignal: SIGTERM } }]\n",
  };
  const check = (version: string, given = files) => checkFiles(given, ["--kubernetes-version", version]);

  test.each(["1.30", "v1.30", "1.30.2", "v1.30.4-eks-1a2b3c", "v1.30.1+k3s1"])("takes %s", async (version) => {
    expect((await check(version)).findings).toMatchObject([{ rule: "unknown-field", severity: "error" }]);
  });

  test.each([
    ["latest", "`latest` is no Kubernetes version"],
    ["130", "`130` is no Kubernetes version"],
    ["1.20", "Kubernetes 1.20 is not bundled"],
  ])("refuses %s", async (version, message) => {
    await expect(check(version)).rejects.toThrow(message);
  });

  test("past the newest, says so and only warns of unknown fields", async () => {
    expect(await check("1.99", { "a.yaml": configMap("novelty: true\n") })).toMatchObject({
      findings: [{ rule: "unknown-field", severity: "warning" }],
      notes: [expect.stringContaining("1.99 is newer than the bundled schemas")],
    });
  });
});

describe("standard input", () => {
  test("is checked, under the name <stdin>", () => {
    const { status, stdout } = runCli(["-", "--format", "line"], { cwd, input: FAULTY });
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^<stdin>:5:1: error: .* \[unknown-field\]\n$/)]);
  });

  test("with --stdin-filename, stands in for that file, with its config and CRDs", () => {
    const repository = makeRepository({
      "app/.kubevet.yaml": "rules: { unknown-field: warning }",
      "app/w.json": widget({ size: "on disk" }),
      "crd.json": widgetCrd(SIZE_SCHEMA),
    });
    const run = (name: string, input: string) =>
      runCli(["--stdin-filename", name, "--format", "line"], { cwd: repository, input });
    expect(run("app/w.json", widget({ sise: 1 })).stdout).toMatch(/^app\/w.json:1:\d+: warning: .*`size`.*\n$/);
    expect(run("app/new/unsaved.yaml", FAULTY).stdout).toMatch(/^app\/new\/unsaved.yaml:5:1: warning: /);
    expect(run("app/w.json", "")).toEqual({ status: 0, stdout: "", stderr: "" });
  });

  test("that is some program's complaint is an error", () => {
    expect(runCli(["-"], { cwd, input: "Error: chart not found\n" }).status).toBe(1);
  });
});

describe("a file that cannot be read is an error, and the rest is checked", () => {
  test("binary", async () => {
    const { findings } = await checkFiles({ "a.yaml": new Uint8Array([31, 139, 8, 0, 0, 0, 0, 0]), "b.yaml": FAULTY });
    expect(findings).toMatchObject([
      { file: "a.yaml", severity: "error", message: expect.stringContaining("not text") },
      { file: "b.yaml" },
    ]);
  });

  test.runIf(process.getuid?.())("without permission", async () => {
    const folder = makeRepository({ "a.yaml": VALID, "b/c.yaml": VALID, "d.yaml": FAULTY });
    for (const name of ["a.yaml", "b"]) chmodSync(join(folder, name), 0);
    const { findings } = await checkFolder(folder).finally(() => chmodSync(join(folder, "b"), 0o700));
    expect(findings).toMatchObject([
      { file: "a.yaml", severity: "error", message: "cannot read this file: permission denied" },
      { file: "b", severity: "error", message: "cannot list this folder: permission denied" },
      { file: "d.yaml" },
    ]);
  });

  test.each([
    ["kind: CustomResourceDefinition\nspec: [", "cannot read this CRD"],
    [JSON.stringify({ ...JSON.parse(widgetCrd({})), spec: {} }), "`widgets.example.com` gives no schema"],
  ])("a broken CRD in --crds: %j", async (text, message) => {
    const { findings } = await checkFiles({ "crds/a.yaml": text, "z.yaml": FAULTY }, ["z.yaml", "--crds", "crds"]);
    expect(findings).toMatchObject([
      { file: "crds/a.yaml", severity: "error", message: expect.stringContaining(message) },
      { file: "z.yaml" },
    ]);
  });
});

test("--crds that holds no CRD is noted", async () => {
  const { notes } = await checkFiles({ "a.yaml": VALID }, ["--crds", "a.yaml"]);
  expect(notes).toEqual(["--crds a.yaml holds no CustomResourceDefinition"]);
});

test("the summary says what was not checked, and why", () => {
  const repository = makeRepository({
    "chart/Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n",
    "chart/templates/a.yaml": configMap("", "{{ .Release.Name }}"),
    "package.json": "{}",
    "variable.yaml": configMap("", `\${NAME}`),
    "widget.json": widget({}),
  });
  const { status, stdout } = runCli([], { cwd: repository });
  expect(status).toBe(0);
  for (const part of [
    "1 object without a schema (Widget): run `kubevet schemas pull`",
    `variable.yaml:4: this value holds \`\${NAME}\``,
    "1 file skipped: Helm template (chart/templates/a.yaml); run with --render",
    "1 file skipped: not a manifest",
    "2 objects in 5 files: 0 checked, 1 in part, 1 unchecked",
  ]) {
    expect(stdout).toContain(part);
  }
});

describe.runIf(process.platform === "linux")("pipes and terminals", () => {
  test("a named pipe is read, as from <(kustomize build)", () => {
    expect(shell("kubevet --format line <(cat faulty.yaml)")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(":5:1: error"),
    });
  });

  test.runIf(existsSync("/dev/full"))("a full disk is told", () => {
    const stderr = "kubevet: cannot write to standard output: the disk is full\n";
    expect(shell("kubevet valid.yaml >/dev/full")).toMatchObject({ status: 2, stderr });
    expect(shell("kubevet valid.yaml >/dev/full 2>&1").status).toBe(2);
  });

  test("a pipe gets colour only under FORCE_COLOR", () => {
    expect(shell("kubevet faulty.yaml").stdout).not.toContain(ESCAPE);
    expect(shell("FORCE_COLOR=1 kubevet faulty.yaml").stdout).toContain(ESCAPE);
  });

  describe.runIf(spawnSync("script", ["--version"]).status === 0)("a terminal", () => {
    const onTerminal = (variables: string, args: string) =>
      shell(`${variables} script -qec '"$NODE" "$BIN" ${args}' /dev/null`);

    test("gets colour, unless NO_COLOR or TERM says otherwise", () => {
      expect(onTerminal("", "faulty.yaml").stdout).toContain(ESCAPE);
      for (const variable of ["NO_COLOR=1", "TERM=dumb"]) {
        expect(onTerminal(variable, "faulty.yaml").stdout).toContain("error[unknown-field]: ConfigMap");
      }
    });

    test("is not waited on for manifests", () => {
      expect(onTerminal("", "-")).toMatchObject({
        status: 2,
        stdout: expect.stringContaining("standard input is a terminal"),
      });
    });
  });
});

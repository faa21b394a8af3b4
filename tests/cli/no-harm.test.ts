import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fixCommand } from "../../src/cli/fix.ts";
import type { Report } from "../../src/model/report.ts";
import { Session } from "../../src/run/session.ts";
import { checkFiles, makeFolder, makeRepository, runCli, writeFiles } from "../support/run.ts";

const TYPO = "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: private-name }\nimutable: true\n";

describe("a slip with two readings is not fixed", () => {
  test("a budget's `minUnavailable` gets both hints", async () => {
    const text =
      "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: { name: a }\nspec: { minUnavailable: 1 }\n";
    expect((await checkFiles({ "a.yaml": text })).findings).toMatchObject([
      { fix: { safety: "unsafe" }, help: "write `minAvailable` or `maxUnavailable`, whichever is meant" },
    ]);
  });

  const safetyOf = async (known: string[], written: string) => {
    const properties = Object.fromEntries(known.map((name) => [name, { type: "string" }]));
    const spec = { type: "object", properties: { ...properties, mode: { type: "string", enum: known } } };
    const schema = { openAPIV3Schema: { type: "object", properties: { spec } } };
    const crd = {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "gates.example.com" },
      spec: {
        group: "example.com",
        scope: "Cluster",
        names: { kind: "Gate", plural: "gates" },
        versions: [{ name: "v1", served: true, storage: true, schema }],
      },
    };
    const gate = { apiVersion: "example.com/v1", kind: "Gate", metadata: { name: "a" } };
    const { findings } = await checkFiles({
      "crd.json": JSON.stringify(crd),
      "gate.json": JSON.stringify({ ...gate, spec: { [written]: "x", mode: written } }),
    });
    return findings.map(({ fix }) => fix?.safety === "safe");
  };

  test.each([
    [["egressRules"], "ingressRules", false],
    [["excludeNames"], "includeNames", false],
    [["autoUnsealing"], "autoSealing", false],
    [["minInterval", "maxInterval"], "mnInterval", false],
    [["minInterval", "maxInterval"], "minIntreval", true],
    [["minInterval", "maxInterval"], "mininterval", true],
  ])("among %j, as a key and as a value, %s is fixed: %s", async (known, written, isFixed) => {
    expect(await safetyOf(known, written)).toEqual([isFixed, isFixed]);
  });
});

test("an edit that is made while --fix works is kept", async () => {
  const cwd = makeRepository({ "a.yaml": TYPO, "b.yaml": TYPO.replace("private", "other") });
  const edited = `${TYPO}data: { added: meanwhile }\n`;
  class Interrupted extends Session {
    override checkNow(paths: readonly string[]) {
      writeFileSync(join(cwd, "a.yaml"), edited);
      return super.checkNow(paths);
    }
  }
  let report: Report | undefined;
  const run = { session: new Interrupted({ cwd, cache: false }), input: { paths: ["."] }, baseline: undefined };
  await fixCommand(run, (last) => {
    report = last;
    return 0;
  });
  expect(readFileSync(join(cwd, "a.yaml"), "utf8")).toBe(edited);
  expect(readFileSync(join(cwd, "b.yaml"), "utf8")).toContain("immutable");
  expect(report?.notes).toContain("a.yaml was not fixed: it was changed while kubevet worked on it");
  expect(report?.findings).toMatchObject([{ file: "a.yaml", rule: "unknown-field" }]);
  expect(readdirSync(cwd).sort()).toEqual([".git", "a.yaml", "b.yaml"]);
});

describe.each([
  ["a link to a file", (cwd: string, outside: string) => symlinkSync(join(outside, "a.yaml"), join(cwd, "a.yaml"))],
  [
    "a link to a folder",
    (cwd: string, outside: string) => {
      symlinkSync(outside, join(cwd, "linked"));
      writeFiles(cwd, { "kustomization.yaml": "resources: [linked/a.yaml]\n" });
    },
  ],
  ["a path", (cwd: string) => writeFiles(cwd, { "kustomization.yaml": "resources: [../outside/a.yaml]\n" })],
])("a file outside the repository, behind %s", (name, lay) => {
  const top = makeFolder();
  const [cwd, outside] = [join(top, "repository"), join(top, "outside")];
  mkdirSync(join(cwd, ".git"), { recursive: true });
  writeFiles(outside, { "a.yaml": TYPO });
  lay(cwd, outside);

  test("is checked", () => {
    const { status, stdout } = runCli(["--format", "line"], { cwd });
    expect(stdout, name).toMatch(/a\.yaml:4:1: error: .*\[unknown-field\]/);
    expect(status).toBe(1);
  });

  test.each(["--format=pretty", "--format=json", "--diff", "--fix", "--print"])(
    "is not shown or written by %s",
    (flag) => {
      const { stdout, stderr } = runCli([flag], { cwd });
      expect(stdout + stderr).not.toMatch(/mutable|private-name/);
      expect(readFileSync(join(outside, "a.yaml"), "utf8")).toBe(TYPO);
    },
  );
});

test("a baseline that is a link to the outside is not written", () => {
  const [cwd, outside] = [makeRepository({ "a.yaml": TYPO }), makeFolder()];
  const empty = '{ "version": 1, "files": {} }';
  writeFiles(outside, { "other.json": empty });
  symlinkSync(join(outside, "other.json"), join(cwd, ".kubevet-baseline.json"));
  expect(runCli(["--write-baseline"], { cwd }).status).toBe(2);
  expect(readFileSync(join(outside, "other.json"), "utf8")).toBe(empty);
});

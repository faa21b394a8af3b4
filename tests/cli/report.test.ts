import { execFile, execFileSync } from "node:child_process";
import { readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { makeRepository, runCli } from "../support/run.ts";
import { POD_WITH_TYPO, TOASTER } from "../support/samples.ts";

const FILES = { "apps/a.yaml": POD_WITH_TYPO, "apps/b.yaml": TOASTER };

test("--report writes files without colour, beside what is printed", () => {
  const cwd = makeRepository(FILES);
  const args = ["--report", "junit=out/a=b.xml", "--report=pretty=out/log.txt"];
  const { status, stdout } = runCli(args, { cwd, env: { FORCE_COLOR: "1" } });
  expect(status).toBe(1);
  expect(stdout).toContain("\u001b[");
  expect(readFileSync(join(cwd, "out/a=b.xml"), "utf8")).toBe(runCli(["--format", "junit"], { cwd }).stdout);
  expect(readFileSync(join(cwd, "out/log.txt"), "utf8")).toBe(runCli([], { cwd }).stdout);
});

test.skipIf(process.platform === "win32")("a report goes into a named pipe, which stays one", async () => {
  const cwd = makeRepository(FILES);
  execFileSync("mkfifo", ["pipe"], { cwd });
  const reading = promisify(execFile)("cat", ["pipe"], { cwd, timeout: 60_000 });
  runCli(["--report", "line=pipe"], { cwd });
  expect(statSync(join(cwd, "pipe")).isFIFO()).toBe(true);
  expect((await reading).stdout).toContain("apps/a.yaml:8:7: error");
});

test.each([
  ["sarif", "must be FORMAT=FILE"],
  ["xml=a.xml", "must be FORMAT=FILE"],
  ["json=-", "use --format"],
  ["json=apps", "apps: cannot write the report: it is a folder"],
])("--report %s cannot run", (value, words) => {
  const run = runCli(["--report", value], { cwd: makeRepository(FILES) });
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
});

test.each(["sarif", "github", "gitlab"])("%s names files from the top of the repository", (format) => {
  const cwd = makeRepository(FILES);
  const { stdout } = runCli(["--format", format], { cwd: join(cwd, "apps") });
  expect(stdout).toContain("apps/a.yaml");
  expect(stdout).toBe(runCli(["--format", format], { cwd }).stdout);
});

test("gitlab says on standard error what went unchecked", () => {
  const { stdout, stderr } = runCli(["--format", "gitlab"], { cwd: makeRepository(FILES) });
  expect(JSON.parse(stdout)).toHaveLength(1);
  expect(stderr).toContain("not checked: 1 object without a schema");
});

test("sarif names a link by its target, whose lines GitHub can show", () => {
  const cwd = makeRepository({ "shared/a.yaml": POD_WITH_TYPO });
  symlinkSync("shared/a.yaml", join(cwd, "link.yaml"));
  expect(runCli(["--format", "sarif", "link.yaml"], { cwd }).stdout).toContain('"uri": "shared/a.yaml"');
});

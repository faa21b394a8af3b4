import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { beforeAll, describe, expect, test } from "vitest";
import { checkOutAction } from "../support/action.ts";
import { PRUNED_CLAIM } from "../support/changes.ts";
import { snippet } from "../support/manual.ts";
import { git, makeChange, makeFolder, writeFiles } from "../support/run.ts";
import { POD, POD_WITH_TYPO, POD_WITH_WARNING, TOASTER } from "../support/samples.ts";
import { BUILD_TIMEOUT, installed, makeGitRepository, shell } from "../support/user.ts";

type Strings = Record<string, string>;

const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

/** A clone of depth 1 of a branch that deletes a claim, and has left `main` some commits ago. */
function shallowBranch() {
  const origin = makeChange(PRUNED_CLAIM, {});
  const base = git(origin, "rev-parse", "HEAD").trim();
  git(origin, "checkout", "--quiet", "-b", "topic");
  git(origin, "rm", "--quiet", "apps/data.yaml");
  for (const branch of ["topic", "main"]) {
    git(origin, "checkout", "--quiet", branch);
    for (const message of ["a", "b", "c"])
      git(origin, "commit", "--quiet", "--allow-empty", "-m", `${branch} ${message}`);
  }
  const clone = makeFolder();
  git(clone, "clone", "--quiet", "--depth=1", "--branch=topic", `file://${origin}`, ".");
  return { clone, base, head: git(clone, "rev-parse", "HEAD").trim() };
}

describe("the GitHub action", { timeout: BUILD_TIMEOUT }, () => {
  let runAction: ReturnType<typeof checkOutAction>;
  beforeAll(() => {
    runAction = checkOutAction();
  }, BUILD_TIMEOUT);

  test("builds itself, logs a finding in full, annotates it and fails", () => {
    const { status, log, commands } = runAction({ "apps/pod.yaml": POD_WITH_TYPO });
    expect(log).toContain("comand: [serve]");
    expect(commands).toEqual([
      expect.stringMatching(/^::error file=apps\/pod.yaml,line=8,/),
      expect.stringMatching(/^::notice title=kubevet::1 error/),
    ]);
    expect(status).toBe(1);
  });

  test("takes paths by the line and flags by the word, and names files from the top", () => {
    const files = { "k8s/my apps/a.yaml": POD_WITH_WARNING, "k8s/-b.yaml": POD, "k8s/other/c.yaml": POD_WITH_TYPO };
    const inputs = { "working-directory": "k8s", paths: "my apps\r\n\n  -b.yaml\n" };
    expect(runAction(files, inputs)).toMatchObject({
      status: 0,
      commands: [expect.stringMatching(/^::warning file=k8s\/my apps\/a.yaml,/), expect.stringContaining("in 2 files")],
    });
    expect(runAction(files, { ...inputs, args: "--no-cache\n\n--fail-on  warning\n" }).status).toBe(1);
  });

  test.each(["paths", "args"])("`%s` is text, and what goes wrong is said", (input) => {
    const { status, log, commands, workspace } = runAction({ "a.yaml": POD }, { [input]: '*"$(>made)`>made`' });
    expect(log).toContain('*"$(>made)`>made`: no such file');
    expect(existsSync(join(workspace, "made"))).toBe(false);
    expect({ status, commands }).toEqual({ status: 2, commands: [expect.stringContaining("could not run")] });
  });

  test.each([
    ["fork/shop", "auto", true],
    [null, "auto", true],
    ["team/shop", "auto", false],
    ["fork/shop", "false", false],
    ["team/shop", "true", true],
  ])("a pull request from %s, with untrusted: %s, has its `render` ignored: %s", (head, untrusted, isIgnored) => {
    const folder = makeFolder();
    const event = {
      repository: { full_name: "team/shop" },
      pull_request: { head: { repo: head && { full_name: head } } },
    };
    writeFiles(folder, { event: JSON.stringify(event) });
    const files = { ".kubevet.yaml": "render: true\n", "a.yaml": POD };
    const { status, log } = runAction(
      files,
      { untrusted, against: "false" },
      { GITHUB_EVENT_PATH: join(folder, "event") },
    );
    expect([status, log.includes("--untrusted ignores")]).toEqual([0, isIgnored]);
  });

  test("pulls schemas first, when it is asked to", () => {
    const spec = { type: "object", additionalProperties: false, properties: { slots: { type: "integer" } } };
    const files = {
      ".kubevet.yaml": "catalogs: [catalog]\nignore: [catalog/]\n",
      "catalog/kitchen.example/toaster_v1.json": JSON.stringify({ type: "object", properties: { spec } }),
      "toaster.yaml": TOASTER.replace("slots", "slot"),
    };
    expect(runAction(files).status).toBe(0);
    expect(runAction(files, { "pull-schemas": "true" })).toMatchObject({
      status: 1,
      log: expect.stringContaining("did you mean `slots`"),
    });
    expect(runAction(files, { "pull-schemas": "yes" }).commands).toEqual([expect.stringContaining("true or false")]);
  });

  test("judges the change in a shallow clone, and goes on when it cannot", () => {
    const deletes = { status: 1, log: expect.stringContaining("error[data-deleted]") };
    expect(runAction(shallowBranch().clone, {}, { GITHUB_BASE_REF: "main" })).toMatchObject(deletes);
    const { clone, base } = shallowBranch();
    const folder = makeFolder();
    writeFiles(folder, { event: JSON.stringify({ before: base, repository: { default_branch: "topic" } }) });
    const push = { GITHUB_REF: "refs/heads/topic", GITHUB_EVENT_PATH: join(folder, "event") };
    expect(runAction(clone, {}, push)).toMatchObject(deletes);
    expect(runAction(clone, { against: "false" }, push).status).toBe(0);
    expect(runAction(clone, {}, { GITHUB_BASE_REF: "gone" })).toMatchObject({
      status: 0,
      log: expect.stringContaining("was not judged"),
    });
  });

  test("the manual's workflow writes the file that it uploads", () => {
    const workflow = load(snippet("ci.md", "upload-sarif")) as { jobs: { kubevet: { steps: { with: Strings }[] } } };
    const [, check, upload] = workflow.jobs.kubevet.steps;
    const { workspace } = runAction({ "pod.yaml": POD_WITH_TYPO }, check!.with);
    expect(readJson(workspace, upload!.with.sarif_file!).runs[0].results).toMatchObject([{ ruleId: "unknown-field" }]);
  });
});

test("the manual's GitLab job fails, and leaves the reports that it names", { timeout: BUILD_TIMEOUT }, () => {
  const { kubevet: job } = load(snippet("ci.md", ".gitlab-ci.yml")) as {
    kubevet: { script: string[]; artifacts: { reports: { codequality: string; junit: string } } };
  };
  const cwd = makeGitRepository({ "pod.yaml": POD_WITH_TYPO });
  const run = shell(job.script.slice(1).join("\n"), cwd, { prefix: installed() });
  expect(run).toEqual({ status: 1, output: expect.stringContaining("error[unknown-field]") });
  const { codequality, junit } = job.artifacts.reports;
  expect(readJson(cwd, codequality)).toMatchObject([{ check_name: "unknown-field", location: { path: "pod.yaml" } }]);
  expect(readFileSync(join(cwd, junit), "utf8")).toContain('<failure type="unknown-field"');

  for (const isMergeRequest of [true, false]) {
    const { clone, base, head } = shallowBranch();
    const own: Strings = isMergeRequest ? { CI_MERGE_REQUEST_DIFF_BASE_SHA: base } : { CI_COMMIT_BRANCH: "topic" };
    const env = { ...own, CI_DEFAULT_BRANCH: "main", CI_COMMIT_SHA: head };
    const judged = shell(job.script.slice(1).join("\n"), clone, { prefix: installed(), env });
    expect(judged).toEqual({ status: 1, output: expect.stringContaining("error[data-deleted]") });
  }
});

test("reports are written beside `pretty`, into a folder that is new", { timeout: BUILD_TIMEOUT }, () => {
  const cwd = makeGitRepository({ "pod.yaml": POD_WITH_TYPO });
  expect(shell(snippet("findings.md", "reports/"), cwd, { prefix: installed() }).output).toContain(
    "error[unknown-field]",
  );
  expect(readJson(cwd, "reports/kubevet.json").summary.errors).toBe(1);
});

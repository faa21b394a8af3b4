import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { checkOutAction } from "../support/action.ts";
import { snippet } from "../support/manual.ts";
import { makeFolder } from "../support/run.ts";
import { POD_WITH_TYPO } from "../support/samples.ts";
import { BUILD_TIMEOUT, makeGitRepository, packed, recipe, shell, succeed, withNpm } from "../support/user.ts";

const FILES = { "pod.yaml": POD_WITH_TYPO };
const REFUSED = { status: 1, output: expect.stringContaining("error[unknown-field]") };

describe.each([10, 11, 12])("under npm %i", { timeout: BUILD_TIMEOUT }, (major) => {
  const machine = () => ({ prefix: makeFolder(), programs: withNpm(major) });

  test("the tarball installs", () => {
    const own = machine();
    expect(succeed("npm --version 2>/dev/null", packed(), own)).toMatch(new RegExp(`^${major}\\.`));
    succeed(snippet("install.md", "--global ./"), packed(), own);
    expect(shell("kubevet", makeGitRepository(FILES), own)).toEqual(REFUSED);
  });

  test("pre-commit installs the hook", () => {
    const cwd = makeGitRepository({ ...FILES, ".pre-commit-config.yaml": recipe("hooks.md", "rev:") });
    const own = { programs: withNpm(major), env: { PRE_COMMIT_HOME: makeFolder() } };
    expect(shell("git add --all && pre-commit run", cwd, own)).toEqual(REFUSED);
  });

  test("the action builds itself", () => {
    expect(checkOutAction(withNpm(major))(FILES)).toMatchObject({ status: 1, log: REFUSED.output });
  });

  test("the GitLab job installs from the git URL", () => {
    const { kubevet: job } = load(recipe("ci.md", ".gitlab-ci.yml")) as { kubevet: { script: string[] } };
    expect(shell(job.script.join("\n"), makeGitRepository(FILES), machine())).toEqual(REFUSED);
  });
});

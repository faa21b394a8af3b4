import { beforeAll, describe, expect, test } from "vitest";
import { PRUNED_CLAIM } from "../support/changes.ts";
import { snippet } from "../support/manual.ts";
import { writeFiles } from "../support/run.ts";
import { POD, POD_WITH_TYPO, POD_WITH_WARNING } from "../support/samples.ts";
import { BUILD_TIMEOUT, installed, makeGitRepository, shell, succeed } from "../support/user.ts";

const HOOKS = {
  "the plain git hook": {
    files: { ".git/hooks/pre-commit": snippet("hooks.md", "#!/bin/sh") },
    setUp: "chmod +x .git/hooks/pre-commit",
  },
  lefthook: {
    files: { "lefthook.yml": snippet("hooks.md", "# lefthook.yml") },
    setUp: snippet("hooks.md", "lefthook install"),
  },
};

function hooked(name: keyof typeof HOOKS) {
  const cwd = makeGitRepository({ "old/faulty.yaml": POD_WITH_TYPO, "old/gone.yaml": POD, ...PRUNED_CLAIM });
  writeFiles(cwd, HOOKS[name].files);
  succeed(`git add --all && git commit --quiet --no-verify -m first\n${HOOKS[name].setUp}`, cwd);
  const commit = (changed: Record<string, string>) => {
    writeFiles(cwd, changed);
    return shell("git add --all && git commit -m next", cwd, { prefix: installed() });
  };
  return { cwd, commit };
}

beforeAll(() => void installed(), BUILD_TIMEOUT);

describe.each(["the plain git hook", "lefthook"] as const)("%s, as in the manual", (name) => {
  test.each(["shop/web/my pod.yaml", "-pod.yml"])("refuses an error in `%s`, and shows a warning", (file) => {
    const { commit } = hooked(name);
    const refused = commit({ [file]: POD.replace("web", "Web") });
    expect(refused).toEqual({ status: 1, output: expect.stringContaining(`${file}:3:`) });
    expect(commit({ [file]: POD_WITH_WARNING })).toEqual({
      status: 0,
      output: expect.stringContaining("duplicate-env"),
    });
  });

  test("refuses a commit that deletes data", () => {
    const { cwd, commit } = hooked(name);
    succeed("git rm --quiet apps/data.yaml", cwd);
    expect(commit({})).toEqual({ status: 1, output: expect.stringContaining("data-deleted") });
  });

  test("lets a commit pass that adds no manifest", () => {
    const { cwd, commit } = hooked(name);
    succeed("git rm --quiet old/gone.yaml", cwd);
    expect(commit({ "notes.txt": "a\n" }).status).toBe(0);
  });
});

test("lefthook commits the fix", () => {
  const { cwd, commit } = hooked("lefthook");
  expect(commit({ "pod.yaml": POD_WITH_TYPO }).status).toBe(0);
  expect(succeed("git show HEAD:pod.yaml", cwd)).toBe(POD);
});

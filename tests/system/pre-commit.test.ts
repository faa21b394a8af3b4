import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PRUNED_CLAIM } from "../support/changes.ts";
import { makeFolder, writeFiles } from "../support/run.ts";
import { POD, POD_WITH_TYPO, POD_WITH_WARNING, TOASTER, TOASTER_CRD } from "../support/samples.ts";
import { BUILD_TIMEOUT, installed, makeGitRepository, recipe, shell, succeed } from "../support/user.ts";

const env = { PRE_COMMIT_HOME: makeFolder() };

/** A repository with the manual's config and the hook, whose first commit holds `files` unchecked. */
function hooked(hook: string, files: Record<string, string> = {}) {
  const config = recipe("hooks.md", "rev:").replace("id: kubevet", `id: ${hook}`);
  const cwd = makeGitRepository({ ".pre-commit-config.yaml": config, ...files });
  succeed("git add --all && git commit --quiet -m first && pre-commit install", cwd, { env });
  const commit = (changed: Record<string, string>) => {
    writeFiles(cwd, changed);
    return shell("git add --all && git commit -m next", cwd, { env });
  };
  return { cwd, commit };
}

describe("the real pre-commit", { timeout: BUILD_TIMEOUT }, () => {
  test("refuses a typo, and takes the commit once it is mended", () => {
    const { cwd, commit } = hooked("kubevet");
    expect(commit({ "apps/my pod.yaml": POD_WITH_TYPO })).toEqual({
      status: 1,
      output: expect.stringMatching(/kubevet\.+Failed[^]*apps\/my pod.yaml:8:7[^]*did you mean `command`/),
    });
    expect(succeed("git rev-list --count HEAD", cwd)).toBe("1\n");
    expect(commit({ "apps/my pod.yaml": POD })).toEqual({
      status: 0,
      output: expect.stringMatching(/kubevet\.+Passed/),
    });
    expect(succeed(recipe("hooks.md", "--all-files"), cwd, { env })).toContain("no errors");
  });

  test("checks a file whose name starts with a dash", () => {
    expect(hooked("kubevet").commit({ "-pod.yaml": POD_WITH_TYPO })).toEqual({
      status: 1,
      output: expect.stringContaining("-pod.yaml:8:7"),
    });
  });

  test("the fixing hook mends the file, and the next commit holds it", () => {
    const { cwd, commit } = hooked("kubevet-fix");
    expect(commit({ "pod.yaml": POD_WITH_TYPO })).toEqual({
      status: 1,
      output: expect.stringContaining("files were modified by this hook"),
    });
    expect(readFileSync(join(cwd, "pod.yaml"), "utf8")).toBe(POD);
    expect(commit({}).status).toBe(0);
    expect(succeed("git show HEAD:pod.yaml", cwd)).toBe(POD);
  });

  test("shows a warning although the commit passes, and refuses it when told to", () => {
    const warned = expect.stringContaining("warning[duplicate-env]");
    expect(hooked("kubevet").commit({ "pod.yaml": POD_WITH_WARNING })).toEqual({ status: 0, output: warned });
    const strict = hooked("kubevet\n        args: [--fail-on, warning]");
    expect(strict.commit({ "pod.yaml": POD_WITH_WARNING })).toEqual({ status: 1, output: warned });
  });

  test("runs once for a commit, whatever other stages are installed", () => {
    const { cwd, commit } = hooked("kubevet");
    succeed("pre-commit install --hook-type commit-msg --hook-type post-commit", cwd, { env });
    expect(commit({ "pod.yaml": POD }).output.match(/^kubevet\.+/gm)).toHaveLength(1);
  });

  test("runs the hook that `kubevet init` adds", () => {
    const config = "repos:\n  - repo: meta\n    hooks: [{ id: identity }]\n";
    const cwd = makeGitRepository({ ".pre-commit-config.yaml": config, "pod.yaml": POD_WITH_TYPO });
    const script = "kubevet init --hook && pre-commit install && git add --all && git commit -m first";
    expect(shell(script, cwd, { prefix: installed(), env }).output).toMatch(/kubevet\.+Failed[^]*pod.yaml:8:7/);
  });

  test("gives all the files to one process", () => {
    const pods = Array.from({ length: 60 }, (_, n) => [`${n}.yaml`, POD.replace("web", `web-${n}`)]);
    const { output } = hooked("kubevet").commit(Object.fromEntries(pods));
    expect(output.match(/^no errors.*/gm)).toEqual(["no errors; 60 objects in 60 files, all checked"]);
  });

  test("reads the CRDs around the commit, and reports on nothing outside it", () => {
    const { commit } = hooked("kubevet", { "crds/toaster.yaml": TOASTER_CRD, "old/pod.yaml": POD_WITH_TYPO });
    const { status, output } = commit({ "apps/toaster.yaml": TOASTER.replace("slots", "slot") });
    expect({ status, output }).toEqual({ status: 1, output: expect.stringContaining("did you mean `slots`") });
    expect(output).not.toContain("old/pod.yaml");
  });

  test("judges the change since HEAD, also one that only deletes, unless it is told not to", () => {
    const { cwd, commit } = hooked("kubevet", PRUNED_CLAIM);
    succeed("git rm --quiet apps/data.yaml", cwd);
    expect(commit({})).toEqual({ status: 1, output: expect.stringContaining("error[data-deleted]") });
    expect(commit({ ".kubevet.yaml": "allowDeletion: [PersistentVolumeClaim/shop/data]\n" }).status).toBe(0);
    const off = hooked("kubevet\n        args: [--no-against]", PRUNED_CLAIM);
    succeed("git rm --quiet apps/data.yaml", off.cwd);
    expect(off.commit({}).status).toBe(0);
  });

  test("passes YAML and JSON that are no manifests", () => {
    const others = {
      ".github/workflows/test.yml": "on: push\njobs: {}\n",
      ".vscode/settings.json": '// A comment, which JSON has not.\n{ "files.eol": "\\n", }\n',
      "mkdocs.yml": "emoji_index: !!python/name:material.extensions.emoji.twemoji\n",
      "package.json": '{ "name": "shop" }\n',
      "empty.yaml": "",
    };
    expect(hooked("kubevet").commit(others)).toEqual({ status: 0, output: expect.stringContaining("no errors") });
  });
});

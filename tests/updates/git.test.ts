import { existsSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Session } from "../../src/run/session.ts";
import { DISK } from "../../src/system/disk.ts";
import { FileTree } from "../../src/system/file-tree.ts";
import { type Departures, Git } from "../../src/system/git.ts";
import { GitVolume } from "../../src/system/git-volume.ts";
import { manifest } from "../support/changes.ts";
import { checkFolder, git, makeChange, makeFolder, runCli, writeFiles } from "../support/run.ts";

const secret = (type: string) => manifest("v1", "Secret", "db", { type });

function earlierOf(root: string, isUntrusted = false) {
  const history = new Git(root, isUntrusted);
  const volume = new GitVolume(root, history.departuresFrom("HEAD") as Departures, history, DISK);
  return { volume, tree: new FileTree(root, "deep", undefined, volume) };
}

test("a commit's files are read with no checkout", () => {
  const before = { "same.yaml": "a", "edited é.yaml": "b", "gone/deep/file.yaml": "c", "was-file": "d" };
  const changes = {
    "edited é.yaml": "B",
    "gone/deep/file.yaml": null,
    "new/file.yaml": "e",
    "was-file": null,
    "was-file/x.yaml": "f",
  };
  const root = makeChange(before, changes);
  const { tree } = earlierOf(root);
  expect(tree.list(root)).toEqual([".git", "edited é.yaml", "gone", "same.yaml", "was-file"]);
  expect(tree.files().map((file) => tree.text(file))).toEqual(["b", "c", "a"]);
  expect([tree.typeOf(join(root, "new")), tree.text(join(root, "was-file"))]).toEqual([undefined, "d"]);
});

test("a link leads to what the commit has", () => {
  const root = makeChange({ "real/a.yaml": "old" }, {});
  for (const name of ["kept", "removed"]) symlinkSync("real", join(root, name));
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "-m", "links");
  git(root, "rm", "--quiet", "removed");
  writeFiles(root, { "real/a.yaml": "new" });
  const { tree } = earlierOf(root);
  expect(["kept", "removed"].map((name) => tree.text(join(root, name, "a.yaml")))).toEqual(["old", "old"]);
});

test("files that were only touched have not changed", () => {
  const files = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`${n}.yaml`, `n: ${n}\n`]));
  const root = makeChange(files, { "0.yaml": "other" });
  for (const name of Object.keys(files)) utimesSync(join(root, name), 1, 1);
  expect(earlierOf(root).volume.changed()).toEqual([join(root, "0.yaml")]);
});

test("a stranger's filter is not run", () => {
  const root = makeChange({ "a.yaml": "a", ".gitattributes": "* filter=own\n" }, {});
  git(root, "config", "filter.own.clean", "touch ran; cat");
  git(root, "config", "filter.own.required", "true");
  // Git looks into a file that is no older than its index.
  utimesSync(join(root, ".git/index"), 1, 1);
  expect(earlierOf(root, true).tree.text(join(root, "a.yaml"))).toBe("a");
  expect(existsSync(join(root, "ran"))).toBe(false);
  earlierOf(root);
  expect(existsSync(join(root, "ran"))).toBe(true);
});

test("what cannot be had is refused with the cure, or goes unchecked", async () => {
  const root = makeChange({ "a.yaml": secret("a") }, { "a.yaml": secret("b") });
  git(root, "commit", "--quiet", "--all", "-m", "next");
  const [shallow, plain] = [makeFolder(), makeFolder()];
  git(shallow, "clone", "--quiet", "--depth=1", `file://${root}`, ".");
  writeFiles(plain, { "a.yaml": secret("a") });
  await expect(checkFolder(root, ["--against", "mian"])).rejects.toThrow("git knows no commit `mian`");
  await expect(checkFolder(root, ["--against=-p"])).rejects.toThrow("is not a git ref");
  await expect(checkFolder(shallow, ["--against", "HEAD~1"])).rejects.toThrow("git fetch --unshallow");
  await expect(checkFolder(plain, ["--against", "HEAD"])).rejects.toThrow("run kubevet in a clone");
  expect(runCli(["--against", "HEAD"], { cwd: root, env: { PATH: "" } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("git is not on the PATH"),
  });
  expect((await checkFolder(shallow, ["--try-against", "HEAD~1"])).findings).toMatchObject([
    { rule: "change-unchecked", severity: "info", message: expect.stringContaining("shallow") },
  ]);
  expect((await checkFolder(root, ["--against", "HEAD~1"])).summary.errors).toBe(1);
});

test("a first commit has nothing before it", async () => {
  const root = makeFolder();
  git(root, "init", "--quiet");
  writeFiles(root, { "a.yaml": secret("a") });
  expect((await checkFolder(root, ["--against", "HEAD"])).findings).toEqual([]);
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "-m", "first");
  expect((await checkFolder(root, ["--against", "HEAD^"])).findings).toEqual([]);
});

test("three dots mean the merge base", async () => {
  const root = makeChange({ "a.yaml": secret("a") }, { "a.yaml": secret("b") });
  git(root, "branch", "topic");
  git(root, "commit", "--quiet", "--all", "-m", "on main");
  git(root, "checkout", "--quiet", "topic");
  expect((await checkFolder(root, ["--against", "main"])).summary.errors).toBe(1);
  expect((await checkFolder(root, ["--against", "main..."])).summary.errors).toBe(0);
});

test("an editor's buffer is a change, until it is committed", () => {
  const cwd = makeChange({ "a.yaml": secret("a") }, {});
  const session = new Session({ cwd, tryAgainst: "HEAD", cache: false });
  const errors = () => session.checkNow(["a.yaml"]).summary.errors;
  expect(errors()).toBe(0);
  session.setBuffer("a.yaml", { text: secret("b") });
  expect(errors()).toBe(1);
  writeFiles(cwd, { "a.yaml": secret("b") });
  session.refresh();
  expect(errors()).toBe(1);
  git(cwd, "commit", "--quiet", "--all", "-m", "next");
  expect(session.refresh()).toBe(true);
  expect(errors()).toBe(0);
});

test("what git tells a hook about its own repository does not lead a program astray", () => {
  const [hooked, other] = [makeChange({}, {}), makeChange({ "a.yaml": secret("a") }, { "a.yaml": secret("b") })];
  const env = { GIT_DIR: join(hooked, ".git"), GIT_INDEX_FILE: join(hooked, ".git/index") };
  expect(runCli(["--against", "HEAD", other], { cwd: hooked, env }).stdout).toContain("immutable-field");
});

test("--untrusted keeps the settings that the environment gives to git", () => {
  const cwd = makeChange({ "a.yaml": secret("a") }, {});
  git(cwd, "config", "filter.a.clean", "cat");
  const env = {
    GIT_TEST_ASSUME_DIFFERENT_OWNER: "1",
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "safe.directory",
    GIT_CONFIG_VALUE_0: "*",
  };
  expect(runCli(["--against", "HEAD", "--untrusted"], { cwd, env })).toMatchObject({ status: 0, stderr: "" });
});

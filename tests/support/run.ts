import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { TestRunner } from "vitest";
import { once } from "../../src/base/lazy.ts";
import { parseArguments } from "../../src/cli/arguments.ts";
import { CHECK_FLAGS, optionsOf } from "../../src/cli/flags.ts";
import { Session } from "../../src/run/session.ts";

export const ROOT = resolve(__dirname, "../..");
export const BIN = join(ROOT, "bin/kubevet.js");

/** A new folder, which is removed when all the tests have run. */
export function makeFolder() {
  return realpathSync(mkdtempSync(join(process.env.KUBEVET_TEST_DIR ?? tmpdir(), "case-")));
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A new repository that holds these files. */
export function makeRepository(files: Record<string, string | Uint8Array>) {
  const folder = makeFolder();
  mkdirSync(join(folder, ".git"));
  writeFiles(folder, files);
  return folder;
}

const hasGit = once(() => !spawnSync("git", ["--version"]).error);

/** Runs git with no settings but these, and gives its output. On a machine without git, the test is skipped. */
export function git(cwd: string, ...args: string[]) {
  if (!hasGit()) TestRunner.getCurrentTest()?.context.skip("needs git");
  const settings = ["user.name=test", "user.email=test@example.com", "init.defaultBranch=main"].flatMap((one) => [
    "-c",
    one,
  ]);
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", [...settings, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" });
}

/** A real repository whose one commit holds `before`, and whose work tree has `changes` on top. Null deletes a file. */
export function makeChange(before: Record<string, string>, changes: Record<string, string | null>) {
  const folder = makeFolder();
  writeFiles(folder, before);
  git(folder, "init", "--quiet");
  git(folder, "add", "--all");
  git(folder, "commit", "--quiet", "--allow-empty", "--message", "before");
  for (const [path, content] of Object.entries(changes)) {
    if (content === null) git(folder, "rm", "--quiet", "--", path);
    else writeFiles(folder, { [path]: content });
  }
  return folder;
}

/** Checks a folder in this process, without the cache. */
export function checkFolder(cwd: string, args: string[] = []) {
  const { flags, paths } = parseArguments(args, CHECK_FLAGS);
  return new Session({ ...optionsOf(flags), cwd, cache: false }).check(paths.length ? paths : ["."]);
}

export async function checkFiles(files: Record<string, string | Uint8Array>, args: string[] = []) {
  const folder = makeRepository(files);
  try {
    return await checkFolder(folder, args);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Runs the built command. */
export function runCli(
  args: string[],
  { cwd, input, env }: { cwd?: string; input?: string | Uint8Array; env?: object } = {},
) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    input: input ?? "",
    env: { ...process.env, FORCE_COLOR: undefined, NO_COLOR: undefined, ...env },
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  return { status, stdout, stderr };
}

// A user's machine: kubevet comes from a git repository or a tarball, and nothing leads back to this checkout.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { version } from "../../package.json";
import { snippet } from "./manual.ts";
import { makeFolder, ROOT, writeFiles } from "./run.ts";

/** The time that a test may take if it builds kubevet. */
export const BUILD_TIMEOUT = 600_000;

/** What `npm run` and git hooks set would point a user's npm and git at this checkout. */
const INHERITED =
  /^(npm_(?!config_(registry|cache|userconfig|.*proxy|cafile)$)|GIT_(DIR|WORK_TREE|INDEX_FILE)$|NODE_ENV$)/;

interface Machine {
  /** Where global packages are. */
  prefix?: string;
  /** Folders that come first on the PATH. */
  programs?: readonly string[];
  env?: object;
}

/** Runs a shell script, with standard error in its output. */
export function shell(script: string, cwd: string, { prefix, programs = [], env }: Machine = {}) {
  const path = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.endsWith("node_modules/.bin"));
  const { status, stdout, error } = spawnSync("bash", ["-ec", `exec 2>&1\n${script}`], {
    cwd,
    encoding: "utf8",
    input: "",
    timeout: BUILD_TIMEOUT,
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
      PATH: [...(prefix ? [join(prefix, "bin")] : []), ...programs, ...path].join(delimiter),
      npm_config_prefix: prefix,
      NO_COLOR: "1",
      FORCE_COLOR: undefined,
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_AUTHOR_NAME: "test",
      GIT_AUTHOR_EMAIL: "test@example.com",
      GIT_COMMITTER_NAME: "test",
      GIT_COMMITTER_EMAIL: "test@example.com",
      ...env,
    },
  });
  if (error) throw error;
  return { status, output: stdout };
}

/** The output of a script that must succeed. */
export function succeed(...args: Parameters<typeof shell>): string {
  const { status, output } = shell(...args);
  if (status !== 0) throw new Error(`exit ${status} from:\n${args[0]}\n${output}`);
  return output;
}

/** A real git repository, with these files and no commit yet. */
export function makeGitRepository(files: Record<string, string>): string {
  const folder = makeFolder();
  writeFiles(folder, files);
  succeed("git init --quiet --initial-branch main", folder);
  return folder;
}

/** A folder that is slow to fill, and that all the test files of a run share. */
function once(name: string, fill: (folder: string) => void): string {
  const folder = join(process.env.KUBEVET_TEST_DIR ?? makeFolder(), name);
  if (!existsSync(folder)) {
    const draft = makeFolder();
    fill(draft);
    renameSync(draft, folder);
  }
  return folder;
}

/** The working tree as a published repository would have it: committed and tagged, with nothing built. */
export function published(): string {
  return once("published", (folder) => {
    const script = `git init --quiet --bare
      git --work-tree "$CHECKOUT" add --all
      git --work-tree "$CHECKOUT" commit --quiet -m release
      git tag v${version}`;
    succeed(script, folder, { env: { CHECKOUT: ROOT } });
  });
}

/** The same, but its build only proves that esbuild runs, and copies what was built once. All that npm does is real. */
export function quicklyBuilt(): string {
  return once("quickly-built", (folder) => {
    succeed('git clone --quiet "$PUBLISHED" .', folder, { env: { PUBLISHED: published() } });
    const dist = JSON.stringify(join(installed(), "lib/node_modules/kubevet/dist"));
    const build = `import { cpSync } from "node:fs";
      import { transformSync } from "esbuild";
      transformSync("");
      cpSync(${dist}, "dist", { recursive: true });`;
    writeFiles(folder, { "scripts/build.mjs": build });
    succeed(`git commit --quiet --all -m quick && git tag --force v${version}`, folder);
  });
}

/** A recipe of the manual, with a local repository in place of the project's public URL. */
export function recipe(page: string, words: string, repository = quicklyBuilt()): string {
  return snippet(page, words).replaceAll("https://github.com/OWNER/kubevet", pathToFileURL(repository).href);
}

/** The `programs` of a user who has this version of npm. npm 12 needs a later Node than kubevet does. */
export function withNpm(major: number): string[] {
  const { KUBEVET_TEST_NEW_NODE: newNode } = process.env;
  const programs = major >= 12 && newNode ? [newNode] : [];
  const folder = once(`npm-${major}`, (prefix) => {
    succeed(`mkdir lib && npm install --global --ignore-scripts npm@${major}`, prefix, { prefix, programs });
  });
  return [join(folder, "bin"), ...programs];
}

/** A folder with the tarball that `npm pack` makes in a clean clone. The clone is gone. */
export function packed(): string {
  return once("packed", (folder) => {
    const env = { PUBLISHED: published() };
    const pack = snippet("install.md", "npm pack");
    succeed(`git clone --quiet "$PUBLISHED" clone\n(cd clone\n${pack})\nmv clone/*.tgz .\nrm -rf clone`, folder, {
      env,
    });
  });
}

/** A prefix for `shell`, in which the tarball is installed globally. */
export function installed(): string {
  return once("installed", (prefix) => {
    mkdirSync(join(prefix, "lib"));
    succeed(snippet("install.md", "--global ./"), packed(), { prefix, env: { npm_config_offline: "true" } });
  });
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { makeFolder, ROOT } from "./run.ts";
import { makeGitRepository, quicklyBuilt, shell, succeed } from "./user.ts";

type Strings = Record<string, string>;
interface Action {
  inputs: Record<string, { default: string }>;
  runs: { steps: { run: string; "working-directory": string; env?: Strings }[] };
}

/** Unpacks the GitHub action as a runner does, and gives a way to run it on some files or in a folder. */
export function checkOutAction(programs: readonly string[] = []) {
  const action = load(readFileSync(join(ROOT, "action.yml"), "utf8")) as Action;
  const actionPath = makeFolder();
  succeed('git -C "$PUBLISHED" archive HEAD | tar -x', actionPath, { env: { PUBLISHED: quicklyBuilt() } });

  // A runner fills in the expressions, and stops at the first step that fails.
  return (files: Strings | string, inputs: Strings = {}, runner: Strings = {}) => {
    const workspace = typeof files === "string" ? files : makeGitRepository(files);
    const filled = (text: string) =>
      text
        .replace(/\$\{\{ github\.action_path }}/g, actionPath)
        .replace(/\$\{\{ inputs\.(\S+) }}/g, (_, name) => inputs[name] ?? action.inputs[name]!.default);
    let last = { status: 0 as number | null, output: "" };
    for (const step of action.runs.steps) {
      const variables = Object.entries(step.env ?? {}).map(([name, value]) => [name, filled(value)]);
      const env = {
        ...Object.fromEntries(variables),
        ...runner,
        GITHUB_ACTION_PATH: actionPath,
        KUBEVET_STORE: makeFolder(),
        FOLDER: filled(step["working-directory"]),
      };
      last = shell(`cd "$FOLDER"\nset -o pipefail\n${filled(step.run)}`, workspace, { programs, env });
      if (last.status !== 0) break;
    }
    const [, , log = "", commands = last.output] =
      /^::stop-commands::(\S+)\n(.*)::\1::\n(.*)$/s.exec(last.output) ?? [];
    return { status: last.status, log, commands: commands.trimEnd().split("\n"), workspace };
  };
}

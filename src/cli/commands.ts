import type { Argv } from "yargs";
import { UsageError } from "../base/errors.ts";
import { serve } from "../lsp/server.ts";
import { PACKAGE_VERSION } from "../system/package.ts";
import { COMPLETE, completeCommand, completionCommand } from "./completion.ts";
import { explainCommand } from "./explain.ts";
import { CHECK_FLAGS, editorOptionsOf, type FlagValues, LSP_FLAGS, optionsOf, SETTING_FLAGS } from "./flags.ts";
import { initCommand } from "./init.ts";
import { CATALOG, schemasCommand } from "./schemas.ts";
import { SPLIT_FLAGS, splitCommand } from "./split.ts";
import { yargsOptions } from "./yargs-options.ts";

declare module "yargs" {
  interface Argv<T> {
    /** In yargs since 17.7, and not in its types. */
    usageConfiguration(configuration: { "hide-types": boolean }): Argv<T>;
  }
}

const EXAMPLES: [string, string][] = [
  ["$0", "Check this folder"],
  ["$0 --fix apps/web.yaml", "Mend the clear typos in one file"],
  ["kustomize build prod | $0 -", "Check what a tool renders"],
  ["$0 --report sarif=out.sarif", "Write a report for CI as well"],
];

/** Help, completion and every command but the check itself. A command that fails sets `process.exitCode`. */
export async function runCommand(args: readonly string[]): Promise<void> {
  if (args[0] === COMPLETE) completeCommand(args.slice(1), createParser);
  else await createParser(args).parseAsync(args);
}

function createParser(args: readonly string[] = []): Argv {
  const yargs = require("yargs/yargs") as () => Argv;
  return yargs()
    .scriptName("kubevet")
    .locale("en")
    .updateStrings({ "Positionals:": "Arguments:", "Did you mean %s?": "no such command; the nearest is `%s`" })
    .parserConfiguration({ "boolean-negation": false, "greedy-arrays": false, "parse-positional-numbers": false })
    .command("$0 [paths..]", "Say, offline, what a Kubernetes cluster will do with these manifests", (command) =>
      command
        .positional("paths", { describe: "Files, folders, or - for standard input (default: .)", type: "string" })
        .options(yargsOptions(CHECK_FLAGS))
        .group(["format", "report", "fail-on", "print"], "Output:")
        .group(["render", "values", "render-remote"], "Rendering:")
        .group(["fix", "diff", "baseline", "no-baseline", "write-baseline"], "Fixing and tolerating:")
        .group([...Object.keys(SETTING_FLAGS), "pull", "stdin-filename"], "The cluster and the input:")
        .example(EXAMPLES)
        .epilogue("Exit codes: 0 no error; 1 errors were found; 2 could not run."),
    )
    .command(
      "split [files..]",
      "Write a bundle as phases that apply cleanly the first time",
      (command) =>
        command
          .positional("files", { describe: "Files, folders, or - for standard input", type: "string" })
          .options(yargsOptions(SPLIT_FLAGS)),
      // yargs drops a lone `-`, and what follows `--`, from a list of positionals.
      () => splitCommand(args.toSpliced(args.indexOf("split"), 1)),
    )
    .command(schemasCommand)
    .command(
      "explain [rule]",
      "Say why a rule exists, with an example and the cure; or list the rules",
      (command) =>
        command
          .positional("rule", { describe: "A rule's id, as a finding gives it", type: "string" })
          .option("config", SETTING_FLAGS.config)
          .option("no-config", SETTING_FLAGS["no-config"]),
      (flags) => explainCommand(flags.rule, optionsOf(flags)),
    )
    .command(
      "init",
      "Write a config for this repository, and offer the pull, a baseline, a hook and a CI step",
      (command) =>
        command
          .option("force", { type: "boolean", describe: "Replace the config that is there" })
          .option("pull", { type: "boolean", describe: "Run `kubevet schemas pull`" })
          .option("catalog", CATALOG)
          .option("baseline", { type: "boolean", describe: "Tolerate today's findings, unless there is a baseline" })
          .option("hook", { type: "boolean", describe: "Add a git hook, through pre-commit if that is in use" })
          .option("ci", { type: "string", describe: "Add a CI job: github or gitlab (default: the one in use)" })
          .option("no-input", {
            type: "boolean",
            describe: "Ask nothing in a terminal; so it is with any of the steps",
          }),
      (flags) => initCommand({ ...flags, isSilent: flags["no-input"] }),
    )
    .command(
      "lsp",
      "Run the language server on standard input and output",
      // Some editors add these two to every server's command.
      { ...yargsOptions(LSP_FLAGS), stdio: { type: "boolean", hidden: true }, clientProcessId: { hidden: true } },
      (flags) => serve(editorOptionsOf(flags as FlagValues<typeof LSP_FLAGS>)),
    )
    .command(completionCommand)
    .version(PACKAGE_VERSION)
    .alias("h", "help")
    .strict()
    .usageConfiguration({ "hide-types": true })
    .wrap(Math.min(120, process.stdout.columns || 120))
    .exitProcess(false)
    .fail((message, error) => {
      throw message ? new UsageError(`${message.replace(/\s*\n\s*/g, " ")}; see \`kubevet --help\``) : error;
    });
}

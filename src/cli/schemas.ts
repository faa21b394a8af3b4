import type { Argv, CommandModule } from "yargs";
import { Session } from "../run/session.ts";
import { parseReference, parseVersioned, removeSchemas, useSchemas } from "../schemas/manage.ts";
import type { StoreProject } from "../schemas/restore.ts";
import { type FlagSpec, type FlagValues, optionsOf, SETTING_FLAGS } from "./flags.ts";
import { add } from "./schemas-add.ts";
import { list } from "./schemas-list.ts";
import { projectHere } from "./schemas-project.ts";
import { pull } from "./schemas-pull.ts";
import { yargsOptions } from "./yargs-options.ts";

type Flags = FlagValues<typeof SETTING_FLAGS>;

const CONFIG_FLAGS = { config: SETTING_FLAGS.config, "no-config": SETTING_FLAGS["no-config"] };
const REFERENCE = { type: "string", demandOption: true, describe: "NAME@VERSION" } as const;
export const CATALOG = {
  type: "string",
  array: true,
  requiresArg: true,
  describe: "A catalog's URL, folder or template, in place of the config's; repeatable",
} as const;

function projectOf(flags: object, catalogs?: readonly string[]): StoreProject {
  return projectHere(new Session(optionsOf(flags as Flags)), catalogs);
}

/** Adds flags of the check. `optionsOf` reads them, so their types are left out of the command's own. */
function withFlags(command: Argv, specs: Readonly<Record<string, FlagSpec>>): Argv {
  command.options(yargsOptions(specs));
  return command;
}

function subcommands(schemas: Argv): Argv {
  return withFlags(schemas, CONFIG_FLAGS)
    .command(
      "pull [paths..]",
      "Restore what kubevet.lock names, and fetch pinned charts and the schemas that are still lacking",
      (command) =>
        withFlags(command, SETTING_FLAGS)
          .positional("paths", {
            type: "string",
            array: true,
            describe: "Where to look for charts and kinds (default: the whole project)",
          })
          .option("update", {
            type: "boolean",
            describe: "Read every source again, and move the lock to what it has now",
          })
          .option("catalog", CATALOG),
      (args) =>
        pull(new Session(optionsOf(args as Flags)), args.paths ?? [], { update: args.update, catalogs: args.catalog }),
    )
    .command(
      "add <reference> [source]",
      "Store the CRDs of a file, folder, URL, Helm chart or cluster as NAME@VERSION",
      (command) =>
        command
          .positional("reference", REFERENCE)
          .positional("source", { type: "string", describe: "A file, folder, .tgz, URL, repo/chart or oci:// chart" })
          .option("from-cluster", {
            type: "boolean",
            describe: "Read a cluster's CRDs and built-in kinds with kubectl",
          })
          .option("context", {
            type: "string",
            requiresArg: true,
            describe: "The kubectl context (default: the current one)",
          })
          .option("set", {
            type: "string",
            array: true,
            requiresArg: true,
            describe: "KEY=VALUE for a chart whose CRDs are templates; repeatable",
          }),
      (args) => add(projectOf(args), args),
    )
    .command("list", "Show the versions in kubevet.lock", {}, (args) => list(projectOf(args)))
    .command(
      "use <reference>",
      "Switch to another version in kubevet.lock",
      (command) => command.positional("reference", REFERENCE).option("catalog", CATALOG),
      (args) => useSchemas(projectOf(args, args.catalog), parseVersioned(args.reference)),
    )
    .command(
      "remove <reference>",
      "Remove a version, or all versions of a name",
      (command) => command.positional("reference", { ...REFERENCE, describe: "NAME or NAME@VERSION" }),
      (args) => removeSchemas(projectOf(args), parseReference(args.reference)),
    )
    .recommendCommands()
    .demandCommand(1, "say what to do with schemas: pull, add, list, use or remove");
}

export const schemasCommand: CommandModule = {
  command: "schemas",
  describe: "Add, pull, list, use and remove the schemas of custom resources",
  builder: subcommands,
  // Never reached: a subcommand is demanded.
  handler: () => undefined,
};

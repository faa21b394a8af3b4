import { messageOf, UsageError } from "../base/errors.ts";
import { didYouMean } from "../base/spelling.ts";
import { statOf } from "../system/file-state.ts";
import { checkCommand } from "./check.ts";
import { CHECK_FLAGS, type FlagSpec } from "./flags.ts";
import { tell } from "./terminal.ts";

const COMMANDS: ReadonlySet<string> = new Set(["split", "schemas", "explain", "init", "lsp", "completion"]);
const YARGS_FLAGS: ReadonlySet<string> = new Set(["--help", "-h", "--version", "--get-yargs-completions"]);

/** A folder with a command's name is checked as `./schemas`, or after `--`. */
function isPlainCheck(args: readonly string[]): boolean {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const specs: Readonly<Record<string, FlagSpec | undefined>> = CHECK_FLAGS;
  const isValue = (index: number): boolean =>
    own[index - 1]?.startsWith("--") === true && specs[own[index - 1]?.slice(2) ?? ""]?.type === "string";
  const firstWord = own.find((arg, index) => !arg.startsWith("-") && !isValue(index));
  if (COMMANDS.has(firstWord ?? "") || own.some((arg) => YARGS_FLAGS.has(arg))) return false;
  if (firstWord && firstWord === args[0] && /^[a-z]+$/.test(firstWord) && !statOf(firstWord)) refuseWord(firstWord);
  return true;
}

function refuseWord(word: string): never {
  const advice = /^(check|lint|validate)$/.test(word)
    ? "; a check needs no command: `kubevet PATH...`"
    : didYouMean(word, COMMANDS) || "; see `kubevet --help`";
  throw new UsageError(`${word}: no such file, folder or command${advice}`);
}

export async function run(args: readonly string[] = process.argv.slice(2)): Promise<void> {
  try {
    if (isPlainCheck(args)) process.exitCode = await checkCommand(args);
    else await (await import("./commands.ts")).runCommand(args);
  } catch (error) {
    tell(error instanceof UsageError ? error.message : `internal error, please report it: ${messageOf(error)}`);
    if (process.env.KUBEVET_DEBUG) console.error(error);
    process.exitCode = 2;
  }
}

import { UsageError } from "../base/errors.ts";
import { listed } from "../base/text.ts";
import { withBaseline } from "../report/baseline.ts";
import { findBaseline, writeBaseline } from "../run/baseline.ts";
import { Session } from "../run/session.ts";
import { parseArguments } from "./arguments.ts";
import { diffCommand, fixCommand } from "./fix.ts";
import { CHECK_FLAGS, type CheckFlags, optionsOf } from "./flags.ts";
import { openInput } from "./input.ts";
import { attendLongRun } from "./long-run.ts";
import { printCommand } from "./print.ts";
import { createPublisher } from "./publish.ts";

const EXCLUSIVE = [
  ["fix", "diff", "write-baseline", "print"],
  ["baseline", "no-baseline"],
  ["write-baseline", "no-baseline"],
] as const;

/** `kubevet [PATH... | -]`. Returns the exit code. */
export async function checkCommand(args: readonly string[]): Promise<number> {
  const { flags, paths } = parseArguments(args, CHECK_FLAGS);
  refuseConflicts(flags);
  const session = new Session(optionsOf(flags), attendLongRun);
  const publish = createPublisher(flags, session);
  const input = await openInput(session, paths, flags["stdin-filename"]);
  if (flags.pull) await (await import("./schemas-pull.ts")).pull(session, input.paths, { isForCheck: true });
  if (flags.print) return printCommand(session, input.paths, flags.format);
  if (flags["write-baseline"]) {
    const report = await session.check(input.paths);
    return publish(withBaseline(report, writeBaseline(session, input.paths, report, flags.baseline)));
  }
  const wanted = flags.baseline !== undefined || !(flags["no-baseline"] || flags.literal);
  const baseline = wanted ? findBaseline(session, flags.baseline) : undefined;
  if (flags.fix) return fixCommand({ session, input, baseline }, publish);
  if (flags.diff) return diffCommand({ session, input, baseline }, publish);
  return publish(withBaseline(await session.check(input.paths), baseline));
}

function refuseConflicts(flags: CheckFlags): void {
  if (flags.deleted && !(flags.against ?? flags["try-against"])) throw new UsageError("--deleted needs --against");
  for (const names of EXCLUSIVE) {
    const given = names.filter((name) => flags[name]).map((name) => `--${name}`);
    if (given.length > 1) throw new UsageError(`${listed(given, "and")} cannot be used together`);
  }
}

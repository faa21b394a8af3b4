import { UsageError } from "../base/errors.ts";
import { absolute, relativeTo } from "../base/paths.ts";
import type { FormatName } from "../output/formats.ts";
import { jsonList, yamlStream } from "../output/objects.ts";
import { printoutOf } from "../run/print.ts";
import type { Session } from "../run/session.ts";
import { print, tell } from "./terminal.ts";

/** `--print`: writes the built objects, or why there are none. Returns the exit code. */
export function printCommand(session: Session, paths: readonly string[], format: FormatName | undefined): number {
  if (format && format !== "json") throw new UsageError("--print writes YAML, or JSON with --format json");
  const printouts = paths.flatMap((path) =>
    session.select([path]).map((selection) => printoutOf(selection, absolute(session.cwd, path))),
  );
  const errors = printouts.flatMap((printout) => printout.errors);
  for (const { file, line, column, message } of errors)
    tell(`${relativeTo(session.cwd, file)}:${line}:${column}: ${message}`);
  if (errors.length > 0) return 1;
  if (printouts.some(({ isComplete }) => !isComplete)) {
    tell("objects from a URL, a chart or a plugin are left out; --render runs the real programs");
  }
  const values = printouts.flatMap(({ objects }) => objects.map(({ value }) => value));
  print(format ? jsonList(values) : yamlStream(values));
  return 0;
}

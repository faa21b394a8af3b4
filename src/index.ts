import { refuseBadArguments } from "./config/library-options.ts";
import type { CheckOptions } from "./model/options.ts";
import { type PublicReport, publicReport } from "./model/public-report.ts";
import { withBaseline } from "./report/baseline.ts";
import { findBaseline } from "./run/baseline.ts";
import { Session } from "./run/session.ts";

export { UsageError } from "./base/errors.ts";
export type { ApplierName } from "./model/applier.ts";
export type { Outcome, Severity } from "./model/finding.ts";
export type { CheckOptions } from "./model/options.ts";
export type { PublicFinding as Finding, PublicPlace as Place, PublicReport as Report } from "./model/public-report.ts";
export type { Resource, Summary } from "./model/report.ts";

/**
 * Checks files and folders, and returns what `--format json` prints.
 * Rejects with a `UsageError` where the command would exit with 2.
 */
export async function check(paths: readonly string[] = ["."], options: CheckOptions = {}): Promise<PublicReport> {
  refuseBadArguments(paths, options);
  const session = new Session(options);
  const { contents = {} } = options;
  for (const [path, text] of Object.entries(contents)) session.setBuffer(path, { text });
  const { baseline: named = options.literal ? false : undefined } = options;
  const baseline = named === false ? undefined : findBaseline(session, named);
  return publicReport(withBaseline(await session.check([...paths, ...Object.keys(contents)]), baseline));
}

import { causeOf, UsageError } from "../base/errors.ts";
import { memoised } from "../base/lazy.ts";
import { absolute, inFolder, isWithin, relativeTo } from "../base/paths.ts";
import { listed, quoted } from "../base/text.ts";
import type { Place, Report } from "../model/report.ts";
import { FORMATS, type FormatName, isFormat } from "../output/formats.ts";
import { summaryLines } from "../output/summary.ts";
import type { Session } from "../run/session.ts";
import { LOCK_NAME } from "../schemas/lock.ts";
import { writeAtomically } from "../system/atomic.ts";
import { DISK } from "../system/disk.ts";
import { statOf } from "../system/file-state.ts";
import { PACKAGE_VERSION } from "../system/package.ts";
import type { CheckFlags } from "./flags.ts";
import { STDIN_NAME } from "./input.ts";
import { print, tell, terminalWidth, wantsColour } from "./terminal.ts";

/** Prints a report, writes the report files, and gives the exit code. */
export type Publisher = (report: Report, show?: (text: string) => void) => number;

/** GitHub and GitLab look a file up from the top of the repository, wherever the job ran. */
const ROOTED: ReadonlySet<FormatName> = new Set(["sarif", "github", "gitlab"]);

/** Checks the output flags first, so that a mistake in them costs no run. */
export function createPublisher(flags: CheckFlags, session: Session): Publisher {
  const config = session.profile.config?.values;
  const format = flags.format ?? (config?.format && isFormat(config.format) ? config.format : "pretty");
  const failOn = flags["fail-on"] ?? config?.failOn ?? "error";
  const files = (flags.report ?? []).map(reportFile);
  const isFirstRun = isNotSetUp(flags, session);
  return (report, show = print) => {
    const options = { failOn, toolVersion: PACKAGE_VERSION, rules: session.rules(), colour: false, isFirstRun };
    const named = (name: FormatName): Report => (ROOTED.has(name) ? fromRoot(report, session) : report);
    const colour = format === "pretty" && show === print && wantsColour();
    const skipped = flags["show-skipped"] ? report.skippedFiles : [];
    for (const { file, reason } of skipped) tell(`skipped ${file}: ${reason}`);
    const columns = show === print ? terminalWidth() : undefined;
    show(FORMATS[format](named(format), { ...options, colour, columns }));
    if (format === "line") for (const note of report.notes) tell(note);
    if (format === "gitlab") for (const line of summaryLines(report)) tell(line);
    for (const { format: other, file } of files) {
      try {
        writeAtomically(file, FORMATS[other](named(other), options));
      } catch (error) {
        throw new UsageError(`${file}: cannot write the report: ${causeOf(error)}`);
      }
    }
    const { errors, warnings } = report.summary;
    return errors > 0 || (failOn === "warning" && warnings > 0) ? 1 : 0;
  };
}

function isNotSetUp(flags: CheckFlags, { profile, root }: Session): boolean {
  const isTold = flags.literal || flags.pull || flags["no-config"] || flags["schema-location"]?.length;
  return !isTold && !profile.config && !statOf(inFolder(root, LOCK_NAME));
}

/** Neither site can show a line of a link, so a link within the repository is named by its target. */
function fromRoot(report: Report, { cwd, root }: Session): Report {
  const top = DISK.real(root);
  const nameOf = memoised((file: string): string => {
    const path = absolute(cwd, file);
    return isWithin(top, DISK.real(path)) ? relativeTo(top, DISK.real(path)) : relativeTo(root, path);
  });
  const moved = <T extends Place>(place: T): T =>
    place.file === STDIN_NAME ? place : { ...place, file: nameOf(place.file) };
  const findings = report.findings.map((finding) => ({ ...moved(finding), related: finding.related?.map(moved) }));
  return { ...report, findings };
}

function reportFile(flag: string): { format: FormatName; file: string } {
  const [, format = "", file] = /^(\w+)=(.+)$/s.exec(flag) ?? [];
  if (file === "-") throw new UsageError("--report writes a file; for standard output, use --format");
  if (file && isFormat(format)) return { format, file };
  throw new UsageError(`--report is ${quoted(flag)}, and must be FORMAT=FILE, with ${listed(Object.keys(FORMATS))}`);
}

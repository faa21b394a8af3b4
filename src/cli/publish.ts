import { causeOf, UsageError } from "../base/errors.ts";
import { absolute, relativeTo } from "../base/paths.ts";
import { listed, quoted } from "../base/text.ts";
import type { Place, Report } from "../model/report.ts";
import { FORMATS, type FormatName, isFormat } from "../output/formats.ts";
import { summaryLines } from "../output/summary.ts";
import type { Session } from "../run/session.ts";
import { writeAtomically } from "../system/atomic.ts";
import { PACKAGE_VERSION } from "../system/package.ts";
import type { CheckFlags } from "./flags.ts";
import { STDIN_NAME } from "./input.ts";
import { print, tell, wantsColour } from "./terminal.ts";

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
  return (report, show = print) => {
    const options = { failOn, toolVersion: PACKAGE_VERSION, rules: session.rules(), colour: false };
    const named = (name: FormatName): Report => (ROOTED.has(name) ? fromRoot(report, session) : report);
    const colour = format === "pretty" && show === print && wantsColour();
    const skipped = flags["show-skipped"] ? report.skippedFiles : [];
    for (const { file, reason } of skipped) tell(`skipped ${file}: ${reason}`);
    show(FORMATS[format](named(format), { ...options, colour }));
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

function fromRoot(report: Report, { cwd, root }: Session): Report {
  const moved = <T extends Place>(place: T): T =>
    place.file === STDIN_NAME ? place : { ...place, file: relativeTo(root, absolute(cwd, place.file)) };
  const findings = report.findings.map((finding) => ({ ...moved(finding), related: finding.related?.map(moved) }));
  return { ...report, findings };
}

function reportFile(flag: string): { format: FormatName; file: string } {
  const [, format = "", file] = /^(\w+)=(.+)$/s.exec(flag) ?? [];
  if (file === "-") throw new UsageError("--report writes a file; for standard output, use --format");
  if (file && isFormat(format)) return { format, file };
  throw new UsageError(`--report is ${quoted(flag)}, and must be FORMAT=FILE, with ${listed(Object.keys(FORMATS))}`);
}

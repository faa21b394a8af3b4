import { causeOf, UsageError } from "../base/errors.ts";
import { child, isList, isObject, type Json, parseJson, stringAt, withoutIndexes } from "../base/json.ts";
import { absolute, folderOf, inFolder, isWithin, relativeTo } from "../base/paths.ts";
import { compareText } from "../base/text.ts";
import { configPath } from "../config/settings.ts";
import { fingerprintOf } from "../model/fingerprint.ts";
import { describeObject } from "../model/object.ts";
import type { Diagnostic, Report } from "../model/report.ts";
import { asRecorded, type Baseline, type Tolerated } from "../report/baseline.ts";
import { writeAtomically } from "../system/atomic.ts";
import { liesOutside } from "../system/disk.ts";
import { statOf } from "../system/file-state.ts";
import { readText } from "../system/read.ts";
import type { Session } from "./session.ts";

const DEFAULT_NAME = ".kubevet-baseline.json";
const FORMAT = 1;

function namedFile(session: Session, given: string | undefined): string | undefined {
  if (given !== undefined) return absolute(session.cwd, given);
  const { config } = session.profile;
  return config?.values.baseline === undefined ? undefined : configPath(config, config.values.baseline);
}

function defaultFile(session: Session): string {
  const { config } = session.profile;
  return inFolder(config ? folderOf(config.file) : session.root, DEFAULT_NAME);
}

/** Where the baseline is, or would be written. */
export function baselineFile(session: Session, given?: string): string {
  return namedFile(session, given) ?? defaultFile(session);
}

/** The baseline that a flag or the config names, which must exist, or else the default one if it does. */
export function findBaseline(session: Session, given?: string): Baseline | undefined {
  const file = namedFile(session, given);
  if (file) return readBaseline(file, session.cwd);
  const fallback = defaultFile(session);
  return statOf(fallback) && readBaseline(fallback, session.cwd);
}

/** Only a flag can have kubevet write outside the repository. */
function refuseLinkOutside({ root, cwd }: Session, file: string): void {
  if (isWithin(root, file) && liesOutside(root, file)) {
    throw new UsageError(
      `${relativeTo(cwd, file)}: it leads outside the repository; name the baseline with --baseline`,
    );
  }
}

function readBaseline(file: string, cwd: string): Baseline {
  const fault = (cause: string): UsageError => new UsageError(`${relativeTo(cwd, file)}: ${cause}`);
  const read = readText(file);
  if ("problem" in read) throw fault(`cannot read the baseline: ${read.problem}`);
  const content = parseJson(read.text);
  const version = child(content, "version");
  if (typeof version === "number" && version > FORMAT) {
    throw fault(`the baseline has format ${version}, and this kubevet reads format ${FORMAT}; upgrade kubevet`);
  }
  const damaged = fault("this is not a baseline, or it is damaged; remove it and run with --write-baseline");
  const byFile = child(content, "files");
  if (version !== FORMAT || !isObject(byFile)) throw damaged;
  const files = new Map<string, readonly Tolerated[]>();
  for (const [name, entries] of Object.entries(byFile)) {
    if (!isList(entries) || !entries.every(isTolerated)) throw damaged;
    files.set(name, entries);
  }
  return { file, cwd, files };
}

function isTolerated(entry: Json): entry is Json & Tolerated {
  return Boolean(stringAt(entry, "rule") && stringAt(entry, "fingerprint")) && Number.isInteger(child(entry, "count"));
}

/** Records a report's errors and warnings. Files outside `paths` keep their entries for as long as they exist. */
export function writeBaseline(session: Session, paths: readonly string[], report: Report, given?: string): Baseline {
  const { cwd } = session;
  const file = baselineFile(session, given);
  if (given === undefined) refuseLinkOutside(session, file);
  const old = statOf(file) ? readBaseline(file, cwd) : { file, cwd, files: new Map<string, Tolerated[]>() };
  const checked = new Set(session.select(paths).flatMap(({ files }) => files));
  const files = tally(report.findings.filter(({ severity }) => severity !== "info").map((it) => asRecorded(it, old)));
  for (const [name, entries] of old.files) {
    const path = absolute(folderOf(file), name);
    if (checked.has(path) || !statOf(path)) continue;
    // A finding that relates two files is reported even when only the other one was given.
    files.set(
      name,
      new Map([...(files.get(name) ?? []), ...entries.map((entry) => [entry.fingerprint, entry] as const)]),
    );
  }
  const sorted = [...files].sort(([a], [b]) => compareText(a, b));
  const baseline = {
    file,
    cwd,
    files: new Map(sorted.map(([name, entries]) => [name, [...entries.values()].sort(inOrder)])),
  };
  try {
    writeAtomically(file, formatBaseline(baseline));
  } catch (error) {
    throw new UsageError(`${relativeTo(cwd, file)}: cannot write the baseline: ${causeOf(error)}`);
  }
  return baseline;
}

function tally(findings: readonly Diagnostic[]): Map<string, Map<string, Tolerated>> {
  const files = new Map<string, Map<string, Tolerated>>();
  for (const finding of findings) {
    const entries = files.get(finding.file) ?? new Map<string, Tolerated>();
    const fingerprint = fingerprintOf(finding);
    const count = (entries.get(fingerprint)?.count ?? 0) + 1;
    const object = finding.resource && describeObject(finding.resource);
    const path = withoutIndexes(finding.path);
    files.set(finding.file, entries.set(fingerprint, { rule: finding.rule, object, path, fingerprint, count }));
  }
  return files;
}

function inOrder(a: Tolerated, b: Tolerated): number {
  const keyOf = ({ object, path, rule, fingerprint }: Tolerated): string => `${object} ${path} ${rule} ${fingerprint}`;
  return compareText(keyOf(a), keyOf(b));
}

/** One entry a line, so that a review or a merge sees whole entries. */
function formatBaseline({ files }: Baseline): string {
  const blocks = [...files].map(([name, entries]) => {
    const lines = entries.map((entry) => `      ${JSON.stringify(entry)}`);
    return `\n    ${JSON.stringify(name)}: [\n${lines.join(",\n")}\n    ]`;
  });
  return `{\n  "version": ${FORMAT},\n  "files": {${blocks.join(",")}\n  }\n}\n`;
}

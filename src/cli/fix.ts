import { accessSync, constants } from "node:fs";
import { causeOf, UsageError } from "../base/errors.ts";
import { grouped } from "../base/indexing.ts";
import { absolute, relativeTo } from "../base/paths.ts";
import { compareText, counted } from "../base/text.ts";
import type { Diagnostic, Report } from "../model/report.ts";
import { printable } from "../output/text.ts";
import { type Baseline, toleratedAmong, withBaseline } from "../report/baseline.ts";
import { type Checking, type Fixed, fixSteps } from "../report/fix.ts";
import type { Session } from "../run/session.ts";
import { writeAtomically } from "../system/atomic.ts";
import { readText } from "../system/read.ts";
import { type Encoding, encodeText } from "../yaml/encoding.ts";
import { unifiedDiff } from "./diff.ts";
import type { Input } from "./input.ts";
import type { Publisher } from "./publish.ts";
import { isTerminal, print, printAside, tell } from "./terminal.ts";

interface Run {
  readonly session: Session;
  readonly input: Input;
  readonly baseline: Baseline | undefined;
}

interface Original {
  /** As findings name it. */
  readonly name: string;
  readonly text: string;
  readonly encoding: Encoding;
}

interface Change extends Fixed {
  readonly original: Original;
}

/** `--fix`: rewrites the files, or prints standard input fixed, and reports what is left. Returns the exit code. */
export async function fixCommand(run: Run, publish: Publisher): Promise<number> {
  const { session, input, baseline } = run;
  const { stdin } = input;
  if (stdin && input.paths.length > 1) throw new UsageError("--fix takes either standard input or files, not both");
  const changes = findChanges(run, await session.check(input.paths));
  const notes: string[] = [];
  const made = stdin ? changes : changes.filter((change) => save(change, session, notes));
  if (made.length > 0) notes.push(`fixed ${describe(made)}`);
  if (stdin?.encoding === "damaged") throw new UsageError("standard input is not UTF-8, so --fix cannot print it back");
  if (stdin) print(encodeText(made[0]?.text ?? stdin.text, stdin.encoding));
  const report = withBaseline(session.checkNow(input.paths), baseline);
  return publish({ ...report, notes: [...report.notes, ...notes] }, stdin ? printAside : print);
}

/** `--diff`: prints what `--fix` would change, and nothing else, on standard output. Returns the exit code. */
export async function diffCommand(run: Run, publish: Publisher): Promise<number> {
  const report = await run.session.check(run.input.paths);
  const changes = findChanges(run, report);
  for (const { original, text } of changes) {
    const mark = original.encoding === "utf-8-bom" ? "\uFEFF" : "";
    const diff = unifiedDiff(original.name, mark + original.text, mark + text);
    print(isTerminal(1) ? diff.split(/\r?\n/).map(printable).join("\n") : diff);
  }
  const shown = withBaseline(report, run.baseline);
  const code = publish(shown, () => undefined);
  const { errors, warnings } = shown.summary;
  const outcome = changes.length > 0 ? `--fix would fix ${describe(changes)}` : "there is nothing for --fix to change";
  tell(`${counted(errors, "error")} and ${counted(warnings, "warning")}; ${outcome}`);
  return changes.length > 0 ? 1 : code;
}

function describe(changes: readonly Change[]): string {
  const findings = changes.reduce((sum, { applied }) => sum + applied.length, 0);
  return `${counted(findings, "finding")} in ${counted(changes.length, "file")}`;
}

/** Fixes all the files in step, with one check a step, and leaves the fixed texts in the session as buffers. */
function findChanges(run: Run, report: Report): Change[] {
  const changes: Change[] = [];
  let pending = fixableFiles(run, report).map((original) => ({ original, steps: fixSteps(original.text) }));
  let findings = new Map<string, Diagnostic[]>();
  const advance = ({ original, steps }: { original: Original; steps: Checking<Fixed> }): boolean => {
    const { done, value } = steps.next(findings.get(original.name) ?? []);
    run.session.setBuffer(original.name, { text: done ? value.text : value });
    if (done && value.text !== original.text) changes.push({ ...value, original });
    return !done;
  };
  for (pending = pending.filter(advance); pending.length > 0; pending = pending.filter(advance)) {
    findings = byFile(run.session.checkNow(pending.map(({ original }) => original.name)), run.baseline);
  }
  return changes.sort((a, b) => compareText(a.original.name, b.original.name));
}

/** What the baseline tolerates is left as it is, like what a comment suppresses. */
function byFile({ findings }: Report, baseline: Baseline | undefined): Map<string, Diagnostic[]> {
  const tolerated = baseline && toleratedAmong(findings, baseline);
  const offered = findings.map((finding) => (tolerated?.has(finding) ? { ...finding, fix: undefined } : finding));
  return grouped(offered, ({ file }) => file);
}

/** Only files that were given: a finding may lie in another file that they relate to. */
function fixableFiles({ session, input }: Run, report: Report): Original[] {
  const names = new Set(report.findings.filter(({ fix }) => fix?.safety === "safe").map(({ file }) => file));
  const piped = input.stdin && absolute(session.cwd, input.stdin.name);
  return session
    .select(input.paths)
    .flatMap(({ files }) => files)
    .flatMap((file) => {
      const name = relativeTo(session.cwd, file);
      if (!names.has(name)) return [];
      const read = input.stdin && file === piped ? input.stdin : readText(file);
      if ("problem" in read) return [];
      if (read.encoding !== "damaged") return [{ name, text: read.text, encoding: read.encoding }];
      tell(`${name}: not fixed, since it holds bytes that are not UTF-8`);
      return [];
    });
}

function save({ original, text }: Change, session: Session, notes: string[]): boolean {
  const file = absolute(session.cwd, original.name);
  try {
    // A rename would replace a read-only file without complaint.
    accessSync(file, constants.W_OK);
    writeAtomically(file, encodeText(text, original.encoding), () => {
      const now = readText(file);
      if (!("text" in now) || now.text !== original.text) throw new Error("it was changed while kubevet worked on it");
    });
    return true;
  } catch (error) {
    notes.push(`${original.name} was not fixed: ${causeOf(error)}`);
    session.setBuffer(original.name);
    return false;
  }
}

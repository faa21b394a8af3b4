import { existsSync } from "node:fs";
import { UsageError } from "../base/errors.ts";
import { inFolder } from "../base/paths.ts";
import { counted, quoted } from "../base/text.ts";
import { CONFIG_NAMES } from "../config/config.ts";
import type { Report } from "../model/report.ts";
import { coverageOf, lacksOf, verdictOf } from "../output/summary.ts";
import { withBaseline } from "../report/baseline.ts";
import { baselineFile, findBaseline, writeBaseline } from "../run/baseline.ts";
import { draftConfig } from "../run/config-draft.ts";
import { Session } from "../run/session.ts";
import { addCiStep, ciSystemOf, isCiSystem, NAMES_OF_CI } from "./init-ci.ts";
import { fromHere, writeInto } from "./init-files.ts";
import { addHook, hasHook } from "./init-hook.ts";
import { withQuestions } from "./questions.ts";
import { pull } from "./schemas-pull.ts";
import { isTerminal, say, tell } from "./terminal.ts";

export interface InitFlags {
  readonly force?: boolean;
  readonly pull?: boolean;
  readonly catalog?: readonly string[];
  readonly baseline?: boolean;
  readonly hook?: boolean;
  /** Empty: the one that the repository uses. */
  readonly ci?: string;
  /** `--no-input` */
  readonly isSilent?: boolean;
}

/** Whether to take a step: as its flag says or, with no flags in a terminal, as the user does. */
type Choice = (flag: boolean | undefined, question: string | undefined) => Promise<boolean>;

/** `kubevet init`: writes a config at the top of the repository, and takes the next steps that the user wants. */
export async function initCommand(flags: InitFlags): Promise<void> {
  if (flags.ci && !isCiSystem(flags.ci))
    throw new UsageError(`--ci is ${quoted(flags.ci)}, and must be github or gitlab`);
  const hasSteps = [flags.pull, flags.baseline, flags.hook, flags.ci].some((flag) => flag !== undefined);
  const asks = !hasSteps && !flags.isSilent && !process.env.CI && isTerminal(0) && isTerminal(1);
  if (flags.catalog && !flags.pull && !asks) throw new UsageError("--catalog needs --pull");
  const root = writeConfig(flags.force === true, hasSteps || asks);
  if (!asks) return takeSteps(root, flags, async (flag) => flag === true);
  await withQuestions((ask) => takeSteps(root, flags, async (_, question) => question !== undefined && ask(question)));
}

/** Gives the top of the repository. */
function writeConfig(force: boolean, mayKeep: boolean): string {
  const session = new Session({ config: false });
  const { root } = session;
  const existing = CONFIG_NAMES.find((name) => existsSync(inFolder(root, name)));
  if (!existing || force) writeInto(root, existing ?? CONFIG_NAMES[0], draftConfig(session));
  else if (mayKeep) say(`Kept ${fromHere(inFolder(root, existing))}.`);
  else throw new UsageError(`${fromHere(inFolder(root, existing))} exists; --force replaces it`);
  return root;
}

/** The baseline follows the pull, which brings findings of its own. */
async function takeSteps(root: string, flags: InitFlags, wants: Choice): Promise<void> {
  const session = new Session({ cwd: root });
  let report = await session.check(["."]);
  const lacks = lacksOf(report);
  const sayState = (): void => {
    const shown = withBaseline(report, existsSync(baselineFile(session)) ? findBaseline(session) : undefined);
    for (const note of shown.notes) say(`note: ${note}`);
    say(`${verdictOf(shown)}; ${coverageOf(shown)}`);
  };
  sayState();

  const pulls = await wants(flags.pull, lacks && `Download ${lacks}, and record them in kubevet.lock?`);
  if (pulls) {
    await attempt(() => pull(session, [], { catalogs: flags.catalog }));
    session.refresh();
    report = await session.check(["."]);
    sayState();
  }

  const faults = report.summary.errors + report.summary.warnings;
  const hasBaseline = existsSync(baselineFile(session));
  const toTolerate = `Tolerate today's ${counted(faults, "finding")} in a baseline, so that only new ones are reported?`;
  const tolerates = await wants(flags.baseline, faults > 0 && !hasBaseline ? toTolerate : undefined);
  if (tolerates) await attempt(() => tolerate(session, report, hasBaseline));

  const isClone = existsSync(inFolder(root, ".git"));
  if (await wants(flags.hook, isClone && !hasHook(root) ? "Check each commit with a git hook?" : undefined)) {
    await attempt(() => addHook(root));
  }
  const { system, isSetUp } = ciSystemOf(root, isCiSystem(flags.ci) ? flags.ci : undefined);
  const toCheck = isClone && !isSetUp ? `Check each push in ${NAMES_OF_CI[system]}?` : undefined;
  if (await wants(flags.ci === undefined ? undefined : true, toCheck)) await attempt(() => addCiStep(root, system));

  if (lacks && !pulls) say(`To get ${lacks}: kubevet schemas pull`);
  if (faults === 0 || hasBaseline) return;
  say(`To see the findings: kubevet${tolerates ? " --no-baseline" : ""}`);
  if (!tolerates) say("To tolerate them for now, and fail only on new ones: kubevet --write-baseline");
}

function tolerate(session: Session, report: Report, hasBaseline: boolean): void {
  if (hasBaseline) say("Kept the baseline; `kubevet --write-baseline` renews it.");
  else if (report.summary.errors + report.summary.warnings === 0) say("There is nothing to put in a baseline.");
  else say(`Wrote ${fromHere(writeBaseline(session, ["."], report).file)}.`);
}

/** A step that fails, as a pull does with no network, does not keep the user from the others. */
async function attempt(step: () => void | Promise<void>): Promise<void> {
  try {
    await step();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    tell(error.message);
    process.exitCode = 2;
  }
}

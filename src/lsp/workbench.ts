import { absolute, relativeTo } from "../base/paths.ts";
import { severityOf } from "../model/finding.ts";
import type { Options } from "../model/options.ts";
import type { Diagnostic, Report } from "../model/report.ts";
import { toleratedAmong } from "../report/baseline.ts";
import { fixText } from "../report/fix.ts";
import { unitsTouchedBy } from "../run/findings.ts";
import type { Project } from "../run/project.ts";
import { Session } from "../run/session.ts";
import { stateOf } from "../system/file-state.ts";
import { type Mended, mend } from "../yaml/mend.ts";
import { Baselines } from "./baselines.ts";
import { cursorAt } from "./cursor.ts";
import type { Scene } from "./scene.ts";

export interface Checked extends Pick<Report, "findings" | "notes" | "summary"> {
  /** Why the file, or its change, was not checked. */
  readonly omissions: readonly string[];
}

interface Open {
  readonly text: string;
  /** What the session reads in place of a text with half-typed lines. */
  readonly mended?: Mended;
}

/** An editor's open files over a session, which is kept between keystrokes. */
export class Workbench {
  private readonly open = new Map<string, Open>();
  /** The baselines, which are no input of the session's. */
  private readonly stamps = new Map<string, string | undefined>();
  private readonly session: Session;
  private baselines: Baselines;

  constructor(readonly options: Options) {
    this.session = new Session({ ...options, render: false });
    this.baselines = new Baselines(this.session, options, (file) => this.watch(file));
  }

  get cwd(): string {
    return this.session.cwd;
  }

  /** Without text, the file was closed. */
  update(file: string, text?: string): void {
    this.lay(file, text === undefined ? undefined : { text, mended: mend(text) });
  }

  /** The text that the file's findings and their fixes are about. */
  checkedText(file: string): string {
    const open = this.open.get(file);
    return open?.mended?.text ?? open?.text ?? "";
  }

  /** Looks at the disk again. True when any finding may have changed. */
  refresh(): boolean {
    const hasNewBaseline = [...this.stamps].some(([file, stamp]) => stateOf(file)?.stamp !== stamp);
    this.stamps.clear();
    this.baselines = new Baselines(this.session, this.options, (file) => this.watch(file));
    return this.session.refresh() || hasNewBaseline;
  }

  /** Downloads what a schema URL in the settings is asked for, which a keystroke must not wait on. */
  async prepare(files: readonly string[]): Promise<void> {
    await this.session.check(files);
  }

  /** Builds and checks a file's units until the time is up, so that `check` finds them done. Gives where to go on. */
  advance(file: string, from: number, until: number): number | undefined {
    const project = projectOf(this.session, file);
    const units = unitsTouchedBy(project, project.settings.ignores(file) ? [] : [file]);
    for (const [index, { id }] of units.entries()) {
      if (index < from) continue;
      project.each.resultOf(id);
      if (performance.now() > until && index + 1 < units.length) return index + 1;
    }
    return undefined;
  }

  /** The findings that touch a file, less those in the baseline. */
  check(file: string, isHasty = false): Checked {
    const { findings, notes, summary, skippedFiles } = this.session.checkNow([file], isHasty);
    const { text = "", mended } = this.open.get(file) ?? {};
    const { tree, plan, earlier } = projectOf(this.session, file);
    const isRead = summary.objects > 0 || ["chart-file", "generator-input"].includes(plan.roleOf(file));
    if (mended && (!isRead || tree.leadsOutside(file))) {
      this.lay(file, { text });
      return this.check(file, isHasty);
    }
    const baseline = this.baselines.of(file);
    const tolerated = baseline && findings.length > 0 ? toleratedAmong(findings, baseline) : undefined;
    // Nobody asked for the comparison by name, so a folder without git is no cause for a mark in every file.
    const changed = earlier?.changed() ?? [];
    const isUncompared = ({ rule }: Diagnostic): boolean => "problem" in changed && rule === "change-unchecked";
    const isOfMending = (finding: Diagnostic): boolean => !!mended?.lines.has(finding.line) && this.isIn(finding, file);
    const faults = (mended?.problems ?? []).map(({ span, rule, outcome, message, help }): Diagnostic => {
      return { file: relativeTo(this.cwd, file), ...span, rule, outcome, severity: severityOf(outcome), message, help };
    });
    return {
      findings: [...faults, ...findings.filter((it) => !tolerated?.has(it) && !isUncompared(it) && !isOfMending(it))],
      notes,
      summary: mended ? { ...summary, checked: 0, partlyChecked: summary.checked + summary.partlyChecked } : summary,
      omissions: [
        ...skippedFiles.map(({ reason }) => `skipped: ${reason}`),
        ...("problem" in changed ? [`not compared with ${earlier?.ref}: ${changed.problem}`] : []),
      ],
    };
  }

  /** The findings whose own place is in the file. */
  findingsIn(file: string, isHasty = false): Diagnostic[] {
    return this.check(file, isHasty).findings.filter((finding) => this.isIn(finding, file));
  }

  /** The file's text after `--fix`, which leaves a broken document alone. */
  fixed(file: string, text: string): string {
    const check = (candidate: string): Diagnostic[] =>
      this.supposing(file, { text: candidate }, () => this.findingsIn(file));
    return fixText(text, check).text;
  }

  /** Nothing where no word is or could be, and in a file that lies outside its repository. */
  sceneAt(file: string, offset: number, session = this.session): Scene | undefined {
    const { text = "" } = this.open.get(file) ?? {};
    const cursor = cursorAt(text, offset);
    if (!cursor) return undefined;
    const supposing: Scene["supposing"] = (other, ask) =>
      this.supposing(file, { text: other, mended: mend(other) }, ask);
    const scene = { file, text, offset, cursor, supposing };
    try {
      const project = projectOf(session, file);
      return project.tree.leadsOutside(file) ? undefined : { ...scene, project: () => project };
    } catch (error) {
      const project = (): never => {
        throw error;
      };
      return { ...scene, project };
    }
  }

  /** A scene in which nothing outside the repository can be read, for an answer that shows what is built. */
  confinedSceneAt(file: string, offset: number): Scene | undefined {
    const session = new Session({ ...this.options, render: false, tryAgainst: undefined });
    for (const other of this.open.keys()) session.setBuffer(other, { text: this.checkedText(other) });
    projectOf(session, file).tree.confine();
    return this.sceneAt(file, offset, session);
  }

  private supposing<T>(file: string, other: Open, ask: () => T): T {
    const own = this.open.get(file);
    this.lay(file, other);
    try {
      return ask();
    } finally {
      this.lay(file, own);
    }
  }

  private lay(file: string, open: Open | undefined): void {
    if (open) this.open.set(file, open);
    else this.open.delete(file);
    this.session.setBuffer(file, open && { text: this.checkedText(file) });
  }

  private isIn(finding: Diagnostic, file: string): boolean {
    return absolute(this.cwd, finding.file) === file;
  }

  private watch(file: string): void {
    if (!this.stamps.has(file)) this.stamps.set(file, stateOf(file)?.stamp);
  }
}

function projectOf(session: Session, file: string): Project {
  const [selection] = session.select([file]);
  if (!selection) throw new Error(`${file} is in no repository`);
  return selection.project;
}

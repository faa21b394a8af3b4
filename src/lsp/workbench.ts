import { absolute } from "../base/paths.ts";
import type { Options } from "../model/options.ts";
import type { Diagnostic, Report } from "../model/report.ts";
import { toleratedAmong } from "../report/baseline.ts";
import { fixText } from "../report/fix.ts";
import { Session } from "../run/session.ts";
import { stateOf } from "../system/file-state.ts";
import { Baselines } from "./baselines.ts";

/** An editor's open files over a session, which is kept between keystrokes. */
export class Workbench {
  private readonly texts = new Map<string, string>();
  /** The baselines, which are no input of the session's. */
  private readonly stamps = new Map<string, string | undefined>();
  private readonly session: Session;
  private baselines: Baselines;

  constructor(private readonly options: Options) {
    this.session = new Session({ ...options, render: false });
    this.baselines = new Baselines(this.session, options, (file) => this.watch(file));
  }

  get cwd(): string {
    return this.session.cwd;
  }

  /** Without text, the file was closed. */
  update(file: string, text?: string): void {
    if (text === undefined) this.texts.delete(file);
    else this.texts.set(file, text);
    this.session.setBuffer(file, text === undefined ? undefined : { text });
  }

  /** Looks at the disk again. True when any finding may have changed. */
  refresh(): boolean {
    const hasNewBaseline = [...this.stamps].some(([file, stamp]) => stateOf(file)?.stamp !== stamp);
    this.stamps.clear();
    this.baselines = new Baselines(this.session, this.options, (file) => this.watch(file));
    return this.session.refresh() || hasNewBaseline;
  }

  /** Downloads what a schema URL in the settings is asked for, which a keystroke must not wait on. */
  async prepare(): Promise<void> {
    await this.session.check([...this.texts.keys()]);
  }

  /** The findings that touch a file, less those in the baseline, and the remarks about the run. */
  check(file: string): Pick<Report, "findings" | "notes"> {
    const { findings, notes } = this.session.checkNow([file]);
    const baseline = this.baselines.of(file);
    const tolerated = baseline && findings.length > 0 ? toleratedAmong(findings, baseline) : undefined;
    return { findings: findings.filter((finding) => !tolerated?.has(finding)), notes };
  }

  /** The findings whose own place is in the file. */
  findingsIn(file: string): Diagnostic[] {
    return this.check(file).findings.filter((finding) => absolute(this.cwd, finding.file) === file);
  }

  /** The file's text after `--fix`. */
  fixed(file: string, text: string): string {
    const check = (candidate: string): Diagnostic[] => {
      this.update(file, candidate);
      return this.findingsIn(file);
    };
    try {
      return fixText(text, check).text;
    } finally {
      this.update(file, text);
    }
  }

  private watch(file: string): void {
    if (!this.stamps.has(file)) this.stamps.set(file, stateOf(file)?.stamp);
  }
}

import { absolute, folderOf } from "../base/paths.ts";
import type { Options } from "../model/options.ts";
import type { Baseline } from "../report/baseline.ts";
import { baselineFile, findBaseline } from "../run/baseline.ts";
import { Session } from "../run/session.ts";

/** The baseline of each open file. An editor's root may lie above or below the repository's, or be another's. */
export class Baselines {
  private readonly byFolder = new Map<string, Baseline | undefined>();

  constructor(
    private readonly session: Session,
    private readonly options: Options,
    private readonly watch: (file: string) => void,
  ) {}

  of(file: string): Baseline | undefined {
    if (this.options.literal) return undefined;
    const folder = folderOf(file);
    if (!this.byFolder.has(folder)) this.byFolder.set(folder, this.find(folder));
    return this.byFolder.get(folder);
  }

  /** The one that the command would use in the file's folder, or else at the top of its repository. */
  private find(folder: string): Baseline | undefined {
    const { cwd } = this.session;
    const config = this.options.config && absolute(cwd, this.options.config);
    const from = (place: string): Session => new Session({ ...this.options, config, cwd: place });
    const nearest = from(folder);
    for (const session of [nearest, from(nearest.root), this.session]) {
      this.watch(baselineFile(session));
      const baseline = findBaseline(session);
      if (baseline) return { ...baseline, cwd };
    }
    return undefined;
  }
}

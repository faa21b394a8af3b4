import { absolute, folderOf } from "../base/paths.ts";
import { type ConfigSearch, openConfigSearch } from "../config/search.ts";
import type { Profile } from "../config/settings.ts";
import { loadRules } from "../config/user-rules.ts";
import type { RuleInfo } from "../model/finding.ts";
import type { Options } from "../model/options.ts";
import type { Diagnostic, Report } from "../model/report.ts";
import type { Content } from "../model/tree.ts";
import { buildReport } from "../report/report.ts";
import { summaryOf } from "./coverage.ts";
import { changeIn, findingsOf, notesOn, unitsTouchedBy } from "./findings.ts";
import { installedCrds } from "./installed-crds.ts";
import { nameOf, openProject, type Project, type ProjectSite } from "./project.ts";
import { renderSettings } from "./render/settings.ts";
import { type Given, givenAt, type Selection, selectionOf } from "./selection.ts";

const PROGRESS_STEP = 16;

/** Checks paths under one set of options. It remembers what it has read, until `refresh`. */
export class Session {
  readonly cwd: string;
  private configs: ConfigSearch;
  private readonly projects = new Map<string, Project>();
  private readonly buffers = new Map<string, Content>();
  private readonly streams = new Set<string>();
  /** For a hasty check of the same files. */
  private judged?: { readonly asked: string; readonly changes: readonly ReturnType<typeof changeIn>[] };

  /** `onProgress` hears how many of a repository's files have been checked, many times a second. */
  constructor(
    readonly options: Options = {},
    private readonly onProgress?: (done: number, total: number) => void,
  ) {
    this.cwd = absolute(process.cwd(), options.cwd ?? ".");
    this.configs = openConfigSearch(options, this.cwd);
  }

  /** The config of the working directory: it holds the settings that belong to a whole run. */
  get profile(): Profile {
    return this.configs.profileIn(this.cwd);
  }

  /** The top of the repository around the working directory. */
  get root(): string {
    return this.configs.rootOf(this.cwd, true).root;
  }

  /** Has a file read as this text, as an editor's unsaved buffer. Without text, it is read from the disk again. */
  setBuffer(path: string, content?: Content): void {
    const file = absolute(this.cwd, path);
    if (content === undefined) this.buffers.delete(file);
    else this.buffers.set(file, content);
    for (const { tree } of this.projects.values()) tree.setBuffer(file, content);
  }

  /** Names text that came through a pipe. It is a batch of its own, and all of it must be manifests. */
  setStream(name: string, content: Content): void {
    this.streams.add(absolute(this.cwd, name));
    this.setBuffer(name, content);
  }

  /** Looks at the disk again. True when anything that was read has changed. */
  refresh(): boolean {
    this.configs = openConfigSearch(this.options, this.cwd);
    const changes = Array.from(this.projects.values(), ({ settings, earlier }) =>
      [settings.refresh(this.configs), earlier?.refresh(this.configs)].includes(true),
    );
    return changes.includes(true);
  }

  /** Checks files and folders, after downloading any schemas that a URL in the settings is asked for. */
  async check(paths: readonly string[]): Promise<Report> {
    const selections = this.select(paths);
    for (const { project, files } of selections) {
      for (const [done, file] of files.entries()) {
        if (done % PROGRESS_STEP === 0) this.onProgress?.(done, files.length);
        for (const { id } of unitsTouchedBy(project, [file])) project.each.resultOf(id);
      }
      this.onProgress?.(files.length, files.length);
      const fetched = await Promise.all(project.settings.environments().map((it) => it.fetchMissing()));
      if (fetched.includes(true)) project.tree.memo.refresh("environment");
    }
    const report = this.reportOn(selections);
    for (const { project } of selections) for (const cache of project.caches) cache.save();
    return report;
  }

  /** Checks files and folders with the schemas at hand. `isHasty`: take the last word of the rules across objects and about changes. */
  checkNow(paths: readonly string[], isHasty = false): Report {
    return this.reportOn(this.select(paths), isHasty);
  }

  /** The rules in force: the built-in ones, and the user's own for the working directory and the files checked. */
  rules(): RuleInfo[] {
    const opened = [...this.projects.values()].flatMap(({ settings }) => settings.environments());
    const books = opened.length ? opened : [loadRules(this.profile.settingsOf(this.cwd), this.cwd)];
    return [...new Map(books.flatMap(({ rulebook }) => rulebook.all.map((rule) => [rule.id, rule]))).values()];
  }

  /** The repositories that the paths lie in, each with its files. */
  select(paths: readonly string[]): Selection[] {
    const sites = new Map<string, { site: Pick<ProjectSite, "root" | "reach">; given: Given[] }>();
    for (const written of paths) {
      const path = absolute(this.cwd, written);
      const one = this.buffers.has(path) ? { path, isFolder: false } : givenAt(path, written);
      if (one.absence && this.ref === undefined) throw one.absence;
      const { isFolder } = one;
      // Literal input is one whole, wherever its files lie, and nothing around it is read.
      const site = this.literal
        ? ({ root: this.root, reach: "none" } as const)
        : this.configs.rootOf(isFolder ? path : folderOf(path), isFolder);
      const found = sites.get(`${site.reach} ${site.root}`) ?? { site, given: [] };
      sites.set(`${site.reach} ${site.root}`, found);
      found.given.push(one);
    }
    if (paths.length === 0 && this.options.deleted && this.ref !== undefined) {
      sites.set("", { site: this.configs.rootOf(this.cwd, true), given: [] });
    }
    return Array.from(sites.values(), ({ site, given }) => {
      const folders = this.options.applier ? given.flatMap(({ path, isFolder }) => (isFolder ? path : [])) : [];
      const { literal, streams } = this;
      const render = renderSettings(this.options, this.profile.config, this.cwd, literal);
      return selectionOf(this.projectAt({ ...site, literal, folders, streams, render }), given, this.options);
    });
  }

  /** What the change is judged against, if it is. */
  private get ref(): string | undefined {
    return this.options.against ?? this.options.tryAgainst;
  }

  private get literal(): boolean {
    return this.options.literal ?? this.profile.config?.values.literal ?? false;
  }

  private projectAt(site: ProjectSite): Project {
    let project = this.projects.get(nameOf(site));
    if (!project) {
      const { cache = true, untrusted = false } = this.options;
      project = openProject(site, this.configs, this.cwd, { isCached: cache, ref: this.ref, isUntrusted: untrusted });
      for (const [file, content] of this.buffers) project.tree.setBuffer(file, content);
      this.projects.set(nameOf(site), project);
    }
    return project;
  }

  private reportOn(selections: readonly Selection[], isHasty = false): Report {
    const asked = selections.flatMap(({ files }) => files).join("\0");
    const changes = isHasty && this.judged?.asked === asked ? this.judged.changes : selections.map(changeIn);
    this.judged = { asked, changes };
    const findings = selections.flatMap((selection, index) => [
      ...findingsOf(selection, changes[index], isHasty),
      ...selection.faults,
    ]);
    const summaries = selections.flatMap(({ project, files, ignored }, index) =>
      [...files, ...ignored].map((file) => ({ file, ...summaryOf(project, file, changes[index]) })),
    );
    const notes = selections.flatMap(({ project, files }) => notesOn(project, files));
    const faults = new Map<string, Diagnostic>();
    for (const { project } of selections) {
      if (project.rendering) notes.push(project.rendering.note());
      for (const fault of project.rendering?.missingPrograms() ?? []) faults.set(fault.message, fault);
      for (const { settings, stored, notes: own } of project.settings.environments()) {
        const installed = installedCrds(project, settings.crds).contents();
        notes.push(...own, ...stored.notes, ...installed.notes);
        for (const fault of installed.faults) faults.set(`${fault.file}:${fault.line}`, fault);
      }
    }
    return buildReport(this.cwd, summaries, [...findings, ...faults.values()], notes);
  }
}

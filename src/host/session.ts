import { statSync } from "node:fs";
import { causeOf, UsageError } from "../base/errors.ts";
import { absolute, folderOf } from "../base/paths.ts";
import type { Profile } from "../config/settings.ts";
import { loadRules } from "../config/user-rules.ts";
import { remark } from "../engine/locate.ts";
import type { FileResult } from "../engine/results.ts";
import type { RuleInfo } from "../model/finding.ts";
import type { Options } from "../model/options.ts";
import type { Diagnostic, Report } from "../model/report.ts";
import type { Content } from "../model/tree.ts";
import { statOf } from "../system/file-state.ts";
import { type Cache, openCache } from "./cache.ts";
import { DiskTree } from "./disk-tree.ts";
import { findingsOf } from "./findings.ts";
import { Project } from "./project.ts";
import { buildReport } from "./report.ts";
import { findSurroundings, type Surroundings } from "./surroundings.ts";

interface Workspace {
  readonly tree: DiskTree;
  readonly cache?: Cache;
  readonly batchFolders: string[];
  project?: Project;
}

interface Selection {
  readonly files: Set<string>;
  /** Folders that could not be listed. */
  readonly faults: Diagnostic[];
}

const PROGRESS_STEP = 16;
const IGNORED = { coverage: { checked: 0, partlyChecked: 0, unchecked: 0 }, skipped: "ignored by the config" };

/** Checks paths under one set of options. It remembers what it has read: make a new one when the disk changes. */
export class Session {
  readonly cwd: string;
  private readonly surroundings: Surroundings;
  private readonly workspaces = new Map<string, Workspace>();
  private readonly buffers = new Map<string, Content>();
  private readonly streams = new Set<string>();

  /** `onProgress` hears how many of a repository's files have been checked, many times a second. */
  constructor(
    readonly options: Options = {},
    private readonly onProgress?: (done: number, total: number) => void,
  ) {
    this.cwd = absolute(process.cwd(), options.cwd ?? ".");
    this.surroundings = findSurroundings(options, this.cwd);
  }

  /** The config of the working directory: it holds the settings that belong to a whole run. */
  get profile(): Profile {
    return this.surroundings.profileIn(this.cwd);
  }

  /** The top of the repository around the working directory. */
  get root(): string {
    return this.surroundings.rootOf(this.cwd, true).root;
  }

  /** Has a file read as this text, as an editor's unsaved buffer. Without text, it is read from the disk again. */
  setBuffer(path: string, content?: Content): void {
    const file = absolute(this.cwd, path);
    if (content === undefined) this.buffers.delete(file);
    else this.buffers.set(file, content);
    for (const workspace of this.workspaces.values()) {
      if (workspace.tree.setBuffer(file, content)) workspace.project = undefined;
      else workspace.project?.forget(file);
    }
  }

  /** Names text that came through a pipe. It is a batch of its own, and all of it must be manifests. */
  setStream(name: string, content: Content): void {
    this.streams.add(absolute(this.cwd, name));
    this.setBuffer(name, content);
  }

  /** Checks files and folders, after downloading any schemas that a URL in the settings is asked for. */
  async check(paths: readonly string[]): Promise<Report> {
    const selections = this.select(paths);
    for (const [workspace, { files }] of selections) {
      let done = 0;
      this.onProgress?.(done, files.size);
      const project = this.projectOf(workspace);
      for (const file of files) {
        if (done % PROGRESS_STEP === 0) this.onProgress?.(done, files.size);
        if (!project.ignores(file)) project.resultOf(file);
        done++;
      }
      this.onProgress?.(done, files.size);
      const fetched = await Promise.all(project.openEnvironments().map((environment) => environment.fetchMissing()));
      if (fetched.includes(true)) project.forget();
    }
    const report = this.reportOn(selections);
    for (const { project } of selections.keys()) project?.save();
    return report;
  }

  /** Checks files and folders with the schemas at hand. */
  checkNow(paths: readonly string[]): Report {
    return this.reportOn(this.select(paths));
  }

  /** Whether anything that was read has changed on the disk since. */
  isStale(): boolean {
    return [...this.workspaces.values()].some(({ tree }) => tree.isStale());
  }

  /** The rules in force: the built-in ones, and the user's own for the working directory and the files checked. */
  rules(): RuleInfo[] {
    const opened = [...this.workspaces.values()].flatMap(({ project }) => project?.openEnvironments() ?? []);
    const books = opened.length ? opened : [loadRules(this.profile.settingsOf(this.cwd), this.cwd)];
    return [...new Map(books.flatMap(({ rulebook }) => rulebook.all.map((rule) => [rule.id, rule]))).values()];
  }

  /** The repositories that the paths lie in, each with its files. */
  projectsOf(paths: readonly string[]): { project: Project; files: string[] }[] {
    return Array.from(this.select(paths), ([workspace, { files }]) => {
      const project = this.projectOf(workspace);
      return { project, files: [...files].filter((file) => !project.ignores(file)) };
    });
  }

  private reportOn(selections: ReadonlyMap<Workspace, Selection>): Report {
    const results: Pick<FileResult, "coverage" | "skipped">[] = [];
    const findings: (readonly Diagnostic[])[] = [];
    const notes: string[] = [];
    const faults = new Map<string, Diagnostic>();
    for (const [workspace, selection] of selections) {
      const project = this.projectOf(workspace);
      const files = [...selection.files].filter((file) => !project.ignores(file));
      for (const file of selection.files) results.push(project.ignores(file) ? IGNORED : project.resultOf(file));
      findings.push(
        findingsOf(project, files),
        selection.faults.filter(({ file }) => !project.ignores(file)),
      );
      for (const environment of project.openEnvironments()) {
        notes.push(...environment.notes());
        for (const fault of environment.faults) faults.set(`${fault.file}:${fault.line}`, fault);
      }
    }
    return buildReport(this.cwd, results, [...findings.flat(), ...faults.values()], notes);
  }

  private select(paths: readonly string[]): Map<Workspace, Selection> {
    const selections = new Map<Workspace, Selection>();
    for (const given of paths) {
      const path = absolute(this.cwd, given);
      const isFolder = !this.buffers.has(path) && isFolderOnDisk(path, given);
      const workspace = this.workspaceOf(isFolder ? path : folderOf(path), isFolder);
      const selection = selections.get(workspace) ?? { files: new Set(), faults: [] };
      selections.set(workspace, selection);
      const walk = isFolder ? workspace.tree.folders.walk(path) : undefined;
      for (const file of walk?.files ?? [path]) selection.files.add(file);
      for (const [folder, cause] of walk?.closed ?? []) {
        selection.faults.push(
          remark(folder, 1, {
            rule: "unreadable-file",
            severity: "error",
            message: `cannot list this folder: ${cause}`,
          }),
        );
      }
      if (isFolder && this.options.applier && !workspace.batchFolders.includes(path)) {
        workspace.batchFolders.push(path);
        workspace.project = undefined;
      }
    }
    for (const [workspace, { files }] of selections) {
      if (workspace.tree.include([...files])) workspace.project = undefined;
    }
    return selections;
  }

  private get literal(): boolean {
    return this.options.literal ?? this.profile.config?.values.literal ?? false;
  }

  private workspaceOf(folder: string, isGiven: boolean): Workspace {
    const around = this.surroundings.rootOf(folder, isGiven);
    // Literal input is one whole, wherever its files lie, and nothing around it is read.
    const { root, reach } = this.literal ? ({ root: this.root, reach: "none" } as const) : around;
    let workspace = this.workspaces.get(`${reach} ${root}`);
    if (!workspace) {
      const cache = this.options.cache === false ? undefined : openCache(root, buildId());
      workspace = { tree: new DiskTree(root, reach, cache), cache, batchFolders: [] };
      for (const [file, content] of this.buffers) workspace.tree.setBuffer(file, content);
      this.workspaces.set(`${reach} ${root}`, workspace);
    }
    return workspace;
  }

  private projectOf(workspace: Workspace): Project {
    const { cwd, literal, streams } = this;
    const profileOf = (file: string): Profile => this.surroundings.profileIn(folderOf(file));
    workspace.project ??= new Project({ ...workspace, cwd, literal, streams, profileOf });
    return workspace.project;
  }
}

function isFolderOnDisk(path: string, given: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw new UsageError(`${given}: ${causeOf(error)}`);
  }
}

/** Differs for each build and each installation, whatever the version number says. */
function buildId(): string {
  const stats = statOf(__filename);
  return `${stats?.size}:${stats?.ctimeMs}`;
}

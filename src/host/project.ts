import { digest } from "../base/digest.ts";
import { stringify } from "../base/json.ts";
import { memoised } from "../base/lazy.ts";
import { folderOf, relativeTo } from "../base/paths.ts";
import type { Profile, Settings } from "../config/settings.ts";
import { checkFile, type FileText, unread } from "../engine/file.ts";
import { remark } from "../engine/locate.ts";
import type { FileResult } from "../engine/results.ts";
import type { Batch } from "../model/batch.ts";
import type { Unreadable } from "../model/tree.ts";
import { applyChanges } from "../repo/changes.ts";
import { type ClusterSetup, readClusterSetup } from "../repo/cluster-setup.ts";
import { type FileContext, streamContext } from "../repo/context.ts";
import { type Survey, surveyRepository } from "../repo/survey.ts";
import type { Cache } from "./cache.ts";
import { cachedSurvey } from "./cached-survey.ts";
import { CRD_KIND, CrdFiles } from "./crd-files.ts";
import type { DiskTree } from "./disk-tree.ts";
import { type Environment, openEnvironment } from "./environment.ts";
import { kustomizeEncodingFaults } from "./kustomize-encoding.ts";
import { type Lookups, openLookups } from "./lookups.ts";

/** A run of one file reads the results of its folder only, and a run of many writes few files. */
const RESULT_SHARDS = 32;
/** The survey is worth caching for a run of no more files than this, in a repository of more. */
const FEW_FILES = 50;

/** A result in the cache, with each query that its rules made and the evidence for the answer. */
type Stored = FileResult & { readonly asked?: readonly (readonly [query: string, evidence: string])[] };

interface ProjectSetting {
  readonly tree: DiskTree;
  readonly cache?: Cache;
  readonly cwd: string;
  readonly literal: boolean;
  /** Folders given with `--applier`. */
  readonly batchFolders: readonly string[];
  /** Standard input and other pipes, which the tree holds as buffers. */
  readonly streams: ReadonlySet<string>;
  readonly profileOf: (file: string) => Profile;
}

/** All that has been worked out about one repository. It is thrown away when something that others rest on changes. */
export class Project {
  readonly tree: DiskTree;
  /** Absent outside a repository. */
  readonly clusterSetup?: ClusterSetup;
  private readonly repository: Survey & { keep?(): void };
  private readonly crds: CrdFiles;
  private readonly environments = new Map<Settings, Environment>();
  private readonly results = new Map<string, FileResult>();
  private readonly contextDigests = new WeakMap<FileContext, string>();
  private readonly queries = new Map<string, Set<string>>();
  private readonly shardOf = memoised(
    (folder: string) => `results-${Number.parseInt(digest(folder), 36) % RESULT_SHARDS}`,
  );
  private readonly standingOf = memoised((file: string) => {
    const profile = this.setting.profileOf(file);
    return { settings: profile.settingsOf(file), ignored: profile.ignores(file) };
  });
  private lookups: Lookups;

  constructor(private readonly setting: ProjectSetting) {
    const { tree, cache, cwd, literal, batchFolders } = setting;
    this.tree = tree;
    this.clusterSetup = tree.reach === "deep" ? readClusterSetup(tree) : undefined;
    this.lookups = openLookups(tree);
    const options = { literal, batchFolders, applierOf: (file: string) => this.settingsOf(file).applier };
    const isSmallRun = cache && !literal && tree.givenCount <= FEW_FILES && tree.files().length > FEW_FILES;
    this.repository = isSmallRun ? cachedSurvey(tree, options, cache) : surveyRepository(tree, options);
    this.crds = new CrdFiles(
      tree,
      tree.mentioning(CRD_KIND),
      (file) => ({ source: "repository", label: relativeTo(cwd, file), file }),
      (crd, file) => applyChanges(crd, this.contextOf(file).uses[0]?.changes ?? [], () => undefined) ?? crd,
    );
  }

  settingsOf(file: string): Settings {
    return this.standingOf(file).settings;
  }

  ignores(file: string): boolean {
    return this.standingOf(file).ignored;
  }

  environmentOf(file: string): Environment {
    const settings = this.settingsOf(file);
    let environment = this.environments.get(settings);
    if (!environment) {
      environment = openEnvironment(settings, { ...this.setting, crds: this.crds });
      this.environments.set(settings, environment);
    }
    return environment;
  }

  openEnvironments(): readonly Environment[] {
    return [...this.environments.values()];
  }

  contextOf(file: string): FileContext {
    const { streams, literal } = this.setting;
    return streams.has(file) ? streamContext(literal, this.settingsOf(file).applier) : this.repository.contextOf(file);
  }

  batchesOf(file: string): readonly Batch[] {
    if (!this.setting.streams.has(file)) return this.repository.batchesOf(file);
    const label = relativeTo(this.setting.cwd, file);
    return [{ id: file, kind: "stdin", label, applier: this.settingsOf(file).applier, entries: [{ file, use: 0 }] }];
  }

  /** The batches whose objects a patch or a kustomization changes. */
  batchesChangedBy(file: string): readonly Batch[] {
    return this.setting.streams.has(file) ? [] : this.repository.batchesChangedBy(file);
  }

  resultOf(file: string): FileResult {
    let result = this.results.get(file);
    if (!result) {
      result = this.cachedResult(file);
      this.results.set(file, result);
    }
    return result;
  }

  /** Writes what has been learnt to the cache. */
  save(): void {
    this.repository.keep?.();
    this.setting.cache?.save();
  }

  /** Forgets the results that a change to a file may touch, or all of them. */
  forget(file?: string): void {
    for (const stale of file ? [file, ...this.queries.keys()] : this.results.keys()) this.results.delete(stale);
    this.queries.clear();
    this.lookups = openLookups(this.tree);
  }

  private cachedResult(file: string): FileResult {
    const slot = this.slotOf(file);
    const known = slot && this.setting.cache?.get<Stored>(slot.shard, file, slot.key);
    if (known && (known.asked ?? []).every(([query, evidence]) => this.lookups.evidenceFor(query) === evidence)) {
      if (known.asked) this.queries.set(file, new Set(known.asked.map(([query]) => query)));
      return known;
    }
    const read = this.tree.read(file);
    if ("problem" in read) return unreadable(file, read);
    const result = this.check(file, read);
    // Its findings then rest on its batches too, which the cache's key leaves out.
    if (!slot || isOtherThanUtf8(read)) return result;
    const queries = this.queries.get(file);
    const asked = queries && Array.from(queries, (query) => [query, this.lookups.evidenceFor(query)]);
    if (!asked?.some(([, evidence]) => !evidence))
      this.setting.cache?.set(slot.shard, file, slot.key, { ...result, asked });
    return result;
  }

  /** Where a file's result is kept, and all that it rests on but its rules' queries. */
  private slotOf(file: string): { shard: string; key: string } | undefined {
    const signature = this.setting.cache && this.tree.signature(file);
    if (!signature) return undefined;
    const key = `${signature} ${this.environmentOf(file).fingerprint()} ${this.digestOf(this.contextOf(file))}`;
    return { shard: this.shardOf(folderOf(file)), key };
  }

  private digestOf(context: FileContext): string {
    let known = this.contextDigests.get(context);
    if (!known) {
      known = digest(stringify(context));
      this.contextDigests.set(context, known);
    }
    return known;
  }

  /** Checks a file, and notes what its rules asked about the rest of the repository. */
  private check(file: string, content: FileText): FileResult {
    const setup = this.environmentOf(file).setupFor(file, (query) => {
      this.queries.set(file, (this.queries.get(file) ?? new Set<string>()).add(query));
      return this.lookups.find(query);
    });
    const context = this.contextOf(file);
    const result = checkFile(file, content, context, setup);
    if (!isOtherThanUtf8(content) || context.role !== "manifest") return result;
    if (!this.batchesOf(file).some(({ kind }) => kind === "kustomization" || kind === "flux")) return result;
    const faults = kustomizeEncodingFaults(file, content.text, content.encoding);
    return { ...result, diagnostics: [...result.diagnostics, ...faults] };
  }
}

function isOtherThanUtf8(content: FileText): content is Required<FileText> {
  return content.encoding !== undefined && !content.encoding.startsWith("utf-8");
}

function unreadable(file: string, { rule, problem }: Unreadable): FileResult {
  const finding = remark(file, 1, { rule, severity: "error", message: `cannot read this file: ${problem}` });
  return unread([{ ...finding, outcome: rule === "invalid-yaml" ? "rejected" : finding.outcome }]);
}

import type { Group } from "../api/batch-rule.ts";
import { grouped } from "../base/indexing.ts";
import { formatPath } from "../base/json.ts";
import { memoised, once } from "../base/lazy.ts";
import { folderOf } from "../base/paths.ts";
import { checkGroup, groupOf, type Scope } from "../engine/groups.ts";
import { locateFinding, openSource, type Source } from "../engine/locate.ts";
import type { ObjectRecord } from "../engine/results.ts";
import type { Batch } from "../model/batch.ts";
import type { Location, Reported } from "../model/finding.ts";
import { idText, type ObjectId, splitGroupKind } from "../model/object.ts";
import type { Diagnostic } from "../model/report.ts";
import { fileOf, patchLocator, withChanges } from "./patch-places.ts";
import type { Project } from "./project.ts";

/** The batch that rules are told of, and a file that gives it its settings. */
interface Anchor {
  readonly batch: Batch;
  readonly file: string;
}

/** Runs the rules about several objects on every batch and folder that the files belong to. */
export function checkBatches(project: Project, files: readonly string[]): Diagnostic[] {
  const batches = new Map<string, Anchor>();
  const folders = new Map<string, Anchor>();
  for (const file of files) {
    const own = project.resultOf(file).objects.length > 0 ? project.batchesOf(file) : [];
    for (const batch of [...own, ...project.batchesChangedBy(file)]) {
      if (!batches.has(batch.id)) batches.set(batch.id, { batch, file });
      if (batch.kind === "file" && !folders.has(folderOf(file))) folders.set(folderOf(file), { batch, file });
    }
  }

  const recordsOf = (file: string): readonly ObjectRecord[] => project.resultOf(file).objects;
  const check = batchChecker(project, files, recordsOf);
  const findings: Reported[] = [];
  for (const found of batches.values()) {
    check([found.batch], found.batch.kind === "file" ? "batch" : "both", found, findings);
  }
  for (const [folder, found] of folders) check(loneFilesIn(project, folder), "related", found, findings);
  for (const { batch } of batches.values()) {
    for (const { file, use } of batch.entries) {
      for (const record of recordsOf(file)) if (record.patched && record.use === use) findings.push(...record.patched);
    }
  }

  const given = new Set(files);
  const isGiven = ({ at }: { at: Location }): boolean => given.has(fileOf(at));
  return locateAll(
    project,
    findings.map(withChanges).filter((finding) => isGiven(finding) || finding.related?.some(isGiven)),
  );
}

/** Runs rules on groups of a repository. The input is the files, after any batches that were `rendered` from them. */
export function batchChecker(
  project: Project,
  files: readonly string[],
  recordsOf: (file: string) => readonly ObjectRecord[],
  rendered: readonly Batch[] = [],
): (members: readonly Batch[], scope: Scope, anchor: Anchor, findings: Reported[]) => void {
  const written = (some: readonly string[]): Batch[] => some.flatMap((file) => entriesFor(project, file));
  const input = once(() => groupOf([...rendered, ...written(files)], recordsOf));
  const objectsOf = (file: string): Group => groupOf(written([file]), recordsOf);
  const everywhere = memoised((groupKind: string) =>
    groupOf(written(project.tree.mentioning(splitGroupKind(groupKind).kind)), recordsOf),
  );
  return (members, scope, { batch, file }, findings) => {
    const { rulebook, isInstalled: installed } = project.environmentOf(file);
    const { freshCluster } = project.settingsOf(file);
    const world = { batch, freshCluster, installed, input, objectsOf, everywhere };
    checkGroup(groupOf(members, recordsOf), rulebook.batchRules, scope, world, findings);
  };
}

/** The file's batches, each cut down to that file. */
function entriesFor(project: Project, file: string): Batch[] {
  return project.batchesOf(file).map((batch) => ({ ...batch, entries: entriesOf(batch).get(file) ?? [] }));
}

const entryIndexes = new WeakMap<Batch, Map<string, Batch["entries"]>>();

function entriesOf(batch: Batch): ReadonlyMap<string, Batch["entries"]> {
  let index = entryIndexes.get(batch);
  if (!index) {
    index = grouped(batch.entries, ({ file }) => file);
    entryIndexes.set(batch, index);
  }
  return index;
}

function loneFilesIn(project: Project, folder: string): Batch[] {
  return project.tree
    .filesIn(folder)
    .filter((file) => !project.ignores(file))
    .flatMap((file) => project.batchesOf(file))
    .filter((batch) => batch.kind === "file");
}

/** Gives the findings their places, once each: a base file is in as many batches as it has overlays. */
function locateAll(project: Project, findings: readonly Reported[]): Diagnostic[] {
  const sources = new Map<string, Source>();
  const records = new Map<string, ObjectRecord>();
  const sourceOf = (file: string): Source => {
    let source = sources.get(file);
    if (!source) {
      source = openSource(file, project.tree.text(file) ?? "");
      sources.set(file, source);
      for (const record of project.resultOf(file).objects.toReversed()) {
        if (!record.implied) records.set(idText(record.id), record);
      }
    }
    return source;
  };
  const recordOf = (id: ObjectId): ObjectRecord | undefined => sourceOf(id.file) && records.get(idText(id));

  const inPatch = patchLocator(project.tree);

  const distinct = new Map<string, Reported>();
  for (const finding of findings) {
    // Overlays rename objects, and so reword a message. The places say whether it is the same fault.
    const places = [finding, ...(finding.related ?? [])].map(({ at }) =>
      at.writtenAt ? JSON.stringify(at.writtenAt) : `${idText(at.object)} ${formatPath(at.path)}`,
    );
    const key = `${finding.rule} ${places.join(" ")} ${places.length > 1 ? "" : finding.message}`;
    if (!distinct.has(key) || finding.severity === "error") distinct.set(key, finding);
  }
  return [...distinct.values()]
    .filter(({ at, rule }) => !recordOf(at.object)?.disabled?.includes(rule))
    .map((finding) =>
      locateFinding(finding, recordOf(finding.at.object)?.header, (at) =>
        sourceOf(fileOf(at)).place(at.writtenAt ? inPatch(at.writtenAt) : at, recordOf(at.object)?.header.kind),
      ),
    );
}

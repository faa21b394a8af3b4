import { statSync } from "node:fs";
import { causeOf, UsageError } from "../base/errors.ts";
import { isWithin } from "../base/paths.ts";
import type { Options } from "../model/options.ts";
import type { Diagnostic } from "../model/report.ts";
import { isManifestName } from "../model/tree-walk.ts";
import { remark } from "../report/locate.ts";
import type { Project } from "./project.ts";

/** The files that were asked for in one repository. */
export interface Selection {
  readonly project: Project;
  /** Without those that the config ignores. */
  readonly files: readonly string[];
  readonly ignored: readonly string[];
  /** Under `--against`, the changed files that are asked about and are no manifests to check: mostly deleted ones. */
  readonly others: readonly string[];
  /** Folders that could not be listed. */
  readonly faults: readonly Diagnostic[];
}

export interface Given {
  readonly path: string;
  readonly isFolder: boolean;
  /** What to say of a path that is not there, unless the change has deleted it. */
  readonly absence?: UsageError;
}

export function selectionOf(project: Project, asked: readonly Given[], options: Options): Selection {
  const { tree, settings } = project;
  const given = asked.filter(({ absence }) => !absence);
  const walks = given.map(({ path, isFolder }) => (isFolder ? tree.walk(path) : { files: [path], closed: [] }));
  const found = walks.flatMap(({ files }) => files);
  tree.include(found);
  const folders = given.filter(({ isFolder }) => isFolder);
  const unlisted = folders.flatMap(({ path }) =>
    project.plan.unlistedFiles().filter((file) => isOf(project, path, file)),
  );
  const all = [...new Set([...found, ...unlisted])];
  // A bad setting is told even where no file turns out to be a manifest.
  if (all[0]) settings.environmentOf(all[0]);
  const faults = walks
    .flatMap(({ closed }) => closed)
    .filter(([folder]) => !settings.ignores(folder))
    .map(([folder, cause]) =>
      remark(folder, 1, { rule: "unreadable-file", severity: "error", message: `cannot list this folder: ${cause}` }),
    );
  const isIgnored = (file: string): boolean => settings.ignores(file);
  const others = changedBeside(project, asked, options).filter((file) => !isIgnored(file));
  return { project, files: all.filter((file) => !isIgnored(file)), ignored: all.filter(isIgnored), others, faults };
}

/** A file outside the repository belongs to the folders whose units take it in. */
function isOf({ tree, plan }: Project, folder: string, file: string): boolean {
  if (isWithin(tree.root, file)) return isWithin(folder, file);
  return plan.unitsOf(file).some((id) => isWithin(folder, plan.unit(id)?.anchor ?? ""));
}

function changedBeside({ earlier, tree }: Project, asked: readonly Given[], { against, deleted }: Options): string[] {
  const changed = earlier?.changed() ?? [];
  if ("problem" in changed && against !== undefined) throw new UsageError(`--against ${against}: ${changed.problem}`);
  const files = "problem" in changed ? [] : changed;
  for (const { path, absence } of asked) if (absence && !files.some((file) => isWithin(path, file))) throw absence;
  const wide = asked.filter(({ isFolder, absence }) => isFolder || absence);
  const isAsked = (file: string): boolean => !!deleted || wide.some(({ path }) => isWithin(path, file));
  return files.filter((file) => isAsked(file) && (!tree.typeOf(file) || !isManifestName(file)));
}

export function givenAt(path: string, written: string): Given {
  try {
    return { path, isFolder: statSync(path).isDirectory() };
  } catch (error) {
    return { path, isFolder: false, absence: new UsageError(`${written}: ${causeOf(error)}`) };
  }
}

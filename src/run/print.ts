import { folderOf } from "../base/paths.ts";
import { type Built, type WholeBuild, wholeGap } from "../model/built.ts";
import type { Diagnostic } from "../model/report.ts";
import { isKustomizationName, kustomizationFile } from "../model/tree-walk.ts";
import { locate } from "../report/locate.ts";
import { mergeFindings } from "../report/merge.ts";
import { traceFinding } from "../report/trace.ts";
import { unitsReading } from "./findings.ts";
import type { Selection } from "./selection.ts";

export interface Printout {
  readonly objects: readonly Built[];
  /** Why the build fails. */
  readonly errors: readonly Diagnostic[];
  readonly isComplete: boolean;
}

/** The objects that one path stands for. */
export function printoutOf(selection: Selection, path: string): Printout {
  const { tree, objects } = selection.project;
  tree.confine();
  const builds = buildsOf(selection, path);
  const fatal = builds.flatMap(({ findings, fails }) => {
    const errors = findings.filter(({ outcome, severity }) => severity === "error" && outcome !== "dropped");
    if (fails === false) return [];
    return fails && errors.length === 0 ? findings.filter(({ outcome }) => outcome === "unchecked") : errors;
  });
  const findings = fatal.map((finding) => traceFinding(finding, objects));
  return {
    objects: builds.flatMap((build) => build.objects).filter((object) => wholeGap(object)?.reason !== "patch"),
    errors: [
      ...locate(
        mergeFindings([{ findings }], () => 1),
        tree,
      ),
      ...(selection.project.rendering?.missingPrograms() ?? []),
    ],
    isComplete: builds.every(({ isComplete }) => isComplete),
  };
}

function buildsOf({ project, files }: Selection, path: string): WholeBuild[] {
  const { tree, plan, builds, literal } = project;
  const folder = isKustomizationName(path) ? folderOf(path) : path;
  if (!literal && kustomizationFile(tree, folder))
    return [builds.context.kustomize({ folder, restrictsLoading: true })];
  const declared = plan
    .units()
    .filter(({ source }) => "declaration" in source && source.declaration.at.object.file === path);
  if (declared.length > 0) return declared.map((unit) => builds.whole(unit));
  const given = new Set(files);
  return unitsReading(project, files).map((unit) => {
    const build = builds.whole(unit);
    return { ...build, objects: build.objects.filter(({ id }) => given.has(id.file)) };
  });
}

import { availableParallelism } from "node:os";
import { relativeTo } from "../../base/paths.ts";
import { counted, listed } from "../../base/text.ts";
import type { Options } from "../../model/options.ts";
import type { Report } from "../../model/report.ts";
import { readText } from "../../system/read.ts";
import type { Project } from "../project.ts";
import type { Session } from "../session.ts";
import { type Build, type Failure, notRendered, type Output } from "./build.ts";
import { type Judged, judgeBatches, judgeObjects } from "./judge.ts";
import { planBuilds } from "./plan.ts";
import { Programs } from "./programs.ts";
import { mergeInto, type Rendering } from "./report.ts";

const DEFAULT_SECONDS = 120;

/** Runs kustomize and Helm on all that the paths go into, and adds the result to the report on the paths themselves. */
export async function render(session: Session, paths: readonly string[], report: Report): Promise<Report> {
  const config = session.profile.config?.values;
  const options = {
    ...session.options,
    cwd: session.cwd,
    renderRemote: session.options.renderRemote ?? config?.renderRemote,
  };
  const programs = new Programs(config?.renderTimeout ?? DEFAULT_SECONDS);
  try {
    const renderings: Rendering[] = [];
    for (const { project, files } of session.projectsOf(paths)) {
      renderings.push(await renderProject(project, files, options, programs));
    }
    const merged = renderings.reduce((sum, rendering) => mergeInto(sum, rendering, session.cwd), report);
    const notes = renderings.flatMap(({ project }) => project.openEnvironments().flatMap((one) => one.notes()));
    return { ...merged, notes: [...new Set([...merged.notes, ...notes, noteOn(renderings)])] };
  } finally {
    programs.close();
  }
}

async function renderProject(
  project: Project,
  files: readonly string[],
  options: Options & { cwd: string },
  programs: Programs,
): Promise<Rendering> {
  const builds = planBuilds(project, files, options);
  const unsaved = new Set(builds.length > 0 ? files.filter((file) => differsFromDisk(file, project)) : []);
  const results = await inParallel(builds, async (build): Promise<Output | Failure> => {
    const file = build.inputs.find((input) => unsaved.has(input));
    return file
      ? notRendered(`the text given for ${relativeTo(options.cwd, file)} is not what is on the disk`)
      : build.run(programs);
  });
  const judgeAll = (): Judged[] =>
    results.flatMap(([build, result], index) =>
      "rule" in result ? [] : judgeObjects(build, result, index, project, options.cwd),
    );
  let judged = judgeAll();
  const fetched = await Promise.all(project.openEnvironments().map((environment) => environment.fetchMissing()));
  if (fetched.includes(true)) judged = judgeAll();
  judgeBatches(judged, project, files);
  const failed = results.flatMap(([build, failure]) => ("rule" in failure ? { build, failure } : []));
  return { project, files, judged, failed };
}

/** The programs cannot see standard input or an editor's buffer. */
function differsFromDisk(file: string, { tree }: Project): boolean {
  const read = readText(file);
  return tree.text(file) !== ("text" in read ? read.text : undefined);
}

async function inParallel<R>(builds: readonly Build[], run: (build: Build) => Promise<R>): Promise<[Build, R][]> {
  const results: [Build, R][] = [];
  const waiting = builds.entries();
  const work = async (): Promise<void> => {
    for (const [index, build] of waiting) results[index] = [build, await run(build)];
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return results;
}

function noteOn(renderings: readonly Rendering[]): string {
  const built = renderings.flatMap(({ judged }) => judged.map(({ build }) => build.file));
  const charts = built.filter((file) => file.endsWith("/Chart.yaml")).length;
  const done = [
    charts && counted(charts, "Helm release"),
    built.length > charts && counted(built.length - charts, "kustomization"),
  ];
  const failed = renderings.reduce((sum, rendering) => sum + rendering.failed.length, 0);
  if (built.length + failed === 0) return "there is no kustomization or chart to render";
  return `rendered ${
    listed(
      done.filter((part) => typeof part === "string"),
      "and",
    ) || "nothing"
  }${failed ? `; ${failed} not rendered` : ""}`;
}

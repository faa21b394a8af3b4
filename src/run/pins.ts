import { missingDependencies } from "../charts/chart.ts";
import { chartFiles } from "../charts/files.ts";
import type { ChartPin } from "../model/chart.ts";
import { unitsTouchedBy } from "./findings.ts";
import type { Selection } from "./selection.ts";

export interface Pins {
  /** Each with the file whose settings say which lock it belongs in. */
  readonly pins: readonly { readonly pin: ChartPin; readonly file: string }[];
  /** No build that could have had more of them failed. */
  readonly isComplete: boolean;
}

/** The charts from elsewhere that the clusters of some files install, as each cluster's build has them. */
export function pinsFor({ project, files }: Selection): Pins {
  const { tree, plan, builds, releases, settings } = project;
  const clusters = new Set(unitsTouchedBy(project, files).map(({ cluster }) => cluster));
  const units = [...clusters]
    .flatMap((cluster) => releases.unitsWithReleases(cluster))
    .flatMap((id) => plan.unit(id) ?? []);
  const pins = units
    .flatMap(({ id }) => releases.of(id))
    .filter(({ at }) => !settings.ignores(at.object.file))
    .flatMap(({ pin, folder, at }) => {
      const own = folder ? chartFiles(tree, folder) : undefined;
      return (pin ? [pin] : own ? missingDependencies(own) : []).map((one) => ({ pin: one, file: at.object.file }));
    });
  const isSound = (build: ReturnType<typeof builds.whole>): boolean =>
    !build.fails && !build.findings.some(({ rule }) => rule === "invalid-yaml");
  return { pins, isComplete: !project.literal && units.every((unit) => isSound(builds.whole(unit))) };
}

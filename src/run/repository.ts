import { ALWAYS } from "../base/memo.ts";
import type { Built } from "../model/built.ts";
import { type Location, type ObjectKey } from "../model/finding.ts";
import type { ObjectId } from "../model/object.ts";
import { openPlan } from "../plan/index.ts";
import type { Plan } from "../plan/plan.ts";
import { type Objects, spellsValue, traceLocation, traceSetting, type Written } from "../report/trace.ts";
import type { FileTree } from "../system/file-tree.ts";
import { objectAt } from "../yaml/objects.ts";
import { type Builds, inProcess, openBuilds } from "./builds.ts";
import type { FileSettings } from "./file-settings.ts";
import { openReleases, type Releases } from "./releases.ts";
import { openRendering, renderers } from "./render/index.ts";
import { withReleases } from "./render/plan.ts";
import type { Rendering, RenderSettings } from "./render/rendering.ts";

/** How the files were given. With the root and the flags, it names a cache. */
export interface Input {
  readonly literal: boolean;
  /** Folders given with `--applier`. */
  readonly folders: readonly string[];
  /** Standard input and other pipes, which the tree holds as buffers. */
  readonly streams: ReadonlySet<string>;
  /** Absent when no program is run. */
  readonly render?: RenderSettings;
}

/** A tree, and the stages that make objects of it: the plan and the builds. */
export interface Repository extends Input {
  readonly tree: FileTree;
  readonly cwd: string;
  readonly settings: FileSettings;
  readonly plan: Plan;
  readonly builds: Builds;
  readonly objects: Objects;
  /** For a setting. A parent that hands one down to many units is not built again for each, nor they when it changes. */
  writerOf(at: Location): Written;
  readonly releases: Releases;
  readonly rendering?: Rendering;
}

export function openRepository(tree: FileTree, settings: FileSettings, input: Input, cwd: string): Repository {
  const rendering = input.render && openRendering(input.render, tree, settings, cwd);
  const builds = openBuilds(rendering ? renderers(tree, rendering) : inProcess(tree), {
    roleOf: (file) => plan.roleOf(file),
    releaseOf: ({ unit, index }) => releases.declaredBy(unit)[index],
  });
  const own = openPlan(tree, { ...input, applierOf: settings.applierOf, build: builds.whole });
  const releases: Releases = openReleases(tree, { ...own, unit: (id) => plan.unit(id) }, builds);
  const plan: Plan = rendering ? withReleases(own, { tree, settings, releases }, rendering.options.values) : own;
  const settingAt = tree.memo.define(
    "setting",
    (key) => traceSetting(JSON.parse(key), objects),
    ({ at }) => !spellsValue(at),
  );
  const objects: Objects = {
    built({ unit: id, index }: ObjectKey): Built | undefined {
      const unit = plan.unit(id);
      return unit && builds.whole(unit).objects[index];
    },
    written: (id: ObjectId) => (id.document < 0 ? undefined : objectAt(tree, id)),
    setting: (at) => (at.built && !spellsValue(at) ? settingAt(JSON.stringify(at)) : traceSetting(at, objects)),
  };
  const kept = tree.memo.define("writer", (key) => traceLocation(JSON.parse(key), objects), ALWAYS);
  const writerOf = (at: Location): Written => (at.built ? kept(JSON.stringify(at)) : at);
  return { ...input, tree, cwd, settings, plan, builds, objects, writerOf, releases, rendering };
}

import { UsageError } from "../base/errors.ts";
import { grouped } from "../base/indexing.ts";
import { memoised } from "../base/lazy.ts";
import { absolute, isWithin } from "../base/paths.ts";
import { compareText, counted } from "../base/text.ts";
import type { Settings } from "../config/settings.ts";
import type { ChartPin } from "../model/chart.ts";
import { isBuiltinGroup } from "../model/groups.ts";
import { splitApiVersion } from "../model/object.ts";
import { unitsReading } from "../run/findings.ts";
import { pinsFor } from "../run/pins.ts";
import type { Project } from "../run/project.ts";
import { schemaSettings } from "../run/schemas.ts";
import type { Session } from "../run/session.ts";
import { type ChartFailure, pullCharts } from "../schemas/charts/pull.ts";
import { isCustomName, keyOf } from "../schemas/kind-key.ts";
import { forgetLocated } from "../schemas/located.ts";
import { LOCK_NAME } from "../schemas/lock.ts";
import { pullKinds, restoreAll, updateAll } from "../schemas/pull.ts";
import type { StoreProject } from "../schemas/restore.ts";
import { releaseOf } from "../schemas/sources.ts";
import { projectHere, storeProject } from "./schemas-project.ts";
import { say, tell } from "./terminal.ts";

interface PullOptions {
  readonly catalogs?: readonly string[];
  readonly update?: boolean;
  /** `--pull`. Standard output is then the report's, and what cannot be had for the first time is left unchecked. */
  readonly isForCheck?: boolean;
}

/** The files under one lock. A repository has several locks when it has several configs. */
interface Scope {
  readonly store: StoreProject;
  readonly files: { project: Project; file: string }[];
  readonly pins: ChartPin[];
  hasAllPins: boolean;
}

/** With no paths, for the whole project. */
export async function pull(session: Session, given: readonly string[], options: PullOptions): Promise<void> {
  const { update = false, isForCheck } = options;
  if (update && session.options.untrusted) throw new UsageError("--update and --untrusted cannot be used together");
  const report = isForCheck ? tell : say;
  const here = given.length > 0 ? undefined : projectHere(session, options.catalogs);
  const paths = here ? [here.store.projectRoot] : given;
  const scopes = scopesOf(session, paths, options, here);
  const failures: ChartFailure[] = [];
  for (const { store, pins, hasAllPins } of scopes) {
    if (store.confinedTo === undefined)
      failures.push(...(await pullCharts(store, pins, { update, areAll: hasAllPins })));
    else if (pins.length > 0) tell(`--untrusted ignores the sources of ${counted(pins.length, "chart")}`);
  }
  for (const { message } of failures) tell(message);
  for (const { store } of scopes) {
    if (update) await updateAll(store);
    await restoreAll(store);
  }
  if (update) forgetLocations(session, paths);
  // Only now does a check see the whole store. It also fills the cache of the schema locations.
  session.refresh();
  const { notes } = await session.check(paths);
  for (const note of isForCheck ? [] : notes) tell(note);
  let lacking = 0;
  for (const { store, files } of scopes) {
    const absent = await pullKinds(store, kindsWithoutSchema(files)).catch((error: unknown) => {
      if (!isForCheck || !(error instanceof UsageError)) throw error;
      tell(error.message);
      return [];
    });
    for (const key of absent) report(`no catalog has ${key}`);
    lacking += absent.length;
  }
  const lost = failures.filter(({ isLocked }) => isLocked).length;
  if (lost > 0) throw new UsageError(`${counted(lost, "chart")} in ${LOCK_NAME} could not be pulled`);
  if (isForCheck) return void session.refresh();
  const advice = "`kubevet schemas add NAME@VERSION SOURCE` takes CRDs from a chart, a URL, a file or a cluster";
  if (failures.length > 0) say(`${counted(failures.length, "chart")} could not be pulled, and will not be checked`);
  if (lacking > 0) say(`no schema for ${counted(lacking, "kind")}; ${advice}`);
  if (failures.length + lacking === 0) say("the store is up to date");
}

function scopesOf(session: Session, paths: readonly string[], options: PullOptions, first?: StoreProject): Scope[] {
  const scopes = new Map<string, Scope>();
  const scopeOf = (store: StoreProject): Scope => {
    const { projectRoot } = store.store;
    const hasAllPins = paths.some((path) => isWithin(absolute(session.cwd, path), absolute(projectRoot, ".")));
    const own = options.isForCheck ? { ...store, say: tell } : store;
    const scope = scopes.get(projectRoot) ?? { store: own, files: [], pins: [], hasAllPins };
    scopes.set(projectRoot, scope);
    return scope;
  };
  if (first) scopeOf(first);
  for (const selection of session.select(paths)) {
    const { project } = selection;
    const scopeFor = memoised((settings: Settings) =>
      scopeOf(storeProject(session, settings, project.tree.root, options.catalogs)),
    );
    for (const file of selection.files) scopeFor(project.settings.of(file)).files.push({ project, file });
    const { pins, isComplete } = pinsFor(selection);
    for (const { pin, file } of pins) scopeFor(project.settings.of(file)).pins.push(pin);
    for (const scope of scopes.values()) scope.hasAllPins &&= isComplete;
  }
  return [...scopes.values()];
}

function forgetLocations(session: Session, paths: readonly string[]): void {
  for (const { project, files } of session.select(paths)) {
    for (const settings of new Set(files.map((file) => project.settings.of(file)))) {
      forgetLocated(settings.schemaLocations, releaseOf(schemaSettings(settings, project.tree.root)));
    }
  }
}

/** The most used first. It reads findings from before suppression: to hide the remark is not to refuse the schema. */
function kindsWithoutSchema(files: Scope["files"]): string[] {
  const uses = new Map<string, number>();
  for (const [project, own] of grouped(files, ({ project }) => project)) {
    const paths = new Set(own.map(({ file }) => file));
    const findings = unitsReading(project, [...paths]).flatMap(({ id }) => project.each.resultOf(id).findings);
    for (const { rule, resource } of findings.filter(({ at }) => paths.has(at.object.file))) {
      if (rule !== "no-schema" || !resource) continue;
      const name = { ...splitApiVersion(resource.apiVersion), kind: resource.kind };
      if (isCustomName(name) && !isBuiltinGroup(name.group)) uses.set(keyOf(name), (uses.get(keyOf(name)) ?? 0) + 1);
    }
  }
  return [...uses].sort(([a, usesOfA], [b, usesOfB]) => usesOfB - usesOfA || compareText(a, b)).map(([key]) => key);
}

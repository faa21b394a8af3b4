import { grouped } from "../base/indexing.ts";
import { compareText, counted } from "../base/text.ts";
import type { Settings } from "../config/settings.ts";
import { isBuiltinGroup } from "../model/groups.ts";
import { splitApiVersion } from "../model/object.ts";
import type { Options } from "../model/options.ts";
import { unitsReading } from "../run/findings.ts";
import type { Project } from "../run/project.ts";
import { schemaSettings } from "../run/schemas.ts";
import { Session } from "../run/session.ts";
import { isCustomName, keyOf } from "../schemas/kind-key.ts";
import { forgetLocated } from "../schemas/located.ts";
import { pullKinds, restoreAll, updateAll } from "../schemas/pull.ts";
import type { StoreProject } from "../schemas/restore.ts";
import { releaseOf } from "../schemas/sources.ts";
import { projectHere, say, storeProject } from "./schemas-project.ts";
import { tell } from "./terminal.ts";

interface PullOptions extends Options {
  readonly paths: readonly string[];
  readonly catalogs?: readonly string[];
  readonly update?: boolean;
}

/** The files under one lock. A repository has several locks when it has several configs. */
interface Scope {
  readonly store: StoreProject;
  readonly files: { project: Project; file: string }[];
}

export async function pull(options: PullOptions): Promise<void> {
  const session = new Session(options);
  const here = options.paths.length > 0 ? undefined : projectHere(session, options.catalogs);
  const paths = here ? [here.store.projectRoot] : options.paths;
  for (const { store } of scopesOf(session, paths, options, here)) {
    if (options.update) await updateAll(store);
    await restoreAll(store);
  }
  if (options.update) forgetLocations(session, paths);
  // Only now does a check see the whole store. It also fills the cache of the schema locations.
  session.refresh();
  for (const note of (await session.check(paths)).notes) tell(note);
  let lacking = 0;
  for (const { store, files } of scopesOf(session, paths, options)) {
    const absent = await pullKinds(store, kindsWithoutSchema(files));
    for (const key of absent) say(`no catalog has ${key}`);
    lacking += absent.length;
  }
  const advice = "`kubevet schemas add NAME@VERSION SOURCE` takes CRDs from a chart, a URL, a file or a cluster";
  say(lacking > 0 ? `no schema for ${counted(lacking, "kind")}; ${advice}` : "the store is up to date");
}

function scopesOf(
  session: Session,
  paths: readonly string[],
  options: PullOptions,
  first?: StoreProject,
): Iterable<Scope> {
  const scopes = new Map<string, Scope>(first && [[first.store.projectRoot, { store: first, files: [] }]]);
  for (const { project, files } of session.select(paths)) {
    const stores = new Map<Settings, StoreProject>();
    for (const file of files) {
      const settings = project.settings.of(file);
      const store = stores.get(settings) ?? storeProject(settings, project.tree.root, options.catalogs);
      stores.set(settings, store);
      const scope = scopes.get(store.store.projectRoot) ?? { store, files: [] };
      scopes.set(store.store.projectRoot, scope);
      scope.files.push({ project, file });
    }
  }
  return scopes.values();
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

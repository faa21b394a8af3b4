import { baseName } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import { type Reported, reported } from "../../model/finding.ts";
import { fromFile, trailTo } from "./build-metadata.ts";
import { configuredFields, mergeFields } from "./configurations.ts";
import { markedFields } from "./crds.ts";
import type { Fields } from "./default-fields.ts";
import { ResourceList, withoutDuplicates } from "./duplicates.ts";
import { canEnter, kustomizationFiles, openKustomization, readOpenApi } from "./folders.ts";
import { cycleThrough, resourceEntries } from "./kustomization.ts";
import { type Access, Loader } from "./loader.ts";
import { BuildLog } from "./log.ts";
import { obscured, type Resource, resourceOf } from "./resource.ts";
import { readInlineResources, readResources } from "./resources.ts";
import type { Setting } from "./setting.ts";
import { type Layer, runGenerators, runOwnTransformers, runPlugins, runValidators } from "./transform.ts";
import { addVars, bindVars, type Vars } from "./vars.ts";

/** What a kustomization hands to the one that takes it in. Hashes, references and `vars` wait for the last. */
export interface Gathered {
  readonly resources: readonly Resource[];
  readonly fields?: Fields;
  readonly vars: Vars;
}

/** What a kustomization gets from the one that takes it in. */
export type Outer = Pick<Layer, "context" | "trail" | "namespace"> & {
  readonly access: Access;
  /** Another kustomization of its cycle takes in each of the others once, to find their faults. */
  readonly isInCycle?: boolean;
};

export const NOTHING: Gathered = { resources: [], vars: new Map() };
/** Bases or Components that take each other in twice over would otherwise double the work at every level. */
const MOST_OBJECTS = 50_000;
const MOST_COMPONENTS = 5000;

/** A kustomization is built once, however many overlays take it in. */
export function gatherFolder(folder: string, outer: Outer, schemaFile?: string): Gathered & { readonly log: BuildLog } {
  const { context, access, trail, isInCycle = false } = outer;
  const build = (namespace: string): Gathered & { log: BuildLog } => {
    const key = JSON.stringify([
      folder,
      access.restrictsLoading,
      access.hidden?.id,
      trail,
      namespace,
      schemaFile,
      isInCycle,
    ]);
    return context.tree.memo.get("kustomize-base", key, () => {
      const loader = new Loader(context.tree, folder, access, new BuildLog());
      loader.log.schemaFile = schemaFile;
      const root = openKustomization(kustomizationFiles(folder, loader), loader);
      loader.log.lacksObjects ||= !root;
      return { ...(root ? gather(root, NOTHING, loader, { ...outer, namespace }) : NOTHING), log: loader.log };
    });
  };
  const plain = build("");
  return plain.log.takesNamespace && outer.namespace ? build(outer.namespace) : plain;
}

/** A Component starts from all that its parent has gathered so far. */
export function gather(root: Setting, start: Gathered, loader: Loader, outer: Outer): Gathered {
  const layer = { ...outer, root, loader, namespace: root.at("namespace").text || outer.namespace };
  readOpenApi(root.at("openapi"), loader);
  const taken = takeIn(resourceEntries(root), start, layer);
  let fields = mergeFields(taken.fields, configuredFields(root.at("configurations"), loader), loader);
  for (const path of root.at("crds").items()) {
    const marked = markedFields(path, loader);
    if (marked) fields = mergeFields(fields, marked, loader);
  }
  const generators = pluginsOf(root.at("generators"), layer);
  const generated = runGenerators(taken.resources, generators.objects, layer);
  loader.log.lacksObjects ||= !generators.isWhole;
  let gathered: Gathered = { resources: generated, fields, vars: taken.vars };
  for (const entry of root.at("components").items()) gathered = withComponent(entry, gathered, layer);

  let resources = runOwnTransformers(gathered.resources, gathered.fields ?? fields, layer);
  const [transformers, gap] = loader.watch(() => pluginsOf(root.at("transformers"), layer));
  if (gap) resources = resources.map((resource) => obscured(resource, gap));
  loader.log.lacksObjects ||= !transformers.isWhole;
  resources = runPlugins(resources, transformers.objects, loader);
  runValidators(resources, pluginsOf(root.at("validators"), layer).objects, loader);
  const vars = root.at("vars").items();
  return { ...gathered, resources: bindVars(resources, vars, loader), vars: addVars(gathered.vars, vars, loader) };
}

function takeIn(entries: readonly Setting[], start: Gathered, layer: Layer & Outer): Gathered {
  if (entries.length === 0) return start;
  const { loader } = layer;
  const { log } = loader;
  const list = new ResourceList(loader).add(start.resources);
  const files = new Set<string>();
  const cycle = new Set<string>();
  let { fields, vars } = start;
  let fromBases = 0;
  for (const entry of entries) {
    const found = loader.find(entry);
    const trail = trailTo(layer.trail, entry.text);

    if (found?.type === "file") {
      const { objects, findings, isComplete } = readResources(loader.tree, loader.admit(entry, found.path));
      log.add(findings);
      log.lacksObjects ||= !isComplete;
      if (files.has(found.path) && objects.length > 0) {
        loader.fail({ at: entry.where(), message: `${quoted(entry.text)} is listed twice` });
      } else
        list.add(
          objects.map((object) => fromFile(resourceOf(object), trail)),
          entry,
        );
      files.add(found.path);
    } else if (found && canEnter(entry, found.path, false, loader)) {
      const base = gatherFolder(found.path, { ...layer, trail, isInCycle: false }, log.schemaFile);
      log.include(base.log);
      fromBases += base.resources.length;
      if (fromBases > MOST_OBJECTS) {
        loader.report(pastLimit(entry, "50,000 objects from bases"));
        log.lacksObjects = true;
        return start;
      }
      list.add(base.resources, entry);
      fields = base.fields ? mergeFields(fields, base.fields, loader) : fields;
      vars = addVars(vars, base.vars.values(), loader);
    } else {
      log.lacksObjects = true;
      for (const other of found && !layer.isInCycle ? cycleThrough(loader.tree, loader.folder, found.path) : [])
        cycle.add(other);
    }
  }
  for (const folder of cycle) {
    const other = gatherFolder(folder, { ...layer, isInCycle: true });
    log.include(other.log);
    list.add(other.resources);
  }
  return { resources: list.resources, fields, vars };
}

function withComponent(entry: Setting, gathered: Gathered, layer: Layer & Outer): Gathered {
  const { loader, access } = layer;
  const { log } = loader;
  const [found, gap] = loader.watch(() => loader.find(entry));
  if (found?.type === "file") {
    loader.fail({ at: entry.where(), message: `${quoted(entry.text)} is a file, and a component must be a folder` });
  } else if (++log.components > MOST_COMPONENTS) {
    if (log.components === MOST_COMPONENTS + 1) loader.report(pastLimit(entry, "5,000 Components"));
  } else if (found && canEnter(entry, found.path, true, loader)) {
    const own = new Loader(loader.tree, found.path, access, log);
    const root = openKustomization(kustomizationFiles(found.path, own), own);
    const result = root && gather(root, gathered, own, { ...layer, trail: trailTo(layer.trail, entry.text) });
    if (result) {
      const fields = result.fields && mergeFields(undefined, result.fields, own);
      return { ...result, fields, resources: withoutDuplicates(result.resources, own) };
    }
  }
  log.lacksObjects = true;
  return gap ? { ...gathered, resources: gathered.resources.map((resource) => obscured(resource, gap)) } : gathered;
}

/** The objects that configure generators or transformers: those written inline, then those of files and folders. */
function pluginsOf(list: Setting, layer: Layer & Outer): { objects: readonly Resource[]; isWhole: boolean } {
  if (!list.isSet) return { objects: [], isWhole: true };
  const { log } = layer.loader;
  const trail = trailTo(layer.trail, baseName(layer.root.object.id.file));
  const inline: Resource[] = [];
  const paths: Setting[] = [];
  for (const entry of list.items()) {
    const objects = readInlineResources(entry);
    if (objects) inline.push(...objects.map((object) => fromFile(resourceOf(object), trail)));
    else if (!/\n|: /.test(entry.text)) paths.push(entry);
    else layer.loader.fail({ at: entry.where(), message: "this is no path, and no object with a `kind` and a name" });
  }
  const { lacksObjects } = log;
  log.lacksObjects = false;
  const { resources } = takeIn(paths, { ...NOTHING, resources: withoutDuplicates(inline, layer.loader) }, layer);
  const isWhole = !log.lacksObjects;
  log.lacksObjects = lacksObjects;
  return { objects: resources, isWhole };
}

function pastLimit(entry: Setting, limit: string): Reported {
  const message = `not built in full: the kustomization is past the limit of ${limit}`;
  return reported("limit-exceeded", "unchecked", { at: entry.where(), severity: "error", message });
}

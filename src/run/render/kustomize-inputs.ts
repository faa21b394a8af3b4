import { posix } from "node:path";
import { isList, isObject, type Json } from "../../base/json.ts";
import { absolute, inFolder } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import type { KustomizeRequest } from "../../build/builder.ts";
import { readInlineResources, readResources } from "../../build/kustomize/resources.ts";
import { Setting } from "../../build/kustomize/setting.ts";
import { readSettings } from "../../build/kustomize/settings-file.ts";
import type { Finding } from "../../model/finding.ts";
import type { Tree } from "../../model/tree.ts";
import { KUSTOMIZATION_NAMES, kustomizationFile } from "../../model/tree-walk.ts";
import { REMOTE } from "../../plan/links.ts";
import { scrubbed } from "../../system/url.ts";
import { wholeLine } from "../../yaml/problems.ts";
import { secretsIn } from "./refusals.ts";

const names = (text: string): ReadonlySet<string> => new Set(text.toLowerCase().split(" "));
const INCLUSIONS = names("resources bases components");
const PLUGINS = names("generators transformers validators");
/** What these hold goes into objects, or selects them. Any other string is taken for something that kustomize may load. */
const DATA = names(
  "metadata literals annotations commonAnnotations labels commonLabels options generatorOptions patch jsonOp " +
    "valuesInline sourceValue value target targets source images imageTag repo",
);
/** All that a kustomization of transformers may do to them and still leave their paths as they are written. */
const HARMLESS = names("apiVersion kind metadata resources bases namespace namePrefix nameSuffix commonLabels");
const REMOTE_HELP = "allow kustomize to download it with --render-remote";
const MOST_FOLDERS = 10_000;

/** All that kustomize may read for one build. */
export interface Inputs {
  /** Files and folders, as they are named. */
  readonly paths: Set<string>;
  /** Why it might use the network. */
  readonly remotes: Finding[];
  /** Its `helmCharts`, and generators of that kind. */
  readonly inflations: Setting[];
  /** What must be kept out of its messages. */
  readonly secrets: string[];
}

/** `user` is set within a kustomization that gathers plugins' settings: their paths start at the folder that uses them. */
interface Visit {
  readonly folder: string;
  readonly user?: string;
}

export function inputsOf(tree: Tree, request: KustomizeRequest): Inputs {
  const inputs: Inputs = { paths: new Set([request.folder]), remotes: [], inflations: [], secrets: [] };
  const visits = new Map<string, Visit>();
  const visit = (folder: string, user?: string): void => {
    if (visits.size === MOST_FOLDERS) doubt(wholeLine(folder, 1), "it takes in too many folders to look through");
    else visits.set(`${tree.real(folder)}\0${user}`, { folder: tree.real(folder), user });
  };
  const doubt = (at: Finding["at"], message: string): void =>
    void inputs.remotes.push({ at, message, help: REMOTE_HELP });
  const typeOf: Tree["typeOf"] = (path) => (request.hidden?.has(path) ? undefined : tree.typeOf(path));

  function load(setting: Setting, folder: string, mayBeRepository = false): string | undefined {
    // A generator's file may be given as `key=path`.
    for (const written of new Set([setting.text, setting.text.slice(setting.text.indexOf("=") + 1)])) {
      const path = absolute(folder, written);
      const type = written.includes("\n") || written.includes("\0") ? undefined : typeOf(path);
      if (/^\s*https?:/i.test(written) || (mayBeRepository && !type && REMOTE.test(written))) {
        doubt(setting.where(), `it needs the remote ${quoted(scrubbed(written))}`);
        return undefined;
      }
      // The program runs in a mirror, where there is more above the top.
      if (posix.join(`.${folder.replace(/^\w:/, "")}`, written).startsWith("..")) {
        doubt(setting.where(), "this path leads above the top of the file system");
      }
      if (type) inputs.paths.add(path);
      if (type && mayBeRepository) return path;
    }
    return undefined;
  }

  function loadAll(setting: Setting, folder: string, key = ""): void {
    if (DATA.has(key)) return;
    if (typeof setting.value === "string") load(setting, folder);
    for (const item of setting.items()) loadAll(item, folder);
    for (const [inner, value] of setting.entries()) loadAll(value, folder, folded(inner));
  }

  function readPlugins(objects: Iterable<Setting["object"]>, user: string): void {
    for (const object of objects) {
      const settings = new Setting(object);
      if (object.value.kind === "HelmChartInflationGenerator") inputs.inflations.push(settings);
      if (object.value.kind === "SecretGenerator") noteSecrets(object.value, user);
      loadAll(settings, user);
    }
  }

  function include(entry: Setting, folder: string, user: string | undefined): void {
    const path = load(entry, folder, true);
    if (path && typeOf(path) === "folder") visit(path, user);
    if (!path || typeOf(path) !== "file") return;
    const { objects, isComplete } = readResources(tree, path);
    for (const { value } of objects) if (value.kind === "Secret") inputs.secrets.push(...secretsIn(value));
    if (user === undefined) return;
    readPlugins(objects, user);
    if (!isComplete) doubt(entry.where(), "this file cannot be read, and might name a URL");
  }

  function noteSecrets(generator: Json, folder: string): void {
    const named = secretsIn(generator, true).map((text) => absolute(folder, text));
    const files = named.filter((path) => !path.includes("\0") && typeOf(path) === "file");
    const lines = files.flatMap((file) => tree.text(file)?.split("\n").slice(0, 1000) ?? []);
    inputs.secrets.push(...secretsIn(generator), ...secretsIn(lines, true));
  }

  function read(root: Setting, { folder, user }: Visit): void {
    for (const [written, setting] of root.entries()) {
      const key = folded(written);
      const isEmpty = !(isList(setting.value) || isObject(setting.value)
        ? Object.keys(setting.value).length
        : setting.value);
      if (isEmpty) continue;
      if (user !== undefined && !HARMLESS.has(key)) {
        doubt(
          setting.where("key"),
          "this changes the settings of a transformer or a generator, which might then name a URL",
        );
      }
      if (key === "helmcharts" || key === "helmchartinflationgenerator") inputs.inflations.push(setting);
      if (key === "secretgenerator") noteSecrets(setting.value, folder);
      if (!INCLUSIONS.has(key) && !PLUGINS.has(key)) loadAll(setting, folder, key);
      for (const entry of INCLUSIONS.has(key) ? setting.items() : []) include(entry, folder, user);
      for (const entry of PLUGINS.has(key) ? setting.items() : []) {
        const inline = readInlineResources(entry);
        if (inline?.length) readPlugins(inline, folder);
        else if (/:\s|[{\n]/.test(entry.text)) doubt(entry.where(), "this entry cannot be read, and might name a URL");
        else include(entry, folder, folder);
      }
    }
  }

  visit(request.folder);
  let given = request.kustomization && new Setting(request.kustomization);
  for (const next of visits.values()) {
    const file = kustomizationFile(tree, next.folder);
    const root = given ?? (file ? readSettings(file, tree.text(file) ?? "").root : undefined);
    for (const name of given ? [] : KUSTOMIZATION_NAMES) {
      if (typeOf(inFolder(next.folder, name))) inputs.paths.add(inFolder(next.folder, name));
    }
    given = undefined;
    if (root) read(root, next);
    else if (file) doubt(wholeLine(file, 1), "this file cannot be read, and might name a URL");
  }
  return inputs;
}

/** Go matches keys by Unicode's case folding, in which even `ſ` is an `s`. */
function folded(key: string): string {
  return key.toUpperCase().toLowerCase();
}

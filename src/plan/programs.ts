import { isList, isObject, type Json, listAt } from "../base/json.ts";
import { ALWAYS } from "../base/memo.ts";
import { absolute, baseName, folderOf, isWithin, relativeTo } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { filesIn, foldersAbove, isManifestName, shown, walk } from "../model/tree-walk.ts";
import { objectsIn } from "../yaml/objects.ts";
import { readClusterSetup } from "./cluster-setup.ts";
import { kustomizationIn, readLinks } from "./links.ts";

const UNIT_TEST = /^test_.*\.py$|_test\.(?:go|py)$|\.(?:test|spec)\.[jt]s$/;
const RECIPE = /\.(?:toml|jsonnet|cue|nix|mk|sh)$/;

/** The Go file that embeds a file. Its program writes that out elsewhere, beside whatever else it makes. */
export function embedderOf(tree: Tree, file: string): string | undefined {
  const embeds = (source: string): boolean =>
    Array.from((tree.text(source) ?? "").matchAll(/^\s*\/\/go:embed (.*)/gm)).some(([, names = ""]) =>
      names.split(/\s+/).includes(relativeTo(folderOf(source), file)),
    );
  return foldersAbove(tree, file)
    .flatMap((folder) => filesIn(tree, folder, /\.go$/))
    .find(embeds);
}

/** The unit test beside a file that names it. */
export function testReading(tree: Tree, file: string): string | undefined {
  const names = (test: string): boolean => (tree.text(test) ?? "").split(/[^\w.-]+/).includes(baseName(file));
  return filesIn(tree, folderOf(file), UNIT_TEST).find(names);
}

/** The script that may fetch the resources of a kustomization that has none of them, or copy it to where they are. */
export function supplierOf(tree: Tree, kustomization: string): string | undefined {
  const folder = folderOf(kustomization);
  const resources = readLinks(tree, folder).flatMap(({ path, purpose }) => (purpose === "resource" ? path : []));
  const isStub = resources.length > 0 && resources.every((path) => /\.ya?ml$/.test(path) && !tree.typeOf(path));
  if (!isStub) return undefined;
  const folders = [folder, folderOf(folder)].map((one) => shown(tree, one)).filter((path) => path.includes("/"));
  const [only, other] = resources;
  return readClusterSetup(tree).handles(only && !other ? [...folders, baseName(only)] : folders);
}

/** The shell script, beside a missing file or above it, that redirects output to it. */
export function scriptWriting(tree: Tree, file: string): string | undefined {
  const writes = (script: string): boolean =>
    Array.from((tree.text(script) ?? "").matchAll(/^[^#\n]*>[ \t]*["']?([\w./-]+)/gm)).some(
      ([, path = ""]) => absolute(folderOf(script), path) === file,
    );
  const folders = tree.typeOf(file) ? [] : foldersAbove(tree, file);
  return folders.flatMap((folder) => filesIn(tree, folder, /\.(?:ba)?sh$/)).find(writes);
}

/** The file that is named after a missing folder, here or in a tree that mirrors this one, as a rule to make it is. */
export function recipeOf(tree: Tree, folder: string): string | undefined {
  const path = shown(tree, folder);
  if (tree.typeOf(folder) || !isWithin(tree.root, folder) || !path.includes("/")) return undefined;
  const isRecipe = (file: string): boolean => RECIPE.test(file) && file.replace(RECIPE, "").endsWith(`/${path}`);
  const search = (): string | null => walk(tree, tree.root, () => "enter", isRecipe)[0] ?? null;
  return tree.memo.get("recipe", folder, search, ALWAYS) ?? undefined;
}

/** The settings of a kustomize generator, in a folder above a file, that name the file or a folder that it is in. */
export function generatorReading(tree: Tree, file: string): string | undefined {
  for (const folder of foldersAbove(tree, file)) {
    const leadsToFile = (value: Json | undefined): boolean => {
      if (typeof value !== "string")
        return (isList(value) || isObject(value)) && Object.values(value).some(leadsToFile);
      const path = absolute(folder, value);
      return path !== folder && isWithin(folder, path) && isWithin(path, file);
    };
    const found = listAt(kustomizationIn(tree, folder), "generators")
      .flatMap((name) => (typeof name === "string" && isManifestName(name) ? absolute(folder, name) : []))
      .find((settings) => objectsIn(tree, settings).some(({ value }) => leadsToFile({ ...value, metadata: null })));
    if (found) return found;
  }
  return undefined;
}

import { baseName, folderOf, inFolder, relativeTo } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { foldersAbove, shown } from "../model/tree-walk.ts";
import { readClusterSetup } from "./cluster-setup.ts";
import { readLinks } from "./links.ts";

const UNIT_TEST = /^test_.*\.py$|_test\.(?:go|py)$|\.(?:test|spec)\.[jt]s$/;

function filesIn(tree: Tree, folder: string, pattern: RegExp): string[] {
  return tree.list(folder).flatMap((name) => (pattern.test(name) ? inFolder(folder, name) : []));
}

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

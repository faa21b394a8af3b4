import { baseName } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { foldersAbove, walk } from "../model/tree-walk.ts";
import { hasTemplateActions } from "../template/signs.ts";

const SCAFFOLD = /^[._]?(?:templates?|skeletons?|scaffolds?|boilerplates?)$/;
/** Flux fills in `${NAME}`, but not `$NAME`. */
const NAME_FOR_ENVSUBST = /^ {2}name: [^#\n]*\$[A-Z]/m;

/** The folder of templates that a file lies in. A tool fills those in, and copies them to where their paths hold. */
export function scaffoldOf(tree: Tree, file: string): string | undefined {
  const isTemplate = (other: string): boolean => {
    const text = tree.text(other) ?? "";
    return hasTemplateActions(text) || NAME_FOR_ENVSUBST.test(text);
  };
  return foldersAbove(tree, file).find(
    (folder) =>
      folder !== tree.root && SCAFFOLD.test(baseName(folder)) && walk(tree, folder, () => "enter").some(isTemplate),
  );
}

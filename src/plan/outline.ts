import { objectsAt } from "../base/json.ts";
import { absolute } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { kustomizationFile } from "../model/tree-walk.ts";
import { type Default, defaultsIn } from "./defaults.ts";
import { kustomizationIn, type Link } from "./links.ts";

/** What a kustomization says beside its paths. */
export interface Outline {
  readonly isComponent: boolean;
  /** It changes nothing in what it lists. */
  readonly onlyLists: boolean;
  /** The entries of its lists that stand behind a `#`. All of them, while it does not parse. */
  readonly switchedOff: readonly Link[];
  readonly defaults: readonly Default[];
}

const ENTRY = /^ *(#[ #]*)?(?:- +|(?:- +)?(path): +)([\w./-]+) *(?:#.*)?$/;
/** The lists whose files change objects, and are none themselves. */
const OF_CHANGES = /^(?:patches|replacements$|transformers$|configurations$)/;

export function readOutline(tree: Tree, folder: string): Outline {
  const kustomization = kustomizationIn(tree, folder);
  const keys = Object.keys(kustomization);
  return {
    isComponent: kustomization.kind === "Component",
    onlyLists: keys.every((key) => /^(?:apiVersion|kind|metadata|resources|bases)$/.test(key)),
    switchedOff: switchedOffIn(tree, folder, keys.length > 0),
    defaults: objectsAt(kustomization, "patches").flatMap((entry) => defaultsIn(tree, folder, entry)),
  };
}

function switchedOffIn(tree: Tree, folder: string, parses: boolean): Link[] {
  const text = tree.text(kustomizationFile(tree, folder) ?? folder) ?? "";
  if (parses && !text.includes("#")) return [];
  const known = new Set([...tree.list(folder), ".", ".."]);
  let key = "";
  return text.split(/\r?\n/).flatMap((line): Link[] => {
    key = /^(?:# ?)?(\w+):/.exec(line)?.[1] ?? key;
    const [, comment, isPath, name = ""] = ENTRY.exec(line) ?? [];
    if ((parses && !comment) || !known.has(name.split("/")[0] ?? "")) return [];
    return [{ path: absolute(folder, name), purpose: isPath || OF_CHANGES.test(key) ? "patch" : "resource" }];
  });
}

import { absolute, inFolder, isWithin } from "../../base/paths.ts";
import { nearest } from "../../base/spelling.ts";
import { quoted } from "../../base/text.ts";
import { type Finding, type Location, valueFix } from "../../model/finding.ts";
import type { Tree } from "../../model/tree.ts";

/** An ignored file is made by a script, and a submodule may not be checked out. */
export function mayBeSupplied(tree: Tree, path: string): boolean {
  if (!isWithin(tree.root, path) || tree.ignored(path)) return true;
  const submodules = tree.text(inFolder(tree.root, ".gitmodules"))?.matchAll(/^[ \t]*path *= *(\S.*)$/gm) ?? [];
  return [...submodules].some(([, folder = ""]) => isWithin(absolute(tree.root, folder.trim()), path));
}

/** The path as it would be written with each name that is not there replaced by its near neighbour. */
export function nearestPath(tree: Tree, base: string, written: string): string | undefined {
  let here = base;
  const steps: string[] = [];
  for (const step of written.split("/")) {
    const name = tree.typeOf(absolute(here, step || ".")) ? step : nearest(step, tree.list(here));
    if (name === undefined) return undefined;
    steps.push(name);
    here = absolute(here, name || ".");
  }
  return steps.join("/") === written ? undefined : steps.join("/");
}

/** Says that a path is not there, and what may have been meant. */
export function missingPath(at: Location, written: string, suggestion: string | undefined, effect: string): Finding {
  const fix = valueFix(at, suggestion);
  return { at, message: `${quoted(written)} does not exist in this repository`, effect, suggestion, fix };
}

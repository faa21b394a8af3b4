import { baseName, folderOf } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import { type Location, type Reported, reported } from "../../model/finding.ts";
import type { Tree } from "../../model/tree.ts";
import { foldersAbove, isKustomizationName, kustomizationFile, shown } from "../../model/tree-walk.ts";
import { objectsIn } from "../../yaml/objects.ts";
import { wholeLine } from "../../yaml/problems.ts";
import { readGraph } from "../graph.ts";
import { readLinks } from "../links.ts";
import type { Plan } from "../plan.ts";

import { evidenceFor, isListed, type Part, partAt } from "./evidence.ts";
import { isAppliedByHand, isDeclaredFor, isLeftOut } from "./excuses.ts";
import { unlistedInput } from "./inputs.ts";
import { listingAdvice } from "./wording.ts";

/** The new manifests, kustomizations and generators' files that nothing takes in, though those like them are. */
export function unlistedAmong(added: readonly string[], tree: Tree, earlier: Tree, plan: Plan): Reported[] {
  const view = { tree, earlier, plan, graph: readGraph(tree) };
  const parts = added.flatMap((file) => partAt(isKustomizationName(file) ? folderOf(file) : file, view) ?? []);
  const found = parts.flatMap((part) => {
    const evidence = isListed(part, view) ? undefined : evidenceFor(part, view);
    return evidence ? [{ part, ...evidence }] : [];
  });
  // Of a new folder, only what stands nearest to its top is missing from a list.
  const firsts = new Map<string, (typeof found)[number]>();
  for (const one of found.toSorted((a, b) => depthOf(a.part) - depthOf(b.part))) {
    if (![one.top, ...foldersAbove(tree, one.top)].some((folder) => firsts.has(folder))) firsts.set(one.top, one);
  }
  const inputs = added.flatMap((file) => (partAt(file, view) ? [] : (unlistedInput(file, view) ?? [])));
  return [...firsts.values()]
    .filter((one) => !isLeftOut(one, view) && !isDeclaredFor(one.part, view) && !isAppliedByHand(one.part, view))
    .map(({ part, listers }) => findingOf(part, listers[0], tree))
    .concat(inputs);
}

/**
 * The settings of generators and transformers that an edited kustomization no longer names, though they are still
 * there. A resource is often taken off a list to switch it off, but these are lost when a tool rewrites the file.
 */
export function droppedPlugins(edited: readonly string[], tree: Tree, earlier: Tree, plan: Plan): Reported[] {
  return edited
    .filter((file) => isKustomizationName(file))
    .flatMap((file) => {
      const plugins = readLinks(earlier, folderOf(file)).filter(({ purpose }) => purpose === "plugin");
      return plugins.flatMap(({ path }) => {
        const view = { tree, earlier, plan, graph: readGraph(tree) };
        const listers = [{ object: { file, document: 0 }, path: [] }];
        const isDropped = tree.typeOf(path) === "file" && !isListed({ path, isFolder: false }, view);
        if (!isDropped || isLeftOut({ top: path, listers }, view)) return [];
        return reported("not-listed", "dropped", {
          at: wholeLine(file, 1),
          severity: "warning",
          message: `nothing names ${quoted(baseName(path))} any more, so that generator or transformer no longer runs`,
          help: "name it again, or delete the file",
        });
      });
    });
}

function depthOf({ path, isFolder }: Part): number {
  return path.split("/").length + (isFolder ? 0.5 : 0);
}

function findingOf({ path, isFolder }: Part, lister: Location | undefined, tree: Tree): Reported {
  const file = isFolder ? (kustomizationFile(tree, path) ?? path) : path;
  const object = (isFolder ? undefined : objectsIn(tree, file)[0]?.id) ?? { file, document: 0 };
  const from = lister?.path[0] === "resources" && !lister.built ? lister.object.file : undefined;
  return reported("not-listed", "dropped", {
    at: { object, path: isFolder ? ["resources"] : ["kind"], part: isFolder ? "key" : "value" },
    severity: "warning",
    message: `nothing lists the new ${isFolder ? "folder" : "file"} \`${shown(tree, path)}\``,
    effect: "its objects reach no cluster",
    help: from ? listingAdvice(tree, path, from) : "have Flux or Argo CD apply it, as they do those beside it",
    related: lister && [{ at: lister, label: "those beside it are listed here" }],
  });
}

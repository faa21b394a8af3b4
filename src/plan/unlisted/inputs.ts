import { baseName, folderOf, inFolder } from "../../base/paths.ts";
import { type Reported, reported } from "../../model/finding.ts";
import { isKustomizationName, kustomizationFile, shown } from "../../model/tree-walk.ts";
import { wholeLine } from "../../yaml/problems.ts";
import { ASIDE, type View } from "./evidence.ts";
import { isAppliedByHand, isLeftOut } from "./excuses.ts";
import { listingAdvice } from "./wording.ts";

const FEWEST_PEERS = 2;

function endingOf(name: string): string {
  return name.slice(name.lastIndexOf("."));
}

/** A new file that no generator takes in, in a folder where one takes in every other file of its sort. */
export function unlistedInput(file: string, view: View): Reported | undefined {
  const { tree, earlier, graph } = view;
  const [folder, name] = [folderOf(file), baseName(file)];
  if (ASIDE.test(name) || isKustomizationName(file) || graph.mentionsOf(file).length > 0) return undefined;
  const peers = tree
    .list(folder)
    .filter((other) => endingOf(other) === endingOf(name) && !isKustomizationName(other))
    .map((other) => inFolder(folder, other))
    .filter((peer) => earlier.typeOf(peer) || graph.mentionsOf(peer).length > 0)
    .map((peer) => graph.mentionsOf(peer).find(({ purpose }) => purpose === "generator-input")?.by);
  const [by] = peers;
  const lister = by && peers.length >= FEWEST_PEERS && peers.every((one) => one === by) && kustomizationFile(tree, by);
  if (!by || !lister) return undefined;
  const listers = [{ object: { file: lister, document: 0 }, path: [] }];
  if (isLeftOut({ top: file, listers }, view) || isAppliedByHand({ path: file, isFolder: false }, view))
    return undefined;
  return reported("not-listed", "dropped", {
    at: wholeLine(file, 1),
    severity: "warning",
    message: `nothing lists the new file \`${shown(tree, file)}\``,
    effect: "it reaches no cluster",
    help: listingAdvice(tree, file, lister),
    related: [{ at: wholeLine(lister, 1), label: "those beside it are listed here" }],
  });
}

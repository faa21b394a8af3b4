import { absolute, baseName, folderOf, inFolder, isWithin, relativeTo } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import { type Location, type Reported, reported } from "../model/finding.ts";
import { headerOf } from "../model/object.ts";
import type { Tree } from "../model/tree.ts";
import { foldersAbove, KUSTOMIZATION_NAMES, kustomizationFile, shown } from "../model/tree-walk.ts";
import { objectsIn } from "../yaml/objects.ts";
import { type Graph, readGraph } from "./graph.ts";
import { kustomizationIn } from "./links.ts";
import { partId } from "./parts.ts";
import type { Plan } from "./plan.ts";

interface View {
  readonly tree: Tree;
  readonly earlier: Tree;
  readonly plan: Plan;
  readonly graph: Graph;
}

/** A manifest, or the folder of a kustomization. */
interface Part {
  readonly path: string;
  readonly isFolder: boolean;
}

/** Why a part should be listed. */
interface Evidence {
  /** The part, or the new folder around it that has the peers. */
  readonly top: string;
  readonly listers: readonly Location[];
}

/** What is named so is there to be read or applied by hand. */
const ASIDE =
  /(?:^|[^a-z])(?:examples?|samples?|templates?|tmpl|tests?|testdata|docs?|archived?|disabled|deprecated|unused|old|backup|bak|drafts?|manual)(?:[^a-z]|$)|(?:^|\/)[._]/i;
const FURTHEST_COUSIN = 3;

/** The new manifests and kustomizations that nothing takes in, though those like them are. */
export function unlistedAmong(added: readonly string[], tree: Tree, earlier: Tree, plan: Plan): Reported[] {
  const view = { tree, earlier, plan, graph: readGraph(tree) };
  const parts = added.flatMap(
    (file) => partAt(KUSTOMIZATION_NAMES.includes(baseName(file)) ? folderOf(file) : file, view) ?? [],
  );
  const found = parts.flatMap((part) => {
    const evidence = isListed(part, view) ? undefined : evidenceFor(part, view);
    return evidence ? [{ part, ...evidence }] : [];
  });
  // Of a new folder, only what stands nearest to its top is missing from a list.
  const firsts = new Map<string, (typeof found)[number]>();
  for (const one of found.toSorted((a, b) => depthOf(a.part) - depthOf(b.part))) {
    if (![one.top, ...foldersAbove(tree, one.top)].some((folder) => firsts.has(folder))) firsts.set(one.top, one);
  }
  return [...firsts.values()].flatMap((one) => (isLeftOut(one, view) ? [] : findingOf(one.part, one.listers[0], tree)));
}

function depthOf({ path, isFolder }: Part): number {
  return path.split("/").length + (isFolder ? 0.5 : 0);
}

function partAt(path: string, { tree, plan }: View): Part | undefined {
  if (tree.typeOf(path) === "folder") {
    return kustomizationFile(tree, path) && kustomizationIn(tree, path).kind !== "Component"
      ? { path, isFolder: true }
      : undefined;
  }
  if (!/\.(?:ya?ml|json)$/i.test(path) || KUSTOMIZATION_NAMES.includes(baseName(path)) || tree.ignored(path))
    return undefined;
  if (!["loose", "fragment", "manifest", "patch"].includes(plan.roleOf(path))) return undefined;
  const isObject = objectsIn(tree, path).some(({ value }) => headerOf(value).apiVersion && headerOf(value).name);
  return isObject ? { path, isFolder: false } : undefined;
}

function isListed({ path, isFolder }: Part, { tree, plan }: View): boolean {
  const units = plan.unitsOf(isFolder ? (kustomizationFile(tree, path) ?? path) : path);
  return !units.includes(partId(isFolder ? "kustomization" : "file", path));
}

/** Where the parts like this one are listed: those beside it, or those in the same place in the folders beside a new one. */
function evidenceFor(part: Part, view: View): Evidence | undefined {
  const { tree, earlier } = view;
  for (let step = part.path, level = 0; level <= FURTHEST_COUSIN && step !== tree.root; level++) {
    const [folder, rest] = [folderOf(step), part.path.slice(step.length)];
    if (ASIDE.test(baseName(step))) return undefined;
    const peers = tree
      .list(folder)
      .flatMap((name) =>
        name === baseName(step) || ASIDE.test(name) ? [] : (partAt(inFolder(folder, name) + rest, view) ?? []),
      )
      .filter((peer) => peer.isFolder === part.isFolder && !isBaseOf(part, peer, view));
    const listed = peers.filter((peer) => isListed(peer, view));
    const passedOver = peers.filter((peer) => !isListed(peer, view) && earlier.typeOf(peer.path));
    const own = level === 0 && !part.isFolder ? kustomizationFile(tree, folder) : undefined;
    if (listed.length > 0 || passedOver.length > 0 || own) {
      if (listed.length < 2 * passedOver.length) return undefined;
      const places = listed.flatMap((peer) => placesOf(peer, view));
      const listers = own ? [resourcesOf(own), ...places] : places;
      return listers.length > 0 ? { top: step, listers } : undefined;
    }
    const above = level > 0 || part.isFolder ? kustomizationFile(tree, folder) : undefined;
    if (above && takesInOnlyItsOwn(folder, part, view)) return { top: step, listers: [resourcesOf(above)] };
    if (earlier.typeOf(folder)) return undefined;
    step = folder;
  }
  return undefined;
}

/** An overlay stands beside its base, and is not like it. */
function isBaseOf(part: Part, peer: Part, { graph }: View): boolean {
  if (!part.isFolder) return false;
  const takers = graph.lineageOf(partId("kustomization", peer.path));
  return takers.has(partId("kustomization", part.path)) || /^(?:bases?|common|components?)$/.test(baseName(peer.path));
}

/** The kustomization above a part is its natural place, unless the part is built upon that one. */
function takesInOnlyItsOwn(folder: string, part: Part, view: View): boolean {
  const isUponIt = part.isFolder && view.graph.linksOf(part.path).some(({ path }) => !isWithin(part.path, path));
  return (
    !isUponIt && view.graph.linksOf(folder).length > 0 && (part.isFolder || view.plan.roleOf(part.path) === "fragment")
  );
}

function resourcesOf(file: string): Location {
  return { object: { file, document: 0 }, path: ["resources"], part: "key" };
}

function placesOf({ path, isFolder }: Part, { tree, plan, graph }: View): Location[] {
  const named = graph.mentionsOf(path).flatMap(({ by }) => kustomizationFile(tree, by) ?? []);
  if (named.length > 0) return named.map(resourcesOf);
  const units = plan
    .unitsOf(isFolder ? (kustomizationFile(tree, path) ?? path) : path)
    .map((id) => plan.unit(id)?.source);
  return units.flatMap((source) => (source && "declaration" in source ? source.declaration.at : []));
}

/** A comment that names it, where it would be listed, says that it is left out on purpose. So does an exclusion. */
function isLeftOut({ top, listers }: Evidence, { tree }: View): boolean {
  const above = foldersAbove(tree, top).flatMap((folder) => kustomizationFile(tree, folder) ?? []);
  return [...new Set([...listers.map(({ object }) => object.file), ...above])].some((file) => {
    const text = tree.text(file) ?? "";
    const words = Array.from(text.matchAll(/#.*/g), ([comment]) => comment.split(/[\s#"'`,=:()[\]]+/)).flat();
    const paths = words.filter(Boolean).flatMap((word) => [absolute(folderOf(file), word), absolute(tree.root, word)]);
    return paths.some((path) => isWithin(top, path)) || /^\s*-?\s*exclude:/m.test(text);
  });
}

function findingOf({ path, isFolder }: Part, lister: Location | undefined, tree: Tree): Reported {
  const file = isFolder ? (kustomizationFile(tree, path) ?? path) : path;
  const object = (isFolder ? undefined : objectsIn(tree, file)[0]?.id) ?? { file, document: 0 };
  const from = lister?.path[0] === "resources" && !lister.built ? lister.object.file : undefined;
  return reported("not-listed", "dropped", {
    at: { object, path: isFolder ? ["resources"] : ["kind"], part: isFolder ? "key" : "value" },
    severity: "warning",
    message: `nothing lists the new ${isFolder ? "folder" : "file"} ${quoted(shown(tree, path))}`,
    effect: "its objects reach no cluster",
    help: from
      ? `add ${quoted(relativeTo(folderOf(from), path))} to ${shown(tree, from)}, or to a comment there if it is left out on purpose`
      : "have Flux or Argo CD apply it, as they do those beside it",
    related: lister && [{ at: lister, label: "those beside it are listed here" }],
  });
}

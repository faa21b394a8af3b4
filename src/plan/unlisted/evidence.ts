import { baseName, folderOf, inFolder, isWithin } from "../../base/paths.ts";
import { type Location } from "../../model/finding.ts";
import { headerOf } from "../../model/object.ts";
import type { Tree } from "../../model/tree.ts";
import { isKustomizationName, isManifestName, kustomizationFile } from "../../model/tree-walk.ts";
import { objectsIn } from "../../yaml/objects.ts";
import { type Graph } from "../graph.ts";
import { kustomizationIn } from "../links.ts";
import { partId, splitPartId } from "../parts.ts";
import type { Plan } from "../plan.ts";

export interface View {
  readonly tree: Tree;
  readonly earlier: Tree;
  readonly plan: Plan;
  readonly graph: Graph;
}

/** A manifest, or the folder of a kustomization. */
export interface Part {
  readonly path: string;
  readonly isFolder: boolean;
}

/** Why a part should be listed. */
export interface Evidence {
  /** The part, or the new folder around it that has the peers. */
  readonly top: string;
  readonly listers: readonly Location[];
}

/** What is named so is there to be read or applied by hand. */
export const ASIDE =
  /(?:^|[^a-z])(?:examples?|samples?|templates?|tmpl|tests?|testdata|docs?|archived?|disabled|deprecated|unused|old|backup|bak|drafts?|manual)(?:[^a-z]|$)|(?:^|\/)[._]/i;
const FURTHEST_COUSIN = 3;

export function partAt(path: string, { tree, plan }: View): Part | undefined {
  if (tree.typeOf(path) === "folder") {
    return kustomizationFile(tree, path) && kustomizationIn(tree, path).kind !== "Component"
      ? { path, isFolder: true }
      : undefined;
  }
  if (!isManifestName(path) || isKustomizationName(path) || tree.ignored(path)) return undefined;
  if (!["loose", "fragment", "manifest", "patch"].includes(plan.roleOf(path))) return undefined;
  const isObject = objectsIn(tree, path).some(({ value }) => headerOf(value).apiVersion && headerOf(value).name);
  return isObject ? { path, isFolder: false } : undefined;
}

export function isListed({ path, isFolder }: Part, { tree, plan }: View): boolean {
  const units = plan.unitsOf(isFolder ? (kustomizationFile(tree, path) ?? path) : path);
  return !units.includes(partId(isFolder ? "kustomization" : "file", path));
}

/** Where the parts like this one are listed: those beside it, or those in the same place in the folders beside a new one. */
export function evidenceFor(part: Part, view: View): Evidence | undefined {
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
    const patched = level > 0 && !part.isFolder ? overlayPatchedBy(part.path, folder, view) : undefined;
    if (patched) return { top: step, listers: [resourcesOf(patched)] };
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

/** A file that lies among overlays, and names an object of one of them, was written as its patch. */
function overlayPatchedBy(file: string, folder: string, { tree, graph }: View): string | undefined {
  const { kind, name } = headerOf(objectsIn(tree, file)[0]?.value);
  const isNamesake = (other: string): boolean =>
    objectsIn(tree, other).some(({ value }) => value.kind === kind && headerOf(value).name === name);
  const originals = tree.mentioning(kind).filter((other) => graph.mentionsOf(other).length > 0 && isNamesake(other));
  const takers = originals.flatMap((other) => [...graph.lineageOf(partId("file", other))]);
  const overlay = takers.map((id) => splitPartId(id).path).find((path) => folderOf(path) === folder);
  return overlay && kustomizationFile(tree, overlay);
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

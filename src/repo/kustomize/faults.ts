import { nearest } from "../../base/spelling.ts";
import { quoted } from "../../base/text.ts";
import type { PathFault } from "../context.ts";
import { baseName, folderOf, isInside, kustomizationFile } from "../paths.ts";
import type { Tree } from "../tree.ts";
import { DEEPEST_NESTING, type Graph } from "./graph.ts";
import { isInclusion, type Kustomization, type Kustomizations, type Link } from "./kustomization.ts";

type Fault = Omit<PathFault, "path">;

/** What is wrong with the paths that a kustomization names. */
export function pathFaults(by: Kustomization, tree: Tree, graph: Graph, all: Kustomizations): PathFault[] {
  const included = new Set<string>();
  const faultOf = (link: Link, path: string): Fault | undefined => {
    const name = quoted(link.written);
    const type = tree.typeOf(path);
    if (!type) return missing(link, path, tree);
    if (type === "file" && link.purpose === "component") {
      return { message: `${name} is a file, and a component must be a folder` };
    }
    if (!isInclusion(link)) {
      return type === "folder" && link.purpose !== "plugin"
        ? { message: `${name} is a folder, not a file` }
        : undefined;
    }
    if (type === "file") {
      return included.has(path) || !included.add(path) ? { message: `${name} is listed twice` } : undefined;
    }
    if (!kustomizationFile(tree, path)) return { message: `the folder ${name} has no kustomization.yaml` };
    const obstacle = graph.obstacle({ by, link });
    if (obstacle === "cycle") return { message: `${name} leads back to this kustomization, so they form a cycle` };
    if (obstacle) return { message: `kustomizations nest more than ${DEEPEST_NESTING} deep here` };
    return wrongKind(link, all.at(path)?.value.kind === "Component");
  };
  return by.links.flatMap((link) => {
    const fault = link.path === undefined ? undefined : faultOf(link, link.path);
    return fault ? [{ path: link.at, ...fault }] : [];
  });
}

function wrongKind({ written, purpose }: Link, isComponent: boolean): Fault | undefined {
  if (isComponent === (purpose === "component")) return undefined;
  const [is, key] = isComponent ? ["is", "components"] : ["is not", "resources"];
  return { message: `${quoted(written)} ${is} a Component, so it belongs under \`${key}\`` };
}

function missing({ written, at }: Link, path: string, tree: Tree): Fault | undefined {
  if (/[${<]|^\/|^[\w-]+(?:\.[\w-]+)+\/.+\//.test(written) || mayBeSupplied(path, tree)) return undefined;
  const name = baseName(path);
  if (tree.list(folderOf(path)).includes(name)) {
    return { message: `${quoted(written)} is a broken link, or not a regular file` };
  }
  const near = nearest(name, tree.list(folderOf(path)));
  const suggestion = near && written.endsWith(name) ? written.slice(0, -name.length) + near : undefined;
  const hint = written.includes("*") ? ": kustomize takes no wildcards" : "";
  // `password=hunter2` may have been meant for `literals`.
  const mayBeSecret = at[0] === "secretGenerator" && !near && !/^[\w./-]*\.[a-z]{2,10}$/.test(written);
  return { message: `${mayBeSecret ? "this file" : quoted(written)} does not exist${hint}`, suggestion };
}

/** An ignored file is made by a script, and a submodule may not be checked out. */
function mayBeSupplied(path: string, tree: Tree): boolean {
  if (!isInside(path, tree.root) || tree.ignored(path)) return true;
  const submodules = tree.text(`${tree.root}/.gitmodules`)?.matchAll(/^[ \t]*path *= *(\S.*)$/gm) ?? [];
  return [...submodules].some(([, folder]) => isInside(path, `${tree.root}/${folder?.trim()}`));
}

import { baseName, inFolder, isWithin } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import { KUSTOMIZATION_NAMES, shown } from "../../model/tree-walk.ts";
import { mayBeSupplied } from "../../plan/contents/missing-path.ts";
import { wholeLine } from "../../yaml/problems.ts";
import { DEEPEST_NESTING, foldersReached, isComponent, readKustomization } from "./kustomization.ts";
import type { Loader } from "./loader.ts";
import type { Setting } from "./setting.ts";

export function kustomizationFiles(folder: string, loader: Loader): string[] {
  const names = loader.tree.list(folder);
  return KUSTOMIZATION_NAMES.filter((name) => names.includes(name))
    .map((name) => inFolder(folder, name))
    .filter((file) => loader.typeOf(file) === "file");
}

/** The settings of a folder's kustomization, with its own faults noted. Nothing when they cannot be read. */
export function openKustomization([file, other]: readonly string[], loader: Loader): Setting | undefined {
  if (file === undefined) return undefined;
  const { root, findings } = readKustomization(loader.tree, file);
  loader.noteFaults(findings);
  loader.log.fails ||= !root;
  if (other !== undefined) {
    const message = `the folder has ${quoted(baseName(other))} too, and kustomize takes only one kustomization`;
    loader.fail({ at: wholeLine(file, 1), message, related: [{ at: wholeLine(other, 1), label: "the other one" }] });
  }
  return root;
}

/** Whether the folder that an entry names can be built. Where it cannot be taken in as written, the build fails. */
export function canEnter(entry: Setting, folder: string, asComponent: boolean, loader: Loader): boolean {
  const { tree } = loader;
  const name = quoted(entry.text);
  const fail = (message: string, help?: string): false => {
    loader.fail({ at: entry.where(), message, help });
    return false;
  };
  const [file] = kustomizationFiles(folder, loader);
  if (file === undefined) {
    if (!mayBeSupplied(tree, inFolder(folder, "kustomization.yaml")))
      return fail(`the folder ${name} has no kustomization.yaml`);
    loader.awaitSupply(entry);
    return false;
  }
  const reached = foldersReached(tree, folder);
  if (!reached) return fail(`kustomizations nest more than ${DEEPEST_NESTING} deep here`);
  if (reached.has(loader.folder)) return fail(`${name} leads back to this kustomization, so they form a cycle`);
  for (const outer of reached) {
    if (!isWithin(outer, loader.folder)) continue;
    const what = outer === folder ? name : `${name} takes in ${quoted(shown(tree, outer))}, which`;
    fail(
      `${what} holds this kustomization's own folder, and kustomize calls that a cycle`,
      "move the base into a folder of its own",
    );
  }
  if (entry.text.startsWith("/")) fail(`${name} is an absolute path, and a folder must be named by a relative one`);
  const { root } = readKustomization(tree, file);
  if (root && isComponent(root) !== asComponent) {
    const [is, key] = asComponent ? ["is not", "resources"] : ["is", "components"];
    return fail(`${name} ${is} a Component, so it belongs under \`${key}\``);
  }
  return true;
}

const BUILT_IN_OPENAPI = "v1.21.2";

export function readOpenApi(openapi: Setting, loader: Loader): void {
  const [path, version] = [openapi.at("path"), openapi.at("version")];
  const file = path.isSet ? loader.file(path) : undefined;
  loader.log.schemaFile ??= file;
  if (path.isSet && version.isSet) {
    loader.fail({ at: version.where("key"), message: "`openapi` has a `path` or a `version`, not both" });
  } else if (version.text && version.text !== BUILT_IN_OPENAPI) {
    const message = `kustomize has only the schema of ${quoted(BUILT_IN_OPENAPI)} built in`;
    loader.fail({ at: version.where(), message, help: "remove `version`, or give a schema with `path`" });
  }
}

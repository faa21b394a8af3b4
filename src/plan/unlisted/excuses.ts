import { absolute, baseName, folderOf, isWithin } from "../../base/paths.ts";
import type { Tree } from "../../model/tree.ts";
import { foldersAbove, kustomizationFile, shown, walk } from "../../model/tree-walk.ts";
import type { Unit } from "../../model/unit.ts";
import type { Evidence, Part, View } from "./evidence.ts";

const INSTRUCTIONS = /\.(?:md|adoc|rst|sh|mk|just)$|\/(?:makefile|justfile|taskfile\.ya?ml)$/i;

/** A comment that names it, where it would be listed, says that it is left out on purpose. So does an exclusion. */
export function isLeftOut({ top, listers }: Evidence, { tree }: View): boolean {
  const above = foldersAbove(tree, top).flatMap((folder) => kustomizationFile(tree, folder) ?? []);
  return [...new Set([...listers.map(({ object }) => object.file), ...above])].some((file) => {
    const isNamed = pathsInComments(tree, file).some((path) => isWithin(top, path));
    return isNamed || /^\s*-?\s*exclude:/m.test(tree.text(file) ?? "");
  });
}

/** A page or a script of the repository has it applied by hand. */
export function isAppliedByHand({ path, isFolder }: Part, { tree }: View): boolean {
  const files = tree.memo.get("instructions", "", () =>
    walk(
      tree,
      tree.root,
      () => "enter",
      (file) => INSTRUCTIONS.test(file),
    ),
  );
  const [name, tail] = [baseName(path), shown(tree, path).split("/").slice(-2).join("/")];
  return [...files, ...(isFolder ? [] : [path])].some((file) => {
    const text = tree.text(file) ?? "";
    const words = folderOf(file) === folderOf(path) ? name : tail;
    const lines = text.includes(words) ? text.split("\n").filter((line) => line.includes(words)) : [];
    return lines.some((line) => /\b(?:apply|create|build) /.test(line) || (!isFolder && file !== path));
  });
}

/** A Flux Kustomization or an Application names it. If that one is not listed, that is the thing to say. */
export function isDeclaredFor({ path, isFolder }: Part, { tree }: View): boolean {
  const named = shown(tree, path);
  const declaring = isFolder ? ["Application", "Kustomization"].flatMap((kind) => tree.mentioning(kind)) : [];
  return declaring.some((file) => {
    const paths = Array.from(
      (tree.text(file) ?? "").matchAll(/\bpath: *["']?([^\s"',}]+)/g),
      ([, written = ""]) => written,
    );
    return paths.some((written) => written.replace(/^\.?\/|\/$/g, "") === named);
  });
}

/**
 * Nothing is known to apply the unit, though it lies among what is applied: a file beside a kustomization that does not
 * list it, or a part of what one above it lists only in a comment.
 */
export function isSwitchedOff(tree: Tree, { source }: Unit): boolean {
  if (source.kind !== "file" && source.kind !== "kustomization") return false;
  if (source.kind === "file" && source.role === "literal") return false;
  const path = source.kind === "file" ? source.file : source.folder;
  if (source.kind === "file" && kustomizationFile(tree, folderOf(path))) return true;
  return foldersAbove(tree, path).some((folder) => {
    const file = kustomizationFile(tree, folder);
    const named = (file ? pathsInComments(tree, file) : []).map((one) =>
      /\.ya?ml$/.test(one) && one !== path ? folderOf(one) : one,
    );
    return named.some((one) => one !== folder && isWithin(folder, one) && isWithin(one, path));
  });
}

/** Each word of a file's comments, as a path from that file and from the root. */
function pathsInComments(tree: Tree, file: string): string[] {
  const comments = Array.from((tree.text(file) ?? "").matchAll(/#.*/g), ([comment]) => comment);
  const words = comments.flatMap((comment) => comment.split(/[\s#"'`,=:()[\]]+/)).filter(Boolean);
  return words.flatMap((word) => [absolute(folderOf(file), word), absolute(tree.root, word)]);
}
